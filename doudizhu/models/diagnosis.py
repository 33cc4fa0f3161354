"""Why this torch cannot use a card or `compile=true`, and what mends it."""

import importlib
import os
import platform
import re
import shutil
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path

import torch

from doudizhu.errors import DoudizhuError
from doudizhu.models.installation import (
    Driver,
    Problem,
    Version,
    format_version,
    has_card_on_pci_bus,
    read_driver,
    reinstall_command,
    reinstall_torch_command,
)

VISIBLE_DEVICES = "CUDA_VISIBLE_DEVICES"

# A build without CUDA raises AssertionError.
_CUDA_ERRORS = (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError)
_RESTART = "restart the machine, and if that does not help, reinstall the NVIDIA driver"
_CHOOSER = "https://pytorch.org/get-started/locally/"
_JETSONS = (5, 3), (6, 2), (7, 2), (8, 7), (10, 1)  # which run only their own machine code
_OLDEST_FOR_TRITON = (7, 0)  # as in torch.utils._triton.has_triton
_DO_WITHOUT = "train with compile=false"


def cuda_starts() -> bool:
    """`device_count` would not tell: it counts cards even if the driver is too old for torch."""
    with warnings.catch_warnings(action="ignore"):  # torch's are long, and we give our own
        if not torch.cuda.is_available():
            return False
        try:
            if _compiled_for("sm"):  # `is_available` too can be set to merely count cards
                torch.cuda.get_device_capability(0)
        except _CUDA_ERRORS:
            return False
    return True


def has_kernels(index: int) -> bool:
    """Whether this build has code for a card. CUDA must start."""
    architectures = _compiled_for("sm")
    if not architectures:  # ROCm names its own in another way
        return True
    capability = torch.cuda.get_device_capability(index)
    if _runs_on(capability, architectures):
        return True
    # The driver may be able to compile PTX for a newer card.
    return any(ptx <= capability for ptx in _compiled_for("compute")) and _runs_a_kernel(index)


def cuda_problems(driver: Driver) -> list[Problem]:
    """There are none on a machine without an NVIDIA card."""
    if not cuda_starts():
        return _startup_problems(driver)
    cards = range(torch.cuda.device_count())
    return [missing_kernels(index, driver) for index in cards if not has_kernels(index)]


def first_cuda_problem() -> Problem | None:
    return next(iter(cuda_problems(read_driver())), None)


def missing_kernels(index: int, driver: Driver) -> Problem:
    capability = torch.cuda.get_device_capability(index)
    architectures = ", ".join(map(format_version, _compiled_for("sm")))
    return Problem(
        f"{torch.cuda.get_device_name(index)} has compute capability {format_version(capability)},"
        f" and torch {torch.__version__} has kernels only for {architectures}",
        _build_remedy(driver, [capability]),
    )


def _startup_problems(driver: Driver) -> list[Problem]:
    # A mismatch is between the driver's libraries and the module that it has loaded for a card.
    if driver.error and ("mismatch" in driver.error or has_card_on_pci_bus()):
        cause = f"the NVIDIA driver does not work (NVML: {driver.error.rstrip('.')})"
        return [Problem(cause, _RESTART)]
    if not driver.cards and not (torch.version.cuda and torch.cuda.device_count()):
        return []
    problems = [problem for problem in (_wrong_build(driver), _hidden_cards(driver)) if problem]
    if problems:
        return problems
    reason = _startup_error().partition("\n")[0].partition(". ")[0].rstrip(".")
    cause = f"torch {torch.__version__} cannot start CUDA {torch.version.cuda}: {reason}"
    return [Problem(cause, _another_build(driver) if "too old" in reason else _RESTART)]


def _wrong_build(driver: Driver) -> Problem | None:
    if torch.version.cuda is None:
        kind = "a ROCm" if torch.version.hip else "a CPU-only"
        card = driver.cards[0].name
        cause = f"torch {torch.__version__} is {kind} build, which cannot use the {card}"
    elif driver.cuda and driver.cuda[0] < int(torch.version.cuda.partition(".")[0]):
        cause = (
            f"NVIDIA driver {driver.version} is too old: it supports CUDA"
            f" {format_version(driver.cuda)}, and torch {torch.__version__} is built for"
            f" CUDA {torch.version.cuda}"
        )
    else:
        return None
    return Problem(cause, _another_build(driver))


