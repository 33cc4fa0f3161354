"""Commands for the user to copy."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

from doudizhu.errors import printable


def command_line(program: str, *arguments: str) -> str:
    """A command that runs `program` from this environment, whether or not it is activated."""
    ours = shutil.which(program, path=sysconfig.get_path("scripts"))
    if ours and ours != shutil.which(program):
        is_near = Path(ours).is_relative_to(Path.cwd())
        program = str(Path(ours).relative_to(Path.cwd())) if is_near else ours
    words = list(map(printable, [program, *arguments]))
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
