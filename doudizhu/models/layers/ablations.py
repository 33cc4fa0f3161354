"""What takes the place of a part of the paper's design, for measuring what that part is worth."""

import torch
from torch import Tensor, nn

from doudizhu.features.kicker import KICKER_PLANES, NUM_KICKERS
from doudizhu.features.layout import COUNT_ROWS
from doudizhu.features.policy import PLANES, POLICY_SHAPE
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.game.packed.engine import NUM_SEATS

_EARLIER, _RECENT, _AFTER_RECENT = map(PLANES.start, ("earlier", "recent", "unseen"))
_BREAKS = {"in_bomb": 4.0, "in_trio_chain": 1.0, "in_pair_chain": 1.0, "in_solo_chain": 1.0}
_CERTAINTY = 100


class FewerPlanes(nn.Module):
    """The policy's planes with cells blanked. Cards of the rounds that go count as earlier ones."""

    kept: Tensor

    def __init__(self, rounds: int, category_rows: bool) -> None:
        super().__init__()
        self._first_kept = _AFTER_RECENT - rounds * NUM_SEATS
        kept = torch.ones(POLICY_SHAPE[1:])
        kept[:, _EARLIER : self._first_kept] = 0
        kept[COUNT_ROWS:] *= category_rows
        self.register_buffer("kept", kept, persistent=False)

    def forward(self, planes: Tensor) -> Tensor:
        counts = planes[:, :, :COUNT_ROWS, _EARLIER : self._first_kept].sum(dim=(2, 3))
        earlier = counts[..., None] > torch.arange(planes.shape[2], device=planes.device)
        others = (planes * self.kept.to(planes.dtype))[..., _RECENT:]
        return torch.cat([earlier[..., None].to(planes.dtype), others], dim=3)


class KickerRule(nn.Module):
    """Takes the lowest kicker of those that break up the least: a set, a chain, worst a bomb."""

    def forward(self, planes: Tensor, context: None = None, rating: Tensor | None = None) -> Tensor:
        """From the kicker network's planes, logits that leave no doubt."""
        rest, _, last = planes.float().unbind(dim=3)
        held = rest[:, :, :COUNT_ROWS].sum(dim=2)
        costs = torch.arange(NUM_RANKS, device=planes.device) / NUM_RANKS
        for name, cost in _BREAKS.items():
            costs = costs + cost * last[:, :, KICKER_PLANES[-1].start(name)]
        by_width = [costs + (held > width) for width in (1, 2)]
        return -_CERTAINTY * NUM_RANKS * torch.cat(by_width, dim=1)[:, :NUM_KICKERS]
