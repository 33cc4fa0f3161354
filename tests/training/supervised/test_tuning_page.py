"""The commands of docs/tuning.md, as written but for smaller sizes."""

import json
import re
import shlex
import shutil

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
