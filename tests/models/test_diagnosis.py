"""Choosing a device, and `doctor`, on pretended machines: torch.cuda and nvidia-smi are fakes."""

import importlib
import json
import os
import shlex
import sys
import warnings
from types import SimpleNamespace

import pytest
import torch

from doudizhu.errors import DoudizhuError
from doudizhu.models import device as devices
from doudizhu.models.device import describe_device, mixed_precision_dtype, pick_device
from doudizhu.models.diagnosis import compiler, cuda, driver

pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="the fake nvidia-smi is a shell script"),
    pytest.mark.skipif(not torch.__version__.startswith("2.13."), reason="by 2.13's builds"),
]

CARDS = {"GTX 1080 Ti": (6, 1), "V100": (7, 0), "H100": (9, 0), "B200": (10, 0), "Next": (14, 0)}
BUILDS = {
    None: "",
    "12.6": "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90",
    "13.0": "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120 compute_120",
}
PIP = f"{shlex.quote(sys.executable)} -m pip install --force-reinstall"


def reinstall(build):
    return f"{PIP} torch==2.13.0 --index-url https://download.pytorch.org/whl/{build}"


@pytest.fixture
def nvidia_smi(monkeypatch, tmp_path):
    """Leaves nothing on the PATH but an nvidia-smi that runs the given script."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(driver, "_PCI_DEVICES", tmp_path / "pci")

    def write(script):
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)

    return write


@pytest.fixture
def machine(monkeypatch, nvidia_smi):
    """Pretends to have `cards`, a torch built for CUDA `build`, and a driver for CUDA `newest`."""
    importlib.import_module("torch._inductor.cpp_builder")  # while torch is still itself
    devices._report_unusable_card.cache_clear()
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(compiler, "triton_version", lambda: "3.7.0")
    monkeypatch.setattr(cuda, "_runs_a_kernel", lambda index: False)

    def pretend(cards, build, newest="13.0", visible=None):
        rows = "\n".join("{}, 16384, 555.5, {}.{}".format(card, *CARDS[card]) for card in cards)
        if cards:
            nvidia_smi(f"[ $# = 0 ] && echo '| CUDA Version: {newest}  |' || echo '{rows}'")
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
            "_host_arch_key": lambda: "x86_64",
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
@pytest.mark.parametrize("script", [None, "echo No devices were found; exit 6"])
def test_having_no_gpu_is_no_problem(machine, nvidia_smi, cli, capsys, build, script):
    machine([], build, visible="")
    if script:
        nvidia_smi(script)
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


@pytest.mark.parametrize(("card", "expected"), [("Next", "cuda"), ("V100", "cpu")])
def test_ptx_serves_only_newer_cards(machine, monkeypatch, card, expected):
    machine([card], "13.0")
    monkeypatch.setattr(cuda, "_runs_a_kernel", lambda index: True)
    assert pick_device("auto").type == expected


def test_precision_is_that_of_the_chosen_card(machine):
    machine(["H100", "V100"], "12.6")
    dtypes = [mixed_precision_dtype(torch.device("cuda", index)) for index in (0, 1)]
    assert dtypes == [torch.bfloat16, torch.float16]


def test_a_torch_without_tables_still_refuses_an_old_card(machine, monkeypatch):
    machine(["V100", "H100"], "13.0")
    for name in ("_code_compatible_with_device", "_host_arch_key", "PYTORCH_RELEASES_CODE_CC"):
        monkeypatch.delattr(torch.cuda, name)
    assert pick_device("cuda").index == 1
    with pytest.raises(DoudizhuError, match=r"(?s)V100.*pytorch\.org/get-started"):
        pick_device("cuda:0")


def test_an_old_driver_is_found_without_nvidia_smi(machine, cli, tmp_path):
    machine(["H100"], "13.0", "12.4")
    (tmp_path / "nvidia-smi").unlink()
    [problem] = findings(cli)["problems"]
    assert (problem["cause"][-7:], problem["remedy"]) == ("too old", reinstall("cu126"))


@pytest.mark.parametrize(
    ("script", "error"),
    [("echo Not loaded.; exit 9", "Not loaded"), ("exec /bin/sleep 60", "no answer in 0.2")],
)
def test_a_dead_driver_is_a_problem_only_with_a_card(
    machine, nvidia_smi, cli, tmp_path, monkeypatch, script, error
):
    machine([], "13.0")
    nvidia_smi(script)
    monkeypatch.setattr(driver, "_TIMEOUT_SECONDS", 0.2 if "sleep" in script else 10)
    assert findings(cli)["problems"] == []
    (slot := tmp_path / "pci" / "0").mkdir(parents=True)
    (slot / "vendor").write_text("0x10de\n")
    (slot / "class").write_text("0x030200\n")
    assert error in findings(cli)["problems"][0]["cause"]


def test_nvidia_smi_may_know_little(nvidia_smi):
    nvidia_smi('case "$1" in *compute_cap) exit 2;; esac; echo "A warning\nK80, [N/A], 470.1"')
    assert driver.read_driver() == driver.Driver("470.1", None, (driver.Card("K80", None, None),))


def test_doctor_outlives_a_torch_that_fails_to_import(machine, cli, monkeypatch, tmp_path):
    machine(["H100"], "13.0")
    (tmp_path / "torch.py").write_text("raise OSError('libcudnn.so.9 is missing')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "torch")
    found = findings(cli)
    [problem] = found["problems"]
    assert (found["torch"], found["device"], found["cards"][0]["name"]) == (None, None, "H100")
    assert "libcudnn.so.9 is missing" in problem["cause"]
    assert problem["remedy"].startswith(f"{PIP} torch==2.13.0")
    assert "cannot be imported" in cli("doctor").out


def test_a_missing_compiler_matters_only_to_compile(machine, cli, monkeypatch):
    machine([], None)
    monkeypatch.setenv("CXX", "absent++")
    with torch._inductor.config.patch({"cpp.cxx": ("absent++",)}):
        found = findings(cli)
        assert (found["problems"], len(found["compile"]["problems"])) == ([], 1)
        with pytest.raises(DoudizhuError, match=r"CXX=absent\+\+ names none"):
            compiler.check_compiler(torch.device("cpu"))


def test_what_compile_needs_on_cuda(machine, monkeypatch):
    def refusal(index):
        with pytest.raises(DoudizhuError) as error:
            compiler.check_compiler(torch.device("cuda", index))
        return str(error.value)

    machine(["H100", "GTX 1080 Ti"], "12.6")
    monkeypatch.delenv("CC", raising=False)
    assert "needs a C compiler" in refusal(0)
    monkeypatch.setenv("CC", "/bin/sh")
    monkeypatch.setattr(compiler, "_has_python_headers", lambda: True)
    compiler.check_compiler(torch.device("cuda", 0))
    assert "GTX 1080 Ti has 6.1.\nTo fix it: train with compile=false" in refusal(1)
    monkeypatch.setattr(compiler, "_has_python_headers", lambda: False)
    assert "Python.h" in refusal(0)
    monkeypatch.setattr(compiler, "triton_version", lambda: None)
    monkeypatch.setattr(sys, "platform", "linux")
    required = ["filelock", 'triton==3.7.0; platform_system == "Linux"']
    monkeypatch.setattr(compiler.metadata, "requires", lambda _: required)
    assert refusal(0).endswith(f"{PIP} triton==3.7.0")
