"""The self-play inputs, on positions of the paper's example that were worked out from the rules."""

import numpy as np

from doudizhu import Category, Hand, ViewBatch
from doudizhu.features.selfplay.open_hands import OPEN_HANDS, open_hands_input
from doudizhu.features.selfplay.options import OPTION, POSITION, options_input, positions_input
from doudizhu.game.packed.batch import LegalMoves
from tests.reference import RANKS  # noqa: TID251


def fields(layout, packed):
    cells = np.unpackbits(packed, bitorder="little")
    return {name: cells[layout.start(name) :][:size] for name, size, _ in layout.fields}


def hands(cells):
    counts = cells.reshape(-1, 15, 4).sum(axis=2)
    return ["".join(rank * n for rank, n in zip(RANKS, row, strict=True)) for row in counts]


def encoded_options(*views):
    moves = LegalMoves.of(ViewBatch.of(*views))
    return *options_input(ViewBatch.of(*views), moves)[1:], moves.moves


def options_of(view):
    options, _, cards = encoded_options(view)
    return {
        str(Hand(int(c))): fields(OPTION, cells) for c, cells in zip(cards, options, strict=True)
    }


def test_every_legal_move_is_an_option(random_states):
    views = [state.view() for state in random_states(3)]
    options, owners, cards = encoded_options(*views)
    expected = [(n, view, move) for n, view in enumerate(views) for move in view.legal_moves()]
    assert list(zip(owners, cards, strict=True)) == [(n, m.cards.packed) for n, _, m in expected]
    for cells, (_, view, move) in zip(options, expected, strict=True):
        assert hands(fields(OPTION, cells)["rest"]) == [str(view.hand - move.cards)]


def test_the_position(example_record):
    # The down peasant leads from 339TJ2. The landlord holds 448QB and the up peasant 5.
    positions = positions_input(ViewBatch.of(example_record.state(34).view()))
    position = fields(POSITION, positions[0])
    assert hands(position["hand"]) + hands(position["unseen"]) == ["339TJ2", "4458QB"]
    assert hands(position["last_round"]) == ["789TJ", "", ""]
    assert (position["to_beat"].argmax(), position["plays"].sum()) == (Category.PASS, 5)
    led = [set(np.flatnonzero(row)) for row in position["led"].reshape(2, 15)]
    assert led == [{Category.PAIR, Category.SOLO_CHAIN}] * 2
    # The up peasant let the landlord's AA go. The landlord let AA go too, and the small joker.
    lowest = [
        "".join(np.array(list(RANKS))[row == 1][:1]) for row in position["passed_on"].reshape(4, 15)
    ]
    assert lowest == ["", "A", "S", "A"]


def test_the_options(endgame):
    options = options_of(endgame(["345678AAAA2", "99K", "B"], 0))
    numbers = ("plays", "plays_added", "beatable_plays", "beaters", "controls", "weak_solos")
    assert [options["345678"][name].sum() for name in numbers] == [2, 0, 1, 0, 1, 0]
    assert [options["5"][name].sum() for name in numbers] == [7, 4, 6, 4, 1, 5]
    assert [options[move]["breaks_bomb"].sum() for move in ("A", "AAAA", "3AAAA2", "3")] == [
        1,
        0,
        1,
        0,
    ]
    assert options["2"]["fits"].tolist() == [1, 0, 1, 1]


def test_the_critic_sees_all_hands(example_record):
    seen = fields(OPEN_HANDS, open_hands_input(np.array([example_record.state(34).row])).cells[0])
    assert hands(seen["hands"]) == ["448QB", "339TJ2", "5"]
    assert seen["plays"].reshape(3, -1).sum(axis=1).tolist() == [4, 5, 1]
    assert seen["beatable_plays"].reshape(3, -1).sum(axis=1).tolist() == [2, 5, 1]
