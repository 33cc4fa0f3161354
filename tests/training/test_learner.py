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