def _another_build(driver: Driver) -> str:
    return _build_remedy(driver, [card.capability for card in driver.cards if card.capability])


def _hidden_cards(driver: Driver) -> Problem | None:
    value = os.environ.get(VISIBLE_DEVICES)
    if value is None or torch.cuda.device_count():
        return None
    # A count of none proves little: a build without CUDA never counts any.
    first = value.partition(",")[0].strip()  # CUDA stops at the first entry that names no card
    if first.isdecimal() and int(first) < len(driver.cards):
        return None
    if first.startswith(("GPU-", "MIG-")) and not torch.version.cuda:  # it cannot look up a UUID
        return None
    in_windows = f"Remove-Item Env:{VISIBLE_DEVICES} (in cmd: set {VISIBLE_DEVICES}=)"
    remedy = in_windows if os.name == "nt" else f"unset {VISIBLE_DEVICES}"
    return Problem(f"{VISIBLE_DEVICES}={value!r} hides every card", remedy)


def _startup_error() -> str:
    try:
        torch.cuda.init()  # type: ignore[no-untyped-call]
    except _CUDA_ERRORS as error:
        return str(error)
    return "it finds no card"


def _runs_a_kernel(index: int) -> bool:
    try:
        return bool(torch.ones(1, device=f"cuda:{index}").item())
    except _CUDA_ERRORS:
        return False


def _compiled_for(kind: str) -> list[Version]:
    """The compute capabilities of this build's machine code (`sm`) or PTX (`compute`)."""
    numbers = re.findall(rf"{kind}_(\d+)", " ".join(torch.cuda.get_arch_list()))
    return sorted({divmod(int(number), 10) for number in numbers})


def _runs_on(capability: Version, architectures: Iterable[Version]) -> bool:
    """Machine code runs on cards of its own major version that are no older."""
    if capability in _JETSONS:
        return capability in architectures
    return any(code[0] == capability[0] and code <= capability for code in architectures)


def _build_remedy(driver: Driver, needed: Sequence[Version]) -> str:
    """How to get a torch that runs on this driver, for a card of a `needed` compute capability."""
    builds = {
        cuda: architectures
        for cuda, architectures in _published_builds().items()
        if not needed or any(_runs_on(capability, architectures) for capability in needed)
    }
    if not builds:
        command = reinstall_command("torch==VERSION", "--index-url", "URL")
        return f"find a release and an index for this card and driver at {_CHOOSER}, then {command}"

    def is_too_new(cuda: Version) -> bool:
        return driver.cuda is not None and cuda[0] > driver.cuda[0]

    def preference(cuda: Version) -> tuple[int, ...]:
        capabilities = [card.capability for card in driver.cards if card.capability]
        cards = sum(_runs_on(capability, builds[cuda]) for capability in capabilities)
        is_drivers_major = driver.cuda is not None and cuda[0] == driver.cuda[0]
        # Of those, the oldest asks least of the driver.
        return not is_too_new(cuda), cards, is_drivers_major, -cuda[0], -cuda[1]

    best = max(builds, key=preference)
    update = f"update the NVIDIA driver to one that supports CUDA {format_version(best)}"
    command = reinstall_torch_command(torch.__version__, f"cu{best[0]}{best[1]}")
    if format_version(best) == torch.version.cuda and driver.cuda and driver.cuda < best:
        return update
    return f"{update}, then {command}" if is_too_new(best) else command


