import json

import pytest

from doudizhu import DoudizhuError, View


def test_the_papers_cooperation_position(cli, cooperation):
    options = ["advise", "--seat", "down", "--hand", "339TJ2", "--moves", cooperation]
    advice = json.loads(cli(*options, "--json").out)
    best, *others = advice["moves"]
    assert (best["move"], best["win"], best["score"]) == ("3", pytest.approx(1), pytest.approx(1))
    assert all(move["win"] < 0.9 for move in others)
    landlord, up = advice["holdings"]
    for rank in "3456789TJQKA2SB":
        total = sum(landlord["ranks"][rank]) + sum(up["ranks"][rank])
        assert total == pytest.approx("4458QB".count(rank), abs=0.01)
    assert "holds 339TJ2, to lead" in cli(*options).out


@pytest.mark.parametrize(
    "retype",
    [
        lambda moves: moves,
        lambda moves: moves.lower().replace(";", "；").replace("s", "x"),
        lambda moves: moves.replace(";", "\n"),
    ],
    ids=["as printed", "lower case and full-width", "a move a line"],
)
def test_a_typed_position_is_the_view_of_the_real_game(cooperation, example_record, retype):
    typed, true = (
        View.of("down", "3 3 9 10 j 2", retype(cooperation), public="q33"),
        example_record.state(34).view(),
    )
    assert typed.row == true.row


def test_an_impossible_position_is_refused_with_its_reason(impossible_position):
    seat, hand, moves, public, reason = impossible_position
    with pytest.raises(DoudizhuError, match=reason):
        View.of(seat, hand, moves, public=public)
