"""Choosing a device, and `doctor`, on pretended machines: torch.cuda and NVML are fakes."""

import json
import os
import platform
import re
import shlex
import sys
import sysconfig
import threading
import warnings
from importlib import metadata
from types import SimpleNamespace

import pynvml
import pytest
import torch

from doudizhu.errors import DoudizhuError
from doudizhu.models import device as devices
from doudizhu.models import diagnosis, installation
from doudizhu.models.device import describe_device, mixed_precision_dtype, pick_device
from doudizhu.models.diagnosis import check_compiler
from doudizhu.support.distributed import gradient_group

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the remedies are in a POSIX shell's words")

CARDS = {
    "Orin": (8, 7),
    "GTX 1080 Ti": (6, 1),
    "V100": (7, 0),
    "H100": (9, 0),
    "B200": (10, 0),
    "Next": (14, 0),
}
BUILDS = {
    None: "",
    "12.6": "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90",
    "13.0": "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120 compute_120",
}
# The release that the installed torch pretends to be, and its table of builds.
RELEASE = "2.13.0"
PUBLISHED = {
    "12.6": {"x86_64": {50, 60, 70, 75, 80, 86, 90}},
    **{cuda: {"x86_64": {75, 80, 86, 90, 100, 120}} for cuda in ("12.9", "13.0", "13.2")},
}
INSTALLED_TABLE = getattr(torch.cuda, "PYTORCH_RELEASES_CODE_CC", {})
PIP = f"{shlex.quote(sys.executable)} -m pip install --force-reinstall"


def reinstall(build):
    return f"{PIP} torch=={RELEASE} --index-url https://download.pytorch.org/whl/{build}"


def failing(code):
    def call(*_):
        raise pynvml.NVMLError(code)

    return call


def pretend_driver(monkeypatch, cards, newest):
    major, minor = map(int, newest.split("."))
    fakes = {
        "nvmlInit": (lambda: None) if cards else failing(pynvml.NVML_ERROR_LIBRARY_NOT_FOUND),
        "nvmlShutdown": lambda: None,
        "nvmlSystemGetDriverVersion": lambda: "555.5",
        "nvmlSystemGetCudaDriverVersion": lambda: 1000 * major + 10 * minor,
        "nvmlDeviceGetCount": lambda: len(cards),
        "nvmlDeviceGetHandleByIndex": cards.__getitem__,
        "nvmlDeviceGetName": str,
        "nvmlDeviceGetMemoryInfo": lambda _: SimpleNamespace(total=16 << 30),
        "nvmlDeviceGetCudaComputeCapability": CARDS.__getitem__,
    }
    for function, fake in fakes.items():
        monkeypatch.setattr(pynvml, function, fake)


