"""The resolvers by which defaults in `configs/` follow other settings."""

from contextlib import suppress
from typing import TypeVar

from omegaconf import DictConfig, OmegaConf

from doudizhu.errors import DoudizhuError
from doudizhu.roster.specs import Weights

Value = TypeVar("Value")


def register_resolvers() -> None:
    OmegaConf.register_new_resolver("if_init", _if_init, replace=True)
    OmegaConf.register_new_resolver("if_records", _if_records, replace=True)
    OmegaConf.register_new_resolver("if_cuda", _if_cuda, replace=True)
    OmegaConf.register_new_resolver("if_paper", _if_paper, replace=True)


def _if_init(trained: Value, fresh: Value, *, _root_: DictConfig) -> Value:
    return trained if _root_.init else fresh


def _if_records(given: Value, otherwise: Value, *, _root_: DictConfig) -> Value:
    return given if _root_.records or _root_.sql else otherwise


def _if_paper(large: Value, otherwise: Value, *, _root_: DictConfig) -> Value:
    """The weights of `init` decide, since the run takes their shape."""
    architecture = _root_.model.architecture if _root_.method == "supervised" else None
    if _root_.init:
        with suppress(DoudizhuError, OSError):  # the run says what is wrong with them
            weights = Weights(str(_root_.init))
            path = (weights.by_role() or [weights])[0].path()

            from doudizhu.models.weights import read_architecture  # loads torch

            architecture = read_architecture(path)
    return large if architecture == "paper" else otherwise


def _if_cuda(on_cuda: Value, elsewhere: Value, *, _root_: DictConfig) -> Value:
    device = _root_.device
    if device == "auto":
        from doudizhu.models.device import pick_device

        device = pick_device(device).type
    return on_cuda if device.startswith("cuda") else elsewhere
