"""Each Hold'em hand's share of the pot at a showdown, over every board or a sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from doudizhu.cards.codes import NUM_CARDS, encode
from doudizhu.cards.shuffle import check_seed, draw_below
from doudizhu.poker.hands.lookup import lookup_tables, strength_of
from doudizhu.poker.hands.ranking import read_board
from doudizhu.poker.intervals import Interval, mean_interval
from doudizhu.poker.limits import BOARD_CARDS, HOLE_CARDS, check_between, check_players
from doudizhu.poker.notation import Cards, check_one_deck, read_cards
from doudizhu.support.jit import Ints, Row, kernel

DEFAULT_SAMPLES = 1_000_000
MAX_SAMPLES = 100_000_000
UNKNOWN_HAND = "random"

_HISTOGRAM, _MASK = 0, 1


@dataclass(frozen=True)
class Equity:
    """The outcome of `boards` showdowns. Each tuple has an entry for each hand."""

    equities: tuple[float, ...]
    """Shares of the pot, which add up to 1."""
    intervals: tuple[Interval, ...]
    """95% confidence intervals, of zero width if `exact`."""
    wins: tuple[int, ...]
    ties: tuple[int, ...]
    boards: int
    exact: bool


def hand_equities(
    hands: Sequence[str], board: str = "", *, samples: int | None = None, seed: int = 0
) -> Equity:
    """The equities of two to nine hands, each two cards or `random`.

    Exact unless a hand is random or `samples` is given.
    """
    holes, shared = read_hands(hands), read_board(board)
    check_one_deck(holes, shared)
    return showdown_equities(holes, shared, samples, seed)


def read_hands(hands: Sequence[str]) -> list[Cards]:
    """An unknown hand has no cards."""
    check_players(len(hands))
    return [
        ()
        if text.strip().lower() == UNKNOWN_HAND
        else read_cards(text, f"hand {number}", HOLE_CARDS, HOLE_CARDS)
        for number, text in enumerate(hands, 1)
    ]


def showdown_equities(
    holes: Sequence[Cards], board: Cards, samples: int | None, seed: int
) -> Equity:
    check_seed(seed)
    tables = lookup_tables()
    groups = [encode(cards) for cards in (*holes, board)]
    sums = np.array([[tables["histograms"][codes].sum(), (1 << codes).sum()] for codes in groups])
    missing = np.array([HOLE_CARDS - len(hole) for hole in holes] + [BOARD_CARDS - len(board)])
    unseen = np.setdiff1d(np.arange(NUM_CARDS), np.concatenate(groups))
    splits = np.zeros((len(holes), len(holes) + 1), np.int64)
    if exact := samples is None and all(holes):
        _every_board(tables, sums, missing[-1], unseen, splits)
    else:
        samples = DEFAULT_SAMPLES if samples is None else samples
        check_between("samples", samples, 1, MAX_SAMPLES)
        _sample_deals(tables, sums, missing, unseen, samples, seed, splits)

    shares = np.array([0, *(1 / ways for ways in range(1, len(holes) + 1))])
    boards = int(splits[0].sum())
    equities = tuple((splits @ shares / boards).tolist())
    return Equity(
        equities,
        tuple(
            (equity, equity) if exact else mean_interval(shares, row)
            for equity, row in zip(equities, splits, strict=True)
        ),
        wins=tuple(splits[:, 1].tolist()),
        ties=tuple(splits[:, 2:].sum(axis=1).tolist()),
        boards=boards,
        exact=exact,
    )


@kernel
def _every_board(tables: Row, known: Ints, missing: int, unseen: Ints, splits: Ints) -> None:
    sums, strengths = known.copy(), np.empty(len(splits), np.int64)
    chosen = np.arange(missing)
    while True:
        _reset(sums, known, len(splits))
        for index in chosen:
            _add(tables, sums, len(splits), unseen[index])
        _count_showdown(tables, sums, strengths, splits)
        moved = missing - 1
        while moved >= 0 and chosen[moved] == len(unseen) - missing + moved:
            moved -= 1
        if moved < 0:
            return
        chosen[moved] += 1
        for later in range(moved + 1, missing):
            chosen[later] = chosen[later - 1] + 1


@kernel
def _sample_deals(
    tables: Row, known: Ints, missing: Ints, unseen: Ints, samples: int, key: int, splits: Ints
) -> None:
    sums, strengths = known.copy(), np.empty(len(splits), np.int64)
    for sample in range(samples):
        dealt = 0
        for group in range(len(known)):
            _reset(sums, known, group)
            for _ in range(missing[group]):
                index = dealt + draw_below(key, sample * NUM_CARDS + dealt, len(unseen) - dealt)
                unseen[dealt], unseen[index] = unseen[index], unseen[dealt]
                _add(tables, sums, group, unseen[dealt])
                dealt += 1
        _count_showdown(tables, sums, strengths, splits)


@kernel
def _reset(sums: Ints, known: Ints, group: int) -> None:
    sums[group, _HISTOGRAM] = known[group, _HISTOGRAM]
    sums[group, _MASK] = known[group, _MASK]


@kernel
def _add(tables: Row, sums: Ints, group: int, card: int) -> None:
    sums[group, _HISTOGRAM] += tables.histograms[card]
    sums[group, _MASK] += 1 << card


@kernel
def _count_showdown(tables: Row, sums: Ints, strengths: Ints, splits: Ints) -> None:
    """Count one showdown in `splits[hand, ways]`: the pot is split `ways` ways, 0 for a loser.

    `sums` has the histogram and the mask of each hand, and in its last row those of the board.
    """
    best = ways = 0
    for hand in range(len(strengths)):
        histogram = sums[hand, _HISTOGRAM] + sums[-1, _HISTOGRAM]
        mask = sums[hand, _MASK] + sums[-1, _MASK]
        strengths[hand] = strength_of(tables, histogram, mask)
        best = max(best, strengths[hand])
    for hand in range(len(strengths)):
        ways += strengths[hand] == best
    for hand in range(len(strengths)):
        splits[hand, ways * (strengths[hand] == best)] += 1
