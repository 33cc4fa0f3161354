"""One hand's rank in words and cards, and why one hand beats another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from doudizhu.cards.card import Rank
from doudizhu.cards.codes import code_of, encode
from doudizhu.errors import DoudizhuError
from doudizhu.poker.hands.evaluator import evaluate
from doudizhu.poker.hands.lookup import NUM_STRENGTHS, lookup_tables
from doudizhu.poker.hands.patterns import HAND_SIZE, MAX_CARDS, HandCategory, unpack
from doudizhu.poker.limits import BOARD_CARDS, FLOP_CARDS, HOLE_CARDS
from doudizhu.poker.notation import Cards, check_one_deck, format_cards, rank_name, read_cards


class _Wording(NamedTuple):
    name: str
    detail: str
    """Filled in with the ranks of the first and the fourth of the best five."""
    roles: list[str]
    """What to call each of the best five cards when it decides. Unnamed ones are kickers."""


_WORDING = {
    HandCategory.HIGH_CARD: _Wording("high card", "{top}", ["top card"]),
    HandCategory.PAIR: _Wording("pair", "{tops}", ["pair"] * 2),
    HandCategory.TWO_PAIR: _Wording(
        "two pair", "{tops} and {lows}", ["top pair"] * 2 + ["low pair"] * 2
    ),
    HandCategory.TRIPS: _Wording("three of a kind", "{tops}", ["three of a kind"] * 3),
    HandCategory.STRAIGHT: _Wording("straight", "{top} high", ["top card"]),
    HandCategory.FLUSH: _Wording("flush", "{top} high", ["top card"] + ["next card"] * 4),
    HandCategory.FULL_HOUSE: _Wording(
        "full house",
        "{tops} full of {lows}",
        ["three of a kind"] * 3 + ["pair"] * 2,
    ),
    HandCategory.QUADS: _Wording("four of a kind", "{tops}", ["four of a kind"] * 4),
    HandCategory.STRAIGHT_FLUSH: _Wording("straight flush", "{top} high", ["top card"]),
}


@dataclass(frozen=True, order=True, repr=False)
class HandRank:
    """The best five of some cards. Ranks compare as hands do at a showdown."""

    strength: int
    category: HandCategory = field(compare=False)
    cards: Cards = field(compare=False)
    """From the most significant card to the least."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """The rank of five to seven cards."""
        return cls.of(read_cards(text, "the hand", HAND_SIZE, MAX_CARDS))

    @classmethod
    def of(cls, cards: Cards) -> Self:
        strength = int(evaluate([encode(cards)])[0])
        category, ranks = unpack(int(lookup_tables()["patterns"][strength]))
        spare = sorted(cards, key=code_of, reverse=True)
        if category in (HandCategory.FLUSH, HandCategory.STRAIGHT_FLUSH):
            [(suit, _)] = Counter(card.suit for card in cards).most_common(1)
            spare = [card for card in spare if card.suit is suit]
        best = [spare.pop([card.rank for card in spare].index(rank)) for rank in ranks]
        return cls(strength, category, tuple(best))

    @property
    def is_royal(self) -> bool:
        return self.strength == NUM_STRENGTHS

    @property
    def name(self) -> str:
        """The category in words."""
        return "royal flush" if self.is_royal else _WORDING[self.category].name

    @property
    def best_five(self) -> str:
        return format_cards(self.cards)

    def __str__(self) -> str:
        top, low = self.cards[0].rank, self.cards[3].rank
        detail = _WORDING[self.category].detail.format(
            top=rank_name(top), tops=rank_name(top, plural=True), lows=rank_name(low, plural=True)
        )
        return self.name if self.is_royal else f"{self.name}, {detail}"

    def __repr__(self) -> str:
        return f"<HandRank {self.best_five}: {self}>"


@dataclass(frozen=True)
class Comparison:
    """Hands from one deck, with or without a shared board."""

    hands: tuple[Cards, ...]
    ranks: tuple[HandRank, ...]

    @classmethod
    def parse(cls, hands: Sequence[str], board: str = "") -> Self:
        if len(hands) < 2:
            raise DoudizhuError(f"a comparison takes two or more hands, not {len(hands)}")
        shared = read_board(board)
        sizes = (HOLE_CARDS, HOLE_CARDS) if shared else (HAND_SIZE, MAX_CARDS)
        held = [read_cards(text, f"hand {number}", *sizes) for number, text in enumerate(hands, 1)]
        check_one_deck(held, shared)
        return cls(tuple(held), tuple(HandRank.of(cards + shared) for cards in held))

    @property
    def winners(self) -> list[int]:
        """The indices of the best hands, counting from 0."""
        return best_indices([rank.strength for rank in self.ranks])

    @property
    def reason(self) -> str:
        """Why the best hand beats the second best."""
        best, second, *_ = sorted(self.ranks, reverse=True)
        if best == second:
            return "their best five cards are equal in rank"
        if best.category != second.category:
            return f"{best.name} beats {second.name}"
        index, higher, lower = _first_difference(best, second)
        roles = _WORDING[best.category].roles
        role = roles[index] if index < len(roles) else "kicker"
        return f"the {role} decides, {rank_name(higher)} over {rank_name(lower)}"


def best_indices(values: Sequence[int]) -> list[int]:
    best = max(values)
    return [index for index, value in enumerate(values) if value == best]


def read_board(text: str) -> Cards:
    """Either no cards or three to five."""
    return read_cards(text, "the board", FLOP_CARDS, BOARD_CARDS) if text.strip() else ()


def _first_difference(best: HandRank, second: HandRank) -> tuple[int, Rank, Rank]:
    return next(
        (index, higher.rank, lower.rank)
        for index, (higher, lower) in enumerate(zip(best.cards, second.cards, strict=True))
        if higher.rank is not lower.rank
    )
