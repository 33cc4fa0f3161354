import numpy as np
import torch

from doudizhu import load_agent
from doudizhu.agents.network import NetworkAgent
from doudizhu.game.view import ViewBatch
from doudizhu.models import evaluator


def test_low_precision_probabilities_are_near_the_exact_ones(monkeypatch, random_states):
    monkeypatch.setattr(evaluator, "mixed_precision_dtype", lambda device: torch.bfloat16)
    policy = load_agent("selfplay")
    views = ViewBatch.of(*[state.view() for state in random_states(3)][:101])
    exact, low = (
        policy.move_probabilities(views),
        NetworkAgent(policy.model, low_precision=True).move_probabilities(views),
    )
    assert np.allclose(np.exp(low.log_probabilities), np.exp(exact.log_probabilities), atol=0.1)
    assert not np.array_equal(low.log_probabilities, exact.log_probabilities)


def test_views_in_a_batch_are_evaluated_as_they_are_alone(random_states):
    policy, views = load_agent("selfplay"), [state.view() for state in random_states(1)]
    assert {len(view.legal_moves()) == 1 for view in views} == {True, False}
    alone = [policy.move_probabilities(ViewBatch.of(view)).log_probabilities for view in views]
    copies = 3000 // len(views)  # more than one call of the network takes
    together = policy.move_probabilities(ViewBatch.of(*views * copies))
    assert np.allclose(together.log_probabilities, np.concatenate(alone * copies), atol=1e-3)
    assert np.allclose(np.bincount(together.owners, np.exp(together.log_probabilities)), 1)
