"""A fault of the installation, with its remedy."""

import sys
from typing import NamedTuple

from doudizhu.support.shell import command_line

_INDEX = "https://download.pytorch.org/whl"


class Problem(NamedTuple):
    cause: str
    remedy: str
    """A command, or else an instruction that starts in lower case."""

    def __str__(self) -> str:
        return f"{self.cause}.\nTo fix it: {self.remedy}"


def reinstall_command(*arguments: str) -> str:
    """Forced, since pip takes any build of a version to satisfy a requirement."""
    return command_line(sys.executable, "-m", "pip", "install", "--force-reinstall", *arguments)


def reinstall_torch_command(version: str, build: str) -> str:
    """The same release as `version`, in a build such as `cu126`, or with none PyPI's."""
    release = version.partition("+")[0]
    index = f"{_INDEX}/nightly/{build}" if "dev" in release else f"{_INDEX}/{build}"
    return reinstall_command(f"torch=={release}", *(["--index-url", index] if build else []))
