"""Endgame puzzles with one winning first move, of a chosen difficulty."""

import itertools
import random
from typing import NamedTuple

from doudizhu.analysis.puzzles.defence import Defence, Node, TooHardError
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import FULL_DECK
from doudizhu.game.seat import Seat
from doudizhu.tactics.puzzle import Puzzle

_EFFORT = 10_000  # for each candidate: dealing another is quicker than solving a stubborn one
_SWAPS = 30  # before the cards are dealt anew
_RANKS = 9  # of the 15, so that small hands hold pairs and trios


class Grade(NamedTuple):
    least_bits: float
    """Of `Defence.difficulty`. The next grade's are the most."""
    hand_sizes: tuple[int, int]
    """Of a generated puzzle: the landlord's cards, and those of the peasants together."""


GRADES = {
    1: Grade(1, (5, 5)),
    2: Grade(4, (6, 5)),
    3: Grade(6, (7, 5)),
    4: Grade(8.5, (7, 6)),
    5: Grade(11, (8, 6)),
}


def grade_of(bits: float) -> int:
    return max((number for number, grade in GRADES.items() if bits >= grade.least_bits), default=1)


def generate(grade: int, opponents: int, rng: random.Random) -> Puzzle:
    """The landlord leads and wins, against one peasant or two.

    Hardly any random deal has just one winning move. Those that do lie between the lost and the
    easily won, so this swaps cards for the landlord's good when it loses, and otherwise against it.
    """
    own, against = GRADES[grade].hand_sizes
    sizes = [own, against] if opponents == 1 else [own, (against + 1) // 2, against // 2 + 1]
    while True:
        deck = _shuffled_ranks(rng)
        for _ in range(_SWAPS):
            puzzle = _dealt(deck, sizes)
            root = Node.root(puzzle, _EFFORT)
            try:
                wins = len(list(itertools.islice(root.proven_wins(), 2)))
                if wins == 1 and _is_of_grade(Defence(Seat.LANDLORD).difficulty(root), grade):
                    return puzzle
            except TooHardError:
                break
            _swap(deck, sizes, rng, helps_landlord=not wins)


def _is_of_grade(bits: float, grade: int) -> bool:
    return bits >= GRADES[grade].least_bits and grade_of(bits) == grade


def _shuffled_ranks(rng: random.Random) -> list[str]:
    ranks = rng.sample(DOUDIZHU_ORDER.letters, _RANKS)
    deck = [card for card in str(Hand(FULL_DECK)) if card in ranks]
    return rng.sample(deck, len(deck))


def _swap(deck: list[str], sizes: list[int], rng: random.Random, *, helps_landlord: bool) -> None:
    """A dealt card changes places with another, if that moves the higher one the right way."""
    sides = [1] * sizes[0] + [-1] * sum(sizes[1:]) + [0] * (len(deck) - sum(sizes))
    ranks = list(map(DOUDIZHU_ORDER.letters.index, deck))
    for one in rng.sample(range(sum(sizes)), sum(sizes)):
        gains = (
            (sides[one] - side) * (rank - ranks[one])
            for side, rank in zip(sides, ranks, strict=True)
        )
        if others := [
            other for other, gain in enumerate(gains) if gain and (gain > 0) == helps_landlord
        ]:
            other = rng.choice(others)
            deck[one], deck[other] = deck[other], deck[one]
            return


def _dealt(deck: list[str], sizes: list[int]) -> Puzzle:
    bounds = itertools.pairwise(itertools.accumulate(sizes, initial=0))
    return Puzzle(tuple(Hand.from_letters("".join(deck[start:end])) for start, end in bounds))
