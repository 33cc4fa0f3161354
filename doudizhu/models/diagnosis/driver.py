"""NVIDIA's driver and cards as nvidia-smi reports them, whether or not torch can see them."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple, TypeAlias

Version: TypeAlias = tuple[int, int]

_TIMEOUT_SECONDS = 10.0
_PCI_DEVICES = Path("/sys/bus/pci/devices")
_NVIDIA_VENDOR, _DISPLAY_CLASS = "0x10de", "0x03"


class Card(NamedTuple):
    name: str
    memory_mib: int | None
    capability: Version | None


class Driver(NamedTuple):
    version: str | None = None
    cuda: Version | None = None
    """The newest CUDA that it supports."""
    cards: tuple[Card, ...] = ()
    error: str | None = None
    """Why nvidia-smi gave no answer. It may be installed on a machine without a card."""


def read_driver() -> Driver:
    program = shutil.which("nvidia-smi")
    if program is None:
        return Driver()
    try:
        summary = _output(program)
        try:
            rows = _query(program, "name,memory.total,driver_version,compute_cap")
        except subprocess.CalledProcessError:  # in case the driver does not know the last field
            rows = [[*row, ""] for row in _query(program, "name,memory.total,driver_version")]
    except subprocess.CalledProcessError as error:
        return Driver(error=error.output.strip().partition("\n")[0] or f"status {error.returncode}")
    except subprocess.TimeoutExpired:
        return Driver(error=f"no answer in {_TIMEOUT_SECONDS:g} seconds")
    except OSError as error:
        return Driver(error=error.strerror)
    cuda = re.search(r"CUDA[\w ]* Version *: *(\S+)", summary)
    cards = tuple(
        Card(name, int(memory) if memory.isdecimal() else None, parse_version(capability))
        for name, memory, _, capability in rows
    )
    return Driver(rows[0][2] if rows else None, parse_version(cuda[1]) if cuda else None, cards)


def has_card_on_pci_bus() -> bool:
    """Linux lists a card even when its driver is not loaded."""
    return any(
        vendor.read_text().startswith(_NVIDIA_VENDOR)
        and vendor.with_name("class").read_text().startswith(_DISPLAY_CLASS)
        for vendor in _PCI_DEVICES.glob("*/vendor")
    )


def parse_version(text: str) -> Version | None:
    """nvidia-smi writes words such as `[N/A]` for what it does not know."""
    match = re.match(r"(\d+)\.(\d+)", text)
    return (int(match[1]), int(match[2])) if match else None


def format_version(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def _query(program: str, fields: str) -> list[list[str]]:
    text = _output(program, f"--query-gpu={fields}", "--format=csv,noheader,nounits")
    rows = [[cell.strip() for cell in line.split(",")] for line in text.splitlines()]
    return [row for row in rows if len(row) == len(fields.split(","))]


def _output(*command: str) -> str:
    return subprocess.check_output(
        command,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=_TIMEOUT_SECONDS,
    )
