import json

from doudizhu import read_records


def test_check(cli, printed_games, paper_games):
    outcome = cli("records", "check", printed_games, "--json")
    report = json.loads(outcome.out)
    assert (outcome.code, report["valid"], report["scores"][:4]) == (1, 18, [-2, 4, 4, -4])
    assert [(error["file"], error["line"]) for error in report["errors"]] == [
        (str(printed_games), line) for line in (5, 47, 50, 62)
    ]
    assert report["errors"][1]["message"].startswith("unfinished")
    assert cli("records", "check", paper_games.parent)[:2] == (0, "19 valid, 0 not\n")


def test_stats(cli, printed_games):
    lines = [
        " ".join(line.split()) for line in cli("records", "stats", printed_games).out.splitlines()
    ]
    assert {"Games 18", "Landlord wins 55.6%", "rocket 5", "bomb 4"} < set(lines)


def test_generate_convert_and_tensors(cli, tmp_path, printed_games):
    assert (
        cli("records", "generate", "--agent", "greedy", "--games", 7, "--out", "a.jsonl").code == 0
    )
    outcome = cli("records", "convert", "a.jsonl", printed_games, "--out", "b.txt")
    assert (outcome.code, outcome.out) == (0, "Wrote 25 games to b.txt\n")
    assert "Skipped 4 records" in outcome.err
    turns = sum(len(record.moves) for record in read_records(tmp_path / "b.txt"))
    assert f"Wrote {turns:,} turns" in cli("records", "tensors", "b.txt", "--out", "c.npz").out
