"""Packages that only some users install."""

import importlib
from types import ModuleType

from doudizhu.errors import DoudizhuError


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise DoudizhuError(
            f"this needs the package {error.name}; in a clone of this project, run"
            f' pip install ".[{extra}]"'
        ) from None
