"""The kernels' planes against planes drawn slowly from the manual's description."""

import random

import numpy as np
import pytest

from doudizhu import Category, Hand, ViewBatch
from doudizhu.features.kicker import KICKER_PLANES, kicker_input
from doudizhu.features.policy import CONTEXT, PLANES, ROWS, policy_input
from doudizhu.features.selfplay.history import HISTORY
from doudizhu.features.selfplay.open_hands import OPEN_HANDS
from doudizhu.features.selfplay.open_plans import ANSWERS, OPEN_PLANS
from doudizhu.features.selfplay.options import OPTION, POSITION, LegalMoves
from doudizhu.features.selfplay.plans import PLAN, SLOTS, plans_input
from doudizhu.game.rules import PRESETS
from tests import reference  # noqa: TID251

RANKS = reference.RANKS
KINDS = [category.label for category in Category]
WIDTHS = {"solo": 1, "pair": 2, "trio": 3, "plane": 3, "four": 4, "bomb": 4, "rocket": 1}
GROUPS = set(reference.standard_moves().values())


def row(ranks):
    return [rank in ranks for rank in RANKS]


def count_rows(cards):
    return [[cards.count(rank) >= n for rank in RANKS] for n in (1, 2, 3, 4)]


def group_ranks(cards, kind):
    return "".join(
        ranks
        for group_kind, ranks in GROUPS
        if group_kind == kind and all(cards.count(r) >= WIDTHS[kind.split()[0]] for r in ranks)
    )


def expected_policy_planes(view):
    turns = [None] * 18 + [str(move.cards) for move in view.moves]
    planes = [count_rows("".join(filter(None, turns[:-18]))) + [row("")] * 15]
    for cards in turns[-18:]:
        kind, ranks = reference.standard_moves().get(
            cards, ("pass", "" if cards is None else RANKS)
        )
        planes.append(count_rows(cards or "") + [row(ranks if k == kind else "") for k in KINDS])
    planes += [
        count_rows(cards) + [row(group_ranks(cards, kind)) for kind in KINDS]
        for cards in (str(view.unseen), str(view.hand))
    ]
    return np.array(planes).transpose(2, 1, 0)


def expected_context(view):
    left = [view.cards_left[(view.seat + places) % 3] for places in range(3)]
    return (
        [view.seat == seat for seat in range(3)]
        + [cards > n for cards in left for n in range(20)]
        + [view.bombs > n for n in range(4)]
        + [str(view.public_held).count(rank) > n for rank in RANKS for n in range(3)]
    )


def test_policy_input(random_states):
    views = [state.view() for state in random_states(6)]
    planes, context, legal_mask = policy_input(ViewBatch.of(*views))
    assert planes.shape == (len(views), 15, 19, 21)
    for index, view in enumerate(views):
        assert (planes[index] == expected_policy_planes(view)).all()
        assert context[index].tolist() == expected_context(view)
        assert set(np.flatnonzero(legal_mask[index])) == {m.action for m in view.legal_moves()}


def test_the_last_round_of_the_papers_example(example_record):
    (planes,), _, _ = policy_input(ViewBatch.of(example_record.state(4).view()))
    pair_row = 4 + Category.PAIR
    marked = ["".join(np.array(list(RANKS))[planes[:, pair_row, z] == 1]) for z in range(14, 19)]
    assert marked == ["", "3", "5", "6", "7"]


def kicker_cases(states):
    for state in states:
        view = state.view()
        moves = [move for move in view.legal_moves() if move.kickers]
        for move in moves[:: max(len(moves) // 4, 1)]:
            width = 2 if move.category.label.endswith(("pair", "pairs")) else 1
            rivals = [str(other.kickers) for other in moves if other.action == move.action]
            for taken in range(0, len(move.kickers), width):
                chosen = str(move.kickers)[:taken]
                legal = {kickers[taken] for kickers in rivals if kickers.startswith(chosen)}
                yield view, move, width, chosen, legal


@pytest.mark.parametrize("preset", PRESETS)
def test_kicker_input(random_states, preset):
    cases = list(kicker_cases(random_states(40, rules=PRESETS[preset])))
    assert any(chosen for _, _, _, chosen, _ in cases)
    for view, move, width, chosen, legal in cases:
        main = str(move.main_group)
        rest = reference.remove(str(view.hand), main + chosen)
        spare = [rank for rank in rest if rank not in main]
        flags = (width == 2, view.seat == 0, view.seat == 1)
        numbers = (
            (len(move.kickers) - len(chosen)) // width,
            *(view.cards_left[(view.seat + places) % 3] for places in (1, 2)),
        )
        expected = [
            [
                *count_rows(rest),
                row(spare),
                row([rank for rank in spare if spare.count(rank) > 1]),
                *(row(RANKS * flag) for flag in flags),
            ],
            [
                *count_rows("".join(str(played.cards) for played in view.moves)),
                row(main),
                row(chosen),
                *(row(RANKS[:number]) for number in numbers),
            ],
            [
                *count_rows(str(view.unseen)),
                row(legal),
                *(row(group_ranks(rest, f"{kind} chain")) for kind in ("solo", "pair", "trio")),
                row(group_ranks(rest, "bomb") + group_ranks(rest, "rocket")),
            ],
        ]
        (planes,), (legal_mask,) = kicker_input(
            ViewBatch.of(view), np.array([move.action]), np.array([Hand.parse(chosen).packed])
        )
        assert (planes == np.array(expected).transpose(2, 1, 0)).all()
        outputs = {RANKS.index(rank) + 15 * (width - 1) for rank in legal}
        assert set(np.flatnonzero(legal_mask)) == outputs


def test_reshuffling_hidden_cards_changes_no_feature(random_states, reshuffle_hidden):
    rng, changed = random.Random(0), 0
    for state in random_states(8):
        other = reshuffle_hidden(state, rng)
        changed += other.hands != state.hands
        views = ViewBatch.of(state.view(), other.view())
        *of_views, options, plans, cells, _ = plans_input(views, LegalMoves.of(views))
        arrays = [views.rows, *policy_input(views), *of_views]
        arrays += [np.split(array, 2) for array in (options, plans, cells)]
        for move in state.view().legal_moves():
            if move.kickers:
                arrays += kicker_input(views, np.full(2, move.action), np.zeros(2, np.int64))
        assert all(np.array_equal(first, second) for first, second in arrays)
    assert changed > 300


@pytest.mark.parametrize(
    ("page", "layouts"),
    [
        ("planes.md", [ROWS, PLANES, CONTEXT, *KICKER_PLANES]),
        ("selfplay-inputs.md", [POSITION, OPTION, HISTORY, SLOTS, PLAN]),
        ("selfplay-inputs.md", [OPEN_HANDS, OPEN_PLANS, ANSWERS]),
    ],
)
def test_the_manual_shows_the_tables_in_the_code(root, page, layouts):
    for layout in layouts:
        assert layout.markdown() in (root / "docs" / page).read_text(encoding="utf-8")
