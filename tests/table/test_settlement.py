from dataclasses import replace

import pytest

from doudizhu import Deal, Move, Rules
from doudizhu.game.episode import Double, Episode
from doudizhu.table.settlement import settlement

DEAL = Deal.parse("3333444455556666S;7788889999TTTTJJJ;JQQQQKKKKAAAA2222;77B")
SPRINGS = Rules(springs=True)


def unanswered(*leads):
    return [move for lead in leads for move in (lead, "pass", "pass")][:-2]


def played(moves, doubles=()):
    events = (*map(Double, doubles), *map(Move.parse, moves))
    return Episode(DEAL, SPRINGS, has_auction=False, events=events, has_doubling=bool(doubles))


def test_a_spring_with_bombs_and_doubles_from_the_up_peasants_place():
    bombs = ["3333", "4444", "5555", "6666", "SB"]
    game = played(unanswered(*bombs, "77"), doubles=(True, True, False))
    assert settlement(game, places=[2, 0, 1]) == {
        "stake": 1,
        "bombs": [{"place": 1, "move": bomb} for bomb in bombs],
        "spring": "spring",
        "before_doubles": 64,
        "doubled": [False, True, True],
        "points": [-128, 384, -256],
    }


@pytest.mark.parametrize(("springs", "name", "each"), [(True, "antiSpring", 16), (False, None, 8)])
def test_an_anti_spring_is_named_only_where_it_counts(springs, name, each):
    game = played(["77", "pass", *unanswered("KKKK", "AAAA", "2222", "QQQJ", "Q")])
    shown = settlement(replace(game, rules=Rules(springs=springs)), places=[0, 1, 2])
    assert (shown["spring"], shown["points"]) == (name, [-2 * each, each, each])
    assert [bomb["place"] for bomb in shown["bombs"]] == [2] * 3
