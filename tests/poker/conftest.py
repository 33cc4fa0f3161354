"""The test vectors, and reference answers from phevaluator, which shares no code with ours."""

import csv
import json
from pathlib import Path

import pytest
from phevaluator import evaluate_cards


def read_vectors(name):
    with (Path(__file__).parent / "vectors" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "rows(file, *kinds): run once for each `row` of a file of poker test vectors"
    )


def pytest_generate_tests(metafunc):
    if marker := metafunc.definition.get_closest_marker("rows"):
        name, *kinds = marker.args
        rows = [row for row in read_vectors(name) if not kinds or row["kind"] in kinds]
        assert rows, f"{name} has no rows of {kinds}"
        metafunc.parametrize("row", rows, ids=lambda row: "-".join(row.values())[:40])


@pytest.fixture
def vectors():
    return read_vectors


@pytest.fixture
def manual(pytestconfig):
    return (pytestconfig.rootpath / "docs" / "poker.md").read_text(encoding="utf-8")


@pytest.fixture
def all_cards():
    return [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]


@pytest.fixture
def split_cards():
    return lambda text: [text[start : start + 2] for start in range(0, len(text), 2)]


@pytest.fixture
def peer_strength():
    """phevaluator counts down from the worst hand, 7,462."""
    return lambda cards: 7463 - evaluate_cards(*cards)


@pytest.fixture
def peer_winners(peer_strength):
    """Seats, counting from 0."""

    def winners(holes, board):
        strengths = [peer_strength([*hole, *board]) for hole in holes]
        return [seat for seat, strength in enumerate(strengths) if strength == max(strengths)]

    return winners


@pytest.fixture
def poker_json(cli):
    """What `doudizhu poker ... --json` prints."""

    def run(*arguments, code=0, typed=""):
        outcome = cli("poker", *arguments, "--json", typed=typed)
        assert outcome.code == code, outcome.err
        return json.loads(outcome.out)

    return run
