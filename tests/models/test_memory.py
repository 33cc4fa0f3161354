import platform
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import torch

from doudizhu.models import device as devices
from doudizhu.models.memory import free_memory

GB = 1 << 30


@pytest.fixture
def card(monkeypatch):
    """Of 16 GB. Other programs hold 6, and torch holds 4, of which tensors use 1."""
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (6 * GB, 16 * GB))
    monkeypatch.setattr(torch.cuda, "memory_reserved", lambda _: 4 * GB)
    monkeypatch.setattr(torch.cuda, "memory_allocated", lambda _: 1 * GB)
    return torch.device("cuda", 0)


def test_a_card_offers_what_is_free_and_what_torch_has_cached(card):
    assert free_memory(card) == 9 * GB


@pytest.mark.parametrize(("available", "for_mps"), [(5, 5), (30, 7)])
def test_apples_gpu_shares_main_memory(monkeypatch, available, for_mps):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=available))
    monkeypatch.setattr(torch.mps, "recommended_max_memory", lambda: 10)
    monkeypatch.setattr(torch.mps, "driver_allocated_memory", lambda: 3)
    assert [free_memory(torch.device(name)) for name in ("cpu", "mps")] == [available, for_mps]


@pytest.mark.parametrize(("system", "limits"), [("win32", [(10 / 16, 0)]), ("linux", [])])
def test_on_windows_torch_is_held_to_the_cards_own_memory(card, monkeypatch, system, limits):
    asked = []
    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(devices, "_check_card", lambda _: None)
    monkeypatch.setattr(
        torch.cuda, "set_per_process_memory_fraction", lambda *limit: asked.append(limit)
    )
    assert (devices.pick_device("cuda:0"), asked) == (card, limits)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators are left alone")
def test_a_large_array_reuses_the_pages_of_the_last():
    program = """if True:
        import resource
        from doudizhu.models.memory import keep_freed_memory

        def faults():
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            b"x" * (80 << 20)
            return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

        keep_freed_memory()
        print(faults(), faults())
    """
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    first, second = map(int, output.split())
    assert second < first / 4
