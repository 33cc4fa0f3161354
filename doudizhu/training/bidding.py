"""Learning to bid by self-play, with one network in all three seats.

The self-play critic, which has learned what games lead to, says what each player would make as
landlord. An auction has so few branches that all are followed, so a deal's gradient is exact.
"""

import itertools
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from doudizhu.features.bids import OPEN_AUCTIONS, dealt_hand_input
from doudizhu.game.auction import Auction
from doudizhu.game.deal import Stream, seated_deals, shuffled_deals
from doudizhu.game.packed.batch import first_states
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import STANDARD
from doudizhu.game.scoring import SEAT_SHARES
from doudizhu.game.seat import seat_of
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import Critic
from doudizhu.models.family import Model
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Rows
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner, StepLoss
from doudizhu.training.method import Method

_FIRST_ENTROPY, _LAST_ENTROPY = 0.2, 0.01
_EXPLORATION = 0.02  # so that it also learns to answer bids that it would not make itself


class _Batch(NamedTuple):
    hands: Tensor
    """Player by player."""
    landlord_scores: Tensor
    """[player, deal]: the critic's, with that player as landlord."""
    entropy_bonus: float


class Bidding(Method[_Batch]):
    def __init__(self, model: Model, critic: Critic, config: TrainConfig) -> None:
        self.model = model
        self.groups = model.parameter_groups()
        self.source = f"the results of {config.bidding.critic}"
        self._critic, self._config = critic, config
        self._inputs(range(1))  # compiling the kernels must not count against `minutes`

    def batches(self, learner: Learner) -> Generator[_Batch, None, None]:
        size, part = self._config.batch_size, rank_part(self._config.batch_size)
        for first in itertools.count(learner.steps * size, size):
            inputs = self._inputs(range(first + part.start, first + part.stop))
            hands, open_hands, at_stake = learner.evaluator.stage(*inputs)
            with torch.no_grad():
                _, scores = learner.evaluator.forward(self._critic, open_hands, at_stake)
            done = learner.share_done
            bonus = _FIRST_ENTROPY * (1 - done) + _LAST_ENTROPY * done
            yield _Batch(hands, scores.view(NUM_SEATS, len(part)), bonus)

    def loss(self, evaluator: Evaluator, batch: _Batch) -> StepLoss:
        answers = evaluator.forward(self.model, batch.hands).unflatten(
            0, batch.landlord_scores.shape
        )
        gain, entropy = expected_gain(answers, batch.landlord_scores)
        loss = -(gain + batch.entropy_bonus * entropy).sum() / self._config.batch_size
        return StepLoss(loss, {"bidder/entropy": entropy.detach().mean()})

    def _inputs(self, indices: range) -> tuple[Rows, ...]:
        """Each player's hand, and the game with that player as landlord: player by player."""
        deals = shuffled_deals(Stream.BIDDING, self._config.seed, indices)
        flat = seated_deals(np.tile(deals, NUM_SEATS), np.arange(NUM_SEATS).repeat(len(deals)))
        return (
            dealt_hand_input(flat["hands"][:, 0]),
            *self._critic.inputs(first_states(flat, STANDARD)),
        )


def expected_gain(answers: Tensor, landlord_scores: Tensor) -> tuple[Tensor, Tensor]:
    """For each deal, summed over the bids made in it: what the bidder expects, and its entropy.

    `answers` is [player, deal, open auction, bid] and `landlord_scores` is [player, deal]. A bid's
    gradient comes from its own player's score alone.
    """
    gains, entropies = [], []

    def scores_after(auction: Auction, reach: Tensor) -> Tensor:
        """[player, deal]"""
        if auction.is_over:
            landlord = auction.landlord or 0
            shares = [SEAT_SHARES[seat_of(player, landlord)] for player in range(NUM_SEATS)]
            return torch.stack(
                [share * auction.stake * landlord_scores[landlord] for share in shares]
            )
        bids = list(auction.legal_bids())
        # Indexing by the list would make the CPU wait for a GPU.
        by_bid = answers[auction.bidder, :, OPEN_AUCTIONS[auction]].unbind(dim=1)
        log_chances = torch.stack([by_bid[bid] for bid in bids])
        chances = log_chances.exp()
        tried = (1 - _EXPLORATION) * chances.detach() + _EXPLORATION / len(bids)
        outcomes = torch.stack(
            [scores_after(auction.bid(bid), reach * tried[place]) for place, bid in enumerate(bids)]
        )
        gains.append(reach * (chances * outcomes[:, auction.bidder]).sum(dim=0))
        entropies.append(reach * -(chances * log_chances).sum(dim=0))
        return (chances.detach()[:, None] * outcomes).sum(dim=0)

    scores_after(Auction(), torch.ones_like(landlord_scores[0]))
    return torch.stack(gains).sum(dim=0), torch.stack(entropies).sum(dim=0)
