"""The test vectors, and answers from phevaluator, which shares no code with ours."""

import csv
import json
from pathlib import Path

from phevaluator import evaluate_cards

VECTORS = Path(__file__).parent / "vectors"
DECK = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]


def vectors(name):
    with (VECTORS / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def split_cards(text):
    return [text[start : start + 2] for start in range(0, len(text), 2)]


def peer_strength(cards):
    """phevaluator counts down from the worst hand, 7,462."""
    return 7463 - evaluate_cards(*cards)


def peer_winners(holes, board):
    """Seats, counting from 0."""
    strengths = [peer_strength([*hole, *board]) for hole in holes]
    return [seat for seat, strength in enumerate(strengths) if strength == max(strengths)]


def answer(cli, *arguments, code=0, typed=""):
    """What `doudizhu poker ... --json` prints."""
    outcome = cli("poker", *arguments, "--json", typed=typed)
    assert outcome.code == code, outcome.err
    return json.loads(outcome.out)
