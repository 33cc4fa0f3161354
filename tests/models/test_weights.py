import json
import pickle
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from doudizhu import DoudizhuError, ViewBatch, load_agent
from doudizhu.features.bids import dealt_hand_input
from doudizhu.features.policy import policy_input
from doudizhu.features.selfplay.open_hands import open_hands_input
from doudizhu.models.config import ModelConfig
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.tensor_file import save_tensors
from doudizhu.models.weights import load_weights, save_weights


def example_logits(model, record):
    inputs = policy_input(ViewBatch.of(record.state(1).view()))
    return model.action_logits(*map(torch.from_numpy, inputs))[0].detach()


@pytest.mark.parametrize("architecture", ["compact", "paper"])
@pytest.mark.parametrize("context", [True, False])
def test_round_trip(tmp_path, tiny_config, example_record, architecture, context):
    model = DeepRocket(replace(tiny_config, architecture=architecture, context=context))
    save_weights(tmp_path / "w", model, {"step": 3})
    loaded, notes = load_weights(tmp_path / "w")
    assert (loaded.config, notes) == (model.config, {"step": 3})
    assert torch.allclose(
        example_logits(loaded, example_record), example_logits(model, example_record), atol=0.02
    )
    assert {t.dtype for t in safetensors.torch.load_file(tmp_path / "w").values()} == {torch.half}


@pytest.mark.parametrize("context", [True, False])
def test_the_context_can_be_switched_off(tiny_config, example_record, context):
    model = DeepRocket(replace(tiny_config, width=16, context=context))
    inputs = policy_input(ViewBatch.of(example_record.state(0).view()))
    planes, vector, legal_mask = map(torch.from_numpy, inputs)
    logits = [model.action_logits(planes, bits, legal_mask) for bits in (vector, 1 - vector)]
    assert torch.equal(*logits) != context


def test_version_1_weights_give_the_logits_that_they_gave_when_saved(fixture_dir, example_record):
    model, notes = load_weights(fixture_dir / "v1.safetensors")
    logits = example_logits(model, example_record)
    assert logits[logits.isfinite()].tolist() == pytest.approx(notes["logits"], abs=1e-4)


def answers_of(network, *inputs):
    with torch.no_grad():
        return [
            float(one) for part in network(*map(torch.from_numpy, inputs)) for one in part.flatten()
        ]


def test_version_1_bidders_answer_as_they_did(fixture_dir, example_record):
    model, notes = load_weights(fixture_dir / "v1_bidder.safetensors")
    answers = answers_of(model, dealt_hand_input(np.array([example_record.deal.hands[1].packed])))
    assert [one for one in answers if one > -100] == pytest.approx(notes["answers"], abs=1e-4)


def test_a_version_1_selfplay_model_keeps_its_preferences_and_values(fixture_dir, example_record):
    stored = (path := fixture_dir / "v1_selfplay.safetensors").read_bytes()
    (model, notes), state = load_weights(path), example_record.state(4)
    inputs, owners, _ = model.options(ViewBatch.of(state.view()))
    logits, values = np.split(notes["answers"][: len(owners) + 2], [-2])
    assert np.ptp(logits) > 0.01
    for policy in model.policies().values():
        assert answers_of(policy, *inputs) == pytest.approx(logits / 2.5, abs=1e-4)
    critics = open_hands_input(np.array([state.row]))
    assert answers_of(model.critic, *critics) == pytest.approx(values, abs=1e-4)
    assert load_agent(f"search:4:{path}").act(state.view()) in state.view().legal_moves()
    assert path.read_bytes() == stored


def test_shipped_weights_are_under_20_mb(root):
    sizes = [path.stat().st_size for path in (root / "doudizhu").rglob("*.safetensors")]
    assert 0 < sum(sizes) < 20_000_000


@dataclass
class Forger:
    """Writes bad weights to `path`, given a good config and the bytes of a good file."""

    path: Path
    config: ModelConfig
    sound: bytes

    def raw(self, content):
        self.path.write_bytes(content)

    def foreign(self, metadata=None):
        safetensors.torch.save_file({"w": torch.ones(1)}, self.path, metadata)

    def ours(self, kind="deeprocket", tensors=None, **fields):
        fields = {"features": 1, "config": asdict(self.config), "notes": {}} | fields
        save_tensors(
            self.path, kind, DeepRocket(self.config).state_dict() | (tensors or {}), fields
        )


BAD_WEIGHTS = [
    (lambda forge: forge.raw(b""), "not a safetensors file"),
    (lambda forge: forge.raw(pickle.dumps({"w": 1})), "not a safetensors file"),
    (lambda forge: forge.raw(forge.sound[:-9]), "damaged"),
    (lambda forge: forge.raw(forge.sound[:-1] + bytes([forge.sound[-1] ^ 1])), "checksum"),
    (lambda forge: forge.foreign(), "another program's"),
    (lambda forge: forge.foreign({"doudizhu": "[1"}), "header cannot be read"),
    (lambda forge: forge.foreign({"doudizhu": json.dumps({"version": 2})}), "format version '2'"),
    (lambda forge: forge.ours(kind="supervised checkpoint"), "not a run's weights"),
    (lambda forge: forge.ours(features=2), "features version '2'"),
    (lambda forge: forge.ours(config={}), "bad config"),
    (lambda forge: forge.ours(config=asdict(forge.config) | {"width": 10**9}), "bad config"),
    (lambda forge: forge.ours(config=asdict(forge.config) | {"width": 1024}), "do not fit"),
    (lambda forge: forge.ours(tensors={"kicker.dense.bias": torch.zeros(28) / 0}), "not finite"),
]


@pytest.mark.parametrize(("write", "message"), BAD_WEIGHTS)
def test_damaged_or_foreign_weights_are_refused(tmp_path, tiny_config, fixture_dir, write, message):
    write(Forger(tmp_path / "w", tiny_config, (fixture_dir / "v1.safetensors").read_bytes()))
    with pytest.raises(DoudizhuError, match=message):
        load_agent(tmp_path / "w")
