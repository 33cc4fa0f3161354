import hashlib
import json
import shutil
import signal
import subprocess
import sys

import pytest
import safetensors.torch
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.plugins.hparams import metadata

from doudizhu import DoudizhuError
from doudizhu.models.weights import load_weights
from doudizhu.support.distributed import LostRankError
from doudizhu.support.files import locked
from doudizhu.training.learner import Learner
from doudizhu.training.selection import Selector

# Dies, with no chance to clean up, when its fifth checkpoint is half written.
KILLED_WHILE_SAVING = """
import os, signal
from doudizhu.cli.main import main
from doudizhu.support.files import atomic_write
from doudizhu.models import tensor_file

write_bytes, checkpoints = tensor_file.write_bytes, []

def write_or_die(path, content):
    checkpoints.extend([path] * path.name.startswith("checkpoint"))
    if len(checkpoints) == 5:
        with atomic_write(path) as file:
            file.write(content[: len(content) // 2])
            file.flush()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    write_bytes(path, content)

tensor_file.write_bytes = write_or_die
main()
"""


def same_checkpoints(first, second):
    ours, theirs = (
        safetensors.torch.load_file(run / "checkpoint.safetensors") for run in (first, second)
    )
    return ours.keys() == theirs.keys() and all(torch.equal(ours[k], theirs[k]) for k in ours)


def test_a_run_killed_during_a_save_resumes_to_the_same_weights(cli, tmp_path, store, quick_run):
    options = ["train", f"records={store}", *quick_run, "checkpoint_seconds=0"]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_SAVING, *options, "out=killed"], check=False
    )
    assert killed.returncode != 0
    assert list((tmp_path / "killed").glob(".checkpoint*partial"))

    assert "Resuming at step 4." in cli("train", "resume=killed").err
    assert cli(*options, "out=whole").code == 0
    assert same_checkpoints(tmp_path / "killed", tmp_path / "whole")
    assert not list((tmp_path / "killed").glob(".*partial"))


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_saves_at_once(cli, store, monkeypatch, quick_run, number, status):
    def interrupt_third_step(learner, *arguments):
        if learner.steps == 2:
            signal.raise_signal(number)
        return step(learner, *arguments)

    step = Learner.step
    monkeypatch.setattr(Learner, "step", interrupt_third_step)
    outcome = cli("train", f"records={store}", *quick_run, "out=run")
    assert (outcome.code, "train resume=run" in outcome.err) == (status, True)
    # With no time left, it keeps what it has.
    assert "the weights of step 3," in cli("train", "resume=run", "minutes=1e-9").err


