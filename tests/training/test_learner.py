import pytest
import torch
from torch import nn

from doudizhu.models import evaluator
from doudizhu.models.family import ParameterGroup
from doudizhu.training.learner import Learner, StepLoss


def test_an_overflow_in_one_optimisers_gradients_spoils_no_weights(monkeypatch, settings):
    monkeypatch.setattr(evaluator, "mixed_precision_dtype", lambda _: torch.float16)
    network = nn.ModuleDict({"stem": nn.Linear(4, 4), "trunk": nn.Linear(4, 4)})
    network.stem.weight.register_hook(lambda gradient: gradient * torch.nan)
    stem = network.stem.weight.clone()
    learner = Learner(
        {"policy": ParameterGroup(network, [network.trunk])}, settings("optimizer=muon")
    )
    learner.step(lambda: StepLoss(network.trunk(network.stem(torch.ones(4))).sum(), {}))
    assert all(weight.isfinite().all() for weight in network.parameters())
    assert torch.equal(network.stem.weight, stem)


def averaging(settings):
    network = nn.Linear(1, 1, bias=False)
    nn.init.zeros_(network.weight)
    rate = "optimizer=sgd", "learning_rate=100", "weight_decay=0", "steps=3"
    return network, Learner(
        {"policy": ParameterGroup(network)}, settings("schedule=averaged", *rate)
    )


def climb(network, learner, steps):
    """The warm-up makes the rates 1, 2, 3, so the weight goes to 1, 3, 6."""
    for _ in range(steps):
        learner.step(lambda: StepLoss(-network.weight.sum(), {}))


def test_the_averaged_schedule_holds_its_rate_and_lends_out_the_mean(settings):
    network, learner = averaging(settings)
    climb(network, learner, 3)
    with learner.averaged():
        assert network.weight.item() == pytest.approx((1 * 1 + 4 * 3 + 10 * 6) / 15, rel=1e-4)
    assert network.weight.item() == pytest.approx(6, rel=1e-4)


def test_the_mean_of_the_weights_survives_a_checkpoint(settings, tmp_path):
    network, learner = averaging(settings)
    climb(network, learner, 2)
    learner.save(tmp_path / "checkpoint")
    network, learner = averaging(settings)
    learner.restore(tmp_path / "checkpoint")
    climb(network, learner, 1)
    with learner.averaged():
        assert network.weight.item() == pytest.approx(73 / 15, rel=1e-4)
