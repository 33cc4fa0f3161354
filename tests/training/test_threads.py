import itertools

import pytest
import torch

from doudizhu.training.threads import tuned_threads

CPU = torch.device("cpu")


@pytest.fixture
def threads(monkeypatch):
    """torch's thread count, on a machine of eight cores."""
    count = [8]
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(torch, "get_num_threads", lambda: count[0])
    monkeypatch.setattr(torch, "set_num_threads", lambda new: count.__setitem__(0, new))
    return count


@pytest.mark.parametrize("method", ["supervised", "selfplay"])
def test_it_follows_the_number_of_free_cores(settings, threads, method):
    clock, costs = 0.0, itertools.cycle([5, 1, 1] if method == "selfplay" else [1])
    with tuned_threads(settings(f"method={method}", "device=cpu"), CPU) as tune:
        for free_cores in (8, 7, 8, 4):
            began, work = clock, 0.0
            while clock < began + 120:
                speed = threads[0] if threads[0] <= free_cores else threads[0] / 10
                work += (cost := next(costs) * 0.1)
                clock += cost / speed
                tune(clock)
            assert work / (clock - began) > (0.9 if free_cores == 8 else 2 / 3) * free_cores
    assert threads == [8]


@pytest.mark.parametrize(
    ("setting", "variables"),
    [("steps=5", {}), ("compile=true", {}), ("steps=null", {"OMP_NUM_THREADS": "8"})],
)
def test_a_run_by_steps_compiled_or_with_a_given_count_keeps_it(
    settings, threads, monkeypatch, setting, variables
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with tuned_threads(settings(setting, "device=cpu"), CPU) as tune:
        for second in range(50):
            tune(second)
            assert threads == [8]


def test_trials_take_little_of_a_run_with_long_rounds(settings, threads):
    clock, work = 0.0, 0.0
    with tuned_threads(settings("method=selfplay", "device=cpu"), CPU) as tune:
        while clock < 3600:
            work += 24  # so that a round of three steps takes nine seconds at best
            clock += 24 / threads[0]
            tune(clock)
    assert work / clock > 0.9 * 8
