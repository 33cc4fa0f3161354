import json

import numpy as np
import pytest

from doudizhu import DoudizhuError, View, load_agent
from doudizhu.analysis.advice import advise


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
    printed = cli(*options).out
    assert "holds 339TJ2, to lead. The moves are in order of win chance." in printed
    assert "the agent's choice" in printed


def test_advice_for_score_is_in_order_of_score(example_record):
    advice = advise(example_record.state(9).view(), load_agent("search:score:16"))
    scores = [move["score"] for move in advice["moves"]]
    assert (advice["objective"], len(scores) > 1) == ("score", True)
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(("weight", "shown"), [(0.13, []), (0.6, [0.6])])
def test_a_whole_hand_is_named_only_with_a_large_chance(example_record, monkeypatch, weight, shown):
    analyst = load_agent("search:16")
    sample_each = analyst.sampler.sample_each

    def reweighted(views, count):
        (deals,) = sample_each(views, count)
        weights = np.full(len(deals.weights), (1 - weight) / (len(deals.weights) - 1))
        weights[0] = weight
        return [deals._replace(chances=weights)]

    monkeypatch.setattr(analyst.sampler, "sample_each", reweighted)
    for holding in advise(example_record.state(1).view(), analyst)["holdings"]:
        assert [hand["chance"] for hand in holding["hands"]] == shown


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
