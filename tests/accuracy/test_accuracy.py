import json
import math
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from doudizhu import Agent, IllegalMoveError, Move, load_agent, write_records
from doudizhu.accuracy.comparison import Outcomes
from doudizhu.accuracy.measure import accuracy_on_records
from doudizhu.accuracy.report import held_out_summary, summary
from doudizhu.accuracy.tally import Accuracy
from doudizhu.agents.ranking import MoveProbabilities, RankingAgent
from doudizhu.datasets.samples import Decisions
from doudizhu.game.packed.combinations import MOVE
from doudizhu.game.packed.engine import VIEW
from doudizhu.game.view import ViewBatch


class LastLegal(RankingAgent):
    """It ranks moves from the last legal one, each half as likely as the one before."""

    def act_batch(self, views, rng):
        raise AssertionError("its ranking says what it plays")

    def ranking(self, views):
        rows = [
            (move.cards.packed, math.log(chance), owner)
            for owner, view in enumerate(views)
            for move, chance in ranked(view)
        ]
        return MoveProbabilities(*map(np.array, zip(*rows, strict=True)))


def ranked(view):
    moves = view.legal_moves()[::-1]
    chances = 0.5 ** np.arange(len(moves))
    return list(zip(moves, chances / chances.sum(), strict=True))


def test_every_figure_against_a_count_move_by_move(generated, turns_of):
    records, expected = generated[:55], defaultdict(list)
    for _, view, move in turns_of(records):
        moves = [one for one, _ in ranked(view)]
        alike = [one for one in moves if one.action == move.action]
        chance = sum(chance for one, chance in ranked(view) if one in alike)
        fewest = min(view.cards_left)
        stage = "opening" if fewest > 12 else "middle" if fewest > 5 else "endgame"
        for group in ("all", view.seat.role, move.category.name.lower(), stage):
            for measure, counts, value in (
                ("top1", len(moves) > 1, moves[0] == move),
                ("top3", len(moves) > 1, move in moves[:3]),
                ("action", len(moves) > len(alike), moves[0] in alike),
                ("loss", len(moves) > len(alike), -math.log(max(chance, 1e-12))),
                ("kickers", len(alike) > 1, alike[0] == move),
                ("policy", True, moves[0] in alike),
                ("kicker", bool(move.kickers), alike[0] == move),
            ):
                expected[group, measure] += [value] * counts

    accuracy = accuracy_on_records(LastLegal(), records, workers=2)
    found = summary(accuracy)
    groups = {"all": found, **found["by_role"], **found["by_category"], **found["by_stage"]}
    assert (found["games"], len(groups), found["kicker_decisions"] > 30) == (55, 22, True)
    for group, figures in groups.items():
        assert figures["decisions"] == len(expected[group, "top1"])
        for measure in ("top1", "top3", "action", "kickers", "loss"):
            values = expected[group, measure]
            assert figures[measure] == (pytest.approx(np.mean(values)) if values else None)
    for role, shares in held_out_summary(accuracy).items():
        for key in ("policy", "kicker"):
            assert shares[key] == pytest.approx(np.mean(expected[role, key]))


@pytest.mark.parametrize("name", ["deeprocket", "rules+selfplay+greedy"])
def test_top_1_is_what_the_agent_plays(generated, turns_of, name):
    agent = load_agent(name)
    turns = [turn[1:] for turn in turns_of(generated[:8]) if len(turn[1].legal_moves()) > 1]
    played = agent.act_batch(ViewBatch.of(*(view for view, _ in turns)), np.random.default_rng())
    found = summary(accuracy_on_records(agent, generated[:8]))
    assert found["top1"] == np.mean(played == [move.cards.packed for _, move in turns])
    ranks = [figures["top3"] is not None for figures in found["by_role"].values()]
    assert ranks == ([True] * 3 if name == "deeprocket" else [False, True, False])


def test_an_illegal_move_is_refused(generated):
    class Rocket(Agent):
        def act_batch(self, views, rng):
            return np.full(len(views), Move.parse("SB").cards.packed)

    with pytest.raises(IllegalMoveError):
        accuracy_on_records(Rocket(), generated[:1])


def test_intervals_cover_the_truth_where_the_turns_of_a_game_go_together():
    rng, games = np.random.default_rng(0), np.arange(15).repeat(20)
    views = np.zeros(len(games), VIEW)
    views["cards_left"] = 17
    turns = Decisions(ViewBatch(views), np.zeros(len(games), MOVE), games)
    covered = []
    for _ in range(600):
        hits, accuracy = rng.random(len(games)) < rng.beta(3, 2, 15)[games], Accuracy()
        accuracy.add(turns, {"top1": Outcomes(hits, np.ones_like(hits))})
        low, high = accuracy.interval("top1")
        covered.append(low < 0.6 < high)
    assert 0.93 < np.mean(covered) < 0.98  # an interval over turns would cover 0.7


def test_the_command_measures_the_chosen_players(cli, tmp_path, generated, turns_of):
    names, ratings = ("阿明", "bo", "cy"), (2100.0, 1500.0, None)
    records = [
        replace(game, agents=names[turn:] + names[:turn], ratings=ratings[turn:] + ratings[:turn])
        for game, turn in zip(generated[:4], (0, 0, 1, 0), strict=True)
    ]
    write_records([*records, *generated[4:6]], tmp_path / "games.jsonl")
    choices = [
        record.agents[view.seat]
        for record, view, _ in turns_of(records)
        if len(view.legal_moves()) > 1
    ]

    def measure(*options):
        return json.loads(
            cli("accuracy", "games.jsonl", "--agent", "rules", "--json", *options).out
        )

    found = measure("--player", "阿明")
    assert (found["games"], found["decisions"]) == (4, choices.count("阿明"))
    assert (found["top1"], found["top3"], found["by_role"]["down"]["top1"]) == (1, None, None)
    assert 0.1 < found["top1_ci"][0] < 0.6  # four games prove little
    assert found["by_role"]["up"]["top1_ci"] == [0, 1]
    assert measure("--min-rating", "1500")["decisions"] == len(choices) - choices.count("cy")
    assert measure()["games"] == 6
    table = cli("accuracy", "games.jsonl", "--agent", "rules").out
    assert all(word in table for word in ("6 games", "100.0%", "landlord", "solo", "endgame"))
