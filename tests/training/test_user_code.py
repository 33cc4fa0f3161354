"""A run may use a user's code, but only the command line can have it imported."""

import json
import shutil
from pathlib import Path

import pytest

from doudizhu import Game, Move, load_agent
from doudizhu.models.weights import load_weights, read_notes
from doudizhu.roster.specs import AgentSpec
from doudizhu.user_code.names import CodeName

NETWORK = "python:mine.py:Net"
NETWORKS = """
import torch
from torch import nn

# It has what ours lack: a view that needs the usual memory format, buffers and tied weights.
class Net(nn.Module):
    def __init__(self, width=2):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(15, width, 7, 6), nn.BatchNorm2d(width))
        self.actions = self.tied = nn.Linear(9 * width, 309)
        self.register_buffer("bounds", torch.tensor([-torch.inf, 1e9]))

    def forward(self, planes, context):
        return self.actions(self.layers(planes).view(len(planes), -1))

def wider():
    return Net(3)

class Misfit(nn.Module):
    def forward(self, planes, context):
        return planes + context

class FailsLater(Net):
    def forward(self, planes, context):
        assert not self.training
        return super().forward(planes, context)
"""


@pytest.fixture
def train(cli, write_code):
    write_code(NETWORKS)
    sizes = "checks=1", "check_deals=2", "final_deals=2", "device=cpu", "batch_size=64"

    def run(*settings):
        outcome = cli("train", f"network={NETWORK}", *sizes, *settings)
        assert outcome.code == 0, outcome.err
        return outcome

    return run


def test_a_users_network_trains_resumes_and_plays(cli, train, store):
    settings = f"records={store}", "test_games=100", "select_by=loss", "learning_rate=0.2"
    assert f"--agent {NETWORK}:run" in train(*settings, "steps=2", "out=run").out
    first = read_notes(Path("run/weights.safetensors"))
    assert "give network= again" in cli("train", "resume=run", "steps=30").err
    assert "Resuming at step 2" in train("resume=run", "steps=30").err
    model, notes = load_weights(Path("run/weights.safetensors"), CodeName.parse(NETWORK))
    assert (notes["step"], model.policy.module.layers[1].num_batches_tracked) == (30, 30)
    assert notes["selection_loss"] < first["selection_loss"]
    assert b"mine.py" not in Path("run/weights.safetensors").read_bytes()
    train("init=run", "method=selfplay", "steps=1", "selfplay.tables=8")
    train("init=run", "method=distill", "steps=1")


def test_a_failure_in_a_step_shows_only_the_users_traceback(cli, write_code, store):
    write_code(NETWORKS)
    outcome = cli("train", "network=python:mine.py:FailsLater", f"records={store}", "batch_size=8")
    _, report = outcome.err.split("FailsLater failed on input of shape [8, 15, 19, 21]")
    assert (report.count("File "), "assert not self.training" in report) == (1, True)


def test_the_weights_of_a_network_may_be_for_one_role_or_for_each(write_code):
    folders = [Path("a+b", role) for role in ("landlord", "down", "up")]
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "weights.safetensors").touch()
    assert AgentSpec.parse(f"{NETWORK}:a+b").names == tuple(f"{NETWORK}:{one}" for one in folders)
    assert AgentSpec.parse(f"{NETWORK}:a+rules+rules").names == (f"{NETWORK}:a", "rules", "rules")


def test_stored_weights_of_a_users_network_load(write_code, fixture_dir):
    write_code(NETWORKS)
    agent = load_agent(f"{NETWORK}:{fixture_dir / 'v1_user.safetensors'}")
    assert agent.act(Game().deal(seed=7).view()) == Move.parse("K")  # its only high bias


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate agent={weights}", "write python:FILE.py:NAME:"),
        ("train init={weights}", "add network=python:FILE.py:NAME"),
        ("evaluate agent=python:mine.py:Net", "add the folder of its run"),
        ("evaluate agent=python:mine.py:wider:{weights}", "differ in 'policy.module.actions"),
        ("evaluate agent=python:mine.py:Net:deeprocket", "one of our own networks"),
        ("train network=python:mine.py:Misfit", "return planes + context"),
        ("train network=python:mine.py:Net method=bidding", "network= is for"),
        ("train network=mine.py", "write python:FILE.py:NAME"),
    ],
)
def test_a_network_that_does_not_fit_is_refused(cli, write_code, fixture_dir, command, message):
    write_code(NETWORKS)
    weights = fixture_dir / "v1_user.safetensors"
    assert message in cli(*(word.format(weights=weights) for word in command.split())).err


@pytest.mark.parametrize(
    ("setting", "form"),
    [("teacher", "{}"), ("opponent", "{}"), ("opponent", "rules+{}+rules"), ("network", "{}")],
)
def test_a_run_folder_cannot_have_code_imported(cli, fixture_dir, telltale, setting, form):
    name, sign = telltale
    shutil.copytree(fixture_dir / "v1_run", "run")
    Path("run/games.ddz").unlink()
    settings = json.loads(Path("run/run.json").read_text(encoding="utf-8"))
    settings["config"] |= {setting: form.format(name), "records": None}
    Path("run/run.json").write_text(json.dumps(settings), encoding="utf-8")
    assert f"to resume, give {setting}= again" in cli("train", "resume=run", "steps=99").err
    load_agent("run")
    assert not sign.exists()


def test_a_teacher_and_an_opponent_may_be_code(cli, quick_run, telltale):
    name = "python:telltale.py:make"
    settings = f"teacher={name}", f"opponent={name}", "games=30", "out=run"
    assert cli("train", *quick_run, *settings, "steps=2", "checks=1").code == 0
    assert cli("train", "resume=run", f"opponent={name}", "steps=3").code == 0
    assert json.loads(Path("run/report.json").read_text(encoding="utf-8"))["last_step"] == 3
