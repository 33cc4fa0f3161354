import copy
import dataclasses
import pickle

import pytest

from doudizhu import Deal, Hand, IllegalMoveError, Move, Rules, Seat, State


def test_the_papers_cooperation_position(example_record):
    state = example_record.state(34)
    view = state.view()
    assert list(map(str, state.hands)) == ["448QB", "339TJ2", "5"]
    assert (view.seat, view.to_beat, view.cards_left) == (Seat.DOWN, None, (5, 6, 1))
    assert (str(view.unseen), str(view.public_held)) == ("4458QB", "Q")


def test_one_peasant_going_out_wins_for_both(example_record):
    state = example_record.state()
    assert state.winner == Seat.UP
    assert state.scores(stake=3) == (-6, 3, 3)
    assert state.view().legal_moves() == []


def test_a_played_public_card_leaves_its_twin_known(example_deal, moves_of):
    state = State(Deal.parse(example_deal), moves_of("3"))
    assert state.view().public_held == Hand.parse("3Q")
    assert state.play(Move.parse("5")).view().public_held == Hand.parse("3Q")


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ("", "pass", "the landlord has the lead and cannot pass"),
        ("", "TT", "holds 334456777889JQKKAA2B, and no TT"),
        ("5", "3", "3 does not beat 5: that takes a higher solo, a bomb or the rocket"),
        ("456789", "789TJ", "a higher solo chain of 6 cards"),
        ("33 pass pass", "pass", "cannot pass"),
    ],
)
def test_refused_moves_say_why(example_deal, moves_of, before, move, reason):
    state = State(Deal.parse(example_deal), moves_of(before))
    with pytest.raises(IllegalMoveError, match=reason):
        state.play(Move.parse(move))


def test_nothing_is_played_after_the_end(example_record):
    with pytest.raises(IllegalMoveError, match="over"):
        example_record.state().play(Move.parse("pass"))


@pytest.mark.parametrize(
    ("turns", "plain", "with_springs"),
    [
        ("3333 pass pass SB pass pass 456789TJQKA pass pass 222", 8, 16),
        ("456789TJQKA pass pass 222 pass pass S pass pass B pass pass 3333", 4, 8),
        ("222 pass pass 3 4 pass S pass pass 333B pass pass 456789TJQKA", 2, 2),
        ("3 2 pass pass 444555666789 pass pass TTTJ", -2, -4),
        ("3 pass pass 3 2 pass pass 444555666789 pass pass TTTJ", -2, -2),
    ],
)
def test_bombs_and_springs_each_double_the_score(deal_with, moves_of, turns, plain, with_springs):
    deal = deal_with("3333456789TJQKASB", "444555666789TTTJ2", public="222")
    for springs, score in ((False, plain), (True, with_springs)):
        state = State(deal, moves_of(turns), Rules(springs=springs))
        assert state.scores(stake=2) == (2 * score, -score, -score)


@pytest.mark.parametrize(
    "clone", [lambda state: state, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))]
)
def test_a_state_cannot_be_changed(moves_of, example_deal, clone):
    moves = list(moves_of("33 55"))
    original = State(Deal.parse(example_deal), moves, bids=[3])
    state = clone(original)
    moves.clear()
    state.view().row["hand"] = 0
    for name in ("deal", "moves", "rules", "bids", "row", "other"):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(state, name, None)
    with pytest.raises(ValueError, match="read-only"):
        state.row["hands"][0] = 0
    with pytest.raises(ValueError, match="read-only"):
        state.row["visible"]["seat"] = 0
    assert (len(state.moves), state.view().hand) == (2, Hand.parse("4456689TTJQQQK22S"))
    assert (state, hash(state)) == (original, hash(original))


def test_a_copy_keeps_a_subclass_and_its_attributes(example_record):
    class Annotated(State):
        pass

    state = Annotated(example_record.deal, example_record.moves[:3])
    state.note = "mine"
    clone = copy.deepcopy(state)
    assert (type(clone), clone.note, clone.hands) == (Annotated, "mine", state.hands)
    assert dataclasses.replace(example_record.state(), moves=()) == example_record.state(0)
