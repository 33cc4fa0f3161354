"""Which of torch's CUDA builds suits a driver and its cards, by torch's own tables.

Older releases of torch lack those tables, so they are looked up with care.
"""

import re
import warnings
from collections.abc import Iterable, Sequence

import torch

from doudizhu.models.diagnosis.driver import Driver, Version, format_version, parse_version
from doudizhu.models.diagnosis.problem import reinstall_command, reinstall_torch_command

_CHOOSER = "https://pytorch.org/get-started/locally/"


def compiled_for(kind: str) -> list[Version]:
    """The compute capabilities of this build's machine code (`sm`) or PTX (`compute`)."""
    numbers = re.findall(rf"{kind}_(\d+)", " ".join(torch.cuda.get_arch_list()))
    return sorted({divmod(int(number), 10) for number in numbers})


def runs_on(capability: Version, architectures: Iterable[Version]) -> bool:
    """Whether code for any of `architectures` runs on a card."""
    is_compatible = getattr(torch.cuda, "_code_compatible_with_device", _same_major_and_no_older)
    card = 10 * capability[0] + capability[1]
    with warnings.catch_warnings(action="ignore"):  # a CPU-only 2.14 calls them all unknown
        return any(is_compatible(card, 10 * major + minor) for major, minor in architectures)


def build_remedy(driver: Driver, needed: Sequence[Version]) -> str:
    """How to get a torch that runs on this driver, for a card of a `needed` compute capability."""
    builds = {
        cuda: architectures
        for cuda, architectures in _published_builds().items()
        if not needed or any(runs_on(capability, architectures) for capability in needed)
    }
    if not builds:
        command = reinstall_command("torch==VERSION", "--index-url", "URL")
        return f"find a release and an index for this card and driver at {_CHOOSER}, then {command}"

    def is_too_new(cuda: Version) -> bool:
        return driver.cuda is not None and cuda[0] > driver.cuda[0]

    def preference(cuda: Version) -> tuple[int, ...]:
        capabilities = [card.capability for card in driver.cards if card.capability]
        cards = sum(runs_on(capability, builds[cuda]) for capability in capabilities)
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
    """This release's CUDA versions, each with the compute capabilities that it is compiled for."""
    if not hasattr(torch.cuda, "_host_arch_key"):
        return {}
    host = torch.cuda._host_arch_key()
    return {
        version: [divmod(number, 10) for number in by_host.get(host, ())]
        for cuda, by_host in getattr(torch.cuda, "PYTORCH_RELEASES_CODE_CC", {}).items()
        if (version := parse_version(cuda))
    }


def _same_major_and_no_older(card: int, code: int) -> bool:
    return card // 10 == code // 10 and card >= code
