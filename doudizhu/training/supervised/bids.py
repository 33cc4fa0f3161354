"""Teaching recorded bids to the bidding network."""

import itertools
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from doudizhu.datasets.samples import Games, Mask
from doudizhu.errors import DoudizhuError
from doudizhu.features.bids import OPEN_AUCTIONS, dealt_hand_input
from doudizhu.game.auction import RobAuction
from doudizhu.game.packed.engine import MAX_BIDS
from doudizhu.game.seat import seat_of
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.family import Model
from doudizhu.records.formats.store import auctions_of
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Bits, Ints, Rows
from doudizhu.support.progress import console
from doudizhu.training.config import RecordedBidsSettings
from doudizhu.training.learner import HELD_OUT_LOSS, Learner, Method, StepLoss

_AUCTION_AT = {
    (isinstance(auction, RobAuction), auction.bids): place
    for auction, place in OPEN_AUCTIONS.items()
}


class Bids(NamedTuple):
    hands: Bits
    """The network's input."""
    auctions: Ints
    """The point of the auction, as in OPEN_AUCTIONS."""
    made: Ints


class BidImitation(Method[list[Tensor]]):
    def __init__(
        self, model: BidNetwork, games: Games, config: RecordedBidsSettings, test_games: int
    ) -> None:
        self.model, self.groups = model, model.parameter_groups()
        self._rows, self._config = games.rows, config
        if model.doubler:
            model.doubler.requires_grad_(False)
        counts = _bids_that_count(games, model.robs)
        learned, held_out = (part[counts[part].any(axis=1)] for part in games.split())
        self._game_count = len(learned) + len(held_out)
        if not len(learned):
            raise DoudizhuError(
                f"nothing to learn from: of {len(games):,} game(s), none outside the held-out tenth"
                f" has bids{' by points' * (not model.robs)}"
                f"{' of the chosen players' * bool(config.players)}"
                " and names its public cards"
            )
        self._learned, tested = (_places(counts, part) for part in (learned, held_out[:test_games]))
        self._tested = recorded_bids(games.rows, tested)
        self.epoch_size = len(self._learned)
        self.source = f"the bids of {self._game_count:,} games"

    def batches(self, learner: Learner) -> Generator[list[Tensor], None, None]:
        size, part = self._config.batch_size, rank_part(self._config.batch_size)
        for step in itertools.count(learner.steps):
            places = np.random.default_rng([self._config.seed, step]).choice(self._learned, size)
            yield learner.evaluator.stage(
                *recorded_bids(self._rows, places[part.start : part.stop])
            )

    def loss(self, evaluator: Evaluator, batch: list[Tensor]) -> StepLoss:
        hands, auctions, made = map(evaluator.fetch, batch)
        answers = evaluator.forward(self.model, hands)
        log_chances = answers[torch.arange(len(hands), device=answers.device), auctions]
        errors = torch.nn.functional.nll_loss(log_chances, made, reduction="none")
        is_right = log_chances.argmax(dim=1) == made
        metrics = {
            "loss/bidder": errors.detach().mean(),
            "accuracy/bidder": is_right.float().mean(),
        }
        return StepLoss(errors.sum() / self._config.batch_size, metrics)

    def measure(self) -> tuple[dict[str, float], list[str]]:
        loss, share = self._test(self.model)
        if loss is None or share is None:
            return {}, []
        phrases = [f"held-out loss {loss:.3f}", f"bids {share:.1%}"]
        return {HELD_OUT_LOSS: loss, "held_out_bids": share}, phrases

    def report(self, best: Model) -> dict[str, object]:
        (loss, share), tested = self._test(best), len(self._tested.made)
        if tested:
            print(f"\nIt makes {share:.1%} of {tested:,} held-out bids.")
        figures = {"bid_accuracy": share, HELD_OUT_LOSS: loss}
        return {"games": self._game_count, "held_out_bids_tested": tested, **figures}

    def _test(self, model: Model) -> tuple[float | None, float | None]:
        """The loss on the held-out bids, and the share of them that it makes."""
        hands, auctions, made = self._tested
        if not len(made):
            return None, None
        evaluator, places = Evaluator(model.device), np.arange(len(made))
        answers = [evaluator.infer(model, [hands[call]]) for call in evaluator.calls(len(made))]
        log_chances = np.concatenate(answers)[places, auctions]
        return -float(log_chances[places, made].mean()), float(
            np.mean(log_chances.argmax(1) == made)
        )


def recorded_bids(games: Rows, places: Ints) -> Bids:
    """`places` are in a [games, MAX_BIDS] array, of the bids in the order spoken."""
    indices, turns = np.divmod(places, MAX_BIDS)
    rows, each = games[indices], np.arange(len(places))
    held = auctions_of(rows)
    hands, spoken = rows["deal"]["hands"][each, _seats(held)[each, turns]], held["bids"]
    auctions = [
        _AUCTION_AT[bool(is_rob), tuple(bids[:turn])]
        for is_rob, bids, turn in zip(rows["is_rob"], spoken.tolist(), turns, strict=True)
    ]
    made = spoken[each, turns].astype(np.int64)
    return Bids(dealt_hand_input(hands), np.array(auctions, np.int64), made)


def _bids_that_count(games: Games, robs: bool) -> Mask:
    """[games, turns]. Says how many games are left out, and why."""
    rows = games.rows
    auctions, is_usable = auctions_of(rows), np.ones(len(rows), np.bool_)
    for is_unusable, reason in (
        (auctions["bid_count"] == 0, "have no bids"),
        (rows["is_rob"] > robs, "were bid by robbing; init=bidnet learns those too"),
        (rows["deal"]["public"] == 0, "name no public cards, so the landlord's 17 are unknown"),
    ):
        if count := np.count_nonzero(is_usable & is_unusable):
            console.print(f"Left out {count:,} game(s) that {reason}.")
        is_usable &= ~is_unusable
    counts: Mask = (np.arange(MAX_BIDS) < auctions["bid_count"][:, None]) & is_usable[:, None]
    if games.seats is not None:
        counts &= np.take_along_axis(games.seats, _seats(auctions), axis=1)
    return counts


def _places(counts: Mask, indices: Ints) -> Ints:
    games, turns = np.nonzero(counts[indices])
    return indices[games] * MAX_BIDS + turns


def _seats(auctions: Rows) -> Ints:
    """[games, MAX_BIDS]: of the bidders."""
    return seat_of(auctions["bidders"].astype(np.int64), auctions["landlord"][:, None])