def _published_builds() -> dict[Version, list[Version]]:
    """This release's CUDA versions, each with the compute capabilities that it is compiled for.

    Older releases of torch have no such table, or one that does not tell processors apart.
    """
    host = "aarch64" if platform.machine().lower() == "aarch64" else "x86_64"
    return {
        _parse_version(cuda): [divmod(number, 10) for number in by_host.get(host, ())]
        for cuda, by_host in getattr(torch.cuda, "PYTORCH_RELEASES_CODE_CC", {}).items()
        if isinstance(by_host, dict)
    }


def _parse_version(text: str) -> Version:
    major, minor = text.split(".")[:2]
    return int(major), int(minor)


def check_compiler(device: torch.device) -> None:
    """Refuse `compile=true` where it cannot work."""
    if problems := compiler_problems(device):
        raise DoudizhuError(str(problems[0]))


def compiler_problems(device: torch.device) -> list[Problem]:
    is_cuda = device.type == "cuda"
    if is_cuda and (problem := _triton_problem(device)):
        return [problem]
    problems = []
    if find_compiler(device) is None:
        problems.append(_no_compiler("C", "CC") if is_cuda else _no_compiler("C++", "CXX"))
    if not _has_python_headers():
        package = f"python{sysconfig.get_python_version()}-dev"
        remedy = f"install them (on Debian or Ubuntu: sudo apt install {package})"
        problems.append(Problem("compile=true needs Python's headers, such as Python.h", remedy))
    return problems


def find_compiler(device: torch.device) -> str | None:
    if device.type == "cuda":  # Triton builds its launchers in C, and searches in this order
        usual_names = ["gcc", "clang"]
        if sys.platform == "win32":  # triton-windows brings TinyCC
            bundled = Path(sysconfig.get_path("platlib"), "triton", "runtime", "tcc", "tcc.exe")
            usual_names = [str(bundled), "cl", *usual_names]
        names = [os.environ["CC"]] if "CC" in os.environ else usual_names
        return next(filter(None, map(shutil.which, names)), None)
    usual = {"darwin": "clang++", "win32": "cl"}.get(sys.platform, "g++")
    return shutil.which(os.environ.get("CXX", usual))


def triton_version() -> str | None:
    try:
        return str(importlib.import_module("triton").__version__)
    except ImportError:
        return None


def _triton_problem(device: torch.device) -> Problem | None:
    if (capability := torch.cuda.get_device_capability(device)) < _OLDEST_FOR_TRITON:
        return Problem(
            "compile=true needs Triton, which needs compute capability 7.0 or more, but"
            f" {torch.cuda.get_device_name(device)} has {capability[0]}.{capability[1]}",
            _DO_WITHOUT,
        )
    if triton_version():
        return None
    return Problem("compile=true needs Triton on CUDA, and it cannot be imported", _get_triton())


def _get_triton() -> str:
    if sys.platform == "win32":
        command = reinstall_command("triton-windows")
        return (
            f"install a release of triton-windows that suits torch {torch.__version__}: {command}"
        )
    # Each torch names the Triton that suits it, and only for Linux.
    requirements = metadata.requires("torch") if sys.platform == "linux" else None
    triton = re.search(r"^triton\s*[=~<>][^;\s]*", "\n".join(requirements or []), re.MULTILINE)
    return reinstall_command(triton[0]) if triton else _DO_WITHOUT


def _no_compiler(language: str, variable: str) -> Problem:
    cause = f"compile=true needs a {language} compiler"
    if variable in os.environ:
        return Problem(
            f"{cause}, and {variable}={os.environ[variable]} names none that works",
            f"unset {variable}, or set it to a compiler",
        )
    remedies = {
        "darwin": "xcode-select --install",
        "win32": "install Visual Studio's C++ build tools in English, and use their command prompt",
    }
    remedy = remedies.get(sys.platform, "install g++ (on Debian or Ubuntu: sudo apt install g++)")
    return Problem(f"{cause}, and none was found", remedy)


def _has_python_headers() -> bool:
    folders = [Path(sysconfig.get_path("include"))]
    if sys.platform == "darwin":  # where a framework build keeps them
        folders.append(Path(sysconfig.get_path("stdlib")).parents[1] / "Headers")
    return any((folder / "Python.h").exists() for folder in folders)
