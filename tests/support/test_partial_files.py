import os
import subprocess
import sys
from pathlib import Path

import pytest

from doudizhu.errors import DoudizhuError
from doudizhu.support import files

WRITE_AND_WAIT = """
import pathlib, sys
from doudizhu.support.files import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])):
    print("writing", flush=True)
    input()
"""


@pytest.fixture
def held_file(tmp_path, monkeypatch):
    """A file that cannot be replaced, as on Windows, until a reader closes it after `seconds`."""

    def hold(seconds):
        def replace_unless_open(source, target):
            if sum(waits) < seconds:
                raise PermissionError(13, "Access is denied", str(source))
            return replace(source, target)

        waits, replace = [], Path.replace
        monkeypatch.setattr(files.time, "sleep", waits.append)
        monkeypatch.setattr(Path, "replace", replace_unless_open)
        (tmp_path / "file").write_bytes(b"old")
        return tmp_path / "file"

    return hold


def test_writing_waits_for_a_reader(held_file):
    files.write_bytes(path := held_file(2), b"new")
    assert path.read_bytes() == b"new"


def test_writing_gives_up_and_keeps_the_old_file(held_file):
    with pytest.raises(DoudizhuError, match="file: another program has it open"):
        files.write_bytes(path := held_file(30), b"new")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])


def test_only_our_partial_files_go_and_only_from_the_named_folders(tmp_path):
    ours = ".a.0123abcd.partial"
    gone = [f"run/{ours}", f"run/match/{ours}"]
    kept = [f"{folder}/{ours}" for folder in ("run/mine", "run/match/mine", "run/busy", "outside")]
    kept += ["run/.thesis.partial", "run/.a.1.partial", "run/match/notes.partial"]
    for name in (*gone, *kept, "run/match/.lock"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "run" / "link").symlink_to(tmp_path / "outside")
    with files.locked(tmp_path / "run"), files.locked(tmp_path / "run" / "busy"):
        files.remove_partial_files(tmp_path / "run", ["match", "busy", "link", "absent"])
    assert [name for name in (*gone, *kept) if (tmp_path / name).exists()] == kept


def test_the_next_write_removes_what_a_killed_writer_left_and_spares_a_live_one(tmp_path):
    command = [sys.executable, "-c", WRITE_AND_WAIT, tmp_path / "big"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        files.write_bytes(tmp_path / "other", b"")
        assert len(list(tmp_path.glob(".big.*.partial"))) == 1
        writer.kill()
    foreign = [tmp_path / f".{age}.1-1-0123abcd.partial" for age in ("new", "old")]
    for path in foreign:
        path.touch()
    os.utime(foreign[1], (0, 0))
    files.write_bytes(tmp_path / "other", b"")
    assert set(tmp_path.iterdir()) == {tmp_path / "other", foreign[0]}
