import json

import numpy as np
import pandas as pd
import pytest

from doudizhu import (
    Agent,
    IllegalMoveError,
    MatchResult,
    Rules,
    duplicate_match,
    load_agent,
    load_bidder,
    read_records,
)
from doudizhu.arena.generate import generate_games


def test_statistics_of_the_papers_match(swapped_sides, table_7):
    result = swapped_sides(np.array([table_7["deeprocket"], np.negative(table_7["humans"])]).T // 3)
    assert result.match_score() == (30, 24)
    assert (result.wp("landlord").value, result.wp("peasants").value) == (0.6, 0.4)
    # Per deal the agent won both games once and neither once: a standard deviation of sqrt(1/18).
    margin = 1.96 * (1 / 18 / 10) ** 0.5
    assert result.wp() == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=1e-4)
    assert result.adp().value == pytest.approx(0.1)
    # The leads per deal are 6, -18, 18 and seven zeros.
    margin = 1.96 * ((684 - 3.6) / 9 * 10) ** 0.5
    assert result.match_lead() == pytest.approx((6, 6 - margin, 6 + margin), abs=1e-2)


def test_intervals_cover_the_truth_95_times_in_100():
    """Matches of 300 deals, drawn from one long match whose figures are then the truth."""
    bidders = load_bidder("logic"), load_bidder("logic")
    agents = load_agent("rules"), load_agent("rules+greedy+rules")
    figures = [
        lambda r: r.wp(),
        lambda r: r.adp(),
        lambda r: r.wp("landlord"),
        lambda r: r.adp("peasants"),
    ]
    rng = np.random.default_rng(0)
    for auction in (None, bidders):
        whole = duplicate_match(*agents, deals=5000, bidders=auction)
        samples = [
            MatchResult(whole.points[deals], whole.as_landlord[deals])
            for deals in rng.integers(whole.deals, size=(2000, 300))
        ]
        for figure in figures:
            truth = figure(whole).value
            covered = [low <= truth <= high for _, low, high in map(figure, samples)]
            assert 0.93 < np.mean(covered) < 0.97


def test_an_agent_draws_with_itself_on_every_deal():
    agent = load_agent("rules")
    result = duplicate_match(agent, agent, deals=50)
    assert (result.wp(), result.adp()) == ((0.5, 0.5, 0.5), (0, 0, 0))


@pytest.mark.parametrize("name", ["random", "deeprocket"])
def test_the_result_depends_on_the_seed_and_not_on_the_workers(name):
    def points(**options):
        return duplicate_match(load_agent(name), load_agent("random"), deals=1100, **options).points

    assert (points(workers=1) == points(workers=3)).all()
    assert (points(workers=1) != points(seed=1)).any()


def test_springs_do_not_count():
    agents = load_agent("rules"), load_agent("random")
    with_springs = duplicate_match(*agents, deals=300, rules=Rules(springs=True))
    assert (with_springs.points == duplicate_match(*agents, deals=300).points).all()


def test_an_illegal_move_stops_the_match_and_names_the_agent():
    class AlwaysPasses(Agent):
        def act_batch(self, views, rng):
            return np.zeros(len(views), np.int64)

    with pytest.raises(IllegalMoveError, match=r"AlwaysPasses broke the rules: .* cannot pass"):
        duplicate_match(AlwaysPasses(), load_agent("rules"), deals=2)


def test_generated_games_repeat_for_any_workers():
    games = list(generate_games("random", 1100, seed=4, workers=1))
    assert games == list(generate_games("random", 1100, seed=4, workers=3))
    assert len({game.deal for game in games}) == 1100


def test_the_files_of_a_match_agree(cli, tmp_path, generated):
    outcome = cli("evaluate", "agent=rules", "opponent=greedy", "deals=600", "seed=1", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    games = pd.read_csv(tmp_path / "m" / "games.csv")
    records = list(read_records(tmp_path / "m" / "games.jsonl"))

    points = [r.score if r.agents[0] == "rules" else -r.score for r in records]
    assert games.agent_points.tolist() == points
    assert games.bombs.tolist() == [record.state().view().bombs for record in records]
    assert [record.deal for record in records[::2]] == [record.deal for record in records[1::2]]
    assert not {record.deal for record in records} & {record.deal for record in generated}

    by_deal = games.groupby("deal")
    for name, values in (("wp", by_deal.agent_won.mean()), ("adp", by_deal.agent_points.mean())):
        interval = [values.mean() + sign * 1.96 * values.sem() for sign in (-1, 1)]
        assert [result[name], *result[f"{name}_ci"]] == pytest.approx(
            [values.mean(), *interval], abs=1e-4
        )
    for role, rows in games.groupby("agent_role"):
        assert result[role]["wp"] == pytest.approx(rows.agent_won.mean())
    assert result["deals"] == 600
    assert f"{result['wp']:.3f}" in outcome.out
    assert (tmp_path / "m" / "score.png").read_bytes().startswith(b"\x89PNG")
