"""Learning to bid and to double by self-play, with one network in all three seats.

The self-play critic, which has learned what games lead to, says what each player would make as
landlord. An auction has so few branches that all are followed, so a deal's gradient is exact.
"""

import itertools
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from doudizhu.features.bids import OPEN_AUCTIONS, WON_AUCTIONS, dealt_hand_input, doubling_input
from doudizhu.game.auction import Auction, RobAuction
from doudizhu.game.deal import Stream, seated_deals, shuffled_deals
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import STANDARD
from doudizhu.game.scoring import SEAT_SHARES, with_doubles
from doudizhu.game.seat import Seat, player_at, seat_of
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.selfplay import Critic
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Rows
from doudizhu.support.parallel import splitting_kernels, worker_count
from doudizhu.training.config import BiddingSettings
from doudizhu.training.learner import Learner, Method, StepLoss

_FIRST_ENTROPY, _LAST_ENTROPY = 0.2, 0.01
_EXPLORATION = 0.02  # so that it also learns to answer bids that it would not make itself


class _Batch(NamedTuple):
    hands: Tensor
    """Player by player."""
    doubling_hands: Tensor
    """Each player's as landlord, and then each player's as peasant."""
    landlord_scores: Tensor
    """[player, deal]: the critic's, with that player as landlord."""
    entropy_bonus: float


class Bidding(Method[_Batch]):
    model: BidNetwork

    def __init__(self, model: BidNetwork, critic: Critic, config: BiddingSettings) -> None:
        self.model = model
        self.groups = model.parameter_groups()
        self.source = f"the results of {config.bidding.critic}"
        self._critic, self._config = critic, config
        self._inputs(range(1))  # compiling the kernels must not count against `minutes`

    def batches(self, learner: Learner) -> Generator[_Batch, None, None]:
        size, part = self._config.batch_size, rank_part(self._config.batch_size)
        workers = worker_count(self._config.workers)
        for first in itertools.count(learner.steps * size, size):
            with splitting_kernels(workers):
                inputs = self._inputs(range(first + part.start, first + part.stop))
            hands, doubling_hands, open_hands, at_stake = learner.evaluator.stage(*inputs)
            with torch.no_grad():
                _, scores = learner.evaluator.forward(self._critic, open_hands, at_stake)
            done = learner.share_done
            bonus = _FIRST_ENTROPY * (1 - done) + _LAST_ENTROPY * done
            yield _Batch(hands, doubling_hands, scores.view(NUM_SEATS, len(part)), bonus)

    def loss(self, evaluator: Evaluator, batch: _Batch) -> StepLoss:
        scores = batch.landlord_scores
        answers = evaluator.forward(self.model, batch.hands).unflatten(0, scores.shape)
        gain, entropy = expected_gain(Auction(), answers, scores)
        if self.model.doubler:
            doubles = evaluator.forward(self.model.doubler, batch.doubling_hands)
            more = expected_gain(
                RobAuction(), answers, scores, doubles.unflatten(0, (2, *scores.shape))
            )
            gain, entropy = gain + more[0], entropy + more[1]
        loss = -(gain + batch.entropy_bonus * entropy).sum() / self._config.batch_size
        return StepLoss(loss, {"bidder/entropy": entropy.detach().mean()})

    def _inputs(self, indices: range) -> tuple[Rows, ...]:
        """Each player's hand, and the game with that player as landlord: player by player."""
        deals = shuffled_deals(Stream.BIDDING, self._config.seed, indices)
        flat = seated_deals(np.tile(deals, NUM_SEATS), np.arange(NUM_SEATS).repeat(len(deals)))
        hands, public = flat["hands"][:, 0], flat["public"]
        return (
            dealt_hand_input(hands),
            doubling_input(np.concatenate([hands + public, hands]), np.tile(public, 2)),
            *self._critic.inputs(GameBatch.dealt(flat, STANDARD).states),
        )


def expected_gain(
    start: Auction, answers: Tensor, landlord_scores: Tensor, doubles: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """For each deal, summed over the choices made in it: what the chooser expects, and its entropy.

    `answers` is [player, deal, open auction, bid], `landlord_scores` is [player, deal], and
    `doubles` is [as landlord or peasant, player, deal, won auction, seat]. A choice's gradient
    comes from its own player's score alone.
    """
    gains, entropies = [], []

    def settled(auction: Auction, reach: Tensor) -> list[Tensor]:
        """[deal] for each seat."""
        landlord = auction.landlord or 0
        scores = [share * auction.stake * landlord_scores[landlord] for share in SEAT_SHARES]
        if doubles is None or not auction.stake:
            return scores
        after = doubles[:, :, :, WON_AUCTIONS[auction]]
        logits = torch.stack(
            [after[min(seat, 1), player_at(seat, landlord), :, int(seat)] for seat in Seat]
        )
        chances = logits.sigmoid()
        factors = 1 + chances.detach()
        scores = list(with_doubles(scores, chances.detach().unbind()))
        gains.append(reach * (torch.stack(scores) * (1 + chances) / factors).sum(dim=0))
        entropies.append(reach * (softplus(logits) - logits * chances).sum(dim=0))
        return scores

    def scores_after(auction: Auction, reach: Tensor) -> Tensor:
        """[player, deal]"""
        if auction.is_over:
            scores, landlord = settled(auction, reach), auction.landlord or 0
            return torch.stack([scores[seat_of(player, landlord)] for player in range(NUM_SEATS)])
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

    scores_after(start, torch.ones_like(landlord_scores[0]))
    return torch.stack(gains).sum(dim=0), torch.stack(entropies).sum(dim=0)
