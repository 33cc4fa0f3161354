import pytest
import torch

from doudizhu import DoudizhuError
from doudizhu.models import diagnosis
from doudizhu.models.device import pick_device
from doudizhu.models.installation import Driver


@pytest.fixture(autouse=True)
def no_real_gpu(monkeypatch):
    monkeypatch.setattr(diagnosis, "read_driver", Driver)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "get_arch_list", list)


@pytest.mark.parametrize(
    ("gpus", "has_mps", "expected"), [(1, True, "cuda"), (0, True, "mps"), (0, False, "cpu")]
)
def test_auto_takes_the_best_device(monkeypatch, gpus, has_mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: has_mps)
    assert pick_device("auto").type == expected


@pytest.mark.parametrize(
    ("name", "gpus", "message"),
    [("cuda", 0, "no CUDA GPU"), ("cuda:2", 2, "only 2"), ("gpu", 1, "unknown device 'gpu'")],
)
def test_missing_devices_are_refused(monkeypatch, name, gpus, message):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    with pytest.raises(DoudizhuError, match=message):
        pick_device(name)
