"""`evaluate baseline=`: the difference of two agents, paired by deal."""

import json

import numpy as np
import pandas as pd
import pytest

from doudizhu import MatchResult, duplicate_match, load_agent, load_bidder, read_records
from doudizhu.arena.match import Match
from doudizhu.arena.result import Difference

AGENT, BASELINE = "rules+greedy+rules", "rules+rules+greedy"


def test_the_difference_is_the_mean_of_each_deals_difference(cli, tmp_path):
    outcome = cli("evaluate", f"agent={AGENT}", f"baseline={BASELINE}", "deals=200", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    ours, theirs = (
        duplicate_match(load_agent(name), load_agent("rules"), deals=200).points
        for name in (AGENT, BASELINE)
    )
    for name, games in (("wp", 1 * (ours > 0) - (theirs > 0)), ("adp", ours - theirs)):
        deals = pd.Series(games.mean(axis=1))
        expected = [deals.mean() + sign * 1.96 * deals.sem() for sign in (0, -1, 1)]
        found = [result["difference"][name], *result["difference"][f"{name}_ci"]]
        assert found == pytest.approx(expected, abs=1e-5)
    assert (result["adp"], result["baseline_result"]["adp"]) == (ours.mean(), theirs.mean())
    assert "{:+.3f} to {:+.3f}".format(*result["difference"]["wp_ci"]) in outcome.out


@pytest.mark.parametrize("auction", [False, True])
def test_its_intervals_cover_the_truth_95_times_in_100(auction):
    """Comparisons of 300 deals, drawn from a long one whose figures are then the truth."""
    bidders = (load_bidder("logic"),) * 2 if auction else None
    whole = [
        duplicate_match(load_agent(name), load_agent("rules"), deals=1500, bidders=bidders)
        for name in (AGENT, BASELINE)
    ]
    ours, theirs = (match.points for match in whole)
    wp = (ours[ours != 0] > 0).mean() - (theirs[theirs != 0] > 0).mean()
    adp, covered = ours.mean() - theirs.mean(), []
    for deals in np.random.default_rng(0).integers(1500, size=(2000, 300)):
        part = Difference(*(MatchResult(r.points[deals], r.as_landlord[deals]) for r in whole))
        covered.append(
            [e.low <= true <= e.high for e, true in ((part.wp(), wp), (part.adp(), adp))]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.02)


def test_it_carries_on_with_the_auction_and_keeps_each_matchs_games(cli, tmp_path, monkeypatch):
    def play_or_stop(match, indices, play=Match.play):
        if match.sides[0].names[0] == "random":
            raise KeyboardInterrupt
        return play(match, indices)

    command = ["evaluate", "agent=greedy", "baseline=random", "auction=true", "deals=60"]
    cli(*command, "out=whole")
    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", play_or_stop)
        assert cli(*command, "out=cut").code == 130
    assert "with baseline='random'" in cli(*command[:2], *command[3:], "out=cut").err
    assert cli(*command, "out=cut").code == 0
    whole, cut = (
        {f.name: f.read_bytes() for f in (tmp_path / d).iterdir()} for d in ("whole", "cut")
    )
    assert whole == cut
    for stem, name in (("games", "greedy"), ("baseline_games", "random")):
        records = list(read_records(tmp_path / "cut" / f"{stem}.jsonl"))
        roles = pd.read_csv(tmp_path / "cut" / f"{stem}.csv").agent_role
        assert "all passed" in roles.values
        assert [record.agents.index(name) == 0 for record in records] == [
            role == "landlord" for role in roles if role != "all passed"
        ]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("baseline=", "names no agent"),
        ("agent=rules baseline=没有", "unknown agent"),
        ("baseline=rules agents=[rules,greedy]", "not with agents="),
        ("baseline_bidder=logic", "goes with baseline="),
        ("agent=rules baseline=rules baseline_bidder=nobody", "unknown bidder 'nobody'"),
    ],
)
def test_bad_settings_get_one_line(cli, settings, cause):
    code, _, err = cli("evaluate", *settings.split())
    assert (code, cause in err, len(err.splitlines())) == (1, True, 1)
