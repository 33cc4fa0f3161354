"""What holds for the `doudizhu` process, whatever its command."""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import metadata

import pytest

from doudizhu.cli.failures import plain_failures

WRITER = """
import sys, time
from pathlib import Path
from doudizhu.cli.main import app, main
from doudizhu.support.files import atomic_write

@app.command()
def write(path: Path):
    with atomic_write(path):
        print("writing", flush=True)
        time.sleep(60)

main()
"""


@pytest.mark.parametrize(
    ("option", "printed"),
    [
        ("--version", re.escape(f"doudizhu {metadata.version('doudizhu-agent')}\n")),
        ("--help", "Usage: doudizhu .*"),
    ],
    ids=["version", "help"],
)
def test_version_and_help_load_neither_torch_nor_numba(option, printed):
    command = [sys.executable, "-X", "importtime", "-m", "doudizhu", option]
    run = subprocess.run(command, check=True, capture_output=True, text=True)
    assert re.fullmatch(printed, run.stdout, re.DOTALL)
    assert {"typer", "torch", "numba"} & set(run.stderr.split()) == {"typer"}


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
def test_sigterm_leaves_no_partial_file(tmp_path):
    command = [sys.executable, "-c", WRITER, "write", tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(list(tmp_path.iterdir())) == 1
        process.terminate()
        assert (process.stderr.read(), process.wait()) == (b"", 143)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("inner", [plain_failures, lambda: suppress(KeyboardInterrupt)])
def test_sigterm_keeps_its_status_through_inner_handlers(inner):
    def command():
        with plain_failures(), inner():
            signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)

    with pytest.raises(SystemExit) as exit_:
        command()
    assert (exit_.value.code, signal.getsignal(signal.SIGTERM)) == (143, signal.SIG_DFL)


def test_commands_can_run_off_the_main_thread():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(plain_failures()(lambda: 1)).result() == 1
