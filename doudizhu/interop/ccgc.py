"""Our agents as an entrant in the Chinese university computer games championship (二打一)."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.errors import DoudizhuError, InvalidMoveError
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_TURNS, NUM_SEATS, PUBLIC_CARDS
from doudizhu.game.position import ForeignPlay
from doudizhu.game.rules import EVERY_PRESET
from doudizhu.game.view import View
from doudizhu.interop.botzone.bot import ONLY_BOMBS_BEAT
from doudizhu.records.formats.botzone import hand_of_ids, pick_ids

MAX_LINE_BYTES = 1024

_SEATS = "ABC"
_PASS = [-1]
_SEAT_AND_NUMBERS = re.compile(rf"([{_SEATS}]) *(-?[0-9]+(?: *, *[0-9]+)*),?")


@dataclass
class _Deal:
    """What our seat has been told. Seats are 0 to 2, for A to C."""

    seat: int
    held: set[int]
    auction: Auction = field(default_factory=Auction)
    bidders: list[int] = field(default_factory=list)
    landlord: int | None = None
    public: Hand = field(default_factory=Hand)
    turns: list[ForeignPlay] = field(default_factory=list)

    def add_bid(self, seat: int, bid: int) -> None:
        self.auction = self.auction.bid(bid)
        self.bidders.append(seat)

    def turns_until(self, seat: int) -> list[ForeignPlay]:
        """Seats that the judge has left out have passed."""
        if self.landlord is None:
            raise DoudizhuError("no LEFTOVER has named the landlord")
        if len(self.turns) >= MAX_TURNS:
            raise DoudizhuError("no game has so many turns")
        passes = (seat - self.landlord - len(self.turns)) % NUM_SEATS
        return self.turns + [_play_of(Hand())] * passes

    def view(self) -> View:
        winner = self.auction.landlord if self.auction.is_over else None
        chose_landlord = winner is not None and self.bidders[winner] == self.landlord
        bids = self.auction.bids if chose_landlord else ()
        hand = hand_of_ids(list(self.held))
        return View.after(self.turns_until(self.seat), hand, self.public, EVERY_PRESET, bids)


class CcgcBot:
    """The judge's rules for kickers are unknown, so it plays only what every preset allows."""

    def __init__(self, agent: Agent, bidder: Bidder) -> None:
        self._agent, self._bidder, self._rng = agent, bidder, np.random.default_rng(0)
        self._current: _Deal | None = None

    def answer(self, line: str) -> str:
        """Raises DoudizhuError, and changes nothing, if the line makes no sense now."""
        command, _, rest = " ".join(line.split()).partition(" ")
        listeners: dict[str, Callable[[int, list[int]], None]] = {
            "DEAL": self._hear_deal,
            "BID": self._hear_bid,
            "LEFTOVER": self._hear_public_cards,
            "PLAY": self._hear_play,
        }
        match command, rest:
            case "DOUDIZHUVER", _:
                return "NAME doudizhu"
            case "BID", "WHAT":
                return f"BID {_SEATS[self._deal.seat]}{self._bid()}"
            case "PLAY", "WHAT":
                return f"PLAY {_SEATS[self._deal.seat]}{','.join(map(str, self._play()))}"
            case "INFO" | "GAMEOVER" | "ERROR", _:
                pass
            case _ if command in listeners:
                listeners[command](*_seat_and_numbers(rest))
            case _:
                raise DoudizhuError("the protocol has no such command")
        return f"OK {command}"

    @property
    def _deal(self) -> _Deal:
        if self._current is None:
            raise DoudizhuError("no DEAL has come yet")
        return self._current

    def _hear_deal(self, seat: int, ids: list[int]) -> None:
        if len(_cards(ids)) != DEALT_CARDS:
            raise DoudizhuError(f"a deal has {DEALT_CARDS} cards")
        self._current = _Deal(seat, set(ids))

    def _hear_bid(self, seat: int, numbers: list[int]) -> None:
        if len(numbers) != 1:
            raise DoudizhuError("a bid is one number")
        is_late_pass = self._deal.auction.is_over and numbers == [0]
        if seat != self._deal.seat and not is_late_pass:
            self._deal.add_bid(seat, *numbers)

    def _hear_public_cards(self, landlord: int, ids: list[int]) -> None:
        deal, public = self._deal, _cards(ids)
        if len(public) != PUBLIC_CARDS or deal.held.intersection(ids):
            raise DoudizhuError(f"there are {PUBLIC_CARDS} public cards, and none was dealt")
        deal.landlord, deal.public = landlord, public
        if landlord == deal.seat:
            deal.held.update(ids)

    def _hear_play(self, seat: int, ids: list[int]) -> None:
        if seat != self._deal.seat:
            cards = Hand() if ids == _PASS else _cards(ids)
            self._deal.turns = [*self._deal.turns_until(seat), _play_of(cards)]

    def _bid(self) -> int:
        deal = self._deal
        if deal.auction.is_over or deal.landlord is not None:
            return 0
        bid = self._bidder.bid(hand_of_ids(list(deal.held)), deal.auction)
        deal.add_bid(deal.seat, bid)
        return bid

    def _play(self) -> list[int]:
        deal = self._deal
        cards = self._agent.act(deal.view(), self._rng).cards
        ids = pick_ids(cards, sorted(deal.held))
        deal.turns = [*deal.turns_until(deal.seat), _play_of(cards)]
        deal.held.difference_update(ids)
        return ids or _PASS


def _seat_and_numbers(text: str) -> tuple[int, list[int]]:
    if not (parts := _SEAT_AND_NUMBERS.fullmatch(text)):
        raise DoudizhuError("a seat, A, B or C, and numbers with commas must follow the command")
    return _SEATS.index(parts[1]), [int(number) for number in parts[2].split(",")]


def _cards(ids: list[int]) -> Hand:
    if len(set(ids)) < len(ids):
        raise DoudizhuError("it names a card twice")
    return hand_of_ids(ids)


def _play_of(cards: Hand) -> ForeignPlay:
    try:
        return ForeignPlay(cards, Move(cards).action)
    except InvalidMoveError:  # the judge has allowed it
        return ForeignPlay(cards, ONLY_BOMBS_BEAT)
