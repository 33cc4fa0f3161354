"""`doudizhu records` on a platform's export."""

import json

import numpy as np
import pytest

from doudizhu import read_records


@pytest.fixture
def run(cli, platform, mapping):
    return lambda command, *more: cli("records", command, platform, "--columns", mapping, *more)


def test_stats_count_each_players_games(run):
    stats = json.loads(run("stats", "--json").out)
    assert (stats["games"], stats["landlord_win_rate"]) == (6, 4 / 6)
    assert stats["players"] == {"p01": 4, "p02": 5, "p03": 5, "p04": 4}
    assert "'p02': 5 games" in run("stats").out


def test_a_player_chooses_games_and_turns(run, games, tmp_path):
    turns = sum(len(x.moves[x.players.index("p01") :: 3]) for x in games if "p01" in x.players)
    stats = json.loads(run("stats", "--json", "--player", "p01").out)
    assert (stats["games"], stats["turns"]) == (4, turns)
    run("tensors", "--player", "p01", "--out", "a.npz")
    assert len(np.load(tmp_path / "a.npz")["actions"]) == turns
    assert run("check", "--min-rating", 2000)[:2] == (0, "4 valid, 0 not\n")
    for command in ("check", "stats"):
        assert "no game has the player 'p9'" in run(command, "--player", "p9").err


@pytest.mark.parametrize("name", ["a.jsonl", "a.ddz"])
def test_converting_keeps_every_field(run, games, tmp_path, name):
    run("convert", "--player", "p04", "--out", name)
    assert list(read_records(tmp_path / name)) == [x for x in games if "p04" in x.players]


def test_converting_to_text_says_what_is_left_out(run, cli):
    assert "only deals and moves" in run("convert", "--out", "a.txt").err
    assert "only deals and moves" not in cli("records", "convert", "a.txt", "--out", "b.txt").err


def test_a_name_is_found_however_its_accent_is_stored(cli, read_table, rows):
    read_table([rows[0] | {"player1": "Zoe\N{COMBINING DIAERESIS}"}, rows[1]])
    assert cli("records", "check", "games.csv", "--player", "Zoë").out == "1 valid, 0 not\n"


def test_unknown_public_cards_survive_the_text_format(cli, platform_json, tmp_path):
    cli("records", "convert", source := platform_json, "--out", "a.txt")
    assert [x.deal for x in read_records(tmp_path / "a.txt")] == [
        x.deal for x in read_records(source)
    ]
    assert "a match needs the public cards" in cli("evaluate", "deal_file=a.txt").err


def test_one_fault_in_many_games_takes_one_line(cli, read_table, rows):
    bad = [row | {"rating0": f"level {number}"} for number, row in enumerate(rows * 10)]
    read_table([rows[0] | {"moves": ""}, *bad, rows[0]])
    assert cli("records", "check", "games.csv")[:2] == (
        1,
        "games.csv:2: unfinished: the deal has no moves\n"
        "games.csv:3: unreadable: 'level 0' is not a rating "
        "(60 like this; the next at games.csv:4, games.csv:5)\n"
        "1 valid, 61 not\n",
    )
    assert len(json.loads(cli("records", "check", "games.csv", "--json").out)["errors"]) == 61
