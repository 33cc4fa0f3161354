"""Saving and loading a trained model, in half precision, with its config."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.features import FEATURES_VERSION
from doudizhu.models.config import ModelConfig
from doudizhu.models.deeprocket import DeepRocket
from doudizhu.models.tensor_file import load_tensors, save_tensors

_KIND = "deeprocket"


def save_weights(path: Path, model: DeepRocket, notes: dict[str, Any]) -> None:
    """`notes` say how the model was trained."""
    tensors = {name: tensor.half() for name, tensor in model.state_dict().items()}
    fields = {"features": FEATURES_VERSION, "config": asdict(model.config), "notes": notes}
    save_tensors(path, _KIND, tensors, fields)


def load_weights(path: Path) -> tuple[DeepRocket, dict[str, Any]]:
    """The model, on the CPU, and its notes."""
    tensors, fields = load_tensors(path, _KIND)
    if fields.get("features") != FEATURES_VERSION:
        raise DoudizhuError(
            f"{path} was trained on features version {excerpt(fields.get('features'))};"
            f" this release builds version {FEATURES_VERSION}"
        )
    try:
        config, notes = ModelConfig(**fields["config"]), dict(fields["notes"])
    except (KeyError, TypeError, ValueError) as error:
        raise DoudizhuError(f"{path} is damaged: bad config ({excerpt(error, 80)})") from None
    # Shapes are compared before any memory is spent on what the config asks for.
    with torch.device("meta"):
        shapes = {name: tensor.shape for name, tensor in DeepRocket(config).state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise DoudizhuError(f"{path} is damaged: its tensors do not fit its config")
    if not all(tensor.float().isfinite().all() for tensor in tensors.values()):
        raise DoudizhuError(f"{path} is damaged: some weights are not finite numbers")
    with torch.random.fork_rng(devices=[]):  # loading must not disturb the caller's generator
        model = DeepRocket(config)
    model.load_state_dict(tensors)
    return model, notes
