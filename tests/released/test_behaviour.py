"""Seeded games and stored runs. The games and the `v1` runs were made by the release `8d2c8b9`."""

import hashlib
import json
import shutil

import numpy as np
import pytest
import safetensors.numpy

from doudizhu import read_records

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
    changes = [np.abs(after[name] - before[name]).max() for name in before if "model/" in name]
    assert 0 < max(changes) < 0.01
    assert {int(steps) for name, steps in after.items() if name.endswith("/step")} == {6}

    stored, kept = (
        json.loads((place / "run.json").read_text()) for place in (fixture_dir / run, folder)
    )
    assert kept["config"]["selfplay"]["trace"] == stored["config"]["selfplay"]["trace"]
