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
        for named in holding["hands"]:  # which the chances by rank must allow for
            for rank, at_least in holding["ranks"].items():
                count = named["hand"].count(rank)
                assert all(chance >= weight for chance in at_least[:count])
                assert all(chance <= 1 - weight for chance in at_least[count:])


@pytest.mark.parametrize("bids", ["0,1,1,0", "0 1 1 0", "0110", "0，1，1，0"])
def test_advice_is_for_the_auction_that_was_typed(cli, monkeypatch, bids):
    def echo(view, *_):
        return [view.bids, view.player, view.doubles]

    monkeypatch.setattr("doudizhu.analysis.advice.advise", echo)
    options = "advise --seat down --hand 335567899TTJJKAA2 --moves 0,44 --auction rob --json"
    outcome = cli(*options.split(), "--bids", bids, "--doubles", "0,1,0")
    assert json.loads(outcome.out) == [[0, 1, 1, 0], 0, [False, True, False]]
    assert "whether they doubled" in cli(*options.split(), "--doubles", "0,2,0").err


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
