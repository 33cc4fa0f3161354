import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from doudizhu import DoudizhuError, duplicate_match, load_agent
from doudizhu.models import evaluator
from doudizhu.models.evaluator import Evaluator

CPU = torch.device("cpu")
GPU = torch.device("meta")  # not the CPU, and on every machine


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

    for count in range(33, 1025):
        rows = np.arange(count, dtype=np.float32)[:, None] % 200
        assert np.array_equal(bfloat16.infer(network, [rows]), rows)
    assert len(lengths) <= 20


def test_a_cpu_infers_a_few_rows_in_full_precision(bfloat16):
    rows = np.full((32, 1), 257, np.float32)  # bfloat16 would round it to 256
    assert np.array_equal(bfloat16.infer(lambda rows: rows @ torch.ones(1, 1), [rows]), rows)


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


def test_small_requests_share_a_call_and_none_is_cut_in_two():
    parts = Evaluator(CPU).joined([300, 1, 700, 30, 5000, 2, 2])
    assert [(part.start, part.stop) for part in parts] == [
        (0, 1001),
        (1001, 1031),
        (1031, 6031),
        (6031, 6035),
    ]
    assert Evaluator(CPU).joined([]) == []


def test_a_gpu_gets_a_few_sizes_from_one_thread_and_plays_the_same_games():
    on_cpu, as_on_gpu, calls = load_agent("deeprocket"), load_agent("deeprocket"), set()
    as_on_gpu.evaluator = Evaluator(GPU)
    as_on_gpu.evaluator.fetch = lambda staged: staged  # the weights have stayed on the CPU
    as_on_gpu.model.policy.register_forward_pre_hook(
        lambda _, inputs: calls.add((threading.get_ident(), len(inputs[0])))
    )
    as_on_gpu.deals_per_batch = on_cpu.deals_per_batch = 70
    expected, result = (
        duplicate_match(agent, load_agent("rules"), deals=140, workers=2)
        for agent in (on_cpu, as_on_gpu)
    )
    assert (result.points == expected.points).mean() > 0.98
    threads, sizes = map(set, zip(*calls, strict=True))
    assert (len(threads), len(sizes) <= 5) == (1, True)


def test_a_full_gpu_gets_one_line():
    def network(rows):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    with pytest.raises(DoudizhuError, match=r"out of GPU memory; free some, or use device=cpu"):
        Evaluator(GPU).infer(network, [np.zeros(3, np.float32)])


def test_a_device_has_one_thread_with_or_without_its_number():
    threads = set()

    def network(rows):
        threads.add(threading.get_ident())
        return rows

    for name in ("meta", "meta:0"):
        gpu = Evaluator(torch.device(name))
        gpu.fetch = lambda staged: staged
        gpu.infer(network, [np.zeros(3, np.float32)])
    assert len(threads) == 1


@pytest.mark.parametrize(("rows", "padded"), [(4, 4), (5, 16), (200, 256), (1330, 1344)])
def test_inputs_for_cuda_are_padded_in_pinned_memory(monkeypatch, rows, padded):
    pinned, empty = [], torch.empty

    def empty_noting_pins(*shape, pin_memory=False, **options):
        pinned.append(pin_memory)
        return empty(*shape, **options)

    def network(cells, owners):
        assert (cells.shape, cells.dtype, owners.dtype) == ((padded, 3), torch.uint8, torch.int64)
        assert set(owners.tolist()) == set(range(rows))  # so the padding is a valid input
        return cells[owners].float()

    monkeypatch.setattr(torch, "empty", empty_noting_pins)
    monkeypatch.setattr(evaluator, "_thread_of", lambda *_: ThreadPoolExecutor(1))
    monkeypatch.setattr(Evaluator, "fetch", lambda _, staged: staged)
    cells = np.arange(6 * rows).astype(np.uint8).reshape(rows, 6)[:, ::2]
    answers = Evaluator(torch.device("cuda")).infer(network, [cells, np.arange(rows)])
    assert (np.array_equal(answers, cells), pinned) == (True, [True, True])


def test_both_names_of_apples_gpu_share_one_thread(monkeypatch):
    monkeypatch.setattr(Evaluator, "_infer", lambda *_: threading.get_ident())
    threads = {
        Evaluator(torch.device(name)).infer(None, [np.zeros(1)]) for name in ("mps", "mps:0")
    }
    assert len(threads - {threading.get_ident()}) == len(threads) == 1
