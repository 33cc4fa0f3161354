"""Other people's engines and protocols."""

from doudizhu.interop.douzero import DouZeroPlayer

__all__ = ["DouZeroPlayer"]
