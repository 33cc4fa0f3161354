"""Round robins, ratings, deal files, and carrying on after an interruption."""

import itertools
import json
import os
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest

from doudizhu import Deal, DoudizhuError, duplicate_match, load_agent, read_records
from doudizhu.arena.journal import Journal
from doudizhu.arena.match import Match
from doudizhu.arena.ratings import ratings
from doudizhu.interop.douzero.deal_file import read_deal_file
from doudizhu.models.weights import save_weights


def test_a_round_robin_holds_each_pairs_own_match(cli, tmp_path, fixture_dir):
    shutil.copy(fixture_dir / "v1.safetensors", tmp_path / "=odd$")
    outcome = cli("evaluate", "agents=[random,rules,=odd$,greedy]", "deals=200", "out=r")
    result = json.loads((tmp_path / "r" / "result.json").read_text())
    assert (outcome.code, len(result["matches"]), result["ratings"][0]["agent"]) == (0, 6, "rules")
    table = pd.read_csv(tmp_path / "r" / "cross_table.csv", index_col=["agent", "opponent"])
    alone = duplicate_match(load_agent("greedy"), load_agent("rules"), deals=200)
    assert table.loc["greedy", "rules"].tolist() == pytest.approx([*alone.wp(), *alone.adp()])
    assert "'=odd$" in table.index
    assert (tmp_path / "r" / "heat_map.png").read_bytes().startswith(b"\x89PNG")


def test_rating_intervals_cover_the_true_ratings_95_times_in_100(swapped_sides):
    truth, rng, covered = np.array([-200, 50, 150]), np.random.default_rng(0), []
    for _ in range(200):
        luck = rng.random((400, 2))  # shared, as deals are
        results = {}
        for one, other in itertools.combinations(range(3), 2):
            draws = np.where(rng.random(luck.shape) < 0.7, luck, rng.random(luck.shape))
            wins = draws < 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            results[one, other] = swapped_sides(np.where(wins, 2, -2))
        covered += [
            low < true < high for true, (_, low, high) in zip(truth, ratings(results), strict=True)
        ]
    assert 0.92 < np.mean(covered) < 0.98


def test_an_agent_that_never_loses_has_a_finite_rating(swapped_sides):
    always = swapped_sides(np.full((1000, 2), 2))
    first, second, third = (
        rating.value for rating in ratings(dict.fromkeys([(0, 1), (0, 2), (1, 2)], always))
    )
    assert 3000 > first > second > third > -3000


@pytest.mark.parametrize("players", ["agent=random", "agents=[random,greedy,rules]"])
def test_an_interrupted_evaluation_carries_on_to_the_same_files(
    cli, tmp_path, monkeypatch, players
):
    def play_or_stop(match, indices):
        calls.append(indices)
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        return play(match, indices)

    command, play, calls, stop_at = (
        ["evaluate", players, "deals=1100", "workers=1"],
        Match.play,
        [],
        0,
    )
    monkeypatch.setattr(Match, "play", play_or_stop)
    cli(*command, "out=whole")
    batches, calls, stop_at = len(calls), [], len(calls)
    assert "repeat the command with out=cut" in cli(*command, "out=cut").err
    with (tmp_path / "cut" / "unfinished.journal").open("ab") as file:
        file.write(b'123 {"outcomes":[[')
    assert "with seed=0" in cli(*command, "seed=1", "out=cut").err

    calls, stop_at = [], 0
    assert (cli(*command, "out=cut").code, len(calls), batches > 1) == (0, 1, True)
    whole, cut = (
        {f.name: f.read_bytes() for f in (tmp_path / d).iterdir()} for d in ("whole", "cut")
    )
    assert whole == cut


@pytest.mark.parametrize("agent", ["mine", "rules+mine+rules", "search:1:mine"])
def test_an_evaluation_is_not_carried_on_with_other_weights(
    cli, tmp_path, monkeypatch, untrained_selfplay, agent
):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    command = ["evaluate", f"agent={agent}", "deals=2", "out=m"]
    save_weights(tmp_path / "mine", untrained_selfplay(seed=0), {})
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "remove", interrupt)
        cli(*command)
    save_weights(tmp_path / "mine", untrained_selfplay(seed=1), {})
    assert "with other weights" in cli(*command).err
    save_weights(tmp_path / "mine", untrained_selfplay(seed=0), {})
    assert cli(*command).code == 0


def test_a_version_1_journal_is_carried_on(cli, tmp_path, fixture_dir):
    (tmp_path / "m").mkdir()
    shutil.copy(fixture_dir / "v1.journal", tmp_path / "m" / "unfinished.journal")
    outcome = cli("evaluate", "agent=rules", "opponent=greedy", "deals=3", "out=m")
    assert (outcome.code, "Carrying on" in outcome.err) == (0, True)
    assert len(list(read_records(tmp_path / "m" / "games.jsonl"))) == 6


@pytest.mark.parametrize("protocol", [0, 3, 5])
def test_douzeros_deal_file_gives_the_deals(cli, tmp_path, douzero_deal, protocol):
    deals = [Deal.shuffled(9, index) for index in range(7)]
    (tmp_path / "eval_data.pkl").write_bytes(pickle.dumps(list(map(douzero_deal, deals)), protocol))
    assert cli("evaluate", "agent=greedy", "deal_file=eval_data.pkl", "out=m").code == 0
    assert [game.deal for game in read_records(tmp_path / "m" / "games.jsonl")][::2] == deals
    assert "holds only 7 deals" in cli("evaluate", "deal_file=eval_data.pkl", "deals=8").err


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("made",)


@pytest.fixture
def other_pickles(douzero_deal):
    return {
        "a call": pickle.dumps([MakesFolder()]),
        "a huge memo index": b"\x80\x04]r\xff\xff\xff\x7f.",
        "cut short": pickle.dumps([douzero_deal(Deal.shuffled(0))])[:-9],
        "empty": b"",
        "one hand": pickle.dumps([{"landlord": [3]}]),
        "no card": pickle.dumps([{"landlord": [99]}]),
    }


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a call", "more than plain lists"),
        ("a huge memo index", "more than plain lists"),
        ("cut short", "not a DouZero deal file"),
        ("empty", "not a DouZero deal file"),
        ("one hand", "deal 1: 'landlord_down' is missing"),
        ("no card", "deal 1: 99 is not one of DouZero's"),
    ],
)
def test_other_pickles_are_refused_and_never_run(
    tmp_path, monkeypatch, other_pickles, name, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deals.pkl").write_bytes(other_pickles[name])
    with pytest.raises(DoudizhuError, match=message):
        read_deal_file(tmp_path / "deals.pkl")
    assert not (tmp_path / "made").exists()
