import numpy as np
import pytest
import torch

from doudizhu.training.selfplay.decisions import (
    DECISION,
    gradient_sizes,
    importance_samples,
    lambda_returns,
)


def test_returns_add_the_surprises_that_follow_until_the_game_ends():
    decisions = np.zeros((4, 1), DECISION)
    decisions["value"][:, 0] = [0.5, 0.0], [0.2, -2.0], [0, -4], [0.6, 1.0]
    decisions["made"], decisions["goes_on"][:, 0] = decisions["value"], (True, True, False, True)
    returns = lambda_returns(decisions, gae_lambda=0.75)
    assert returns.ravel().tolist() == pytest.approx([0.1625, -2.625, 0.05, -3.5, 0, -4, 0.6, 1])
    decisions["made"][0, 0] = returns[1, 0]  # a worse move, which turns out just as expected
    assert lambda_returns(decisions, gae_lambda=0.75)[0, 0].tolist() == [0.5, 0]


def test_a_decisions_priority_is_the_size_of_its_gradient():
    decisions = np.zeros(1, DECISION)
    decisions["logits"], decisions["gains"] = [1, 0.5, -2, -np.inf], [0.2, 0.6, -0.3, 9]
    logits = torch.tensor([1, 0.5, -2], requires_grad=True)
    policy = torch.distributions.Categorical(logits=logits)
    (policy.probs @ torch.tensor([0.2, 0.6, -0.3]) + 0.1 * policy.entropy()).backward()
    assert gradient_sizes(decisions, 0.1)[0] == pytest.approx(logits.grad.norm().item(), rel=1e-5)


def test_importance_sampling_still_estimates_the_plain_mean():
    rng = np.random.default_rng(0)
    values = rng.normal(1, 1, 4000)
    importance = np.where(values > 1.5, 10.0, 0.1)
    ((indices, weights, draw_weights),) = importance_samples(importance, 1, 20_000, rng)
    assert (values[indices] * draw_weights).mean() > 1.9
    assert len(set(indices)) == len(indices) < 20_000
    assert (values[indices] * weights).mean() == pytest.approx(values.mean(), abs=0.03)
