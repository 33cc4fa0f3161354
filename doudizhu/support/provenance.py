"""This installation, and what a result was made with, for `run.json` and `result.json`."""

import hashlib
import platform
from importlib import metadata
from pathlib import Path

DISTRIBUTION = "doudizhu-agent"

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the configs inside the package; a checkout has them beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def versions() -> dict[str, str]:
    """From the installed packages' metadata, so that nothing is imported."""
    libraries = {name: metadata.version(name) for name in ("torch", "numpy", "numba")}
    ours = {"doudizhu": metadata.version(DISTRIBUTION), "python": platform.python_version()}
    return ours | libraries


def checksum(path: Path) -> str:
    """SHA-256, as `sha256sum` prints it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