def first_kernel(monkeypatch, *, runs):
    def ones(*_, device):
        if not runs:
            raise RuntimeError("no kernel image is available for execution on the device")
        return torch.tensor(1)

    monkeypatch.setattr(torch, "ones", ones)


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Pretends to have `cards`, a torch built for CUDA `build`, and a driver for CUDA `newest`."""
    devices._report_unusable_card.cache_clear()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(installation, "_PCI_DEVICES", tmp_path / "pci")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(torch, "__version__", RELEASE)
    monkeypatch.setattr(torch.version, "hip", None)
    monkeypatch.setattr(torch.cuda, "PYTORCH_RELEASES_CODE_CC", PUBLISHED, raising=False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setitem(sys.modules, "triton", SimpleNamespace(__version__="3.7.0"))
    first_kernel(monkeypatch, runs=False)

    def pretend(cards, build, newest="13.0", visible=None):
        pretend_driver(monkeypatch, cards, newest)
        if visible is not None:
            monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        count = len(cards) if build and visible in (None, "0") else 0
        starts = count > 0 and int(float(newest)) >= int(float(build))
        made_current = [0]

        def init():
            if not starts:
                raise RuntimeError("The NVIDIA driver on your system is too old. Please update")

        def is_available():
            if count and not starts:
                warnings.warn("CUDA initialization: ...", stacklevel=1)
            return starts

        def name(device):
            init()
            index = device if isinstance(device, int) else device.index
            return cards[made_current[-1] if index is None else index]

        fakes = {
            "init": init,
            "is_available": is_available,
            "is_initialized": lambda: starts,
            "device_count": lambda: count,
            "current_device": lambda: made_current[-1],
            "set_device": lambda device: made_current.append(device.index),
            "get_arch_list": BUILDS[build].split,
            "get_device_name": name,
            "get_device_capability": lambda device: CARDS[name(device)],
            "get_device_properties": lambda _: SimpleNamespace(total_memory=16 << 30),
        }
        for function, fake in fakes.items():
            monkeypatch.setattr(torch.cuda, function, fake)
        monkeypatch.setattr(torch.version, "cuda", build)
        return made_current

    yield pretend
    devices._report_unusable_card.cache_clear()


def findings(cli):
    outcome = cli("doctor", "--json")
    found = json.loads(outcome.out)
    assert (outcome.code, outcome.err) == (1 if found["problems"] else 0, "")
    return found


UPDATE = "update the NVIDIA driver to one that supports CUDA 12.6"
FAULTS = {
    "CPU-only": ((["H100"], None), "CPU-only build, which cannot use the H100", reinstall("cu130")),
    "CPU-only, old card": ((["V100"], None), "CPU-only", reinstall("cu126")),
    "CPU-only, mixed cards": ((["H100", "V100"], None), "CPU-only", reinstall("cu126")),
    "CPU-only, a card shown": ((["H100"], None, "13.0", "0"), "CPU-only", reinstall("cu130")),
    "old driver": ((["H100"], "13.0", "12.4"), "555.5 is too old", reinstall("cu126")),
    "old driver, new card": ((["B200"], "13.0", "12.9"), "too old", reinstall("cu129")),
    "older driver": ((["H100"], "13.0", "11.4"), "too old", f"{UPDATE}, then {reinstall('cu126')}"),
    "older driver, oldest build": ((["V100"], "12.6", "11.4"), "too old", UPDATE),
    "V100": ((["V100"], "13.0"), "V100 has compute capability 7.0", reinstall("cu126")),
    "1080 Ti": ((["GTX 1080 Ti"], "13.0"), "capability 6.1", reinstall("cu126")),
    "new card": ((["B200"], "12.6"), "capability 10.0", reinstall("cu130")),
    "future card": ((["Next"], "13.0"), "capability 14.0", "find a release"),
    "Jetson": ((["Orin"], "12.6"), "capability 8.7", "find a release"),
    "CPU-only, a UUID": ((["H100"], None, "13.0", "GPU-8932f"), "CPU-only", reinstall("cu130")),
    "minus one": ((["H100"], "13.0", "13.0", "-1,0"), "hides every card", "unset"),
    "hidden": ((["H100"], "13.0", "13.0", ""), "hides every card", "unset CUDA_VISIBLE_DEVICES"),
    "no such card": ((["H100"], "13.0", "13.0", "1"), "='1' hides", "unset CUDA_VISIBLE_DEVICES"),
}


@pytest.mark.filterwarnings("error:CUDA initialization")
@pytest.mark.parametrize("fault", FAULTS)
def test_doctor_auto_and_cuda_name_the_same_cause_and_remedy(machine, cli, capsys, fault):
    setup, cause, remedy = FAULTS[fault]
    machine(*setup)
    found = findings(cli)
    [problem] = found["problems"]
    assert cause in problem["cause"]
    assert problem["remedy"].startswith(remedy)
    assert found["device"] == "cpu"
    assert [(card["name"], card["precision"]) for card in found["cards"]] == [
        (name, None) for name in setup[0]
    ]
    said = f"{problem['cause']}.\nTo fix it: {problem['remedy']}"
    assert f"Problem: {said}" in cli("doctor").out

    assert [pick_device("auto").type for _ in range(2)] == ["cpu", "cpu"]
    assert capsys.readouterr().err == f"Using cpu, because {said}\n"
    with pytest.raises(DoudizhuError) as refusal:
        pick_device("cuda")
    assert str(refusal.value) == f"device=cuda, but {said}"


@pytest.mark.parametrize("build", [None, "13.0"])
@pytest.mark.parametrize("has_library", [False, True])
def test_having_no_gpu_is_no_problem(machine, monkeypatch, cli, capsys, build, has_library):
    machine([], build, visible="")
    if has_library:
        monkeypatch.setattr(pynvml, "nvmlInit", failing(pynvml.NVML_ERROR_DRIVER_NOT_LOADED))
    found = findings(cli)
    assert (found["torch"], found["device"], found["problems"]) == (torch.__version__, "cpu", [])
    assert (pick_device("auto").type, capsys.readouterr().err) == ("cpu", "")


def test_a_working_card_is_reported_and_taken_in_silence(machine, cli, capsys):
    made_current = machine(["H100"], "13.0")
    found = findings(cli)
    assert (found["device"], found["precision"], found["problems"]) == ("cuda", "bfloat16", [])
    assert found["driver"] == {"version": "555.5", "cuda": "13.0", "error": None}
    assert "cuda:0, H100, 16.0 GiB, compute capability 9.0, training in bf" in cli("doctor").out
    names = {describe_device(pick_device(name)) for name in ("auto", "cuda", "cuda:0")}
    assert (names, made_current, capsys.readouterr().err) == ({"cuda:0 (H100)"}, [0], "")


def test_an_unusable_card_is_passed_over_for_a_usable_one(machine, capsys):
    made_current = machine(["V100", "H100"], "13.0")
    assert [str(pick_device(name)) for name in ("auto", "auto", "cuda")] == ["cuda:1"] * 3
    assert made_current == [0, 1]
    assert capsys.readouterr().err.count("Using cuda:1, because V100") == 1
    with pytest.raises(DoudizhuError, match="device=cuda:0, but V100"):
        pick_device("cuda:0")


def test_a_rank_does_not_leave_the_others_for_the_cpu(machine, monkeypatch):
    machine(["H100", "V100"], "13.0")
    monkeypatch.setattr(devices, "ranks", lambda: 2)
    assert str(pick_device("auto")) == "cuda:0"
    monkeypatch.setattr(devices, "local_rank", lambda: 1)
    with pytest.raises(DoudizhuError, match="device=cuda:1, but V100"):
        pick_device("auto")


@pytest.mark.parametrize(
    ("cards", "expected", "has_nccl"),
    [(1, [0, 0, 0], False), (2, [0, 1, 0], False), (3, [0, 1, 2], True), (4, [0, 1, 2], True)],
)
def test_ranks_take_the_cards_in_turn_and_use_nccl_only_if_none_is_shared(
    machine, monkeypatch, cards, expected, has_nccl
):
    machine(["H100"] * cards, "13.0")
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "3")
    monkeypatch.setattr(devices, "ranks", lambda: 3)
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: True)
    monkeypatch.setattr(torch.distributed, "new_group", lambda backend, timeout: backend)
    for rank, card in enumerate(expected):
        monkeypatch.setattr(devices, "local_rank", lambda rank=rank: rank)
        assert (device := pick_device("cuda")).index == card
        assert gradient_group.__wrapped__(device) == ("nccl" if has_nccl else None)


@pytest.mark.parametrize(("card", "expected"), [("Next", "cuda"), ("V100", "cpu")])
def test_ptx_serves_only_newer_cards(machine, monkeypatch, card, expected):
    machine([card], "13.0")
    first_kernel(monkeypatch, runs=True)
    assert pick_device("auto").type == expected


def test_precision_is_that_of_the_chosen_card(machine):
    machine(["H100", "V100"], "12.6")
    dtypes = [mixed_precision_dtype(torch.device("cuda", index)) for index in (0, 1)]
    assert dtypes == [torch.bfloat16, torch.float16]


@pytest.mark.parametrize("table", [None, {"12.6": {70, 90}}], ids=["none", "of another shape"])
def test_a_torch_without_a_table_of_builds_still_refuses_an_old_card(machine, monkeypatch, table):
    machine(["V100", "H100"], "13.0")
    monkeypatch.delattr(torch.cuda, "PYTORCH_RELEASES_CODE_CC")
    if table:
        monkeypatch.setattr(torch.cuda, "PYTORCH_RELEASES_CODE_CC", table, raising=False)
    assert pick_device("cuda").index == 1
    with pytest.raises(DoudizhuError, match=r"(?s)V100.*pytorch\.org/get-started"):
        pick_device("cuda:0")


def test_the_installed_torchs_own_table_gives_a_remedy(machine, monkeypatch, cli):
    machine(["H100"], None)
    monkeypatch.setattr(torch.cuda, "PYTORCH_RELEASES_CODE_CC", INSTALLED_TABLE)
    [problem] = findings(cli)["problems"]
    names_processors = "x86_64" in str(INSTALLED_TABLE)
    assert (reinstall("cu") if names_processors else "find a release") in problem["remedy"]


def test_an_old_driver_is_found_without_nvml(machine, cli, monkeypatch):
    machine(["H100"], "13.0", "12.4")
    monkeypatch.setattr(pynvml, "nvmlInit", failing(pynvml.NVML_ERROR_LIBRARY_NOT_FOUND))
    [problem] = findings(cli)["problems"]
    assert (problem["cause"][-7:], problem["remedy"]) == ("too old", reinstall("cu126"))


@pytest.mark.parametrize("error", ["Driver Not Loaded", "no answer in 0.2"])
def test_a_dead_driver_is_a_problem_only_with_a_card(
    machine, cli, tmp_path, monkeypatch, request, error
):
    machine([], "13.0")
    request.addfinalizer((test_ended := threading.Event()).set)

    def start():
        if "no answer" in error:
            test_ended.wait()
        raise pynvml.NVMLError(pynvml.NVML_ERROR_DRIVER_NOT_LOADED)

    monkeypatch.setattr(pynvml, "nvmlInit", start)
    monkeypatch.setattr(installation, "_TIMEOUT_SECONDS", 0.2 if "no answer" in error else 10)
    assert findings(cli)["problems"] == []
    (slot := tmp_path / "pci" / "0").mkdir(parents=True)
    (slot / "vendor").write_text("0x10de\n")
    (slot / "class").write_text("0x030200\n")
    assert error in findings(cli)["problems"][0]["cause"]


def test_a_driver_updated_without_a_restart_is_a_problem(machine, cli, monkeypatch):
    machine([], "13.0")
    monkeypatch.setattr(pynvml, "nvmlInit", failing(pynvml.NVML_ERROR_LIB_RM_VERSION_MISMATCH))
    assert findings(cli)["problems"][0]["remedy"].startswith("restart")


def test_a_driver_may_know_little(machine, cli, monkeypatch):
    machine(["V100"], None)
    for query in (
        "SystemGetCudaDriverVersion",
        "DeviceGetMemoryInfo",
        "DeviceGetCudaComputeCapability",
    ):
        monkeypatch.setattr(pynvml, f"nvml{query}", failing(pynvml.NVML_ERROR_NOT_SUPPORTED))
    found = findings(cli)
    assert found["driver"] == {"version": "555.5", "cuda": None, "error": None}
    [card] = found["cards"]
    assert (card["name"], card["memory_mib"], card["capability"]) == ("V100", None, None)


def test_doctor_outlives_a_torch_that_fails_to_import(machine, cli, monkeypatch, tmp_path):
    machine(["H100"], "13.0")
    (tmp_path / "torch.py").write_text("raise OSError('libcudnn.so.9 is missing')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "torch")
    found = findings(cli)
    [problem] = found["problems"]
    assert (found["torch"], found["device"], found["cards"][0]["name"]) == (None, None, "H100")
    assert "libcudnn.so.9 is missing" in problem["cause"]
    assert problem["remedy"].startswith(
        f"{PIP} torch=={metadata.version('torch').partition('+')[0]}"
    )
    assert "cannot be imported" in cli("doctor").out


def test_a_missing_compiler_matters_only_to_compile(machine, cli, monkeypatch):
    machine([], None)
    monkeypatch.setenv("CXX", "absent++")
    found = findings(cli)
    assert (found["problems"], len(found["compile"]["problems"])) == ([], 1)
    with pytest.raises(DoudizhuError, match=r"CXX=absent\+\+ names none"):
        check_compiler(torch.device("cpu"))


def test_what_compile_needs_on_cuda(machine, monkeypatch, tmp_path):
    def refusal(index):
        with pytest.raises(DoudizhuError) as error:
            check_compiler(torch.device("cuda", index))
        return str(error.value)

    machine(["H100", "GTX 1080 Ti"], "12.6")
    monkeypatch.delenv("CC", raising=False)
    assert "needs a C compiler" in refusal(0)
    monkeypatch.setenv("CC", "/bin/sh")
    monkeypatch.setattr(sysconfig, "get_path", lambda _: tmp_path)
    (tmp_path / "Python.h").touch()
    check_compiler(torch.device("cuda", 0))
    assert "GTX 1080 Ti has 6.1.\nTo fix it: train with compile=false" in refusal(1)
    (tmp_path / "Python.h").unlink()
    assert "Python.h" in refusal(0)
    monkeypatch.setitem(sys.modules, "triton", None)
    monkeypatch.setattr(sys, "platform", "linux")
    required = ["filelock", 'triton==3.7.0; platform_system == "Linux"']
    monkeypatch.setattr(metadata, "requires", lambda _: required)
    assert refusal(0).endswith(f"{PIP} triton==3.7.0")


def test_on_windows_triton_brings_its_own_compiler(machine, monkeypatch, tmp_path):
    machine(["H100"], "12.6")
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(sysconfig, "get_path", lambda _: tmp_path)
    monkeypatch.setattr(diagnosis, "sys", SimpleNamespace(platform="win32"))
    (tmp_path / "Python.h").touch()
    card, bundled = torch.device("cuda"), tmp_path / "triton" / "runtime" / "tcc" / "tcc.exe"
    bundled.parent.mkdir(parents=True)
    bundled.touch(mode=0o755)
    check_compiler(card)
    assert diagnosis.find_compiler(card) == str(bundled)
    monkeypatch.setitem(sys.modules, "triton", None)
    with pytest.raises(DoudizhuError, match=f"{re.escape(PIP)} triton-windows$"):
        check_compiler(card)
