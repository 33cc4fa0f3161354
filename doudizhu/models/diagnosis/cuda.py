"""Which cards this torch can use, and why it cannot use the others."""

import os
import warnings

import torch

from doudizhu.models.diagnosis.builds import build_remedy, compiled_for, runs_on
from doudizhu.models.diagnosis.driver import (
    Driver,
    format_version,
    has_card_on_pci_bus,
    read_driver,
)
from doudizhu.models.diagnosis.problem import Problem

VISIBLE_DEVICES = "CUDA_VISIBLE_DEVICES"

# A build without CUDA raises AssertionError.
_CUDA_ERRORS = (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError)
_RESTART = "restart the machine, and if that does not help, reinstall the NVIDIA driver"


def cuda_starts() -> bool:
    """`device_count` would not tell: it counts cards even if the driver is too old for torch."""
    with warnings.catch_warnings(action="ignore"):  # torch's are long, and we give our own
        if not torch.cuda.is_available():
            return False
        try:
            if compiled_for("sm"):  # `is_available` too can be set to merely count cards
                torch.cuda.get_device_capability(0)
        except _CUDA_ERRORS:
            return False
    return True


def has_kernels(index: int) -> bool:
    """Whether this build has code for a card. CUDA must start."""
    architectures = compiled_for("sm")
    if not architectures:  # ROCm names its own in another way
        return True
    capability = torch.cuda.get_device_capability(index)
    if runs_on(capability, architectures):
        return True
    # The driver may be able to compile PTX for a newer card.
    return any(ptx <= capability for ptx in compiled_for("compute")) and _runs_a_kernel(index)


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
    architectures = ", ".join(map(format_version, compiled_for("sm")))
    return Problem(
        f"{torch.cuda.get_device_name(index)} has compute capability {format_version(capability)},"
        f" and torch {torch.__version__} has kernels only for {architectures}",
        build_remedy(driver, [capability]),
    )


def _startup_problems(driver: Driver) -> list[Problem]:
    # A mismatch is between the driver's libraries and the module that it has loaded for a card.
    if driver.error and ("mismatch" in driver.error or has_card_on_pci_bus()):
        cause = f"the NVIDIA driver does not work (nvidia-smi: {driver.error.rstrip('.')})"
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
    return build_remedy(driver, [card.capability for card in driver.cards if card.capability])


def _hidden_cards(driver: Driver) -> Problem | None:
    value = os.environ.get(VISIBLE_DEVICES)
    if value is None or torch.cuda.device_count():
        return None
    # A count of none proves little: a build without CUDA never counts any.
    if visible := torch.cuda._parse_visible_devices():
        first = visible[0]  # a number, or else a UUID, which only a CUDA build can look up
        may_be_a_card = (
            first < len(driver.cards) if isinstance(first, int) else not torch.version.cuda
        )
        if may_be_a_card:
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
