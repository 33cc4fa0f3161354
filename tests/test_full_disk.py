"""A limit on file size makes writes fail part of the way through, as a full disk does."""

import sqlite3
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from doudizhu import DoudizhuError
from doudizhu.records.copies import without_copies
from doudizhu.table.history import History
from doudizhu.training.run.board import Board

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("name", ["games.txt", "games.jsonl.gz", "games.ddz"])
def test_records_keep_the_last_good_file(cli, tmp_path, name):
    cli("records", "generate", "--games", 5, "--out", name)
    before = files_in(tmp_path)
    with room_for(10_000):
        outcome = cli("records", "generate", "--games", 500, "--out", name, "--force")
    assert (outcome.code, name in outcome.err, files_in(tmp_path)) == (1, True, before)


def test_a_run_keeps_its_checkpoint_and_resumes(cli, tmp_path, store, quick_run):
    cli("train", f"records={store}", *quick_run, "out=run")
    before = files_in(tmp_path / "run")
    with room_for(len(before["checkpoint.safetensors"]) // 2):
        outcome = cli("train", "resume=run", "steps=14")
    assert (outcome.code, "checkpoint.safetensors" in outcome.err) == (1, True)
    after = files_in(tmp_path / "run")
    assert after.keys() == before.keys()
    assert after["checkpoint.safetensors"] == before["checkpoint.safetensors"]
    assert "Resuming at step 12." in cli("train", "resume=run").err


def test_tensorboard_names_its_file_and_prints_no_traceback(tmp_path, capfd):
    board = Board(tmp_path, step=0)
    with room_for(200), pytest.raises(OSError, match=r"events\.out\.tfevents"):
        board.add_scalars(1, {f"loss/{number}": 1.0 for number in range(50)})
    assert capfd.readouterr().err == ""


def test_the_history_gets_no_half_game(history, example_record):
    History().add(example_record)
    before = history.read_bytes()
    with room_for(len(before) + 50), pytest.raises(OSError, match="too large"):
        History().add(example_record)
    assert history.read_bytes() == before


def test_the_history_is_listed_and_exported_without_any_room(history, example_record):
    yours = replace(example_record, agents=("you", "rules", "rules"))
    History().keep_review(History().add(yours), {"turns": []})
    History().add(replace(yours, id="not yet indexed"))
    with room_for(0):
        assert [game.is_reviewed for game in History().games()] == [False, True]
        assert History().export() == history.read_text()
    assert not History().database.files_set_aside()


def test_reading_many_files_says_that_it_needs_temporary_room(monkeypatch, generated):
    connect = sqlite3.connect

    def with_a_small_cache(*arguments, **options):
        (database := connect(*arguments, **options)).execute("PRAGMA cache_size = 1")
        return database

    monkeypatch.setattr(sqlite3, "connect", with_a_small_cache)
    games = without_copies([Path("a"), Path("b")], lambda _: iter(generated * 9), only_count=False)
    with room_for(100), pytest.raises(DoudizhuError, match="room in the temporary folder"):
        list(games)
