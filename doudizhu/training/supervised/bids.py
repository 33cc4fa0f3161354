"""Teaching recorded bids to the bidding network."""

import itertools
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from doudizhu.errors import DoudizhuError
from doudizhu.features.bids import OPEN_AUCTIONS, dealt_hand_input
from doudizhu.game.auction import MAX_BID, RobAuction
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.seat import seat_of
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.family import Model
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Bits, Ints, Rows
from doudizhu.support.progress import console
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner, StepLoss
from doudizhu.training.method import HELD_OUT_LOSS, Method
from doudizhu.training.supervised.samples import Games, Mask

_TURNS = NUM_SEATS + 1  # the caller may rob back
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
        self, model: BidNetwork, games: Games, config: TrainConfig, test_games: int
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
    """`places` are in a [games, 4] array, of the bids in the order spoken."""
    indices, turns = np.divmod(places, _TURNS)
    rows, each = games[indices], np.arange(len(places))
    hands, spoken = rows["deal"]["hands"][each, _seats(rows)[each, turns]], _spoken(rows)
    auctions = [
        _AUCTION_AT[bool(is_rob), tuple(bids[:turn])]
        for is_rob, bids, turn in zip(rows["is_rob"], spoken.tolist(), turns, strict=True)
    ]
    made = spoken[each, turns].astype(np.int64)
    return Bids(dealt_hand_input(hands), np.array(auctions, np.int64), made)


def _bids_that_count(games: Games, robs: bool) -> Mask:
    """[games, turns]. Says how many games are left out, and why."""
    rows = games.rows
    is_usable = np.ones(len(rows), np.bool_)
    for is_unusable, reason in (
        (~_amounts(rows).any(axis=1), "have no bids"),
        (rows["is_rob"] > robs, "were bid by robbing; init=bidnet learns those too"),
        (rows["deal"]["public"] == 0, "name no public cards, so the landlord's 17 are unknown"),
    ):
        if count := np.count_nonzero(is_usable & is_unusable):
            console.print(f"Left out {count:,} game(s) that {reason}.")
        is_usable &= ~is_unusable
    counts: Mask = (_spoken(rows) <= MAX_BID) & is_usable[:, None]
    if games.seats is not None:
        counts &= np.take_along_axis(games.seats, _seats(rows), axis=1)
    return counts


def _places(counts: Mask, indices: Ints) -> Ints:
    games, turns = np.nonzero(counts[indices])
    return indices[games] * _TURNS + turns


def _spoken(games: Rows) -> Bits:
    """[games, turns], with more than any bid for a turn that never came."""
    return np.column_stack([games["bids"], games["fourth_bid"] - np.uint8(1)])


def _amounts(games: Rows) -> Bits:
    """[games, turns]: 0 for a pass, and for a turn that never came."""
    spoken = _spoken(games)
    return np.where(spoken <= MAX_BID, spoken, 0)


def _seats(games: Rows) -> Ints:
    """[games, turns]: of the speakers. The last to bid the most is the landlord."""
    amounts = _amounts(games)
    players = np.tile(np.arange(_TURNS), (len(games), 1))
    players[:, -1] = (amounts > 0).argmax(axis=1)
    winning_turns = _TURNS - 1 - amounts[:, ::-1].argmax(axis=1, keepdims=True)
    return seat_of(players, np.take_along_axis(players, winning_turns, axis=1))
