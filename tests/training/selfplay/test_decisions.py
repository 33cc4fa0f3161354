import numpy as np
import pytest

from doudizhu.training.selfplay.decisions import DECISION, importance_samples, lambda_returns


def test_returns_stop_at_the_end_of_a_game():
    decisions = np.zeros((3, 1), DECISION)
    decisions["value"][:, 0] = [0.5, 0.0], [0.2, -2.0], [0.6, 1.0]
    decisions["final_score"][1] = -4
    returns = lambda_returns(decisions, np.array([[0.9, 3.0]]), gae_lambda=0.75)
    assert returns.ravel().tolist() == pytest.approx([0.05, -3.5, 0, -4, 0.9, 3])


def test_importance_sampling_still_estimates_the_plain_mean():
    rng = np.random.default_rng(0)
    values = rng.normal(1, 1, 4000)
    importance = np.where(values > 1.5, 10.0, 0.1)
    ((indices, weights),) = importance_samples(importance, 1, 20_000, rng)
    assert values[indices].mean() > 1.9
    assert (values[indices] * weights).mean() == pytest.approx(values.mean(), abs=0.03)
