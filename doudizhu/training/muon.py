"""Muon (Jordan et al., 2024): momentum whose update to each matrix is made nearly orthogonal.

torch.optim.Muon takes no convolutions, and always computes in bfloat16, which most CPUs emulate.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315
_ITERATIONS = 5
_ADAM_UPDATE_SIZE = 0.2  # Adam's typical root mean square, so that one learning rate suits both


class Muon(torch.optim.Optimizer):
    """Matrices of one shape are updated as one batch, since a GPU pays for each operation."""

    # GradScaler then sets `found_inf` for `step`, and does not wait for the device to read it.
    _step_supports_amp_scaling = True

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        """The gradients must be unscaled already."""
        by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for weight in self.param_groups[0]["params"]:
            if weight.grad is not None:
                by_shape[weight.shape].append(weight)
                if not self.state[weight]:
                    self.state[weight]["momentum"] = torch.zeros_like(weight)
        for weights in by_shape.values():
            self._update(weights)

    def _update(self, weights: list[Tensor]) -> None:
        rate, decay = (self.param_groups[0][name] for name in ("lr", "weight_decay"))
        momenta = [self.state[weight]["momentum"] for weight in weights]
        gradient = torch.stack([weight.grad for weight in weights if weight.grad is not None])
        old_weight, old_momentum = torch.stack(weights), torch.stack(momenta)

        momentum = old_momentum.lerp(gradient, 1 - _MOMENTUM)
        direction = gradient.lerp(momentum, _MOMENTUM).flatten(2)
        update = orthogonalised(direction.to(self._dtype)).reshape(gradient.shape)
        size = _ADAM_UPDATE_SIZE * max(direction.shape[1:]) ** 0.5
        weight = old_weight.mul(1 - rate * decay).sub_(update, alpha=rate * size)

        if (found_inf := getattr(self, "found_inf", None)) is not None:  # an overflow in float16
            weight, momentum = (
                weight.where(found_inf == 0, old_weight),
                momentum.where(found_inf == 0, old_momentum),
            )
        torch._foreach_copy_([*weights, *momenta], [*weight, *momentum])


def orthogonalised(matrices: Tensor) -> Tensor:
    """[N, rows, columns], with the singular values of each matrix all pushed to about 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(_ITERATIONS):
        gram = torch.bmm(matrices, matrices.mT)
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=linear)
    return matrices
