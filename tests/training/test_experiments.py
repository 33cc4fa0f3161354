"""`compare`, and what a run says of itself."""

import csv
import io
import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from doudizhu.terminal.comparison import print_groups
from doudizhu.training.experiments import Figure, Group, Trial
from doudizhu.training.selection import Selector

RESULT = {"version": 1, "opponent": "rules", "deals": 100, "adp": 0.0, "adp_ci": [-1.0, 1.0]}


def write_match(folder, agent, seed, wp, luck=0.001):
    folder.mkdir(parents=True)
    figures = {"agent": agent, "seed": seed, "wp": wp, "wp_ci": [wp - luck, wp + luck]}
    (folder / "result.json").write_text(json.dumps(RESULT | figures))


def groups(cli, *folders):
    return json.loads(cli("compare", *folders, "--json").out)["groups"]


def test_intervals_are_students_over_seeds_and_never_narrower_than_luck(cli, tmp_path):
    """For 0.4, 0.5 and 0.6 the standard error is 0.0577, and the t table gives 4.303."""
    matches = [
        ("=a", 0, 0.4),
        ("=a", 1, 0.5),
        ("=a", 2, 0.6),
        ("b", 0, 0.7, 0.1),
        ("c", 0, 0.5, 0.1),
    ]
    matches += [("c", seed, 0.5, 0.1) for seed in (0, 0, 1, 2, 3)]
    for number, match in enumerate(matches):
        write_match(tmp_path / "sweep" / str(number + 8), *match)
    a, b, c = groups(cli, "sweep", "sweep/8")
    assert (a["settings"], a["seeds"], len(a["runs"])) == ({"agent": "=a"}, [0, 1, 2], 3)
    assert [a["wp"], *a["wp_ci"]] == pytest.approx([0.5, 0.2516, 0.7484], abs=0.003)
    assert [*b["wp_ci"], *c["wp_ci"]] == pytest.approx([0.6, 0.8, 0.45, 0.55])
    rows = list(csv.DictReader(io.StringIO(cli("compare", "sweep", "--csv").out)))
    assert [(row["agent"], row["runs"]) for row in rows] == [("'=a", "3"), ("b", "1"), ("c", "6")]


def test_runs_of_one_seed_are_averaged_in_any_order(cli, tmp_path):
    write_match(tmp_path / "a", "x", 0, 0.2, 0.1)
    write_match(tmp_path / "b", "x", 0, 0.8, 0.1)
    for order in "ab", "ba":
        (group,) = groups(cli, *order)
        assert [group["wp"], *group["wp_ci"]] == pytest.approx([0.5, 0.4, 0.6])


def test_a_sweep_that_fails_still_shows_the_jobs_before(cli):
    outcome = cli("evaluate", "--multirun", "agent=greedy,nobody", "deals=2", "out=s")
    assert (outcome.code, "nobody" in outcome.err) == (1, True)
    assert "doudizhu compare s/0 " in outcome.out


def test_a_run_that_is_being_extended_has_no_figures_and_no_card(
    cli, tmp_path, quick_run, store, monkeypatch
):
    cli("train", *quick_run, f"records={store}", "out=r")
    assert groups(cli, "r")[0]["unfinished"] == []
    monkeypatch.setattr(Selector, "consider", Mock(side_effect=KeyboardInterrupt))
    cli("train", "resume=r", "steps=40")
    (group,) = groups(cli, "r")
    assert (group["unfinished"], group["wp"]) == (["r"], None)
    assert not (tmp_path / "r" / "model_card.md").exists()


def test_the_table_breaks_no_name_and_no_interval_in_80_columns(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "80")
    settings = {"model.history_rounds": 0, "model.category_rows": False}
    figures = dict.fromkeys(("accuracy", "wp", "adp"), Figure(0.5, (0.25, 0.75)))
    print_groups([Group(settings, [Trial(Path("a"), 0, settings, figures, [])])])
    table = capsys.readouterr().out
    for whole in (*settings, "25.0% to 75.0%", "0.250 to 0.750", "+0.25 to +0.75"):
        assert whole in table


def test_a_sweep_of_ablations_ends_with_its_table(cli, tmp_path, quick_run, store, curves):
    sweep = "--multirun", "model.kickers=network,rule", "seed=1,2", "model.history_rounds=2"
    (tmp_path / "private").mkdir()
    shutil.copy(store, tmp_path / "private")
    outcome = cli("train", *quick_run, f"records=private/{store.name}", *sweep, "out=s")
    assert "model.kickers" in outcome.out.split("See its curves")[-1]

    network, rule = groups(cli, "s", "--out", "o")
    assert [network["settings"], rule["settings"]] == [
        {"model.kickers": one} for one in ("network", "rule")
    ]
    reports = [json.loads((tmp_path / run / "report.json").read_text()) for run in rule["runs"]]
    accuracies = [report["accuracy"]["all"]["policy_with_choice"] for report in reports]
    assert rule["accuracy"] == pytest.approx(sum(accuracies) / 2)
    assert (tmp_path / "o" / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert "add --force" in cli("compare", "s", "--out", "o").err
    assert "is a file" in cli("compare", "s", "--out", "o/compare.csv").err

    run = tmp_path / "s" / "3"
    with (run / "curves.csv").open(encoding="utf-8-sig") as file:
        written = {
            int(row["step"]): float(row["arena/wp"])
            for row in csv.DictReader(file)
            if row["arena/wp"]
        }
    assert written == {event.step: event.value for event in curves(run)["arena/wp"]}
    assert list(written) == [6, 12]
    card, match = (
        (run / "model_card.md").read_text(),
        json.loads((run / "match" / "result.json").read_text()),
    )
    assert f"| WP | {match['wp']:.3f} |" in card
    assert f'records: ["{store.name}"]' in card
    assert "private" not in card
    assert "Resuming at step 12." in cli("train", "resume=s/3", "steps=13").err

    shutil.rmtree(run / "match")
    assert groups(cli, "s")[-1]["unfinished"] == ["s/3"]
    assert "Left out, as unfinished: s/3" in cli("compare", "s").out


def test_runs_and_matches_of_earlier_releases_are_compared(cli, tmp_path, fixture_dir):
    (tmp_path / "m").mkdir()
    shutil.copy(fixture_dir / "v1_result.json", tmp_path / "m" / "result.json")
    match, *runs = groups(cli, "m", fixture_dir / "v1_run", fixture_dir / "v2_run_selfplay")
    assert (match["wp"], match["settings"]["agent"]) == (1, "rules")
    assert [run["settings"]["method"] for run in runs] == ["supervised", "selfplay"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "holds no run"),
        ("", "is damaged"),
        ("[1]", "is damaged"),
        (json.dumps(RESULT | {"seed": 0, "wp": "x", "wp_ci": [0, 1]}), "is damaged"),
        ('{"version": 9}', "has version '9'"),
        ('{"version": 1, "agents": []}', "round robin"),
    ],
)
def test_refusals(cli, tmp_path, content, reason):
    (tmp_path / "m").mkdir()
    if content is not None:
        (tmp_path / "m" / "result.json").write_text(content)
    outcome = cli("compare", "m")
    assert (outcome.code, reason in outcome.err) == (1, True)
