"""The manual's one step for adding a model family: a class, listed in `FAMILIES`."""

from dataclasses import dataclass

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn

from doudizhu import duplicate_match, load_agent
from doudizhu.models.family import CardModel, Options, ParameterGroup
from doudizhu.models.weights import FAMILIES, load_weights, save_weights


@dataclass
class Shape:
    width: int


class MoveLength(CardModel):
    """It sees nothing but the length of each move."""

    kind = "length"
    features_version = 1
    config_type = Shape
    methods = ("selfplay",)

    def __init__(self, config):
        super().__init__(config)
        self.policy = nn.Sequential(nn.Linear(1, config.width), nn.Linear(config.width, 1))
        for weight in self.parameters():
            nn.init.ones_(weight)

    def parameter_groups(self):
        return {"policy": ParameterGroup(self.policy, [self.policy[0]])}

    def options(self, views):
        moves = [(place, move) for place, view in enumerate(views) for move in view.legal_moves()]
        owners, cards = np.array([(place, move.cards.packed) for place, move in moves]).T.copy()
        lengths = np.array([[len(move.cards)] for _, move in moves], np.float32)
        return Options([lengths], owners, cards.take)

    def option_logits(self, lengths):
        return self.policy(lengths)[:, 0].float()


@pytest.fixture
def weights(tmp_path):
    FAMILIES.append(MoveLength)
    save_weights(tmp_path / "mine", MoveLength(Shape(2)), {})
    yield tmp_path / "mine"
    FAMILIES.remove(MoveLength)


def test_a_new_family_loads_and_plays(weights, random_states):
    assert load_weights(weights)[0].config == Shape(2)
    agent = load_agent(weights)
    for state in random_states(1):
        longest = max(state.view().legal_moves(), key=lambda move: len(move.cards))
        assert agent.act(state.view()) == longest
    assert duplicate_match(agent, load_agent("selfplay"), deals=30).wp().value < 0.3


def test_a_new_family_trains_by_self_play_and_resumes(cli, tmp_path, weights):
    options = "steps=3 selfplay.tables=4 batch_size=8 checks=1 check_deals=2 final_deals=2 out=r"
    assert cli("train", "method=selfplay", f"init={weights}", *options.split()).code == 0
    assert "Resuming at step 3." in cli("train", "resume=r", "steps=4").err
    stored = safetensors.torch.load_file(tmp_path / "r" / "checkpoint.safetensors")
    assert {"policy.0.weight/momentum", "policy.1.weight/exp_avg"} < stored.keys()
    assert not torch.equal(stored["model/policy.0.weight"], torch.ones(2, 1))
    assert "is trained with method=selfplay" in cli("train", f"init={weights}").err


def test_a_new_family_imitates(cli, weights, store, quick_run, curves, tmp_path):
    options = f"init={weights}", f"records={store}", "select_by=loss", "learning_rate=1", "out=r"
    assert cli("train", *quick_run, *options).code == 0
    start, *_, end = (event.value for event in curves(tmp_path / "r")["held_out_loss"])
    assert end < 0.9 * start
