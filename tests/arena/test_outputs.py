"""What an evaluation leaves in its folder: blocks, provenance, a sweep's jobs, a full disk."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import doudizhu


def test_blocks_give_each_sides_results_as_landlord(cli, tmp_path):
    cli("evaluate", "agent=greedy", "opponent=random", "deals=50", "blocks=3", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    games, expected = pd.read_csv(tmp_path / "m" / "games.csv"), []
    for first, last in ((0, 16), (17, 33), (34, 49)):
        block = games[games.deal.between(first, last)]
        ours = block[block.agent_role == "landlord"].agent_points
        theirs = -block[block.agent_role == "peasants"].agent_points
        sides = {"agent": ours, "opponent": theirs}
        figures = {name: {"score": 3 * s.sum(), "wp": (s > 0).mean()} for name, s in sides.items()}
        expected.append({"deals": last - first + 1, **figures})
    assert result["blocks"] == expected
    assert (tmp_path / "m" / "blocks.png").read_bytes().startswith(b"\x89PNG")
    assert "no auction" in cli("evaluate", "blocks=3", "auction=true").err
    assert "between 1 and 100" in cli("evaluate", "blocks=0").err


@pytest.mark.parametrize(
    ("agent", "weights"), [("greedy", []), ("rules+selfplay+rules", ["selfplay", "bidnet"])]
)
@pytest.mark.usefixtures("undrawn_plots")
def test_the_result_names_the_weights_that_were_used(cli, tmp_path, agent, weights):
    cli("evaluate", f"agent={agent}", "auction=true", "deals=2", "device=cpu", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    shipped = Path(doudizhu.__file__).parent / "weights"
    assert result["checksums"]["weights"] == {
        name: hashlib.sha256((shipped / f"{name}.safetensors").read_bytes()).hexdigest()
        for name in weights
    }
    assert (result["device"], result["versions"]["numpy"]) == ("cpu", np.__version__)


@pytest.mark.parametrize(
    ("command", "folders"),
    [
        ("train seed=0,1 out=x", ["x/0", "x/1"]),
        ("evaluate out=a,b", ["a", "b"]),
        ("evaluate seed=5,6 out=x${hydra:job.num}", ["x0", "x1"]),
        ("evaluate seed=0,1,0 out=x${seed}", ["x0/0", "x1", "x0/2"]),
    ],
)
def test_jobs_of_a_sweep_get_subfolders_only_if_they_share_out(cli, monkeypatch, command, folders):
    outs = []
    monkeypatch.setattr("doudizhu.cli.hydra_apps.note_finished", lambda _: None)
    for app in ("doudizhu.arena.evaluate.evaluate", "doudizhu.training.train.train"):
        monkeypatch.setattr(app, lambda config, *_: outs.append(Path(config.out).as_posix()))
    assert (cli(*command.split(), "--multirun").code, outs) == (0, folders)


@pytest.mark.usefixtures("undrawn_plots")
def test_an_interrupted_job_of_a_sweep_gives_its_own_command(cli, monkeypatch):
    def interrupt(config):
        raise KeyboardInterrupt

    monkeypatch.setattr("doudizhu.arena.evaluate.evaluate", interrupt)
    outcome = cli("evaluate", "--multirun", "seed=4,5", "out=x")
    assert f"doudizhu evaluate seed=4 out={Path('x', '0')}" in outcome.err


@pytest.mark.usefixtures("undrawn_plots")
def test_a_full_disk_names_the_journal_and_loses_no_batch(cli, tmp_path, monkeypatch):
    resource = pytest.importorskip("resource")
    command = ["evaluate", "agent=greedy", "opponent=random", "deals=150"]
    monkeypatch.setattr("doudizhu.arena.match.Match.batch_size", 100)
    cli(*command, "out=whole")
    room = (tmp_path / "whole" / "games.jsonl").stat().st_size  # for one batch, but not two
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        outcome = cli(*command, "out=cut")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (outcome.code, "unfinished.journal: File too large" in outcome.err) == (1, True)
    assert "repeat the command with out=cut" in outcome.err
    assert (tmp_path / "cut" / "unfinished.journal").read_bytes().count(b"\n") == 2

    (tmp_path / "cut" / ".games.csv.0123abcd.partial").touch()
    assert cli(*command, "out=cut").code == 0
    whole, cut = (
        {f.name: f.read_bytes() for f in (tmp_path / d).iterdir()} for d in ("whole", "cut")
    )
    assert whole == cut
