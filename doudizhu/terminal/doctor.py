"""`doudizhu doctor`: its findings, and their report. This loads even where torch does not."""

import importlib
import os
import platform
import sys
from importlib import metadata
from typing import TYPE_CHECKING, Any

from doudizhu.models.installation import (
    Driver,
    Gpu,
    Problem,
    format_version,
    read_driver,
    reinstall_command,
    reinstall_torch_command,
)
from doudizhu.support.provenance import DISTRIBUTION
from doudizhu.terminal.report import Report, columns

if TYPE_CHECKING:
    import torch

_VC_REDIST = "https://aka.ms/vs/17/release/vc_redist.x64.exe"


def checkup() -> dict[str, Any]:
    """What `doctor --json` prints. docs/install.md explains the keys."""
    driver = read_driver()
    findings = {
        "version": metadata.version(DISTRIBUTION),
        "python": platform.python_version(),
        **dict.fromkeys(("torch", "build", "device", "precision", "compile")),
        "driver": {
            "version": driver.version,
            "cuda": driver.cuda and format_version(driver.cuda),
            "error": driver.error,
        },
        "cuda_visible_devices": os.environ.get("CUDA_VISIBLE_DEVICES"),
        "cards": [_card_summary(card) for card in driver.cards],
    }
    try:
        importlib.import_module("torch")
    except Exception as error:  # a damaged installation can raise anything
        return findings | {"problems": [_import_problem(error)._asdict()]}
    return findings | _torch_findings(driver)


def _torch_findings(driver: Driver) -> dict[str, Any]:
    import torch

    from doudizhu.models import diagnosis
    from doudizhu.models.device import best_device

    device = best_device()
    findings = {
        "torch": str(torch.__version__),
        "build": {
            "cuda": torch.version.cuda,
            "rocm": torch.version.hip,
            "architectures": torch.cuda.get_arch_list(),
        },
        "device": str(device),
        "precision": _precision(device),
        # Apart from the others, since everything works with compile=false, the default.
        "compile": {
            "compiler": diagnosis.find_compiler(device),
            "triton": diagnosis.triton_version() if device.type == "cuda" else None,
            "problems": [problem._asdict() for problem in diagnosis.compiler_problems(device)],
        },
        "problems": [problem._asdict() for problem in diagnosis.cuda_problems(driver)],
    }
    if diagnosis.cuda_starts():  # torch may number the cards otherwise than the driver
        findings["cards"] = [_visible_card(index) for index in range(torch.cuda.device_count())]
    return findings


def _visible_card(index: int) -> dict[str, Any]:
    import torch

    from doudizhu.models.diagnosis import has_kernels

    device = torch.device("cuda", index)
    memory_mib = torch.cuda.get_device_properties(index).total_memory >> 20
    card = Gpu(
        torch.cuda.get_device_name(index), memory_mib, torch.cuda.get_device_capability(index)
    )
    precision = _precision(device) if has_kernels(index) else None
    return _card_summary(card) | {"device": str(device), "precision": precision}


def _card_summary(card: Gpu) -> dict[str, Any]:
    capability = card.capability and format_version(card.capability)
    return card._asdict() | {"capability": capability, "device": None, "precision": None}


def _precision(device: "torch.device") -> str:
    from doudizhu.models.device import mixed_precision_dtype

    return str(mixed_precision_dtype(device) or "float32").removeprefix("torch.")


def _import_problem(error: Exception) -> Problem:
    try:
        version = metadata.version("torch")
    except metadata.PackageNotFoundError:
        declared = next(
            one for one in metadata.requires(DISTRIBUTION) or [] if one.startswith("torch")
        )
        return Problem("torch is not installed", reinstall_command(declared))
    remedy = reinstall_torch_command(version, version.partition("+")[2])
    if sys.platform == "win32" and isinstance(error, OSError):  # a DLL did not load
        remedy = f"install {_VC_REDIST}, and if that does not help, {remedy}"
    reason = str(error).strip().partition("\n")[0]
    return Problem(f"torch {version} fails to import ({type(error).__name__}: {reason})", remedy)


def doctor_report(findings: dict[str, Any]) -> Report:
    rows = [
        ("doudizhu", f"{findings['version']}, on Python {findings['python']}"),
        ("torch", _torch(findings["torch"], findings["build"])),
        ("NVIDIA driver", _driver(findings["driver"])),
        *(("Gpu", _card(card)) for card in findings["cards"]),
    ]
    if (visible := findings["cuda_visible_devices"]) is not None:
        rows.append(("Visible cards", f"CUDA_VISIBLE_DEVICES={visible!r}"))
    notes = [f"Problem: {Problem(**problem)}" for problem in findings["problems"]]
    notes = notes or ["No problems found."]
    if findings["torch"]:
        rows.append(("device=auto", f"{findings['device']}, training in {findings['precision']}"))
        rows.append(("compile=true", _compile(findings["compile"])))
        notes += [f"Optional: {Problem(**problem)}" for problem in findings["compile"]["problems"]]
    return Report(findings, [*columns(rows), *(f"\n{note}" for note in notes)])


def _torch(version: str | None, build: dict[str, Any]) -> str:
    if version is None:
        return "cannot be imported"
    if not (build["cuda"] or build["rocm"]):
        return f"{version}, built without CUDA"
    toolkit = f"CUDA {build['cuda']}" if build["cuda"] else f"ROCm {build['rocm']}"
    return " ".join([f"{version}, built for {toolkit}", *build["architectures"]])


def _driver(driver: dict[str, Any]) -> str:
    if driver["error"]:
        return f"unknown (NVML: {driver['error']})"
    version = driver["version"] or "none found"
    return f"{version}, for CUDA up to {driver['cuda']}" if driver["cuda"] else version


def _card(card: dict[str, Any]) -> str:
    return _listed(
        card["device"],
        card["name"],
        card["memory_mib"] and f"{card['memory_mib'] / 1024:.1f} GiB",
        card["capability"] and f"compute capability {card['capability']}",
        f"training in {card['precision']}" if card["precision"] else "not usable",
    )


def _compile(tools: dict[str, Any]) -> str:
    return _listed(
        "not available" if tools["problems"] else "available",
        tools["compiler"] and f"compiler {tools['compiler']}",
        tools["triton"] and f"Triton {tools['triton']}",
    )


def _listed(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
