"""Saving and loading a trained model, in half precision, with its config."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.models.family import Model
from doudizhu.models.registry import FAMILIES
from doudizhu.models.tensor_file import load_tensors, save_tensors


def save_weights(path: Path, model: Model, notes: dict[str, Any]) -> None:
    """`notes` say how the model was trained."""
    tensors = {name: tensor.half() for name, tensor in model.state_dict().items()}
    if not _are_finite(tensors):
        raise DoudizhuError("the weights have grown out of range; try a lower learning_rate")
    fields = {"features": model.features_version, "config": asdict(model.config), "notes": notes}
    save_tensors(path, model.kind, tensors, fields)


def load_weights(path: Path) -> tuple[Model, dict[str, Any]]:
    """The model, on the CPU, and its notes."""
    kinds = [family.kind for family in FAMILIES]
    tensors, fields = load_tensors(path, kinds, "a run's weights.safetensors")
    family = _family_of(path, fields)
    try:
        config, notes = family.config_type(**fields["config"]), dict(fields["notes"])
    except (KeyError, TypeError, ValueError) as error:
        raise DoudizhuError(f"{path} is damaged: bad config ({excerpt(error, 80)})") from None
    # Shapes are compared before any memory is spent on what the config asks for.
    with torch.device("meta"):
        shapes = {name: tensor.shape for name, tensor in family(config).state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise DoudizhuError(f"{path} is damaged: its tensors do not fit its config")
    if not _are_finite(tensors):
        raise DoudizhuError(f"{path} is damaged: some weights are not finite numbers")
    with torch.random.fork_rng(devices=[]):  # loading must not disturb the caller's generator
        model = family(config)
    model.load_state_dict(tensors)
    return model, notes


def _family_of(path: Path, fields: dict[str, Any]) -> type[Model]:
    families = [family for family in FAMILIES if family.kind == fields["kind"]]
    for family in families:
        if family.features_version == fields.get("features"):
            return family
    versions = " and ".join(str(family.features_version) for family in families)
    raise DoudizhuError(
        f"{path} was trained on features version {excerpt(fields.get('features'))};"
        f" this release builds version {versions}"
    )


def _are_finite(tensors: dict[str, torch.Tensor]) -> bool:
    return all(tensor.float().isfinite().all() for tensor in tensors.values())
