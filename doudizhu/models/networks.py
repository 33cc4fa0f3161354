"""The built-in networks over the planes, with new weights, for a user's own training code."""

from dataclasses import fields

from omegaconf import OmegaConf
from torch import nn

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.models.config import ARCHITECTURES, ModelConfig
from doudizhu.models.families.deeprocket import kicker_of_shape, policy_of_shape
from doudizhu.support.provenance import CONFIGS


def policy_network(model: str = "compact", **settings: object) -> nn.Module:
    """A new policy, `compact` or `paper`. The keywords are training's `model.` settings."""
    return policy_of_shape(_shape(model, settings))


def kicker_network(model: str = "compact", **settings: object) -> nn.Module:
    """The kicker network that goes with `policy_network` of the same arguments."""
    return kicker_of_shape(_shape(model, settings))


def _shape(model: str, settings: dict[str, object]) -> ModelConfig:
    if model not in ARCHITECTURES:
        raise DoudizhuError(
            f"unknown model {excerpt(model)}; choose from {', '.join(ARCHITECTURES)}"
        )
    names = [field.name for field in fields(ModelConfig)]
    if unknown := settings.keys() - names:
        raise DoudizhuError(
            f"unknown setting {excerpt(min(unknown))}; choose from {', '.join(names)}"
        )
    return ModelConfig(**{**OmegaConf.load(CONFIGS / "model" / f"{model}.yaml").model, **settings})
