import json
import random

import pytest

from doudizhu import Move, load_agent
from doudizhu.analysis.review import grade_turns


def test_the_papers_example(cli, paper_games, example_record):
    printed = cli("review", paper_games, "--json", "--agent", "search:16")
    assert "first of several games" in printed.err
    review = json.loads(printed.out)
    turns = review["turns"]
    assert [turn["move"] for turn in turns] == list(map(str, example_record.moves))
    assert (turns[34]["grade"], turns[34]["hindsight"]) == ("best", {"winning_moves": ["3"]})
    assert (turns[33]["grade"], turns[0]["hindsight"]) == ("forced", None)
    assert len(review["landlord_win_chances"]) == len(turns) + 1
    assert max(review["landlord_win_chances"][-2:]) < 0.1
    assert review["winner"] == "peasants"
    for turn in filter(lambda turn: turn["grade"] != "forced", turns):
        wins = {option["move"]: option["win"] for option in turn["moves"]}
        assert list(wins.values()) == sorted(wins.values(), reverse=True)
        assert turn["loss"] == pytest.approx(max(wins.values()) - wins[turn["move"]])
        assert turn["grade"] in ("best", "good") or turn["loss"] > turn["loss_margin"]


def test_not_feeding_the_partner_is_a_blunder(example_record):
    (turn,) = grade_turns([(example_record.state(34), Move.parse("33"))], load_agent("search"))
    assert (turn["grade"], turn["moves"][0]["move"]) == ("blunder", "3")


def test_only_a_suspect_move_gets_the_full_effort(example_record, monkeypatch):
    analyst, asked = load_agent("search:140"), []
    sample_each = analyst.sampler.sample_each

    def counted(views, count):
        asked.append((len(views), count))
        return sample_each(views, count)

    monkeypatch.setattr(analyst.sampler, "sample_each", counted)
    played = [(example_record.state(34), Move.parse(move)) for move in ("3", "33")]
    sound, blunder = grade_turns(played, analyst)
    (screened, quick_effort), in_full = asked
    assert (screened, quick_effort < 140, in_full) == (2, True, (1, 140))
    assert (sound["grade"], analyst.effort) == ("best", 140)
    (unscreened,) = grade_turns(played[1:], analyst, screening=1)
    assert blunder["grade"] == unscreened["grade"] == "blunder"
    assert blunder["loss"] == pytest.approx(unscreened["loss"], abs=0.01)


def test_grades_do_not_depend_on_hidden_cards(example_record, reshuffle_hidden):
    record, analyst = example_record, load_agent("search:16")
    for turn in range(0, 30, 4):
        states = record.state(turn), reshuffle_hidden(record.state(turn), random.Random(0))
        first, second = (grade_turns([(state, record.moves[turn])], analyst)[0] for state in states)
        assert first.pop("hands") != second.pop("hands")
        assert first == second
