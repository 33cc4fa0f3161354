"""The auction that chooses the landlord and the stake."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from doudizhu.errors import DoudizhuError, IllegalMoveError, Message, excerpt
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import (
    AUCTION,
    DEALT_CARDS,
    FULL_DECK,
    MAX_BIDS,
    NUM_SEATS,
    PUBLIC_CARDS,
)
from doudizhu.game.rules import POINTS, ROB, Rules
from doudizhu.game.seat import Seat, player_at, seat_of
from doudizhu.notation.bids import Choices, read_bids
from doudizhu.notation.cards import Notation
from doudizhu.notation.readings import read_together
from doudizhu.support.jit import Rows

MAX_BID = 3


@dataclass(frozen=True)
class Auction:
    """Bidding by points (叫分): players 0, 1 and 2 each bid once, in that order. 0 passes.

    Another kind of auction overrides `legal_bids`, `bidder`, `stake`, `is_over` and `landlord`.

    >>> Auction().bid(1).bid(3).landlord
    1
    """

    bids: tuple[int, ...] = ()
    has_doubling: ClassVar[bool] = False
    """Whether the games that we hold with it go on to the doubling. A record may differ."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "bids", tuple(self.bids))
        if not self.bids:
            return
        *earlier, bid = self.bids
        legal = type(self)(tuple(earlier)).legal_bids() if len(self.bids) <= MAX_BIDS else ()
        if not legal:
            raise IllegalMoveError(Message("auction_over"))
        if type(bid) is not int or bid not in legal:
            choices = ", ".join(map(str, legal))
            raise IllegalMoveError(Message("illegal_bid", bid=excerpt(bid), choices=choices))

    def bid(self, amount: int) -> Self:
        return type(self)((*self.bids, amount))

    def legal_bids(self) -> tuple[int, ...]:
        return () if self.is_over else (0, *range(self.stake + 1, MAX_BID + 1))

    @property
    def bidder(self) -> int:
        """The player who bids next."""
        return len(self.bids)

    @property
    def stake(self) -> int:
        """The highest bid so far."""
        return max(self.bids, default=0)

    @property
    def is_over(self) -> bool:
        return len(self.bids) == NUM_SEATS or self.stake == MAX_BID

    @property
    def landlord(self) -> int | None:
        """The highest bidder so far. None at the end means a new deal."""
        return self.bids.index(self.stake) if self.stake else None

    def bidders(self) -> list[int]:
        """The player of each bid so far."""
        return [type(self)(self.bids[:turn]).bidder for turn in range(len(self.bids))]

    def branches(self) -> Iterator[Self]:
        """This auction, and all that can follow from it."""
        yield self
        for bid in self.legal_bids():
            yield from self.bid(bid).branches()


class RobAuction(Auction):
    """Calling and robbing (叫地主, 抢地主). 0 passes; the first 1 calls, and each later 1 robs.

    Players 0, 1 and 2 each speak once. If anyone robbed, the caller may then rob back.

    >>> RobAuction((0, 1, 1, 1)).landlord
    1
    """

    has_doubling = True

    def legal_bids(self) -> tuple[int, ...]:
        return () if self.is_over else (0, 1)

    @property
    def bidder(self) -> int:
        return self._speaker(len(self.bids))

    @property
    def stake(self) -> int:
        """1 for the call, doubled by each robbery."""
        return (1 << sum(self.bids)) // 2

    @property
    def is_over(self) -> bool:
        was_robbed = sum(self.bids) > 1
        return len(self.bids) == NUM_SEATS + was_robbed

    @property
    def landlord(self) -> int | None:
        """The last to call or rob so far. None at the end means a new deal."""
        turns = [turn for turn, bid in enumerate(self.bids) if bid]
        return self._speaker(turns[-1]) if turns else None

    def _speaker(self, turn: int) -> int:
        return self.bids.index(1) if turn == NUM_SEATS and any(self.bids) else turn


