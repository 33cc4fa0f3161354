"""Skill, and `records players`."""

import csv
import io
import json
import re
import shlex
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from doudizhu import load_agent, write_records
from doudizhu.analysis.players import measure_players
from doudizhu.analysis.skill import Skill, SkillMeter
from doudizhu.arena.generate import generate_games


@pytest.fixture(scope="module")
def meter():
    return SkillMeter(load_agent("selfplay").model)


@pytest.fixture(scope="module")
def mixed():
    return list(generate_games("selfplay+rules+random", 120, seed=5))


def by_name(meter, games, **options):
    return {player["name"]: player for player in measure_players(meter, games, **options)}


def test_skill_is_the_wins_gained_on_selfplay_in_the_same_seat(meter):
    games, paired = (
        list(generate_games(f"{agent}+selfplay+selfplay", 300, 1))
        for agent in ("greedy", "selfplay")
    )
    truth = np.mean([game.score > 0 for game in games]) - np.mean([one.score > 0 for one in paired])
    players = by_name(meter, games)
    assert truth < -0.2
    assert players["greedy"]["skill"] == pytest.approx(truth, abs=0.06)
    assert [players["selfplay"][key] for key in ("games", "skill", "agreement")] == [600, 0, 1]


def test_results_and_choices_are_counted_by_role(meter, mixed, turns_of):
    rules = by_name(meter, mixed)["rules"]
    won, score = np.mean([(game.score < 0, -game.score / 2) for game in mixed], axis=0)
    assert rules["by_role"]["down"] == pytest.approx(
        {"games": 120, "win_rate": won, "score": score}
    )
    assert rules["by_role"]["up"] == {"games": 0, "win_rate": None, "score": None}

    selfplay, games = load_agent("selfplay"), mixed[:5]
    turns = [(view, move) for _, view, move in turns_of(games) if view.seat == 1]
    agreed = [selfplay.act(view) == move for view, move in turns if len(view.legal_moves()) > 1]
    rules = by_name(meter, games)["rules"]
    assert (rules["choices"], rules["agreement"]) == (len(agreed), pytest.approx(np.mean(agreed)))


def test_automatic_turns_do_not_count(meter):
    (game,) = generate_games("random+selfplay+selfplay", 1, seed=2)
    absent = replace(game, auto=tuple(turn % 3 == 0 for turn in range(len(game.moves))))
    own, both, none = (
        by_name(meter, games)["random"] for games in ([game], [game, absent], [absent])
    )
    assert own["skill"] < 0
    assert (both["games"], both["skill"], both["choices"]) == (2, own["skill"], own["choices"])
    assert (none["skill"], none["skill_ci"], none["agreement"]) == (None, None, None)


def test_part_of_a_game_counts_as_that_part():
    assert Skill([(-0.1, 0.5), (-0.2, 1)]).value == pytest.approx(-0.2)


@pytest.mark.parametrize("games", [5, 30, 200])
@pytest.mark.parametrize("loss", [0.05, 0.2])
def test_intervals_cover_a_skill_that_rare_blunders_make(games, loss):
    gains = -np.random.default_rng(0).gamma(2 * loss, 0.5, (1500, games))
    intervals = [Skill([(gain, 1) for gain in row]).interval for row in gains.tolist()]
    assert 0.93 <= np.mean([low <= -loss <= high for low, high in intervals]) <= 0.98


def test_nobody_loses_more_than_every_game():
    skill = Skill([(-1.5, 1), (-2.5, 1)])
    assert (skill.value, skill.interval[0]) == (-1, -1)


def test_the_order_of_the_games_and_the_workers_change_nothing(meter, mixed):
    one, other = by_name(meter, mixed, workers=1), by_name(meter, mixed[::-1], workers=2)
    assert one["random"]["skill"] == pytest.approx(other["random"]["skill"], abs=1e-3)


