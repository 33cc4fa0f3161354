"""A whole game, from the deal through the auction to the payoffs, as one immutable value.

Players are numbered 0 to 2 in the order of bidding. Seats count from the landlord, and so exist
only once there is one. Without an auction, player 0 is the landlord at stake 1.

The events are the bids, then with `has_doubling` a `Double` for each seat, then the moves.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self, TypeAlias

from doudizhu.errors import IllegalMoveError, Message
from doudizhu.game.auction import Auction, Doubling, auction_of
from doudizhu.game.deal import Deal, recorded_deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.engine import FULL_DECK, NUM_SEATS
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.seat import Seat, player_at, seat_of
from doudizhu.game.state import State

PLAYERS = range(NUM_SEATS)


@dataclass(frozen=True, slots=True)
class Bid:
    amount: int
    """0 passes."""

    def __str__(self) -> str:
        return str(self.amount or "pass")


@dataclass(frozen=True, slots=True)
class Double:
    """The choice whether to double (加倍)."""

    doubled: bool | None
    """None only in a view, for another player's choice until all three are shown."""

    def __str__(self) -> str:
        return {True: "double", False: "no double", None: "?"}[self.doubled]


Event: TypeAlias = Bid | Double | Move


@dataclass(frozen=True)
class PlayerView:
    """All that one player may know, whoever's turn it is."""

    hand: Hand
    unseen: Hand
    """The cards that this player neither holds nor has seen played."""
    public: Hand | None
    """Face down until there is a landlord; empty if a record does not name them."""
    cards_left: tuple[int, ...]
    """By player."""
    doubles: tuple[bool | None, ...]
    """By player, with None for a choice not yet made or shown. Empty without doubling."""
    events: tuple[Event, ...]
    legal_events: tuple[Event, ...]
    """Empty unless it is this player's turn."""


def event_to_json(event: Event) -> int | bool | str | None:
    if isinstance(event, Move):
        return str(event)
    return event.amount if isinstance(event, Bid) else event.doubled


def event_from_json(value: int | bool | str, rules: Rules) -> Event:
    if isinstance(value, str):
        return Move.parse(value, rules)
    return Double(value) if isinstance(value, bool) else Bid(value)


