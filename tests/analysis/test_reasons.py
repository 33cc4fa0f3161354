"""Each reason is held against the cards, by the slow rules or by hand."""

import functools
import json
import random

import numpy as np
import pytest

from doudizhu import Hand, Move, Rules, View, load_agent
from doudizhu.agents.search.beliefs import SampledDeals
from doudizhu.analysis.advice import advise
from doudizhu.analysis.lines import ENDED, NOBODY, Continuations, play_on
from doudizhu.analysis.shapes import count_lone_cards, fewest_plays, moves_of
from doudizhu.game.move import all_moves
from doudizhu.game.packed.engine import FULL_DECK
from doudizhu.game.rules import ANY_PRESET

FLAGS = Rules().kicker_flags


@pytest.fixture(scope="module")
def analyst():
    return load_agent("search:32")


def reasons_against(view, move, analyst):
    advice = advise(view, analyst, Move.parse(move))
    (option,) = (one for one in advice["moves"] if one["move"] == move)
    return advice["moves"][0], {reason["code"]: reason["text"] for reason in option["reasons"]}


def slow_fewest_plays(hand):
    moves = [move.cards for move in all_moves(Rules()) if move.cards and move.cards in hand]

    @functools.cache
    def fewest(cards):
        return 1 + min(fewest(cards - move) for move in moves if move in cards) if cards else 0

    return fewest(hand)


def test_the_fewest_plays_are_those_of_a_search_through_every_move():
    rng, cards = random.Random(0), "345678" * 4 + "2SB"
    for size in range(1, 16):
        hand = Hand.from_letters("".join(rng.sample(cards, size)))
        assert fewest_plays(hand, FLAGS) == slow_fewest_plays(hand), hand


def test_moves_are_listed_for_more_cards_than_a_hand_holds():
    """The unseen cards can have thousands of answers to a plane."""
    listed = moves_of(Hand(FULL_DECK), ANY_PRESET.kicker_flags)
    assert set(listed.tolist()) == {move.cards.packed for move in all_moves(ANY_PRESET)} - {0}


@pytest.mark.parametrize(("hand", "count"), [("3456799K2", 1), ("3557QA2B", 3), ("33SB", 0)])
def test_lone_cards_are_low_and_in_no_pair_or_chain(hand, count):
    assert count_lone_cards(Hand.from_letters(hand)) == count


def test_breaking_a_bomb_to_lead_a_four(cli):
    options = "advise --seat landlord --hand 444499TTJJQQKKAA222B --move 4 --agent search:32"
    advice = json.loads(cli(*options.split(), "--json").out)
    asked = advice["moves"][-1]
    assert (asked["move"], asked["leaves"]) == ("4", "44499TTJJQQKKAA222B")
    assert "It breaks the bomb 4444." in [reason["text"] for reason in asked["reasons"]]
    assert "拆了炸弹 4444。" in [reason["text_zh"] for reason in asked["reasons"]]
    assert advice["weighed"]["loss"] == pytest.approx(advice["moves"][0]["win"] - asked["win"])
    printed = cli(*options.split()).out
    assert "4 leaves 44499TTJJQQKKAA222B (3 plays).\n    It breaks the bomb 4444." in printed
    assert "holds 444499TTJJQQKKAA222B, and no 3" in cli(*options.split(), "--move", "3").err


def test_breaking_a_chain_leaves_more_plays(analyst):
    view = View.of("landlord", "3456789JJJQQQKKAA22B")
    best, reasons = reasons_against(view, "6", analyst)
    assert reasons["breaks_chain"] == "It breaks the solo chain 3456789."
    assert "3456789" in (best["move"], best["leaves"][:7])


def test_a_rocket_that_is_spent_is_not_called_a_bomb(analyst):
    view = View.of("down", "33456789TJQKK22SB", "0,4")
    _, reasons = reasons_against(view, "SB", analyst)
    assert reasons["spends_bomb"] == "It spends a rocket that the best move keeps."


def test_overtaking_the_partner(analyst):
    view = View.of("up", "3345567899TJQKK22", "0,44;1,AA")
    best, reasons = reasons_against(view, "22", analyst)
    assert (best["move"], reasons["overtakes_partner"]) == (
        "pass",
        "It overtakes your partner's AA.",
    )
    assert "leaves_partners_move" in [reason["code"] for reason in best["reasons"]]


def test_not_feeding_the_partner_lets_the_landlord_out(example_record, analyst):
    best, reasons = reasons_against(example_record.state(34).view(), "33", analyst)
    assert list(reasons) == ["lets_landlord_out", "strands_partner", "gives_up_lead"]
    assert (best["reasons"][0]["code"], best["line"][0], len(best["line"])) == (
        "partner_goes_out",
        "3",
        2,
    )


def test_missing_the_way_out(quick_games, analyst):
    view = quick_games[1].state(12).view()
    best, reasons = reasons_against(view, "pass", analyst)
    assert (list(reasons), best["reasons"][0]["code"]) == (["misses_going_out"], "goes_out")
    assert (best["leaves"], best["line"]) == ("", ["SB"])


def test_every_line_can_be_played_in_some_deal(example_record, analyst):
    for turn in (1, 9, 22):
        view = example_record.state(turn).view()
        for option in advise(view, analyst)["moves"]:
            line = list(map(Move.parse, option["line"]))
            own = sum((move.cards for move in line[::3]), Hand())
            others = sum((move.cards for move in line[1::3] + line[2::3]), Hand())
            assert (str(line[0]), own in view.hand) == (option["move"], True)
            assert others in view.unseen


def test_what_follows_a_move_is_what_a_replay_shows(example_record, analyst):
    states = [example_record.state(turn) for turn in range(0, 36, 5)]
    tries = [(example_record.moves[len(state.moves)], state) for state in states]
    asked = [(move, SampledDeals(np.array([x.row]), np.ones(1), None, 1)) for move, x in tries]
    for (move, state), after in zip(tries, play_on(analyst.policy, asked), strict=True):
        end, leaders = state.play(move), []
        while not end.is_over:
            leaders += [end.seat] * (end.view().to_beat is None)
            end = end.play(analyst.policy.act(end.view()))
        has_led = any((seat == 0) == (state.seat == 0) for seat in leaders)
        assert after.likely_line() == list(end.moves[len(state.moves) :][:9])
        assert after.next_leader[0] == [*leaders, end.winner][0]
        assert after.first_out[0] == (NOBODY if has_led else end.winner)


def test_a_line_takes_the_commonest_play_where_most_deals_have_one():
    three, five, six = (Hand.parse(rank).packed for rank in "356")
    turns = np.array([[three, 0, 0], [three, five, ENDED], [three, six, 0]])
    after = Continuations(np.array([0.4, 0.35, 0.25]), turns, None, None)
    assert list(map(str, after.likely_line())) == ["3", "5"]
