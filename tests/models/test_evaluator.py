import numpy as np
import pytest
import torch

from doudizhu.models import evaluator
from doudizhu.models.evaluator import Evaluator

CPU = torch.device("cpu")


@pytest.fixture
def bfloat16(monkeypatch):
    monkeypatch.setattr(evaluator, "mixed_precision_dtype", lambda device: torch.bfloat16)
    return Evaluator(CPU, low_precision=True)


def test_low_precision_calls_take_few_shapes_and_answer_only_the_true_rows(bfloat16):
    lengths, weights = set(), torch.ones(1, 1)

    def network(rows):
        lengths.add(len(rows))
        output = rows @ weights
        assert output.dtype == torch.bfloat16
        return output.float()

    for count in range(1, 1025):
        rows = np.arange(count, dtype=np.float32)[:, None] % 200
        assert np.array_equal(bfloat16.infer(network, [rows]), rows)
    assert len(lengths) == 7 + 4 * 7 + 1


def test_inference_takes_one_thread_and_no_gradients_and_puts_the_threads_back():
    seen, before = [], torch.get_num_threads()

    def network(rows):
        seen.append((torch.get_num_threads(), torch.is_grad_enabled()))
        return rows

    torch.set_num_threads(2)
    try:
        Evaluator(CPU).infer(network, [np.zeros(3, np.float32)])
        assert (seen, torch.get_num_threads()) == ([(1, False)], 2)
    finally:
        torch.set_num_threads(before)


def test_small_requests_share_a_call_and_each_gets_its_own_answer():
    calls, sizes = [], [300, 1, 700, 30, 5000, 2, 2]
    requests = [(np.arange(size), np.full(size, size)) for size in sizes]

    def add(left, right):
        calls.append(len(left))
        return left + right

    answers = [answer.tolist() for answer in Evaluator(CPU).merged(add, requests)]
    assert answers == [list(range(size, 2 * size)) for size in sizes]
    assert calls == [1001, 30, 5000, 4]
