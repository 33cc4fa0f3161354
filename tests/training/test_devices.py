"""Defaults, the clock and running out of memory, with a CPU that acts the part of a GPU."""

import json
import time

import pytest
import torch

from doudizhu.models.evaluator import Evaluator
from doudizhu.training.learner import Learner

OUT_OF_MEMORY = torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")


@pytest.mark.parametrize(
    ("choice", "on_cpu", "on_cuda"),
    [("model=compact", 512, 4096), ("model=paper", 256, 2048), ("method=selfplay", 1024, 32768)],
)
def test_defaults_follow_the_device_unless_others_are_given(
    settings, monkeypatch, choice, on_cpu, on_cuda
):
    assert settings(choice, "device=cpu").batch_size == on_cpu
    assert settings(choice, "device=cuda:1").batch_size == on_cuda
    assert settings(choice, "device=cuda", "batch_size=7").batch_size == 7
    monkeypatch.setattr("doudizhu.models.device.pick_device", lambda _: torch.device("cuda"))
    assert settings(choice).batch_size == on_cuda


def test_the_clock_counts_the_work_that_a_device_does_later(
    cli, tmp_path, store, quick_run, monkeypatch, curves
):
    now, queued, step = 0.0, 0.0, Learner.step

    def launch(learner, compute_loss):
        nonlocal now, queued
        now, queued = now + 0.25, queued + 0.75  # so each step takes a second in all
        return step(learner, compute_loss)

    def synchronize(evaluator):
        nonlocal now, queued
        now, queued = now + queued, 0.0

    monkeypatch.setattr(Learner, "step", launch)
    monkeypatch.setattr(Evaluator, "synchronize", synchronize)
    monkeypatch.setattr(time, "perf_counter", lambda: now)
    assert (
        cli("train", f"records={store}", *quick_run, "steps=null", "minutes=0.2", "out=r").code == 0
    )
    speeds = curves(tmp_path / "r")["speed/samples_per_second"]
    assert [(event.step, event.value) for event in speeds] == [(4, 16), (8, 16), (12, 16)]


@pytest.fixture
def memory_for(monkeypatch):
    """From `first_step` on, a batch larger than `rows` does not fit."""

    def limit(rows, first_step, error=OUT_OF_MEMORY):
        def step_or_fail(learner, compute_loss, step=Learner.step):
            if learner.steps >= first_step and learner._config.batch_size > rows:
                raise error
            return step(learner, compute_loss)

        monkeypatch.setattr(Learner, "step", step_or_fail)

    return limit


@pytest.mark.parametrize("error", [OUT_OF_MEMORY, RuntimeError("CUBLAS_STATUS_ALLOC_FAILED")])
def test_out_of_memory_at_the_start_keeps_the_games_and_either_command_works(
    cli, tmp_path, store, quick_run, memory_for, error
):
    memory_for(8, first_step=0, error=error)
    command = "train", f"records={store}", *quick_run, "kicker_batch_size=4", "steps=2", "out=r"
    assert cli(*command).err.splitlines()[-1] == (
        "Error: out of GPU memory; lower batch_size: doudizhu train resume=r batch_size=8"
    )
    assert "already holds a run" in cli(*command, "seed=1").err
    assert (tmp_path / "r" / "games.ddz").exists()
    way_on = command if error is OUT_OF_MEMORY else ("train", "resume=r")
    assert cli(*way_on, "batch_size=8").code == 0


def test_a_batch_of_one_is_not_to_be_lowered(cli, store, quick_run, memory_for):
    memory_for(0, first_step=0)
    sizes = "batch_size=1", "kicker_batch_size=1"
    outcome = cli("train", f"records={store}", *quick_run, *sizes, "out=r")
    assert outcome.err.endswith("or use device=cpu: doudizhu train resume=r device=cpu")


