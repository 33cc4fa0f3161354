"""Two gloo processes on loopback, against one."""

import os
import subprocess
import sys

import pytest
import safetensors.torch
import torch

from doudizhu import write_records
from doudizhu.arena.generate import generate_games

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")

# Runs several commands in one pair of processes, which are slow to start.
COMMANDS = """
import os, signal, sys
from contextlib import suppress
from doudizhu.cli.main import main
from doudizhu.training.learner import Learner

def step_or_die(learner, loss, step=Learner.step):
    if learner.steps == 5 and os.environ["RANK"] == "1":
        os.kill(os.getpid(), signal.SIGKILL)
    return step(learner, loss)

Learner.step = step_or_die
for command in sys.argv[1:]:
    sys.argv[1:] = command.split()
    with suppress(SystemExit):
        main()
"""

# Runs a script. Exit handlers run in reverse, so this one comes after the script's own.
COUNTING_THREADS = """
import atexit, gc, runpy, sys
from pathlib import Path

@atexit.register
def count_threads():
    names = [file.read_text() for file in Path("/proc/self/task").glob("*/comm")]
    sys.stderr.write(f"gloo threads at exit: {sum('gloo' in name for name in names)}\\n")

gc.disable()  # it need not happen to run
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""

TWO_HEADS = """
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.policy, self.value = nn.Linear(112, 309), nn.Linear(112, 1)

    def forward(self, planes, context):
        return self.policy(context), self.value(context)
"""


@pytest.fixture
def jobs(quick_run):
    exact = " ".join(quick_run[2:]).replace("batch_size=16", "batch_size=17")
    exact += " games=1100 teacher=rules mixed_precision=false optimizer=adamw checks=1"
    any_shape = " ".join(one for one in exact.split() if not one.startswith("model."))
    return {
        "supervised": f"train {exact} steps=1",
        "bidding": f"train {exact} steps=1 method=bidding",
        "selfplay": f"train {exact} steps=3 method=selfplay selfplay.tables=8",
        "distill": f"train {any_shape} steps=2 method=distill init=deeprocket teacher=selfplay",
        "no_kickers": f"train {exact} steps=3 records=no_kickers.txt",
        "imitation": f"train {exact} steps=1 init=selfplay select_by=loss",
        "two_heads": f"train {exact} steps=2 network=python:two_heads.py:Net",
        "match": "evaluate agent=random deals=1100",
        "killed": f"train {exact} steps=8 checkpoint_seconds=0",
    }


def torchrun(folder, *arguments):
    launcher = "-m torch.distributed.run --standalone --local-addr=127.0.0.1 --nproc-per-node=2"
    return subprocess.run(
        [sys.executable, *launcher.split(), *arguments],
        cwd=folder,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )


def checkpoint(run):
    return safetensors.torch.load_file(run / "checkpoint.safetensors")


def have_same_gradients(run, other):
    """Adam's first moment follows the gradient."""
    ours, theirs = checkpoint(run), checkpoint(other)
    gradients = [name for name in ours if name.endswith("/exp_avg")]
    assert max(ours[name].abs().max() for name in gradients) > 1e-3
    return all(torch.allclose(ours[name], theirs[name], atol=1e-6) for name in gradients)


def test_two_ranks_do_what_one_does_and_resume_after_a_kill(cli, tmp_path, jobs, root):
    (tmp_path / "commands.py").write_text(COMMANDS)
    (tmp_path / "two_heads.py").write_text(TWO_HEADS)
    greedy = generate_games("greedy", 200, seed=0)
    write_records(
        (g for g in greedy if not any(m.kickers for m in g.moves)), tmp_path / "no_kickers.txt"
    )
    generate = "records generate --agent random --games 1100 --out"
    commands = [f"{generate} two.txt", *(f"{job} out=two/{name}" for name, job in jobs.items())]
    pair = torchrun(tmp_path, "commands.py", *commands)
    assert pair.returncode != 0
    assert "FutureWarning" not in pair.stderr
    assert pair.stdout.count("random against rules") == 1, pair.stderr
    for command in [
        f"{generate} one.txt",
        *(f"{job} out=one/{name}" for name, job in jobs.items()),
    ]:
        assert cli(*command.split()).code == 0

    one, two = tmp_path / "one", tmp_path / "two"
    assert (tmp_path / "one.txt").read_bytes() == (tmp_path / "two.txt").read_bytes()
    for file in ("match/result.json", "match/games.jsonl", "supervised/games.ddz"):
        assert (one / file).read_bytes() == (two / file).read_bytes()
    for run in ("supervised", "bidding", "imitation", "two_heads"):
        assert have_same_gradients(one / run, two / run), run
    assert len(list((two / "selfplay" / "tensorboard").iterdir())) == 1
    assert (two / "selfplay" / "match" / "result.json").exists()
    assert (two / "no_kickers" / "match" / "result.json").exists()
    assert (two / "distill" / "match" / "result.json").exists()

    assert "Resuming at step 5." in cli("train", "resume=two/killed").err
    alone, resumed = checkpoint(one / "killed"), checkpoint(two / "killed")
    assert all(
        torch.allclose(alone[name], resumed[name], atol=1e-6)
        for name in alone
        if "/exp_avg" in name
    )
    longer = torchrun(tmp_path, root / "train.py", "resume=one/selfplay", "steps=5")
    assert (longer.returncode, longer.stderr.count("Resuming at step 3.")) == (0, 1), longer.stderr


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_two_ranks_learn_what_one_does_on_cuda(cli, tmp_path, jobs, root):
    """With one card they share it, and with more they use NCCL."""
    command = *jobs["bidding"].split(), "device=cuda"
    pair = torchrun(tmp_path, root / "train.py", *command[1:], "out=two")
    assert (pair.returncode, "on 2 × cuda" in pair.stderr) == (0, True), pair.stderr
    assert cli(*command, "out=one").code == 0
    assert have_same_gradients(tmp_path / "one", tmp_path / "two")


def test_gloos_threads_end_before_python_does(tmp_path, quick_selfplay, root):
    """One that is left can abort a finished run, by freeing a tensor while Python exits."""
    (tmp_path / "threads.py").write_text(COUNTING_THREADS)
    pair = torchrun(tmp_path, "threads.py", root / "train.py", *quick_selfplay)
    assert (pair.returncode, pair.stderr.count("gloo threads at exit: 0")) == (0, 2), pair.stderr
