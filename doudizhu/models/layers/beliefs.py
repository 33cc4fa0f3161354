"""What a self-play model guesses about the hidden cards. Both networks correct a uniform deal."""

import math

import torch
from torch import Tensor, nn

from doudizhu.features.selfplay.history import HISTORY
from doudizhu.features.selfplay.options import POSITION
from doudizhu.features.selfplay.threats import THREATS_SHAPE
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.game.packed.engine import DECK_SIZE, MAX_HAND, NUM_SEATS
from doudizhu.models.family import ParameterGroup
from doudizhu.models.layers.mlp import residual_mlp

SITUATION_SIZE = POSITION.size + NUM_SEATS * HISTORY.size
_COUNTS = 5  # none to four cards of a rank
_HAND_DEPTH = 2
_IMPOSSIBLE = -1e4


class ThreatNetwork(nn.Module):
    """For each seat and play, the hazard of its beating that: the chance is 1 - exp(-hazard)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(*residual_mlp(SITUATION_SIZE, width, 1))
        self.head = nn.Linear(width, math.prod(THREATS_SHAPE))
        for weight in self.head.parameters():
            nn.init.zeros_(weight)

    def forward(self, situations: Tensor, threats: Tensor) -> Tensor:
        factors: Tensor = self.head(self.trunk(situations)).float().clamp(-10, 5).exp()
        return (factors.view_as(threats) * -(-0.999 * threats).log1p()).cumsum(dim=3)

    def loss(self, situations: Tensor, threats: Tensor, held: Tensor) -> Tensor:
        hazards = self(situations, threats)
        surprise = torch.where(held == 1, -(1e-6 - (-hazards).expm1()).log(), hazards)
        return surprise.sum(dim=(1, 2, 3)).mean() / NUM_RANKS

    def parameter_group(self) -> ParameterGroup:
        return ParameterGroup(self, [self.trunk])


class HandNetwork(nn.Module):
    """Deals the next seat's hand one rank at a time, each count given those before it.

    `pools` is [N, ranks]: the counts of the cards to deal from. `needed` is how many to deal.
    """

    log_choose: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        narrow = -(-width // 2)
        self.trunk = nn.Sequential(*residual_mlp(SITUATION_SIZE, width, _HAND_DEPTH))
        self.by_rank = nn.Linear(width, NUM_RANKS * narrow)
        self.dealt = nn.Embedding(NUM_RANKS * _COUNTS, narrow)
        self.needed = nn.Embedding(MAX_HAND + 1, narrow)
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(narrow, narrow), nn.ReLU(inplace=True))
        self.head = nn.Parameter(torch.zeros(NUM_RANKS, narrow, _COUNTS))
        for embedding in (self.dealt, self.needed):
            nn.init.normal_(embedding.weight, std=0.1)
        ways = [[math.comb(n, k) for k in range(DECK_SIZE)] for n in range(DECK_SIZE)]
        log_choose = torch.tensor(ways, dtype=torch.float32).log().clamp(min=_IMPOSSIBLE)
        self.register_buffer("log_choose", log_choose, persistent=False)

    def log_ratios(
        self, situations: Tensor, pools: Tensor, needed: Tensor, counts: Tensor
    ) -> Tensor:
        """[N]: how much likelier it makes the hands of these `counts` than a uniform deal does."""
        ranks = torch.arange(NUM_RANKS, device=counts.device)
        context = self._context(situations)
        dealt = self.dealt(ranks * _COUNTS + counts).to(context.dtype)
        still_needed = needed[:, None] - counts.cumsum(dim=1) + counts
        earlier = torch.ones(NUM_RANKS, NUM_RANKS, device=counts.device).tril(-1) @ dealt
        hidden = self.hidden(context + earlier + self.needed(still_needed).to(context.dtype))
        prior = self._prior(pools, _later(pools), still_needed)
        log_chances = (prior + torch.einsum("nrh,rhc->nrc", hidden, self.head)).log_softmax(dim=2)
        return (log_chances - prior).gather(2, counts[..., None]).sum(dim=(1, 2))

    def sample(self, situations: Tensor, pools: Tensor, needed: Tensor, noise: Tensor) -> Tensor:
        """From uniform `noise` of [N, samples, ranks]: the counts, followed by the log-ratio."""
        context = self._context(situations)[:, :, None]
        any_needed = torch.arange(MAX_HAND + 1, device=needed.device)
        priors = self._prior(pools[..., None], _later(pools)[..., None], any_needed)
        each_view = torch.arange(len(pools), device=needed.device)[:, None]
        needed = needed[:, None].expand(noise.shape[:2])
        earlier, log_ratio, counts = context.new_zeros(()), noise.new_zeros(needed.shape), []
        for rank, is_in_a_pool in enumerate(pools.any(dim=0).tolist()):
            count = torch.zeros_like(needed)
            if is_in_a_pool:
                hidden = self.hidden(context[:, rank] + earlier + self.needed(needed))
                prior = priors[each_view, rank, needed]
                log_chances = (prior + hidden @ self.head[rank]).log_softmax(dim=2)
                bounds = log_chances.exp().cumsum(dim=2)
                count = (bounds[..., :-1] <= noise[..., rank, None] * bounds[..., -1:]).sum(dim=2)
                log_ratio += (log_chances - prior).gather(2, count[..., None])[..., 0]
            earlier, needed = earlier + self.dealt(rank * _COUNTS + count), needed - count
            counts.append(count.float())
        return torch.stack([*counts, log_ratio], dim=2)

    def parameter_group(self) -> ParameterGroup:
        return ParameterGroup(self, (self.trunk, self.by_rank, self.hidden))

    def _context(self, situations: Tensor) -> Tensor:
        context: Tensor = self.by_rank(self.trunk(situations)).unflatten(1, (NUM_RANKS, -1))
        return context

    def _prior(self, of_rank: Tensor, of_later_ranks: Tensor, needed: Tensor) -> Tensor:
        """[..., counts]: the hypergeometric log-probabilities. Negative indices find none."""
        counts = torch.arange(_COUNTS, device=needed.device)
        ways = self.log_choose[of_rank[..., None], counts]
        ways = ways + self.log_choose[of_later_ranks[..., None], needed[..., None] - counts]
        return ways - self.log_choose[of_rank + of_later_ranks, needed][..., None]


def _later(pools: Tensor) -> Tensor:
    return pools.sum(dim=1, keepdim=True) - pools.cumsum(dim=1)
