import pytest

from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.holdem.round import Round
from doudizhu.poker.holdem.search import Condition, search
from doudizhu.poker.holdem.stakes import Stakes

# Players 1 and 3 tie, and both beat player 2.
START = Round.start(
    Deal.parse("AhKd 7c2d AdKh 3s8c9sJdQc", 3), Stakes(fixed_limit=True), [20, 35, 40]
)
CONDITIONS = [
    (Condition(), lambda end, winners, pot: True),
    (Condition(winner=1, pot_over=50), lambda end, winners, pot: winners == (1,) and pot > 50),
    (Condition(split=True), lambda end, winners, pot: winners == (0, 2)),
    (
        Condition(showdown=True, pot_under=45),
        lambda end, winners, pot: end.is_showdown and pot < 45,
    ),
    (Condition(winner=1, showdown=True), lambda end, winners, pot: False),
]


def every_ending(state):
    """Each way of betting, without merging or pruning."""
    if state.is_over:
        yield state
    for action in state.betting.legal_actions():
        yield from every_ending(state.act(action))


@pytest.fixture(scope="module")
def endings():
    return [(end, end.settle().winners, end.settle().pot) for end in every_ending(START)]


@pytest.mark.parametrize(("condition", "holds"), CONDITIONS)
def test_every_ending_is_found_and_by_a_shortest_way(endings, condition, holds):
    shortest = {}
    for end, *result in endings:
        if holds(end, *result):
            shortest[end.betting] = min(len(end.steps), shortest.get(end.betting, 99))
    result = search(START, condition, solutions=10_000, max_states=10_000)
    assert result.complete
    assert {end.betting: len(end.steps) for end in result.solutions} == shortest
    assert [len(end.steps) for end in result.solutions] == sorted(shortest.values())


def test_turning_depth_first_misses_nothing(endings, monkeypatch):
    monkeypatch.setattr("doudizhu.poker.holdem.search._BREADTH_FIRST_STATES", 20)
    result = search(START, Condition(), solutions=10_000, max_states=10_000)
    assert {end.betting for end in result.solutions} == {end.betting for end, *_ in endings}


@pytest.mark.parametrize(
    ("table", "wanted"), [("--maude", ""), ("--players 9", "--showdown --solutions 1")]
)
def test_the_printed_actions_lead_to_the_condition(poker_json, table, wanted):
    condition = f"--winner 2 --pot-over 50 {wanted}"
    result = poker_json("holdem", "search", *table.split(), *condition.split())
    for solution in result["solutions"]:
        actions = ",".join(step["action"] for step in solution["actions"])
        end = poker_json("holdem", *table.split(), "--betting", "fixed-limit", "--actions", actions)
        assert (end["actions"], end["winners"]) == (solution["actions"], [2])
        assert end["pot"] > 50


@pytest.mark.parametrize(
    ("options", "code", "ending"),
    [
        ("--pot-over 479", 0, "(the search is complete)"),
        ("--pot-over 480", 1, "(the search is complete)"),
        ("--pot-over 479 --max-states 9", 1, "0 solutions in 9 states (stopped at --max-states)"),
        ("--solutions 1", 0, "1 solution in 2 states (stopped at --solutions)"),
    ],
)
def test_the_search_says_why_it_stopped(cli, options, code, ending):
    outcome = cli("poker", "holdem", "search", *options.split())
    assert (outcome.code, outcome.out.rstrip()[-len(ending) :]) == (code, ending)
