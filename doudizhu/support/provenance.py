"""What a result was made with, for `run.json` and `result.json`."""

import hashlib
import platform
from importlib import metadata
from pathlib import Path

DISTRIBUTION = "doudizhu-agent"


def versions() -> dict[str, str]:
    """From the installed packages' metadata, so that nothing is imported."""
    libraries = {name: metadata.version(name) for name in ("torch", "numpy", "numba")}
    ours = {"doudizhu": metadata.version(DISTRIBUTION), "python": platform.python_version()}
    return ours | libraries


def checksum(path: Path) -> str:
    """SHA-256, as `sha256sum` prints it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
