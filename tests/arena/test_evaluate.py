import json
import re
import shutil

import pandas as pd
import pytest

from doudizhu import duplicate_match, load_agent, read_records
from tests.reference import padded_interval  # noqa: TID251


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
        swing = 2 * (values**2).mean() ** 0.5
        interval = padded_interval(values, *((0, 1) if name == "wp" else (-swing, swing)))
        assert [result[name], *result[f"{name}_ci"]] == pytest.approx(
            [values.mean(), *interval], abs=1e-4
        )
    for role, rows in games.groupby("agent_role"):
        assert result[role]["wp"] == pytest.approx(rows.agent_won.mean())
    assert result["deals"] == 600
    assert f"{result['wp']:.3f}" in outcome.out
    assert (tmp_path / "m" / "score.png").read_bytes().startswith(b"\x89PNG")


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


@pytest.mark.parametrize(("columns", "shown"), [(66, 12), (52, 0)])
@pytest.mark.usefixtures("undrawn_plots")
def test_a_narrow_terminal_gets_whole_figures_or_none(cli, monkeypatch, columns, shown):
    monkeypatch.setenv("COLUMNS", str(columns))
    screen = cli("evaluate", "agents=[random,greedy,rules,level1]", "deals=20").out
    assert (len(re.findall(r"\b[01]\.\d{3}\b", screen)), "…" in screen) == (shown, False)
    assert ("cross_table.csv" in screen) == (not shown)
