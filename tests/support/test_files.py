import subprocess
import sys
from contextlib import ExitStack

import pytest
from filelock import FileLock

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


def test_a_process_that_arrives_as_the_lock_is_released_is_the_only_holder(
    tmp_path, monkeypatch, try_lock
):
    release, admitted = FileLock.release, []

    def release_as_another_arrives(lock, **options):
        monkeypatch.setattr(FileLock, "release", release)
        release(lock, **options)
        admitted.append(try_lock())

    with locked(tmp_path):
        monkeypatch.setattr(FileLock, "release", release_as_another_arrives)
    assert (admitted, try_lock()) == ([True], False)


def test_the_lock_file_of_a_killed_process_does_no_harm(tmp_path, try_lock):
    command = [sys.executable, "-c", HOLD_THE_LOCK, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"locked"
        assert not try_lock()
        holder.kill()
    assert [path.name for path in tmp_path.iterdir()] == [".lock"]
    with locked(tmp_path):
        assert not try_lock()


def test_a_refusal_leaves_no_new_folder(tmp_path):
    with (
        pytest.raises(DoudizhuError, match="refused"),
        output_folder(str(tmp_path / "new"), "match", ()) as folder,
        locked(folder),
    ):
        raise DoudizhuError("refused")
    assert list(tmp_path.iterdir()) == []


def test_a_new_folder_stays_if_another_process_has_locked_it(tmp_path):
    with ExitStack() as other:
        with output_folder(str(tmp_path / "new"), "match", ()) as folder:
            other.enter_context(locked(folder))
        with pytest.raises(DoudizhuError, match="another process"), locked(folder):
            pass
