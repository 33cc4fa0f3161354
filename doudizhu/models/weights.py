"""Saving and loading a trained model, in half precision, with its config."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeAlias

import torch

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.features import FEATURES_VERSION
from doudizhu.models.config import BidderShape, ModelConfig, SelfPlayShape, Shape
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.models.tensor_file import load_tensors, save_tensors

Model: TypeAlias = DeepRocket | SelfPlayModel | BidNetwork

_CONFIGS: dict[str, type[Shape]] = {
    "deeprocket": ModelConfig,
    "selfplay": SelfPlayShape,
    "bidder": BidderShape,
}


def build_model(config: Shape) -> Model:
    if isinstance(config, BidderShape):
        return BidNetwork(config)
    return DeepRocket(config) if isinstance(config, ModelConfig) else SelfPlayModel(config)


def save_weights(path: Path, model: Model, notes: dict[str, Any]) -> None:
    """`notes` say how the model was trained."""
    tensors = {name: tensor.half() for name, tensor in model.state_dict().items()}
    if not _are_finite(tensors):
        raise DoudizhuError("the weights have grown out of range; try a lower learning_rate")
    fields = {"features": FEATURES_VERSION, "config": asdict(model.config), "notes": notes}
    kind = next(kind for kind, config in _CONFIGS.items() if isinstance(model.config, config))
    save_tensors(path, kind, tensors, fields)


def load_weights(path: Path) -> tuple[Model, dict[str, Any]]:
    """The model, on the CPU, and its notes."""
    tensors, fields = load_tensors(path, list(_CONFIGS), "a run's weights.safetensors")
    if fields.get("features") != FEATURES_VERSION:
        raise DoudizhuError(
            f"{path} was trained on features version {excerpt(fields.get('features'))};"
            f" this release builds version {FEATURES_VERSION}"
        )
    try:
        config, notes = _CONFIGS[fields["kind"]](**fields["config"]), dict(fields["notes"])
    except (KeyError, TypeError, ValueError) as error:
        raise DoudizhuError(f"{path} is damaged: bad config ({excerpt(error, 80)})") from None
    # Shapes are compared before any memory is spent on what the config asks for.
    with torch.device("meta"):
        shapes = {name: tensor.shape for name, tensor in build_model(config).state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise DoudizhuError(f"{path} is damaged: its tensors do not fit its config")
    if not _are_finite(tensors):
        raise DoudizhuError(f"{path} is damaged: some weights are not finite numbers")
    with torch.random.fork_rng(devices=[]):  # loading must not disturb the caller's generator
        model = build_model(config)
    model.load_state_dict(tensors)
    return model, notes


def _are_finite(tensors: dict[str, torch.Tensor]) -> bool:
    return all(tensor.float().isfinite().all() for tensor in tensors.values())
