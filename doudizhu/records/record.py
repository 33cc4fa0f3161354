"""A finished, legal game."""

from dataclasses import dataclass, field

import numpy as np

from doudizhu.errors import IllegalMoveError, Message
from doudizhu.game.auction import Auction
from doudizhu.game.deal import Deal
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEAL, NUM_SEATS, STATE, landlord_score, replays_to_end
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.state import State
from doudizhu.support.jit import Ints, Rows, kernel

_REPLAY = np.dtype([("deal", DEAL), ("state", STATE)])


class UnfinishedGameError(IllegalMoveError):
    """The moves stop before anyone is out."""


@dataclass(frozen=True, slots=True)
class Record:
    """A whole game. Making one replays it, and raises IllegalMoveError unless it is legal."""

    deal: Deal
    moves: tuple[Move, ...]
    """Every turn, passes included. Turn `i` belongs to seat `i % 3`."""
    rules: Rules = STANDARD
    bids: tuple[int, ...] = ()
    """In the order spoken; empty without an auction."""
    agents: tuple[str, ...] = ()
    """Who played, by seat; empty if unknown."""
    score: int = field(init=False)
    """The landlord's, at stake 1 and without springs."""

    def __post_init__(self) -> None:
        if self.bids and not Auction(self.bids).is_over:
            raise IllegalMoveError(Message("auction_not_over"))
        cards = [hand.packed for hand in (*self.deal.hands, self.deal.public)]
        cards += [move.cards.packed for move in self.moves]
        scratch = np.empty(1, _REPLAY)
        score = _score_if_legal(np.array(cards, np.int64), self.rules.kicker_flags, scratch)
        if not score:
            left = ", ".join(
                map(str, self.state().view().cards_left)
            )  # raises if a move is illegal
            raise UnfinishedGameError(Message("no_one_out", counts=left))
        object.__setattr__(self, "score", score)

    def state(self, turn: int | None = None) -> State:
        """The game after this many turns, by default at its end."""
        return State(self.deal, self.moves[:turn], self.rules)


@kernel
def _score_if_legal(cards: Ints, kicker_flags: int, scratch: Rows) -> int:
    """`cards` is three hands, the public cards, then the moves. 0 means illegal or unfinished.

    Readers call this for every game, and arrays cross into a kernel far quicker than the single
    rows of a `State` do.
    """
    deal, state = scratch[0].deal, scratch[0].state
    for seat in range(NUM_SEATS):
        deal.hands[seat] = cards[seat]
    deal.public = cards[NUM_SEATS]
    if not replays_to_end(state, deal, kicker_flags, cards[NUM_SEATS + 1 :]):
        return 0
    return landlord_score(state.visible, False)