@dataclass(frozen=True)
class Episode:
    """The game after `events`. Raises IllegalMoveError if one of them is illegal.

    >>> game = Episode(Deal.shuffled(seed=7)).after(Bid(0)).after(Bid(3))
    >>> game.turn, game.seat_of(0), game.stake
    (1, <Seat.UP: 2>, 3)
    """

    deal: Deal
    """Its hands are by player."""
    rules: Rules = STANDARD
    has_auction: bool = True
    events: tuple[Event, ...] = ()
    has_doubling: bool = False
    auction: Auction | None = field(init=False, compare=False, repr=False)
    state: State | None = field(init=False, compare=False, repr=False)
    """The card play, by seat. None until there is a landlord, and not to be played on before the
    doubling is over."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "events", tuple(self.events))
        bids = tuple(event.amount for event in self.events if isinstance(event, Bid))
        moves = tuple(event for event in self.events if isinstance(event, Move))
        if bids and not self.has_auction:
            raise IllegalMoveError(Message("auction_over"))
        auction = auction_of(self.rules, bids) if self.has_auction else None
        object.__setattr__(self, "auction", auction)
        if self.is_bidding and not self.deal.public:
            raise IllegalMoveError(Message("auction_without_public"))
        later = self.events[len(bids) :]
        if later and (self.is_bidding or any(isinstance(event, Bid) for event in later)):
            raise IllegalMoveError(Message("auction_not_over"))
        if later and self.is_passed_out:
            raise IllegalMoveError(Message("passed_out"))
        doubles, state = self._shown_doubles(later), None
        if self.landlord is not None:
            state = State(self.deal.rotated(self.landlord), moves, self.rules, bids, doubles)
        object.__setattr__(self, "state", state)

    @classmethod
    def with_auction(cls, deal: Deal, rules: Rules) -> Self:
        """A new game, with doubling if the rules' auction has it."""
        return cls(deal, rules, has_doubling=auction_of(rules).has_doubling)

    @property
    def is_bidding(self) -> bool:
        return self.auction is not None and not self.auction.is_over

    @property
    def is_doubling(self) -> bool:
        return self.has_doubling and self.state is not None and not self.state.doubles

    @property
    def is_passed_out(self) -> bool:
        """Whether all passed, so that the cards must be dealt again."""
        return not self.is_bidding and self.landlord is None

    @property
    def is_played_out(self) -> bool:
        return self.state is not None and self.state.is_over

    @property
    def landlord(self) -> int | None:
        """The player who has won the auction."""
        if self.auction is None:
            return 0
        return self.auction.landlord if self.auction.is_over else None

    @property
    def stake(self) -> int:
        return self.auction.stake if self.auction else 1

    @property
    def multiplier(self) -> int:
        """Doubled so far by bombs, and at the end by a spring if the rules count it.

        The players' doubles come on top, since they differ from peasant to peasant.
        """
        if self.state is None:
            return 1
        return engine.multiplier(self.state.row["visible"], self.rules.springs)

    @property
    def turn(self) -> int | None:
        """The player who acts next. None once the game is played out or passed out."""
        if self.auction and not self.auction.is_over:
            return self.auction.bidder
        if self.state is None or self.state.is_over:
            return None
        return self.player_at(len(self.events) - len(self.state.bids))

    def seat_of(self, player: int) -> Seat:
        return Seat(seat_of(player, self._known_landlord()))

    def player_at(self, seat: int) -> int:
        return player_at(seat, self._known_landlord())

    def legal_events(self) -> tuple[Event, ...]:
        if self.is_doubling:
            return Double(False), Double(True)
        if self.state:
            return tuple(self.state.view().legal_moves())
        return tuple(map(Bid, self.auction.legal_bids() if self.auction else ()))

    def after(self, event: Event) -> Self:
        """A refused event raises an error that says why."""
        if isinstance(event, Move) and self.state and not self.is_doubling:
            self.state.view().check(event)
        return replace(self, events=(*self.events, event))

    def rewound(self, count: int) -> Self:
        """The game after its first `count` events."""
        return replace(self, events=self.events[:count])

    def actors(self) -> list[int]:
        """The player of each event."""
        bidders = self.auction.bidders() if self.auction else []
        return bidders + list(map(self.player_at, range(len(self.events) - len(bidders))))

    def hand_of(self, player: int) -> Hand:
        return self.state.hands[self.seat_of(player)] if self.state else self.deal.hands[player]

    def view_of(self, player: int) -> PlayerView:
        hand = self.hand_of(player)
        played = sum(move.cards.packed for move in self.state.moves) if self.state else 0
        events, doubles = list(self.events), dict[int, bool | None]()
        for turn, actor in enumerate(self.actors() if self.has_doubling else ()):
            if isinstance(event := events[turn], Double):
                doubles[actor] = None if self.is_doubling and actor != player else event.doubled
                events[turn] = Double(doubles[actor])
        return PlayerView(
            hand=hand,
            unseen=Hand(FULL_DECK - played) - hand,
            public=self.deal.public if self.state else None,
            cards_left=tuple(len(self.hand_of(other)) for other in PLAYERS),
            doubles=tuple(map(doubles.get, PLAYERS)) if self.has_doubling else (),
            events=tuple(events),
            legal_events=self.legal_events() if self.turn == player else (),
        )

    def doubling(self) -> Doubling:
        """What the player who is to double knows."""
        if not self.is_doubling or (player := self.turn) is None:
            raise IllegalMoveError(Message("no_doubling"))
        auction = self.auction or auction_of(self.rules)
        return Doubling(player, self.hand_of(player), self.deal.public, auction)

    def payoffs(self) -> tuple[int, ...]:
        """What each player wins or loses, once nobody is left to act."""
        if self.is_passed_out:
            return (0,) * NUM_SEATS
        if self.state is None:
            raise IllegalMoveError(Message("game_not_over"))
        scores = self.state.scores(self.stake)
        return tuple(scores[self.seat_of(player)] for player in PLAYERS)

    def to_json(self) -> dict[str, Any]:
        """Bids are numbers, doubles are booleans, and moves are text."""
        setup = {"deal": str(self.deal), "rules": asdict(self.rules)}
        phases = {"has_auction": self.has_auction, "has_doubling": self.has_doubling}
        return {**setup, **phases, "events": list(map(event_to_json, self.events))}

    @classmethod
    def from_json(cls, game: dict[str, Any]) -> Self:
        rules = Rules(**game["rules"])
        events = tuple(event_from_json(event, rules) for event in game["events"])
        *hands, public = map(Hand.from_letters, game["deal"].split(";"))
        deal = recorded_deal(hands, public)
        return cls(deal, rules, game["has_auction"], events, game.get("has_doubling", False))

    def _shown_doubles(self, after_auction: tuple[Event, ...]) -> tuple[bool, ...]:
        """By seat, once all three have chosen. Raises IllegalMoveError if one is out of place."""
        count = NUM_SEATS if self.has_doubling else 0
        if any(isinstance(event, Double) for event in after_auction[count:]):
            raise IllegalMoveError(Message("doubling_over") if count else Message("no_doubling"))
        choices = []
        for event in after_auction[:count]:
            if not isinstance(event, Double) or not isinstance(event.doubled, bool):
                raise IllegalMoveError(Message("doubling_not_over"))
            choices.append(event.doubled)
        return tuple(choices) if len(choices) == count else ()

    def _known_landlord(self) -> int:
        if self.landlord is None:
            raise IllegalMoveError(Message("auction_not_over" if self.is_bidding else "passed_out"))
        return self.landlord
