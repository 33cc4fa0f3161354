import json
import random

from doudizhu import Move, load_agent
from doudizhu.analysis.review import FLAGGED, grade_turn
from doudizhu.arena.generate import generate_games


def test_the_papers_example(cli, paper_games, example_record):
    review = json.loads(cli("review", paper_games, "--json", "--agent", "search:16").out)
    turns = review["turns"]
    assert [turn["move"] for turn in turns] == list(map(str, example_record.moves))
    assert (turns[34]["grade"], turns[34]["hindsight"]) == ("best", {"winning_moves": ["3"]})
    assert (turns[33]["grade"], turns[0]["hindsight"]) == ("forced", None)
    assert len(review["landlord_win_chances"]) == len(turns) + 1
    assert max(review["landlord_win_chances"][-2:]) < 0.1


def test_not_feeding_the_partner_is_a_blunder(example_record):
    turn = grade_turn(example_record.state(34), Move.parse("33"), load_agent("search"))
    assert (turn["grade"], turn["moves"][0]["move"]) == ("blunder", "3")


def test_grades_do_not_depend_on_hidden_cards(example_record, reshuffle_hidden):
    record, analyst = example_record, load_agent("search:16")
    for turn in range(0, 30, 4):
        states = record.state(turn), reshuffle_hidden(record.state(turn), random.Random(0))
        first, second = (grade_turn(state, record.moves[turn], analyst) for state in states)
        assert first.pop("hands") != second.pop("hands")
        assert first == second


def test_random_play_is_flagged_far_more_than_good_play_and_never_within_the_noise():
    def flagged(agent, games):
        turns = [
            grade_turn(record.state(turn), move, analyst)
            for record in generate_games(agent, games, seed=0)
            for turn, move in enumerate(record.moves)
        ]
        mistakes = [turn for turn in turns if turn["grade"] in FLAGGED]
        assert all(turn["loss"] > turn["loss_margin"] for turn in mistakes)
        return len(mistakes) / sum(turn["grade"] != "forced" for turn in turns)

    analyst = load_agent("search:24")
    # The shares are 0.174 and 0.033 on 60 games. Here their standard errors are 0.02 and 0.01.
    assert flagged("random", 20) > 2 * flagged("selfplay", 30) + 0.05
