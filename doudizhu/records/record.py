"""A finished, legal game."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Self

import numpy as np

from doudizhu.errors import DoudizhuError, IllegalMoveError, Message, excerpt
from doudizhu.game.auction import auction_of, landlord_after, packed_auction
from doudizhu.game.deal import Deal, check_landlord
from doudizhu.game.episode import Bid, Double, Episode, Event
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEAL, NUM_SEATS, STATE, landlord_score, replays_to_end
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.seat import Seat, seat_of
from doudizhu.game.state import State
from doudizhu.notation.bids import Choices
from doudizhu.notation.cards import Jokers, Notation, Written
from doudizhu.notation.moves import WrittenMoves
from doudizhu.records.fields import Fields, read_fields
from doudizhu.support.jit import Ints, Rows, kernel

MAX_TEXT_LENGTH = 4096
"""Of an id, a time or a name."""
MAX_RATING = 1e15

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
    """The names of the players, people or programs, by seat; empty if unknown."""
    _: KW_ONLY
    doubles: tuple[bool, ...] = ()
    """Whether each seat doubled (加倍); empty if the game had no doubling."""
    ratings: tuple[float | None, ...] = ()
    """By seat; empty if none is known."""
    auto: tuple[bool, ...] = ()
    """Whether the platform played each turn for the person (托管); empty if it played none."""
    id: str = ""
    time: str = ""
    """In ISO 8601, unless the file that it came from could be read as more than one date."""
    score: int = field(init=False)
    """The landlord's, at stake 1 and without springs."""

    def __post_init__(self) -> None:
        if self.bids:
            packed_auction(self.rules, *self.bids)  # raises unless somebody won it
        check_landlord(self.deal)
        if self.agents or self.ratings or self.doubles or self.id or self.time:
            self._check_details()
        if self.auto:
            if len(self.auto) != len(self.moves):
                count, moves = len(self.auto), len(self.moves)
                raise DoudizhuError(Message("auto_count", count=count, moves=moves))
            object.__setattr__(self, "auto", tuple(map(bool, self.auto)) if any(self.auto) else ())
        first, second, third = self.deal.hands
        cards = [first.packed, second.packed, third.packed, self.deal.public.packed]
        cards += [move.cards.packed for move in self.moves]
        score = _score_if_legal(np.array(cards, np.int64), self.rules.kicker_flags)
        if not score:
            state = self.state()  # raises if a move is illegal
            left = ", ".join(map(str, state.view().cards_left))
            raise UnfinishedGameError(Message("no_one_out", counts=left))
        object.__setattr__(self, "score", score)

    @classmethod
    def parse(
        cls,
        hands: str | Sequence[Written],
        moves: WrittenMoves,
        *,
        public: Written = "",
        landlord: int | str | None = None,
        bids: Choices = (),
        doubles: Choices = (),
        auto: Choices = (),
        players: Sequence[str] = (),
        ratings: Sequence[float | None] = (),
        id: str | int = "",
        time: str | datetime = "",
        rules: Rules = STANDARD,
        jokers: Jokers = None,
        numbers: str | None = None,
    ) -> Self:
        """A game from cards in any notation. The arguments mean what a table's fields do.

        `hands`, `doubles`, `players` and `ratings` are by player, in the order of play. `landlord`
        is a player's number or name; without it, the cards and moves tell who that is.

        >>> hands = ["33344455566677788899", "345TTTTJJJJQQQQKK", "678 99 KK AAAA 2222 王炸"]
        >>> Record.parse(hands, "333444555666777888, pass, pass, 99").score
        2
        """
        fields = Fields.of_cells(
            hands,
            moves,
            public=public,
            landlord=landlord,
            bids=bids,
            doubles=doubles,
            auto=auto,
            players=players,
            ratings=ratings,
            id=id,
            time=time,
            rules=rules,
            auction=None,
        )
        return read_fields(fields, Notation.of(jokers, numbers), cls)

    @classmethod
    def of(cls, game: Episode, players: Sequence[str] = ()) -> Self:
        """A game that is played out. `players` names them in the order of bidding, if known."""
        if game.state is None:
            raise UnfinishedGameError(Message("game_not_over"))
        agents = tuple(players[game.player_at(seat)] for seat in Seat if players)
        state = game.state
        return cls(state.deal, state.moves, game.rules, state.bids, agents, doubles=state.doubles)

    @property
    def players(self) -> tuple[str, ...]:
        """Another name for `agents`."""
        return self.agents

    def payoffs(self) -> tuple[int, int, int]:
        """What each seat wins or loses, with the stake, the doubles and any spring that counts."""
        return self.state().scores(auction_of(self.rules, self.bids).stake or 1)

    def episode(self) -> Episode:
        """The same game by player, with its bids and doubles as events."""
        first_bidder = seat_of(0, landlord_after(self.rules, self.bids))
        events: tuple[Event, ...] = (*map(Bid, self.bids), *map(Double, self.doubles), *self.moves)
        deal = self.deal.rotated(first_bidder)
        return Episode(deal, self.rules, bool(self.bids), events, bool(self.doubles))

    def state(self, turn: int | None = None) -> State:
        """The game after this many turns, by default at its end."""
        return State(self.deal, self.moves[:turn], self.rules, self.bids, self.doubles)

    def _check_details(self) -> None:
        if len(self.agents) not in (0, NUM_SEATS):
            raise DoudizhuError(Message("agent_count"))
        if len(self.ratings) not in (0, NUM_SEATS):
            raise DoudizhuError(Message("one_for_each_player", field="ratings"))
        if len(self.doubles) not in (0, NUM_SEATS):
            raise DoudizhuError(Message("one_for_each_player", field="doubles"))
        for rating in self.ratings:
            if rating is not None and not abs(rating) < MAX_RATING:
                raise DoudizhuError(Message("not_a_rating", text=excerpt(rating)))
        if len(text := max(self.id, self.time, *self.agents, key=len)) > MAX_TEXT_LENGTH:
            raise DoudizhuError(Message("text_too_long", text=excerpt(text), most=MAX_TEXT_LENGTH))


@kernel
def _score_if_legal(cards: Ints, kicker_flags: int) -> int:
    """`cards` is three hands, the public cards, then the moves. 0 means illegal or unfinished.

    Readers call this for every game, and arrays cross into a kernel far quicker than the single
    rows of a `State` do.
    """
    return _replayed_score(cards, kicker_flags, np.empty(1, _REPLAY))


@kernel
def _replayed_score(cards: Ints, kicker_flags: int, scratch: Rows) -> int:
    """`scratch` is an argument, so that it outlives the rows taken from it."""
    deal, state = scratch[0].deal, scratch[0].state
    for seat in range(NUM_SEATS):
        deal.hands[seat] = cards[seat]
    deal.public = cards[NUM_SEATS]
    if not replays_to_end(state, deal, kicker_flags, cards[NUM_SEATS + 1 :]):
        return 0
    return landlord_score(state.visible, False)
