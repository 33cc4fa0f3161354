"""DouZero's agents in our arena."""

import os
import subprocess
import sys

import pytest
import torch
from douzero.dmc.models import model_dict
from douzero.evaluation.deep_agent import DeepAgent

from doudizhu import DoudizhuError, duplicate_match, load_agent
from doudizhu.interop.douzero.infoset import infoset_of

pytestmark = pytest.mark.usefixtures("undrawn_plots")


def test_rlcards_agent_takes_a_seat_and_repeats():
    agents = load_agent("rlcard"), load_agent("random")
    first, second = (duplicate_match(*agents, deals=40, workers=count) for count in (1, 2))
    assert first.wp().value > 0.8
    assert (first.points == second.points).all()


class NotATensor:
    pass


@pytest.fixture
def checkpoints(tmp_path, douzero_seats):
    for seat in douzero_seats:
        torch.save(model_dict[seat]().state_dict(), tmp_path / f"{seat}.ckpt")
    return tmp_path


def test_douzeros_checkpoints_play_as_its_own_agent_does(
    checkpoints, douzero_seats, random_states, douzero_cards
):
    agent = load_agent(f"douzero:{checkpoints}")
    theirs = [DeepAgent(seat, checkpoints / f"{seat}.ckpt") for seat in douzero_seats]
    for state in random_states(1):
        view = state.view()
        assert douzero_cards(agent.act(view).cards) == theirs[view.seat].act(infoset_of(view))
    torch.save({"lstm": NotATensor}, checkpoints / "landlord.ckpt")
    with pytest.raises(DoudizhuError, match="not the plain weights"):
        load_agent(f"douzero:{checkpoints}")


def test_douzeros_checkpoints_load_on_a_machine_without_git(checkpoints):
    bare = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    code = "import doudizhu; doudizhu.load_agent('douzero:.')"
    subprocess.run(
        [sys.executable, "-c", code], cwd=checkpoints, env=bare | {"PATH": ""}, check=True
    )
