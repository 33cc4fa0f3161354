"""For the Makefile: install the torch that TORCH and TORCH_INDEX name, if it is not there yet.

Both are remembered in the stamp file, so that a later `make` without them changes nothing.
Usage: install_torch.py STAMP PINNED_REQUIREMENT
"""

import json
import os
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path


def main(stamp: Path, pinned: str) -> None:
    previous = json.loads(stamp.read_text()) if stamp.exists() else {}
    wanted = {name: os.environ.get(name, previous.get(name)) for name in ("TORCH", "TORCH_INDEX")}
    is_changed = any(value != previous.get(name) for name, value in wanted.items())
    has_torch = find_spec("torch") is not None
    if has_torch and not is_changed and stamp.exists():
        return
    ensure_pip()
    if is_changed or not has_torch:
        # pip takes any build of a version to satisfy a requirement.
        options = ["--force-reinstall"] if has_torch else []
        options += ["--index-url", wanted["TORCH_INDEX"]] if wanted["TORCH_INDEX"] else []
        errors = pip_install(wanted["TORCH"] or pinned, options)
        if errors and not wanted["TORCH"] and lacks_wheel(errors):
            declared = declared_range()
            print(f"{pinned} has no wheel for this machine. Trying {declared}.", flush=True)
            errors = pip_install(declared, options)
        if errors:
            sys.exit("torch could not be installed. See docs/install.md.")
    stamp.write_text(json.dumps(wanted))


def ensure_pip() -> None:
    """Debian's venv stops short of pip where the python3-venv package is missing."""
    if find_spec("pip") is None and subprocess.call([sys.executable, "-m", "ensurepip"]):
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")


def pip_install(requirement: str, options: list[str]) -> str | None:
    """What pip complained of, if it failed."""
    arguments = ["pip", "install", "--disable-pip-version-check", requirement, *options]
    print(*arguments, flush=True)
    pip = subprocess.run(
        [sys.executable, "-m", *arguments], stderr=subprocess.PIPE, errors="replace"
    )
    sys.stderr.write(pip.stderr)
    return (pip.stderr or "no message") if pip.returncode else None


def lacks_wheel(errors: str) -> bool:
    """An index that cannot be reached lists no versions at all."""
    return "No matching distribution found for torch" in errors and "versions: none" not in errors


def declared_range() -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    return str(next(one for one in project["dependencies"] if one.startswith("torch")))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