@dataclass(frozen=True, slots=True)
class Doubling:
    """What a player knows when choosing whether to double (加倍)."""

    player: int
    hand: Hand
    """The landlord's includes the public cards."""
    public: Hand
    auction: Auction
    """It is over. Without bids, player 0 is the landlord."""

    @property
    def seat(self) -> Seat:
        return Seat(seat_of(self.player, self.auction.landlord or 0))

    @property
    def dealt(self) -> Hand:
        """The 17 cards that the player bid with."""
        return self.hand - self.public if self.seat == Seat.LANDLORD else self.hand


AUCTIONS: dict[str, type[Auction]] = {POINTS: Auction, ROB: RobAuction}
"""By the name in `Rules.auction`."""


def auction_of(rules: Rules, bids: tuple[int, ...] = ()) -> Auction:
    """The auction of these rules, after `bids`."""
    if rules.auction not in AUCTIONS:
        name, choices = excerpt(rules.auction), ", ".join(AUCTIONS)
        raise DoudizhuError(Message("unknown_auction", name=name, choices=choices))
    return AUCTIONS[rules.auction](bids)


def landlord_after(rules: Rules, bids: tuple[int, ...]) -> int:
    """The player who leads a game with these bids: with none, player 0.

    Raises IllegalMoveError unless the bids are a whole auction that somebody won.
    """
    if not bids:
        return 0
    auction = auction_of(rules, bids)
    if not auction.is_over:
        raise IllegalMoveError(Message("auction_not_over"))
    if auction.landlord is None:
        raise IllegalMoveError(Message("passed_out"))
    return auction.landlord


@functools.lru_cache(maxsize=1 << 10, typed=True)
def packed_auction(rules: Rules, *bids: int) -> Rows:
    """An array of one AUCTION. Raises as `landlord_after` does."""
    packed, count = np.zeros(1, AUCTION), len(bids)
    packed["landlord"], packed["bid_count"] = landlord_after(rules, bids), count
    packed["bids"][0, :count], packed["bidders"][0, :count] = (
        bids,
        auction_of(rules, bids).bidders(),
    )
    return packed


def logged_auction(
    written: Choices, rules: Rules, kind: str | None = None
) -> tuple[tuple[int, ...], Rules]:
    """The bids, and `rules` with their auction: `kind` if that is given, else the one they show."""
    bids, show_robbing = read_bids(written)
    kind = kind or (ROB if show_robbing and rules.auction == POINTS else rules.auction)
    while kind == POINTS and MAX_BID in bids and not bids[-1]:  # logged as passing, with no turn
        bids = bids[:-1]
    return bids, rules if kind == rules.auction else replace(rules, auction=kind)


def typed_doubling(
    seat: str, hand: str, public: str, bids: tuple[int, ...], notation: Notation
) -> Doubling:
    """After an auction by robbing. Raises DoudizhuError, with the reason, if no game fits."""
    if not bids:
        raise IllegalMoveError(Message("auction_not_over"))
    chooser, landlord = Seat.parse(seat), landlord_after(Rules(auction=ROB), bids)
    is_landlord = chooser == Seat.LANDLORD
    expected = DEALT_CARDS + is_landlord * PUBLIC_CARDS

    def build(ranks: list[str]) -> Doubling:
        held, shown = map(Hand.from_letters, ranks)
        if len(shown) != PUBLIC_CARDS:
            raise DoudizhuError(Message("public_count", count=len(shown)))
        if (count := len(held)) != expected:
            raise DoudizhuError(Message("hand_size", seat=chooser, expected=expected, count=count))
        if shown not in (held if is_landlord else Hand(FULL_DECK) - held):
            raise DoudizhuError(Message("public_missing", cards=shown))
        return Doubling(player_at(chooser, landlord), held, shown, RobAuction(bids))

    return read_together([hand, public], notation, build)
