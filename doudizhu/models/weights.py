"""The model families, and saving and loading a model of any, in half precision, with its config."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import torch

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.features.ratings import MAX_KNOTS
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.models.families.user import UserModel, policy_of
from doudizhu.models.family import Model
from doudizhu.models.migration import migrate_weights
from doudizhu.models.tensor_file import load_tensors, save_tensors
from doudizhu.user_code.names import CodeName

FAMILIES: list[type[Model]] = [SelfPlayModel, DeepRocket, BidNetwork, UserModel]
"""From random weights, a method trains the first family that it can."""


def save_weights(path: Path, model: Model, notes: dict[str, Any]) -> None:
    """`notes` say how the model was trained. Buffers, such as counters, are stored as they are."""
    learned = _parameter_names(model)
    tensors = {
        name: tensor.half() if name in learned else tensor
        for name, tensor in model.state_dict().items()
    }
    if not _are_finite(tensors, learned):
        raise DoudizhuError("the weights have grown out of range; try a lower learning_rate")
    fields = {"features": model.features_version, "config": asdict(model.config), "notes": notes}
    save_tensors(path, model.kind, tensors, fields | {"ratings": model.ratings})


def load_weights(path: Path, code: CodeName | None = None) -> tuple[Model, dict[str, Any]]:
    """The model, on the CPU, and its notes. `code` names the module of a user's own network."""
    tensors, fields = _read(path)
    with _blaming_the_config(path):
        tensors, fields = migrate_weights(tensors, fields)
    family = _family_of(path, fields)
    with _blaming_the_config(path):
        config = family.config_type(**fields["config"])
        knots = _knots(fields.get("ratings", ()))
    with torch.random.fork_rng(devices=[]):  # loading must not disturb the caller's generator
        build = _builder(path, family, code)
        # Shapes are compared before any memory is spent on what the config asks for.
        with torch.device("meta"):
            outline = build(config)
            outline.set_ratings(knots)
        shapes = {name: tensor.shape for name, tensor in outline.state_dict().items()}
        if odd := shapes.items() ^ {name: tensor.shape for name, tensor in tensors.items()}.items():
            raise DoudizhuError(
                f"{path} does not fit {code}: they differ in {excerpt(min(odd)[0], 80)}"
                if code
                else f"{path} is damaged: its tensors do not fit its config"
            )
        if not _are_finite(tensors, _parameter_names(outline)):
            raise DoudizhuError(f"{path} is damaged: some weights are not finite numbers")
        model = build(config)
    model.set_ratings(knots)
    model.load_state_dict(tensors)
    return model, fields["notes"]


def read_notes(path: Path) -> dict[str, Any]:
    """Those of `load_weights`, for which no model need be built."""
    notes: dict[str, Any] = _read(path)[1]["notes"]
    return notes


def read_architecture(path: Path) -> object:
    """None for a family that has only one."""
    config = _read(path)[1].get("config")
    return config.get("architecture") if isinstance(config, dict) else None


def _read(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    kinds = [family.kind for family in FAMILIES]
    tensors, fields = load_tensors(path, kinds, "a run's weights.safetensors")
    if not isinstance(fields.get("notes"), dict):
        raise DoudizhuError(f"{path} is damaged: bad config (no notes)")
    return tensors, fields


@contextmanager
def _blaming_the_config(path: Path) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        raise DoudizhuError(f"{path} is damaged: bad config ({excerpt(error, 80)})") from None


def _knots(stored: Iterable[float]) -> tuple[float, ...]:
    knots = tuple(map(float, stored))
    if not all(map(math.isfinite, knots)) or list(knots) != sorted({*knots})[:MAX_KNOTS]:
        raise ValueError(f"ratings {knots}")
    return knots


def _builder(path: Path, family: type[Model], code: CodeName | None) -> Callable[[Any], Model]:
    if family is not UserModel:
        if code:
            raise DoudizhuError(f"{path} holds one of our own networks, so it goes without {code}")
        return family
    if not code:
        raise DoudizhuError(
            f"{path} holds a user's own network, and weights never name code. To play it, write"
            f" python:FILE.py:NAME:{path}; to train it, add network=python:FILE.py:NAME"
        )
    return partial(UserModel.around, policy_of(code))


def _family_of(path: Path, fields: dict[str, Any]) -> type[Model]:
    family = next(family for family in FAMILIES if family.kind == fields["kind"])
    if family.features_version != fields.get("features"):
        raise DoudizhuError(
            f"{path} was trained on features version {excerpt(fields.get('features'))};"
            f" this release builds version {family.features_version}"
        )
    return family


def _parameter_names(model: Model) -> set[str]:
    return {name for name, _ in model.named_parameters(remove_duplicate=False)}


def _are_finite(tensors: dict[str, torch.Tensor], names: set[str]) -> bool:
    return all(tensors[name].float().isfinite().all() for name in names)
