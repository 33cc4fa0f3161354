"""Writing files and claiming output folders, so that nothing is ever half written or lost."""

import itertools
import json
import os
import re
import secrets
import shutil
import socket
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

import psutil
from filelock import FileLock, Timeout

from doudizhu.errors import DoudizhuError

_PARTIAL_NAME = re.compile(r"\..+\.(?:(?P<host>\d+)-(?P<process>\d{1,9})-)?[0-9a-f]{8}\.partial")
_HOST = str(zlib.crc32(socket.gethostname().encode()))
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60
_MAX_JSON_BYTES = 16 << 20
_LOCK = ".lock"
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.0, 2.0)


def user_path(text: str | os.PathLike[str]) -> Path:
    """With `~` expanded where it can be; Path.expanduser would raise for an unknown user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def link_target(path: Path) -> Path:
    """For a file that the user has named. A link in a run's folder may be a stranger's."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces `path`, and takes its mode, only if the block finishes."""
    _refuse_all_but_a_file(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_files(path.parent)
    writer = f"{_HOST}-{os.getpid()}-{secrets.token_hex(4)}"
    partial = path.with_name(f".{path.name[:50]}.{writer}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(OSError):  # a new file has no mode yet, and some disks keep none
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):  # a full disk names no file
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def read_json(path: Path) -> Any:
    """Of one of our own small files. A larger one is cut short, and so raises ValueError."""
    with path.open("rb") as file:
        return json.loads(file.read(_MAX_JSON_BYTES))


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


def refuse_to_overwrite(out: Path, inputs: Iterable[Path] = (), *, force: bool) -> None:
    path = user_path(out)
    _refuse_all_but_a_file(path)
    if path.exists() and any(one.exists() and path.samefile(one) for one in inputs):
        raise DoudizhuError(f"{out} is one of the inputs; write to another file")
    if path.exists() and not force:
        raise DoudizhuError(f"{out} already exists; choose another name, or add --force")


def remove_partial_files(folder: Path, subfolders: Iterable[str] = ()) -> None:
    """Delete what killed writers left behind. The caller must own the folder.

    A subfolder that another process has locked is left alone, and links are not followed.
    """
    for path in folder.iterdir():
        if _PARTIAL_NAME.fullmatch(path.name):
            path.unlink()
    for path in (folder / name for name in subfolders):
        if path.is_dir() and not path.is_symlink():
            lock = locked(path) if (path / _LOCK).exists() else nullcontext()
            with suppress(DoudizhuError, PermissionError), lock:
                remove_partial_files(path)


@contextmanager
def output_folder(out: str | None, kind: str, names: Iterable[str]) -> Iterator[Path]:
    """A folder that holds none of `names` yet: `out`, or else a new `runs/<kind>-<time>`.

    A folder made here is removed again if the block leaves it empty.
    """
    if out == "":
        raise DoudizhuError("out= names no folder")
    folder = _new_folder(kind) if out is None else user_path(out)
    if folder.is_file():
        raise DoudizhuError(f"out={out} is a file, not a folder")
    for name in names:
        if (folder / name).exists():
            raise DoudizhuError(f"{folder} already holds {name}; choose another out= folder")
    is_ours = out is None or not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        if is_ours:
            _remove_if_unused(folder)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system releases the lock when a process dies, so a folder is never stuck.

    The lock file stays. Deleting it after the release could take it from under the next holder.
    """
    try:
        lock = FileLock(folder / _LOCK, blocking=False).acquire()
    except Timeout:
        raise DoudizhuError(f"another process is at work in {folder}") from None
    with lock:
        yield


def _refuse_all_but_a_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise DoudizhuError(f"cannot write {path}: it is {kind}")


def _remove_abandoned_files(folder: Path) -> None:
    """Those of writers that were killed. Of another machine's writer, only the age can tell."""
    for path in folder.glob(".*.partial"):
        if name := _PARTIAL_NAME.fullmatch(path.name):
            with suppress(OSError):
                is_new = time.time() - path.stat().st_mtime < _ABANDONED_AFTER_SECONDS
                is_ours = name["host"] == _HOST
                if not (psutil.pid_exists(int(name["process"])) if is_ours else is_new):
                    path.unlink()


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses to replace a file while a reader has it open, so wait for the reader."""
    for seconds in (0, *_RETRY_SECONDS):
        time.sleep(seconds)
        with suppress(PermissionError):
            partial.replace(path)
            return
    raise DoudizhuError(
        f"cannot replace {path}: another program has it open, or it is protected; it is unchanged"
    )


def _remove_if_unused(folder: Path) -> None:
    with suppress(DoudizhuError, OSError), locked(folder):  # not if another process holds it
        if [path.name for path in folder.iterdir()] == [_LOCK]:
            (folder / _LOCK).unlink()
    with suppress(OSError):  # unless it holds anything
        folder.rmdir()


def _new_folder(kind: str) -> Path:
    stem = f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    Path("runs").mkdir(exist_ok=True)
    while True:
        folder = Path("runs", next(names))
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder
