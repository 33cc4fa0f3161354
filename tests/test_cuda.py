"""These run only where there is a CUDA GPU. The CPU gives the answers to compare with."""

import json

import numpy as np
import pytest
import torch

from doudizhu import ViewBatch, load_agent, read_records
from doudizhu.models import evaluator

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture
def runs(quick_run, quick_selfplay):
    return {
        "compact": [*quick_run, "teacher=rules", "games=300"],
        "paper": [
            *("model=paper", "teacher=rules", "games=300", "batch_size=4", "checks=1"),
            *("check_deals=2", "final_deals=2", "test_games=1"),
        ],
        "selfplay": [*quick_selfplay, "init=selfplay"],
        "selfplay of the CNN": [*quick_selfplay, "init=deeprocket"],
        "distill": [*quick_selfplay, "method=distill", "init=deeprocket"],
        "bidding": ["method=bidding", "checks=1", "check_deals=4", "final_deals=4"],
    }


def closing_wp(folder):
    return json.loads((folder / "match" / "result.json").read_text())["wp"]


@pytest.mark.parametrize(
    "run", ["compact", "paper", "selfplay", "selfplay of the CNN", "distill", "bidding"]
)
def test_a_run_moves_between_the_gpu_and_the_cpu(cli, runs, run):
    outcome = cli("train", *runs[run], "steps=4", "device=auto", "out=r")
    assert (outcome.code, "on cuda" in outcome.err) == (0, True), outcome.err
    for step, device in ((4, "cpu"), (5, "cuda")):
        outcome = cli("train", "resume=r", f"steps={step + 1}", f"device={device}")
        assert (outcome.code, f"Resuming at step {step}." in outcome.err) == (0, True)


@pytest.mark.parametrize("run", ["compact", "selfplay"])
def test_compiled_networks_have_the_same_losses(cli, tmp_path, runs, curves, run):
    for compiled in ("false", "true"):
        options = "steps=1", "device=cuda", f"compile={compiled}", f"out={compiled}"
        assert cli("train", *runs[run], *options).code == 0
    plain, compiled = (curves(tmp_path / name) for name in ("false", "true"))
    loss = "loss/policy" if run == "compact" else "loss/win"
    assert compiled[loss][0].value == pytest.approx(plain[loss][0].value, abs=0.1)


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_self_play_learns_in_16_bits(cli, tmp_path, monkeypatch, quick_selfplay, precision):
    monkeypatch.setattr(evaluator, "mixed_precision_dtype", lambda _: getattr(torch, precision))
    options = "steps=240 batch_size=1024 selfplay.tables=512 opponent=greedy final_deals=200"
    outcome = cli("train", *quick_selfplay, "device=cuda", "out=r", *options.split())
    assert f"in {precision}" in outcome.err
    assert closing_wp(tmp_path / "r") > 0.7


@pytest.mark.parametrize(
    ("name", "games", "least"),
    [("selfplay", 40, 0.99), ("deeprocket", 40, 0.99), ("search", 4, 0.85)],
)
def test_agents_choose_as_they_do_on_the_cpu(generated, name, games, least):
    states = [game.state(turn) for game in generated[:games] for turn in range(len(game.moves))]
    views, rng = ViewBatch.of(*(state.view() for state in states)), np.random.default_rng(0)
    on_cpu, on_gpu = (load_agent(name, device=on).act_batch(views, rng) for on in ("cpu", "cuda"))
    assert (on_cpu == on_gpu).mean() >= least


def test_generating_games(cli, tmp_path):
    command = "records generate --agent selfplay --games 3000 --device cuda --out games.ddz"
    assert cli(*command.split()).code == 0
    assert len({game.deal for game in read_records(tmp_path / "games.ddz")}) == 3000
