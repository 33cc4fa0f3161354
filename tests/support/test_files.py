import errno
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from doudizhu import DoudizhuError
from doudizhu.support.files import locked, output_folder

HOLD_THE_LOCK = """
import pathlib, sys
from doudizhu.support.files import locked
with locked(pathlib.Path(sys.argv[1])):
    print("locked", flush=True)
    input()
"""


@pytest.fixture
def try_lock(tmp_path):
    """Whether one more holder gets the folder. If so, it keeps it until the test ends."""
    with ExitStack() as holders:

        def attempt():
            try:
                holders.enter_context(locked(tmp_path))
            except DoudizhuError:
                return False
            return True

        yield attempt


@pytest.fixture
def fcntl():
    return pytest.importorskip("fcntl")


@pytest.mark.parametrize("moment", ["before", "after"])
def test_one_holder_remains_when_another_arrives_as_the_lock_file_is_deleted(
    tmp_path, monkeypatch, try_lock, moment
):
    unlink, admitted = Path.unlink, []

    def unlink_as_another_arrives(path):
        monkeypatch.setattr(Path, "unlink", unlink)
        if moment == "before":
            admitted.append(try_lock())
        unlink(path)
        if moment == "after":
            admitted.append(try_lock())

    with locked(tmp_path):
        monkeypatch.setattr(Path, "unlink", unlink_as_another_arrives)
    assert [*admitted, try_lock()].count(True) == 1


def test_a_lock_on_a_file_that_was_deleted_meanwhile_does_not_count(
    tmp_path, monkeypatch, try_lock, fcntl
):
    flock, admitted = fcntl.flock, []

    def flock_after_the_holder_has_changed(*arguments):
        monkeypatch.setattr(fcntl, "flock", flock)
        first.close()
        admitted.append(try_lock())
        flock(*arguments)

    with ExitStack() as first:
        first.enter_context(locked(tmp_path))
        monkeypatch.setattr(fcntl, "flock", flock_after_the_holder_has_changed)
        assert (try_lock(), admitted) == (False, [True])


def test_a_file_system_without_flock_admits_one_holder(tmp_path, monkeypatch, try_lock, fcntl):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    with locked(tmp_path):
        assert not try_lock()
    assert list(tmp_path.iterdir()) == []


def test_the_lock_file_of_a_killed_process_does_no_harm(tmp_path, try_lock):
    command = [sys.executable, "-c", HOLD_THE_LOCK, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"locked"
        assert not try_lock()
        holder.kill()
    assert [path.name for path in tmp_path.iterdir()] == [".lock"]
    with locked(tmp_path):
        assert not try_lock()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("out", [".", "new"])
def test_a_refusal_leaves_neither_the_lock_file_nor_a_new_folder(tmp_path, out):
    with (
        pytest.raises(DoudizhuError, match="refused"),
        output_folder(str(tmp_path / out), "match", ()) as folder,
        locked(folder),
    ):
        raise DoudizhuError("refused")
    assert list(tmp_path.iterdir()) == []
