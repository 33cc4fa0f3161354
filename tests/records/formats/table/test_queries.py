"""`--sql`, with the manual's queries on the example logs and on a real site's."""

import json
import re
import signal
import threading

import numpy as np
import pytest

from doudizhu import DoudizhuError, PlanesDataset, load_agent, read_records, write_records
from doudizhu.records.formats.table import database

TINY_RUN = "steps=2", "checks=1", "check_deals=2", "final_deals=2", "batch_size=8"


@pytest.fixture
def queries(root, tmp_path):
    """The manual's, saved in the working directory."""
    manual = (root / "docs" / "logs.md").read_text(encoding="utf-8")
    found = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    paths = [tmp_path / f"{name}.sql" for name in ("joined", "nested", "filtered")]
    for path, query in zip(paths, found, strict=True):
        path.write_text(query.replace("examples/", f"{root.as_posix()}/examples/"), "utf-8")
    return paths


@pytest.fixture
def one_game(example_text):
    return f"SELECT '{example_text['deal']}' AS deal, '{example_text['moves']}' AS moves"


def saved(query, folder):
    (folder / "q.sql").write_text(query)
    return folder / "q.sql"


def test_two_joined_tables(cli, queries):
    report = json.loads(
        cli("records", "check", "--sql", "joined.sql", "--numbers=ids", "--json").out
    )
    assert (report["valid"], sum(report["scores"]), report["errors"]) == (246, 86, [])
    stats = json.loads(
        cli("records", "stats", "--sql", "joined.sql", "--numbers=ids", "--json").out
    )
    assert (stats["landlord_win_rate"], stats["with_auction"]) == (135 / 246, 246)
    assert (stats["turns"], stats["auto_turns"]) == (8569, 319)
    first = next(read_records(sql=queries[0], numbers="ids"))
    assert (first.id, first.players) == ("G000000", ("100777", "101184", "100259"))
    assert (first.ratings, first.time) == ((1464, 1385, 1534), "2025-12-31T16:54:12+00:00")


def test_a_filter(queries):
    expected = [
        game.moves
        for game in read_records(sql=queries[0], numbers="ids")
        if game.time.startswith("2025-12-31T17") and min(game.ratings) >= 1400 and not game.auto
    ]
    assert len(expected) > 10
    assert [game.moves for game in read_records(sql=queries[2], numbers="ids")] == expected


def assert_the_logs_winners(query, folder):
    logs = [json.loads(path.read_text("utf-8")) for path in folder.glob("*.json")]
    games = list(read_records(sql=query))
    assert {game.id: (game.players[0], game.score > 0) for game in games} == {
        log["gameId"]: (log["landlordId"], log["result"]["landlordWin"]) for log in logs
    }
    return games


def test_nested_json(queries, root):
    assert len(assert_the_logs_winners(queries[1], root / "examples" / "logs" / "site")) == 3


def test_a_real_sites_logs_go_from_a_query_to_a_match(
    cli, queries, corpus, root, tmp_path, turns_of
):
    query = queries[1].read_text().replace(f"{root.as_posix()}/examples/logs", corpus.as_posix())
    games = assert_the_logs_winners(saved(query, tmp_path), corpus / "site")
    assert (len(games), sum(game.score for game in games)) == (83, -2)
    chosen = "--sql", "q.sql", "--player", "10000001", "--json"
    assert json.loads(cli("records", "stats", *chosen).out)["turns"] == 1084
    settings = "init=deeprocket", "sql=q.sql", "player=10000001", "out=run", *TINY_RUN
    assert "the chosen turns of 83 games" in cli("train", *settings).err
    measured = json.loads(cli("accuracy", *chosen, "--agent", "run").out)
    assert 0 < measured["games"] == 83 - measured["learned_games"] < 20
    agent, rng = load_agent("deeprocket"), np.random.default_rng(0)
    agreed = [
        agent.act(view, rng) == move
        for game, view, move in turns_of(games)
        if game.players[view.seat] == "10000001" and len(view.legal_moves()) > 1
    ]
    measured = json.loads(cli("accuracy", *chosen, "--agent", "deeprocket").out)
    assert (measured["decisions"], measured["top1"]) == (len(agreed), np.mean(agreed))
    assert cli("evaluate", "agent=run", "deals=4").code == 0


