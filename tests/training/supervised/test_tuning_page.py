"""The commands of docs/tuning.md, as written but for smaller sizes."""

import json
import re
import shlex
import shutil
from dataclasses import replace

import numpy as np

from doudizhu import ViewBatch, load_agent, write_records

SMALL = {
    "train": ["steps=10", "batch_size=32", "checks=1", "check_deals=2", "final_deals=2"],
    "evaluate": ["deals=4"],
    "play": ["--role", "down", "--seed", "2"],
}


def test_from_a_platforms_table_to_a_game_against_the_tuned_model(cli, root, tmp_path):
    shutil.copytree(root / "examples", tmp_path / "examples")
    page = (root / "docs" / "tuning.md").read_text(encoding="utf-8")
    screens = []
    for line in re.findall(r"^doudizhu (.*)", page, re.MULTILINE):
        words = shlex.split(line)
        outcome = cli(*words, *SMALL.get(words[0], []), typed="pass\n" * 30 + "n\n")
        assert outcome.code == 0, outcome.err
        screens.append(outcome.out)
    converted, _, _, before, after, compared, played = screens
    assert "6 games" in converted
    report = json.loads((tmp_path / "runs" / "mine" / "report.json").read_text())
    assert (report["games"], report["held_out_games_tested"], report["last_step"]) == (6, 2, 10)
    old, new = (re.search(r"Top 1 +(\d+) +([\d.]+)%", one).groups() for one in (before, after))
    assert new[0] == old[0]
    assert "of 2 games" in before
    assert report["step"] or new == old
    assert "runs/mine less deeprocket" in compared
    assert ("against runs/mine" in played, "You lose" in played) == (True, True)


def test_the_pages_tuning_makes_the_rated_players_moves_likelier(cli, root, tmp_path, generated):
    """This one game is not held out, so the run keeps its last weights and not its first."""
    game = replace(generated[1], ratings=(2000.0, 1500.0, 1500.0))
    write_records([game], tmp_path / "one.jsonl")
    page = (root / "docs" / "tuning.md").read_text(encoding="utf-8")
    command = re.search(r"^doudizhu (train .*)", page, re.MULTILINE)[1]
    outcome = cli(*re.sub(r"records=\S+", "records=one.jsonl", command).split(), *SMALL["train"])
    assert outcome.code == 0, outcome.err

    def surprise(agent):
        turns = range(0, len(game.moves), 3)
        views = ViewBatch.of(*(game.state(turn).view() for turn in turns))
        played = np.array([game.moves[turn].cards.packed for turn in turns])
        cards, log_probabilities, owners = load_agent(agent).move_probabilities(views)
        return -log_probabilities[cards == played[owners]].sum()

    assert surprise("runs/mine") < surprise("deeprocket")