@pytest.mark.parametrize("command", ["evaluate agent=deeprocket", "train method=selfplay"])
def test_weights_that_do_not_fit_are_not_blamed_on_the_batch(cli, monkeypatch, command):
    def fail(*_):
        raise OUT_OF_MEMORY

    monkeypatch.setattr(torch.nn.Module, "to", fail)
    outcome = cli(*command.split())
    assert outcome.err.startswith("Error: out of GPU memory; free some, or use device=cpu")


def test_compiling_is_kept_off_the_clock(cli, tmp_path, store, quick_run, monkeypatch, curves):
    now, step = 0.0, Learner.step

    def slow_at_first(learner, compute_loss):
        nonlocal now
        now += 100 if learner.steps < 2 else 1
        return step(learner, compute_loss)

    monkeypatch.setattr(Learner, "step", slow_at_first)
    monkeypatch.setattr(time, "perf_counter", lambda: now)
    monkeypatch.setattr(torch, "compile", lambda network: network)
    monkeypatch.setattr("doudizhu.training.train.check_compiler", lambda _: None)
    command = "train", f"records={store}", *quick_run, "compile=true", "checks=1"
    assert cli(*command, "steps=null", "minutes=0.05", "out=r").code == 0
    speeds = curves(tmp_path / "r")["speed/samples_per_second"]
    assert [(event.step, event.value) for event in speeds] == [(4, 16), (5, 16), (6, 16)]
    assert cli(*command, "steps=1").code == 0  # with no time on the clock at all


@pytest.mark.parametrize("device", ["cuda:0", "mps"])
def test_ranks_may_not_all_name_one_gpu(cli, monkeypatch, device):
    monkeypatch.setattr("doudizhu.training.train.ranks", lambda: 2)
    assert "would put all 2 ranks on one GPU" in cli("train", f"device={device}").err


def test_out_of_memory_later_the_run_resumes_with_a_smaller_batch(
    cli, tmp_path, quick_selfplay, memory_for
):
    memory_for(16, first_step=2)
    outcome = cli("train", *quick_selfplay, "checkpoint_seconds=0", "out=r")
    way_on = outcome.err.splitlines()[-1].partition(" train ")[2]
    assert (outcome.code, way_on) == (1, "resume=r batch_size=16 selfplay.tables=16")
    outcome = cli("train", *way_on.split())
    assert (outcome.code, "Resuming at step 2." in outcome.err) == (0, True)
    saved = json.loads((tmp_path / "r" / "run.json").read_text())["config"]
    assert (saved["batch_size"], saved["selfplay"]["tables"]) == (16, 16)


def test_out_of_memory_in_restoring_is_not_blamed_on_the_checkpoint(
    cli, store, quick_run, monkeypatch
):
    def fail(*_):
        raise OUT_OF_MEMORY

    cli("train", f"records={store}", *quick_run, "out=r")
    monkeypatch.setattr(Learner, "_restore", fail)
    assert "out of GPU memory" in cli("train", "resume=r", "steps=14").err


def test_out_of_memory_in_a_rollout_names_the_tables_and_the_way_on(
    cli, quick_selfplay, monkeypatch
):
    def fail(*_):
        raise OUT_OF_MEMORY

    def infer_on_a_full_gpu(network, inputs):
        return Evaluator(torch.device("meta")).infer(fail, inputs)

    def step_and_fill_the_gpu(learner, compute_loss, step=Learner.step):
        patches.setattr(learner.evaluator, "infer", infer_on_a_full_gpu)
        return step(learner, compute_loss)

    with monkeypatch.context() as patches:
        patches.setattr(Learner, "step", step_and_fill_the_gpu)
        outcome = cli("train", *quick_selfplay, "steps=9", "checkpoint_seconds=0", "out=r")
    assert outcome.err.splitlines()[-1] == (
        "Error: out of GPU memory; lower batch_size and selfplay.tables:"
        " doudizhu train resume=r batch_size=16 selfplay.tables=16"
    )
    assert cli("train", "resume=r", "batch_size=16", "selfplay.tables=16").code == 0
