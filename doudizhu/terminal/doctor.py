"""The findings of `doudizhu doctor`, printed for people."""

from typing import Any

from doudizhu.models.diagnosis.problem import Problem
from doudizhu.terminal.report import Report, columns


def doctor_report(findings: dict[str, Any]) -> Report:
    rows = [
        ("doudizhu", f"{findings['version']}, on Python {findings['python']}"),
        ("torch", _torch(findings["torch"], findings["build"])),
        ("NVIDIA driver", _driver(findings["driver"])),
        *(("Card", _card(card)) for card in findings["cards"]),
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
        return f"unknown (nvidia-smi: {driver['error']})"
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
