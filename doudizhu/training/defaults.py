"""The resolvers by which defaults in `configs/` follow other settings."""

from typing import TypeVar

from omegaconf import DictConfig, OmegaConf

Value = TypeVar("Value")


def register_resolvers() -> None:
    OmegaConf.register_new_resolver("if_init", _if_init, replace=True)
    OmegaConf.register_new_resolver("if_records", _if_records, replace=True)
    OmegaConf.register_new_resolver("if_cuda", _if_cuda, replace=True)


def _if_init(trained: Value, fresh: Value, *, _root_: DictConfig) -> Value:
    return trained if _root_.init else fresh


def _if_records(given: Value, otherwise: Value, *, _root_: DictConfig) -> Value:
    return given if _root_.records or _root_.sql else otherwise


def _if_cuda(on_cuda: Value, elsewhere: Value, *, _root_: DictConfig) -> Value:
    device = _root_.device
    if device == "auto":
        from doudizhu.models.device import pick_device

        device = pick_device(device).type
    return on_cuda if device.startswith("cuda") else elsewhere
