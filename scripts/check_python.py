"""Fail with a plain message unless the project supports this Python. Any Python can run this."""

import re
import sys

with open("pyproject.toml", "rb") as file:  # noqa: PTH123
    declared = re.search(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', file.read().decode("utf-8"))
assert declared, "pyproject.toml must give requires-python as >=3.X,<3.Y"
oldest, newest = int(declared.group(1)), int(declared.group(2)) - 1

if not (3, oldest) <= sys.version_info[:2] <= (3, newest):
    message = (
        "This project needs Python 3.{0} to 3.{1}, but {2} is Python {3}.\n"
        "Install one of those and name it, as in: make PYTHON=python3.{1}"
    )
    sys.exit(message.format(oldest, newest, sys.executable, sys.version.split()[0]))