def test_a_run_keeps_its_games_and_never_runs_a_stored_query(cli, queries, tmp_path):
    settings = "sql=joined.sql", "numbers=ids", "model.width=2", "out=run", *TINY_RUN
    assert "Read 246 games" in cli("train", *settings).err
    games = (tmp_path / "run" / "games.ddz").read_bytes()
    query = queries[0].read_text()
    queries[0].write_text("SELECT error('it ran')")
    assert cli("train", "resume=run", "steps=3").code == 0
    (tmp_path / "run" / "games.ddz").unlink()
    refused = cli("train", "resume=run", "steps=4")
    assert (refused.code, "give sql= again" in refused.err) == (1, True)
    queries[0].write_text(query)
    assert cli("train", "resume=run", "steps=4", "sql=joined.sql").code == 0
    assert (tmp_path / "run" / "games.ddz").read_bytes() == games


def test_a_query_among_the_paths_is_not_run(tmp_path):
    (fault,) = read_records(saved("SELECT error('it ran')", tmp_path))
    assert "no games found" in fault.message


def test_a_dataset_takes_a_query(tmp_path, one_game, example_record):
    write_records([example_record], tmp_path / "a.txt")
    assert len(PlanesDataset(sql=saved(one_game, tmp_path))) == len(
        PlanesDataset(tmp_path / "a.txt")
    )


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("\n\nSELEC 1", "LINE 3"),
        ("SELECT absent", 'column "absent" was not found'),
        ("FROM 'absent.csv'", "absent.csv"),
        ("SELECT 1 AS id", "no column for hand0, hand1, hand2, moves among 'id'"),
        ("{game} WHERE false", "the query gives no rows"),
        ("{game}, if(range = 5000, error('late'), '') AS id FROM range(6000)", "late"),
        ("", "must end in a SELECT"),
        ("INSTALL httpfs; {game}", "must end in a SELECT"),
        ("UPDATE EXTENSIONS; {game}", "must end in a SELECT"),
        ("SET autoinstall_known_extensions = true; {game}", "configuration has been locked"),
        ("FROM sqlite_scan('a.db', 'games')", "sqlite_scanner extension"),
        ("FROM '{logs}/row_per_move.csv'", "the query gives a row for each move"),
        (
            "SET memory_limit = '1MB'; FROM (SELECT list(range) FROM range(9000000))",
            "Out of Memory",
        ),
    ],
)
def test_a_bad_query_gets_a_message_and_writes_nothing(
    cli, tmp_path, fixture_dir, one_game, query, message
):
    saved(query.format(game=one_game, logs=(fixture_dir / "logs").as_posix()), tmp_path)
    outcome = cli("records", "convert", "--sql", "q.sql", "--out", "a.jsonl")
    assert (outcome.code, outcome.err.startswith("Error: q.sql")) == (1, True)
    assert message in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["q.sql"]


def test_a_missing_query_is_refused_at_once(cli):
    with pytest.raises(DoudizhuError, match="takes a file that holds the query"):
        read_records(sql="SELECT 1")
    assert "or a query with --sql" in cli("records", "check").err


def test_a_fault_names_its_row_and_id_and_unread_columns_are_named(tmp_path, capsys, one_game):
    query = f"CREATE VIEW a AS {one_game};"
    query += "SELECT 'g7' AS id, deal, moves[:9] AS moves, 1 AS is_auto FROM a"
    (fault,) = read_records(sql=saved(query, tmp_path))
    assert str(fault).startswith(f"{tmp_path / 'q.sql'}:1: unfinished: game 'g7', nobody is out")
    assert "no field is named 'is_auto'" in capsys.readouterr().err


def test_a_query_that_needs_more_memory_runs_again(tmp_path, capsys, monkeypatch, one_game):
    monkeypatch.setattr(database, "MEMORY_LIMIT", "20.0 MiB")
    query = f"{one_game}, len(list(range)) AS id FROM range(5000000)"
    assert [game.id for game in read_records(sql=saved(query, tmp_path))] == ["5000000"]
    assert "runs again without that limit" in capsys.readouterr().err


def test_ctrl_c_stops_a_query(tmp_path, one_game, request):
    # A shell's background job ignores Ctrl-C, and the query would run for an hour.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    list(read_records(sql=saved(one_game, tmp_path)))  # so that no import takes the signal
    endless = read_records(sql=saved("SELECT sum(hash(range)) FROM range(100000000000)", tmp_path))
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        next(endless)
