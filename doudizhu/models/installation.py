"""What is known without torch: NVIDIA's driver and cards, and the commands that reinstall."""

import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pynvml

from doudizhu.support.shell import command_line

Version: TypeAlias = tuple[int, int]

_INDEX = "https://download.pytorch.org/whl"
_TIMEOUT_SECONDS = 10.0
_PCI_DEVICES = Path("/sys/bus/pci/devices")
_NVIDIA_VENDOR, _DISPLAY_CLASS = "0x10de", "0x03"


class Problem(NamedTuple):
    cause: str
    remedy: str
    """A command, or else an instruction that starts in lower case."""

    def __str__(self) -> str:
        return f"{self.cause}.\nTo fix it: {self.remedy}"


class Gpu(NamedTuple):
    name: str
    memory_mib: int | None
    capability: Version | None


class Driver(NamedTuple):
    version: str | None = None
    cuda: Version | None = None
    """The newest CUDA that it supports."""
    cards: tuple[Gpu, ...] = ()
    error: str | None = None
    """Why it gave no answer. Its library may be installed on a machine without a card."""


def read_driver() -> Driver:
    """By NVML, the driver's own library, which knows the cards whether or not torch sees them."""
    answers: list[Driver] = []
    # A broken driver can hang, and only a daemon lets the process end regardless.
    asking = threading.Thread(target=lambda: answers.append(_ask_nvml()), daemon=True)
    asking.start()
    asking.join(_TIMEOUT_SECONDS)
    return answers[0] if answers else Driver(error=f"no answer in {_TIMEOUT_SECONDS:g} seconds")


def has_card_on_pci_bus() -> bool:
    """Linux lists a card even when its driver is not loaded."""
    return any(
        vendor.read_text().startswith(_NVIDIA_VENDOR)
        and vendor.with_name("class").read_text().startswith(_DISPLAY_CLASS)
        for vendor in _PCI_DEVICES.glob("*/vendor")
    )


def format_version(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def reinstall_command(*arguments: str) -> str:
    """Forced, since pip takes any build of a version to satisfy a requirement."""
    return command_line(sys.executable, "-m", "pip", "install", "--force-reinstall", *arguments)


def reinstall_torch_command(version: str, build: str) -> str:
    """The same release as `version`, in a build such as `cu126`, or with none PyPI's."""
    release = version.partition("+")[0]
    index = f"{_INDEX}/nightly/{build}" if "dev" in release else f"{_INDEX}/{build}"
    return reinstall_command(f"torch=={release}", *(["--index-url", index] if build else []))


def _ask_nvml() -> Driver:
    try:
        pynvml.nvmlInit()
        try:
            cuda = _if_known(pynvml.nvmlSystemGetCudaDriverVersion)  # 12040 for 12.4
            return Driver(
                pynvml.nvmlSystemGetDriverVersion(),
                cuda and (cuda // 1000, cuda % 1000 // 10),
                tuple(map(_card, range(pynvml.nvmlDeviceGetCount()))),
            )
        finally:
            pynvml.nvmlShutdown()
    except pynvml.NVMLError as error:
        is_absent = error.value == pynvml.NVML_ERROR_LIBRARY_NOT_FOUND
        return Driver() if is_absent else Driver(error=str(error))


def _card(index: int) -> Gpu:
    handle = pynvml.nvmlDeviceGetHandleByIndex(index)
    memory = _if_known(pynvml.nvmlDeviceGetMemoryInfo, handle)
    return Gpu(
        pynvml.nvmlDeviceGetName(handle),
        memory and memory.total >> 20,
        _if_known(pynvml.nvmlDeviceGetCudaComputeCapability, handle),
    )


def _if_known(query: Callable[..., Any], *arguments: Any) -> Any:
    """An old driver lacks some queries, and a card with shared or divided memory refuses some."""
    try:
        return query(*arguments)
    except pynvml.NVMLError:
        return None