def test_names_stay_text_in_every_form(cli, tmp_path, mixed):
    names = ("=1+1", "张三 $x^$ <b>\x1b[31m", "007")
    games = [replace(game, agents=names, ratings=(3, None, 1)) for game in mixed[:30]]
    write_records([*games, replace(mixed[30], agents=())], tmp_path / "a.jsonl")
    command = "records", "players", "a.jsonl"
    outcome = cli(*command, "--min-games", 4, "--sort", "agreement", "--out", "o")
    assert re.findall(r"=1\+1|张三|007|no name", outcome.out) == ["=1+1", "张三", "007"]
    assert "\x1b" not in outcome.out
    by_rating = cli(*command, "--min-games", 4, "--sort", "rating").out
    assert re.findall(r"(?m)(?:Agrees|%) +(Rating|\d|-) *$", by_rating) == ["Rating", "3", "1", "-"]

    listed = json.loads((tmp_path / "o" / "players.json").read_text())["players"]
    assert [(one["name"], one["rating"]) for one in listed] == [
        *zip(names, (3, None, 1), strict=True)
    ]
    chart = "".join(ElementTree.parse(tmp_path / "o" / "players.svg").getroot().itertext())
    assert "张三 $x^$ <b>" in chart
    rows = list(csv.DictReader(io.StringIO(cli(*command, "--csv", "--sort", "name").out)))
    assert [row["name"] for row in rows] == ["", "'007", "'=1+1", names[1]]
    assert float(rows[1]["skill_high"]) == pytest.approx(listed[2]["skill_ci"][1], abs=1e-3)
    assert (tmp_path / "o" / "players.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")

    chosen = json.loads(cli(*command, "--json", "--max-rating", 2).out)["players"]
    assert [one["name"] for one in chosen] == ["007"]
    assert "add --force" in cli(*command, "--out", "o").err
    assert "choose from skill" in cli(*command, "--sort", "luck").err
    assert "is a file" in cli(*command, "--out", "a.jsonl").err
    assert "The most is 30." in cli(*command, "--min-games", 31).out


def test_no_name_breaks_a_row_or_the_chart_or_becomes_a_date(cli, tmp_path, mixed):
    names = [("\u202eab", "c\nd", "e\ufffe"), ("May1990", "true", "Mark1")]
    games = [replace(game, agents=three) for game, three in zip(mixed, names, strict=False)]
    write_records(games, tmp_path / "a.jsonl")
    table = cli("records", "players", "a.jsonl", "--out", "o").out
    chart = "".join(ElementTree.parse(tmp_path / "o" / "players.svg").getroot().itertext())
    for label in (r"\u202eab", "c d", r"e\ufffe"):
        assert label in table
        assert f"{label} (1)" in chart
    with (tmp_path / "o" / "players.csv").open(encoding="utf-8-sig") as file:
        assert {row["name"] for row in csv.DictReader(file)} >= {"'May1990", "'true", "Mark1"}


def test_the_manuals_way_from_logs_to_a_game_against_a_mimic(cli, root, tmp_path):
    small = {
        "train": ["steps=10", "batch_size=32", "checks=1", "check_deals=2", "final_deals=2"],
        "evaluate": ["deals=4"],
        "play": ["--role", "down", "--seed", "2"],
    }
    shutil.copytree(root / "examples", tmp_path / "examples")
    page, logs = ((root / "docs" / name).read_text("utf-8") for name in ("players.md", "logs.md"))
    (tmp_path / "games.sql").write_text(re.search(r"```sql\n(.*?)```", logs, re.DOTALL)[1])
    screens = []
    for words in map(shlex.split, re.findall(r"^doudizhu (.*)", page, re.MULTILINE)):
        outcome = cli(*words, *small.get(words[0], []), typed="pass\n" * 30 + "n\n")
        assert outcome.code == 0, outcome.err
        screens.append(outcome.out + outcome.err)
    converted, players, trained, accuracy, compared, played = screens
    assert "246 games" in converted
    assert "100777" in players
    assert "Learning the players' ratings" in trained
    assert re.search(r"1[45]\d0 to 1[456]\d0 +\d", accuracy)
    assert "mimic:runs/people:1600" in compared
    assert "against mimic:runs/people:1500" in played
