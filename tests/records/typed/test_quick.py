import csv
import json
import random
import re

import pytest

from doudizhu.game.notation import read_game
from doudizhu.records.typed.quick import read_regular_game


@pytest.fixture
def regular_games(fixture_dir, example_text):
    """Hands, moves and the landlord in each notation that the memo knows."""
    typed, parts = fixture_dir / "typed", example_text["deal"].split(";")
    row = list(csv.reader((typed / "platform.csv").read_text("utf-8").splitlines()))[2]
    numbers = json.loads((typed / "platform.jsonl").read_text().splitlines()[0])
    replay = json.loads((typed / "showdown_replay.json").read_text())
    turns = [f"{turn['playerIdx']}:{turn['move']}" for turn in replay["moveHistory"]]
    return [
        (row[8:12], row[13], 1),
        *(
            ([hand.replace(" ", gap) for hand in row[8:12]], moves.replace(" ", gap), 1)
            for gap in ("", ",")
            for moves in (row[13], row[13].replace("：", ","), re.sub(".：", "", row[13]))
        ),
        (row[8:12], re.sub(".：不出；", "", row[13]).replace("2：", "下家："), 1),
        ([hand.split() for hand in row[8:12]], [x[2:].split() for x in row[13].split("；")], 0),
        ([*replay["initHands"], ""], ";".join(turns), 2),
        ([*(numbers[f"hand{player}"] for player in range(3)), ""], numbers["moves"], 0),
        (parts, example_text["moves"], 0),
        (parts, example_text["moves"].replace("1,", "下家：").replace("2,", "up:"), 0),
        (parts, example_text["turns"].split(), 0),
        (parts, ",".join(example_text["turns"].split()), 0),
    ]


def test_regular_games_are_read_as_the_reader_of_notations_does(regular_games):
    for game in regular_games:
        assert read_regular_game(*game) == read_game(*game)


def test_after_any_edit_the_memo_agrees_or_gives_way(regular_games):
    rng, answered = random.Random(0), 0
    pieces = ["", *"0123SDBRJX ,;:；♠", "10", "BJ", "pass", "♠3 ", "大王", "\0", "0,", "上家："]

    def edited(text):
        start = rng.randrange(len(text) + 1)
        return text[:start] + rng.choice(pieces) + text[start + rng.randrange(3) :]

    for parts, moves, landlord in [x for x in regular_games if isinstance(x[1], str)] * 300:
        game = [edited(x) if rng.random() < 0.1 else x for x in parts], edited(moves), landlord
        if quick := read_regular_game(*game):
            answered += 1
            assert quick == read_game(*game), game
    assert answered > 100
