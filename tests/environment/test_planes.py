import numpy as np
import pytest

from doudizhu import Hand, InvalidMoveError, Move, View, decode_action, encode_views
from doudizhu.game.move import all_moves
from doudizhu.game.rules import ANY_PRESET


def test_the_mask_holds_the_actions_of_the_legal_moves(random_states, example_record):
    views = [state.view() for state in (*random_states(1), example_record.state())]
    masks = encode_views(iter(views)).legal_mask
    assert [set(np.flatnonzero(mask)) for mask in masks] == [
        {move.action for move in view.legal_moves()} for view in views
    ]


def test_a_view_built_from_what_a_player_knows_has_the_planes_of_the_real_one(random_states):
    for state in random_states(1):
        real = state.view()
        moves = list(map(str, state.moves))
        for built in (
            View.of(real.seat.role, str(real.hand), moves, public=str(real.public)),
            View.of(real.seat, real.hand, real.moves, public=real.public),
        ):
            assert all(map(np.array_equal, encode_views(built), encode_views(real)))


def test_a_move_is_its_action_and_its_kickers():
    for move in all_moves(ANY_PRESET)[::23]:
        assert decode_action(np.int64(move.action), move.kickers) == move
    assert decode_action(Move.parse("33344").action, [15 + 12]) == Move.parse("33322")
    assert decode_action(Move.parse("33344456").action, [14, 2]) == Move.parse("3334445B")
    assert decode_action(308).is_pass


@pytest.mark.parametrize(
    ("action", "kickers", "message"),
    [
        (309, (), "actions run from 0 to 308, not 309"),
        (-1, (), "not -1"),
        (0, [1], r"takes 0 card\(s\) as kickers, not 1"),
        (Move.parse("3334").action, (), r"takes 1 card\(s\)"),
        (Move.parse("3334").action, [28], "from 0 to 27"),
        (Move.parse("3334").action, Hand.parse("3"), "cannot take the kickers 3"),
    ],
)
def test_kickers_that_do_not_fit_are_refused(action, kickers, message):
    with pytest.raises(InvalidMoveError, match=message):
        decode_action(action, kickers)
