"""A fault of the installation, with its remedy."""

import sys
from typing import NamedTuple

from doudizhu.support.shell import command_line


class Problem(NamedTuple):
    cause: str
    remedy: str
    """A command, or else an instruction that starts in lower case."""

    def __str__(self) -> str:
        return f"{self.cause}.\nTo fix it: {self.remedy}"


def reinstall_command(*arguments: str) -> str:
    """Forced, since pip takes any build of a version to satisfy a requirement."""
    return command_line(sys.executable, "-m", "pip", "install", "--force-reinstall", *arguments)
