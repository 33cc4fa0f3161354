import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from doudizhu import DoudizhuError, read_records
from doudizhu.records.formats.jsonl import format_json
from doudizhu.table.history import History

REVIEW = {
    "turns": [
        {"seat": "landlord", "loss": 0.5},
        {"seat": "down", "loss": 0.25},
        {"seat": "down"},
        {"seat": "down", "loss": 0.125},
    ]
}


@pytest.fixture
def yours(example_record):
    return replace(example_record, agents=("rules", "you", "rules"))


@pytest.fixture
def released_lines(fixture_dir):
    """As the first release saved a person's games: no time, and the person as `you`."""
    games = map(json.loads, (fixture_dir / "v1.jsonl").read_text().splitlines())
    return [json.dumps(game | {"agents": ["you", "search", "search"]}) for game in games]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_released_log_is_taken_in_whole_and_stays_readable(
    history, released_lines, yours, start, newline
):
    lines = [*released_lines, released_lines[0]]  # the same deal, played the same way again
    history.write_bytes((start + newline.join(lines)).encode())
    History().add(yours)
    records = list(read_records(history))
    assert len(records) == len(lines) + 1
    assert [game.record for game in History().games()] == records[::-1]


def test_lines_without_a_game_of_yours_are_counted_and_left_alone(history, yours, example_record):
    History().add(example_record)
    with history.open("a") as log:
        log.write('{"cut short')
    History().add(yours)
    before = history.read_bytes()
    assert (History().count(), History().skipped_lines()) == (1, [1, 2])
    assert history.read_bytes() == before


def test_a_review_counts_your_choices_and_follows_its_game_through_an_edit(history, yours):
    History().add(replace(yours, id="first"))
    key = History().add(yours)
    History().keep_review(key, REVIEW)
    history.write_text(history.read_text().split("\n", 1)[1])
    (outcome,) = History().fair_outcomes()
    assert (outcome.choices, outcome.loss, History().review(key)) == (2, 0.375, REVIEW)


def test_a_history_of_format_1_is_read(history, fixture_dir):
    shutil.copytree(fixture_dir / "v1_history", history.parent, dirs_exist_ok=True)
    ((game, review),) = History().reviews(9)
    assert (game.seat.role, game.points, game.rival, review) == ("down", 1, -1, REVIEW)
    History().keep_room("a room", {"played": 1})
    assert [room["id"] for room in History().rooms(9)] == ["a room"]
    assert (History().review(game.id), History().database.files_set_aside()) == (REVIEW, [])


def test_a_history_of_format_2_is_read_and_its_rooms_outlast_damage(history, fixture_dir):
    shutil.copytree(fixture_dir / "v2_history", history.parent, dirs_exist_ok=True)
    (room,) = History().rooms(9)
    points = {line["name"]: line["points"] for line in room["lines"]}
    assert points == {"Ann": [2], "Bo": [-1], None: [-1]}
    run_sql(history.with_name("history.sqlite"), "DROP TABLE games")
    assert (History().count(), History().rooms(9)) == (1, [room])


def test_a_newer_index_is_refused(history, yours):
    History().add(yours)
    with closing(sqlite3.connect(history.with_name("history.sqlite"))) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(DoudizhuError, match="written by a newer release"):
        History().count()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    "added", [0, 2], ids=["as saved", "with the last release's UTF-8 after it"]
)
def test_a_log_saved_in_a_wide_encoding_keeps_all_games(history, yours, encoding, added):
    games = [replace(yours, id=f"第{number}局") for number in range(added + 2)]
    first, *later = map(format_json, games[:-1])
    wide = f"\ufeff{first}".replace("\n", "\r\n").encode(encoding)
    history.write_bytes(wide + b"\n" * (added and wide[-1] == 0) + "".join(later).encode())
    assert History().count() == added + 1
    History().add(games[-1])
    assert [game.record for game in History().games()][::-1] == games == [*read_records(history)]


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("damage", "keeps_review"),
    [
        (lambda path: path.write_text("not a database" * 20), False),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), False),
        (lambda path: run_sql(path, "DROP TABLE games"), True),
        (lambda path: run_sql(path, "UPDATE games SET text = 'x'"), True),
    ],
)
def test_a_damaged_index_is_set_aside_and_rebuilt(history, yours, damage, keeps_review):
    History().keep_review(key := History().add(yours), REVIEW)
    damage(index := history.with_name("history.sqlite"))
    damaged = index.read_bytes()
    assert [game.record for game in History().games()] == [yours]
    assert History().review(key) == (REVIEW if keeps_review else None)
    (aside,) = History().database.files_set_aside()
    assert history.with_name(aside).read_bytes() == damaged


@pytest.mark.parametrize("summary", ["x'0102'", "'text'", "NULL"])
def test_a_damaged_review_is_forgotten(history, yours, summary):
    History().keep_review(key := History().add(yours), REVIEW)
    run_sql(history.with_name("history.sqlite"), f"UPDATE reviews SET summary = {summary}")
    assert (History().review(key), History().game(key).is_reviewed) == (None, False)
