"""Seeded games and stored runs. The first release made the `v1` files, and the second the `v2`."""

import hashlib
import json
import shutil

import numpy as np
import pytest
import safetensors.numpy

from doudizhu import read_records
from doudizhu.arena.match import Match

MATCHES = {
    "agent=rules opponent=greedy": "1dbebd1ba17f4f0e",
    "agent=random opponent=rules rules=douzero": "f13703fc29cf1f7f",
    "agent=rules opponent=random auction=true": "6b0834ab6ed9b2d6",
    # A team would bid by `bidnet`, whose weights change between releases.
    "agent=greedy+rules+random opponent=rules rules=botzone bidder=logic": "55c18bd7d7bb6a59",
}
RUNS = [
    "v1_run",
    "v1_run_selfplay",
    "v1_run_selfplay_cnn",
    "v1_run_bidding",
    "v2_run",
    "v2_run_distilling_v1",
    "v2_run_selfplay",
    "v2_run_bidding",
]


@pytest.mark.parametrize("match", MATCHES)
def test_the_bots_play_the_same_games_for_the_same_points(cli, tmp_path, match):
    assert cli("evaluate", *match.split(), "deals=600", "seed=3", "out=m").code == 0
    games = [
        [str(game.deal), list(map(str, game.moves)), game.bids, game.agents]
        for game in read_records(tmp_path / "m" / "games.jsonl")
    ]
    played = json.dumps(games).encode() + (tmp_path / "m" / "games.csv").read_bytes()
    assert hashlib.sha256(played).hexdigest()[:16] == MATCHES[match]


@pytest.mark.parametrize("run", RUNS)
def test_a_stored_run_resumes_from_its_checkpoint(cli, tmp_path, fixture_dir, run):
    folder = shutil.copytree(fixture_dir / run, tmp_path / "run")
    outcome = cli("train", "resume=run", "steps=6")
    assert (outcome.code, "Resuming at step 3." in outcome.err) == (0, True), outcome.err
    assert "Step 6:" in outcome.err

    before, after = (
        safetensors.numpy.load_file(place / "checkpoint.safetensors")
        for place in (fixture_dir / run, folder)
    )
    if run in (
        "v1_run_selfplay",
        "v2_run_distilling_v1",
    ):  # its belief network starts anew, and its logits are rescaled
        before = {name: one for name, one in before.items() if "guesser" not in name}
        before["model/policy.head.weight"] /= 2.5
    changes = [
        np.abs(after[name][tuple(map(slice, old.shape))] - old).max()
        for name, old in before.items()
        if "model/" in name
    ]
    assert 0 < max(changes) < 0.01
    assert {int(after[name]) for name in before.keys() & after if name.endswith("/step")} == {6}

    stored, kept = (
        json.loads((place / "run.json").read_text()) for place in (fixture_dir / run, folder)
    )
    assert kept["config"]["selfplay"]["gae_lambda"] == stored["config"]["selfplay"]["trace"]


@pytest.mark.parametrize(("release", "options"), [("v1", []), ("v2", ["auction=rob"])])
def test_a_stored_match_is_carried_on_to_the_result_that_it_had(
    cli, tmp_path, fixture_dir, monkeypatch, release, options
):
    (folder := tmp_path / "m").mkdir()
    shutil.copy(fixture_dir / f"{release}.journal", folder / "unfinished.journal")
    monkeypatch.setattr(Match, "play", None)  # every game is in the journal
    outcome = cli("evaluate", "agent=rules", "opponent=greedy", "deals=3", *options, "out=m")
    assert (outcome.code, "Carrying on" in outcome.err) == (0, True)
    played = (folder / "games.csv").read_text().splitlines()[1:]
    records = list(read_records(folder / "games.jsonl"))
    assert len(records) == sum("all passed" not in row for row in played) > 0
    paths = fixture_dir / f"{release}_result.json", folder / "result.json"
    stored, made = (json.loads(path.read_text()) for path in paths)
    assert stored.keys() <= made.keys()
    assert (stored["wp"], stored["adp"]) == (made["wp"], made["adp"])
