"""Turns that the platform played are kept, and are neither learned nor measured."""

import json
from dataclasses import replace

import numpy as np
import pytest

from doudizhu import DoudizhuError, PlanesDataset, Record, read_records, write_records
from doudizhu.datasets.sampler import TurnSampler
from doudizhu.datasets.samples import Games, Selection
from doudizhu.records.players import EVERYONE


@pytest.fixture(scope="module")
def games(generated):
    """The platform played all of the landlord's turns, and the peasants' from turn 20."""
    return [
        replace(game, auto=tuple(turn % 3 == 0 or turn >= 20 for turn in range(len(game.moves))))
        for game in generated[:100]
    ]


def is_own(turns):
    return len(turns) > 0 and all(turn % 3 and turn < 20 for turn in turns)


@pytest.mark.parametrize("name", ["a.jsonl", "a.ddz"])
def test_they_are_stored(tmp_path, games, name):
    write_records(games, tmp_path / name)
    assert list(read_records(tmp_path / name)) == games


def test_a_flag_belongs_to_a_written_move(example_text):
    """The sixth move is the eighth turn, after two passes that are left out."""
    deal, moves = example_text["deal"], example_text["moves"]
    flags = [int(number == 5) for number in range(21)]
    for auto in (flags, "".join(map(str, flags)), str(list(map(bool, flags)))):
        game = Record.parse(deal, moves, auto=auto)
        assert np.flatnonzero(game.auto).tolist() == [7]
    assert Record.parse(deal, moves, auto=[False] * 21).auto == ()
    assert Record.parse(deal, moves, auto="否").auto == ()
    with pytest.raises(DoudizhuError, match="'auto' has 20 values for 21 moves"):
        Record.parse(deal, moves, auto=flags[1:])


@pytest.mark.parametrize("with_kickers", [False, True])
def test_training_never_draws_them(games, with_kickers):
    sampler = TurnSampler(Games.of(games, EVERYONE), Selection(), with_kickers=with_kickers)
    assert is_own(sampler.sample(0, range(2000)).views.rows["turn"].tolist())


def test_commands_leave_them_out(cli, tmp_path, games):
    write_records(games, tmp_path / "a.ddz")
    own = [game.state(n).view() for game in games for n, x in enumerate(game.auto) if not x]
    choices = [view.legal_moves() for view in own]
    stats = json.loads(cli("records", "stats", "a.ddz", "--json").out)
    assert stats["turns"] - stats["auto_turns"] == len(own)
    accuracy = json.loads(cli("accuracy", "a.ddz", "--agent", "rules", "--json").out)
    assert accuracy["decisions"] == sum(len(moves) > 1 for moves in choices)
    assert f"Wrote {len(own):,} turns" in cli("records", "tensors", "a.ddz", "--out", "a.npz").out
    actions = [{move.action for move in moves} for moves in choices]
    assert len(PlanesDataset(tmp_path / "a.ddz")) == sum(len(some) > 1 for some in actions)


def test_a_review_does_not_grade_them(cli, tmp_path, games):
    write_records(games[:1], tmp_path / "a.jsonl")
    turns = json.loads(cli("review", "a.jsonl", "--agent", "search:16", "--json").out)["turns"]
    assert turns[0]["grade"] == "auto"
    assert is_own([n for n, turn in enumerate(turns) if turn["grade"] not in ("auto", "forced")])
