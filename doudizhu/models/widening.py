"""Making a trained self-play model wider, without changing what it computes (Chen et al., 2016).

Each unit is replaced by copies that share its outgoing weights. New units that start at zero would
not do, since they would shift every layer norm.
"""

from dataclasses import asdict

import torch
from torch import Tensor, nn

from doudizhu.errors import DoudizhuError
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.families.selfplay import SelfPlayModel


def widened(model: SelfPlayModel, shape: SelfPlayShape) -> SelfPlayModel:
    """Raises DoudizhuError unless each width is a whole multiple, and each depth the same."""
    _check_multiples(model.config, shape)
    wider, old = SelfPlayModel(shape), model.state_dict()
    for name, weight in wider.state_dict().items():
        grown = old[name]
        for axis, size in enumerate(weight.shape):
            copies, rest = divmod(size, grown.shape[axis])
            if rest:  # some layers are by default half of a width, rounded up
                raise DoudizhuError(
                    f"selfplay.shape would take {name} from {grown.shape[axis]} units to {size},"
                    " which is not a multiple"
                )
            grown = grown.repeat_interleave(copies, axis)
            layer = wider.get_submodule(name.rpartition(".")[0])
            if axis == 1 and copies > 1 and not isinstance(layer, nn.Embedding):
                grown = _shared_out(grown, copies)
        weight.copy_(grown)
    return wider


def _shared_out(weight: Tensor, copies: int) -> Tensor:
    """Unevenly, or the copies would learn the same for ever. Their inputs lie along axis 1."""
    by_unit = torch.unflatten(weight, 1, (-1, copies))
    noise = torch.randn_like(by_unit) * weight.std()
    shares: Tensor = (by_unit + noise - noise.mean(dim=2, keepdim=True)) / copies
    return shares.flatten(1, 2)


def _check_multiples(old: SelfPlayShape, new: SelfPlayShape) -> None:
    for name, had in asdict(old).items():
        size = getattr(new, name)
        if name.endswith("depth") and size != had:
            raise DoudizhuError(f"selfplay.shape.{name} must stay {had}, as in the weights of init")
        if size and had and size % had:
            raise DoudizhuError(
                f"selfplay.shape.{name} must be a multiple of the {had} of init, not {size}"
            )
