"""The simplest agents and bidders, as yardsticks."""

from collections.abc import Sequence

import numpy as np

from doudizhu.agents.protocol import Agent, RobBidder
from doudizhu.cards.shuffle import MAX_SEED, draw_below
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Ints, Rows, kernel


class RandomAgent(Agent):
    """Plays any legal move, a pass included, with equal chance."""

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        chosen = np.empty(len(views), np.int64)
        _choose_at_random(views.rows, int(rng.integers(MAX_SEED)), chosen)
        return chosen


class GreedyAgent(Agent):
    """Plays the smallest move that fits, even on its partner, and passes only when it must."""

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        chosen = np.empty(len(views), np.int64)
        _choose_first(views.rows, chosen)
        return chosen


@kernel
def _choose_at_random(views: Rows, key: int, chosen: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, view in enumerate(views):
        count = legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        chosen[game] = moves[draw_below(key, game, count)].cards


@kernel
def _choose_first(views: Rows, chosen: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, view in enumerate(views):
        legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        chosen[game] = moves[0].cards


class AlwaysBidder(RobBidder):
    """Bids the most, so it calls and robs whenever it may, and doubles."""

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return [max(auction.legal_bids()) for auction in auctions]

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return [True] * len(doublings)


class NeverBidder(RobBidder):
    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return [0] * len(auctions)

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return [False] * len(doublings)