@pytest.fixture
def ctrl_c_heeded():
    """A shell starts its background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c_heeded")
@pytest.mark.parametrize(("owner", "name"), [(Selector, "consider"), (Learner, "save")])
def test_ctrl_c_during_the_last_check_or_save_is_heeded(
    cli, store, monkeypatch, quick_run, owner, name
):
    def interrupt(*arguments):
        signal.raise_signal(signal.SIGINT)
        return original(*arguments)

    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, interrupt)
    assert cli("train", f"records={store}", *quick_run, "checks=1", "steps=1", "out=r").code == 130
    if owner is Selector:  # the check is made again, with no step to follow it
        assert cli("train", "resume=r").code == 130


def test_a_check_that_fails_loses_no_training(cli, store, monkeypatch, quick_run):
    def fail(*_):
        raise DoudizhuError("the opponent has gone")

    with monkeypatch.context() as patch:
        patch.setattr(Selector, "consider", fail)
        assert cli("train", f"records={store}", *quick_run, "checks=1", "out=r").code == 1
    assert "the weights of step 12," in cli("train", "resume=r").err


def test_a_lost_rank_keeps_the_games_and_names_the_way_on(cli, store, monkeypatch, quick_run):
    def lose_a_rank(*_):
        raise LostRankError("rank 1 died")

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "step", lose_a_rank)
        outcome = cli("train", f"records={store}", *quick_run, "out=r")
    assert outcome.err.endswith("Error: rank 1 died; carry on with resume=r")
    assert cli("train", "resume=r", "steps=1").code == 0


def test_a_run_of_each_role_is_not_checked_twice_and_can_start_another(
    cli, tmp_path, store, quick_run
):
    options = "train", f"records={store}", *quick_run, "steps=1", "checks=1"
    assert cli(*options, "role=each", "out=r").err.count("Step 1:") == 3
    outcome = cli("train", "resume=r")
    assert (outcome.code, "Step 1:" in outcome.err) == (0, False)

    (tmp_path / "r" / "down" / "checkpoint.safetensors").unlink()
    assert cli("train", "resume=r").err.endswith("with init=r")
    assert cli(*options, "init=r", "learning_rate=1e-12", "out=s").code == 0
    for role in ("landlord", "down", "up"):
        old, new = (load_weights(tmp_path / run / role / "weights.safetensors")[0] for run in "rs")
        assert all(map(torch.equal, old.parameters(), new.parameters()))
    assert "name one, as in init=r/landlord" in cli("train", "init=r", "method=selfplay").err
    shutil.rmtree(tmp_path / "r" / "up")
    assert "init=r/down role=down" in cli("train", "resume=r").err


def test_a_run_resumes_from_another_folder_without_its_inputs(
    cli, tmp_path, store, monkeypatch, fixture_dir, quick_run
):
    shutil.copy(store, tmp_path / "games.ddz")
    shutil.copy(fixture_dir / "v1.safetensors", tmp_path / "rival")
    assert cli("train", "records=games.ddz", "opponent=rival", *quick_run, "out=run").code == 0
    (tmp_path / "games.ddz").unlink()
    monkeypatch.chdir(tmp_path / "run")
    assert "Step 14:" in cli("train", "resume=.", "steps=14").err


def test_a_run_that_diverges_says_so_and_keeps_no_such_weights(cli, tmp_path, store, quick_run):
    outcome = cli("train", f"records={store}", *quick_run, "learning_rate=1e9", "out=run")
    assert (outcome.code, "try a lower learning_rate" in outcome.err) == (1, True)
    assert not (tmp_path / "run" / "weights.safetensors").exists()


def test_a_run_never_overwrites_another(cli, tmp_path, store, quick_run, paper_games):
    for _ in range(2):
        assert cli("train", f"records={store}", *quick_run).code == 0
    first, _ = (tmp_path / "runs").iterdir()
    before = {path: path.read_bytes() for path in first.rglob("*") if path.is_file()}
    assert "already holds a run" in cli("train", *quick_run, f"out={first}").err
    assert "seed cannot change" in cli("train", f"resume={first}", "seed=5").err
    assert "records cannot change" in cli("train", f"resume={first}", f"records={paper_games}").err
    listed = f"records=[{store}]", "records.0=other.txt"
    assert "cannot change" in cli("train", f"resume={first}", *listed).err
    with locked(first):
        assert "another process" in cli("train", f"resume={first}").err
    assert all(path.read_bytes() == content for path, content in before.items())


def test_a_run_without_its_checkpoint_is_not_resumed_and_keeps_its_weights(
    cli, tmp_path, store, quick_run
):
    cli("train", f"records={store}", *quick_run, "out=run")
    (tmp_path / "run" / "checkpoint.safetensors").unlink()
    before = (tmp_path / "run" / "weights.safetensors").read_bytes()
    outcome = cli("train", "resume=run")
    assert (outcome.code, "start a new run from them with init=run" in outcome.err) == (1, True)
    assert (tmp_path / "run" / "weights.safetensors").read_bytes() == before
    assert cli("train", f"records={store}", *quick_run, "init=run").code == 0


def test_a_run_says_what_it_was_made_with(cli, tmp_path, store, quick_run, fixture_dir):
    def sha256(path):
        return [hashlib.sha256(path.read_bytes()).hexdigest()]

    start = shutil.copy(fixture_dir / "v1.safetensors", tmp_path / "start")
    options = [option for option in quick_run if not option.startswith("model.")]
    cli("train", f"records={store}", *options, "init=start", "out=run")
    expected = {"games": sha256(store), "init": sha256(start)}
    start.unlink()
    assert cli("train", "resume=run", "steps=13").code == 0
    saved = json.loads((tmp_path / "run" / "run.json").read_text())
    assert (saved["checksums"], saved["device"]) == (expected, "cpu")
    assert saved["versions"]["torch"] == torch.__version__

    events = EventAccumulator(str(tmp_path / "run" / "tensorboard")).Reload()
    content = events.PluginTagToContent("hparams")[metadata.SESSION_START_INFO_TAG]
    logged = metadata.parse_session_start_info_plugin_data(content).hparams
    assert (logged["batch_size"].number_value, logged["model.architecture"].string_value) == (
        16,
        "compact",
    )
