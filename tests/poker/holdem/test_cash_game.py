import re

import pytest

from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.notation import format_cards


def test_the_game_refuses_bad_actions_gives_hints_and_keeps_the_bots_cards_hidden(cli):
    typed = "dance\nraise 1\nhint\n?\nquit\n"
    screen = cli("poker", "holdem", "play", "--players", 3, "--seed", 1, typed=typed).out
    assert "Refused: 'dance' is not an action" in screen
    assert "Refused: you cannot raise 1: the amount must be from" in screen
    assert re.search(r"Hint: (fold|call|raise \d+) \(equity \d+%\)", screen)
    assert "add --seed 1" in screen
    holes = Deal.shuffled(3, seed=1).holes
    assert [format_cards(hole, " ") in screen for hole in holes] == [True, False, False]


@pytest.mark.parametrize("players", [2, 4])
def test_the_game_goes_on_until_the_chips_run_out(poker_json, players):
    options = "holdem", "play", "--players", players, "--stacks", 60, "--seed", 2
    result = poker_json(*options, typed="all-in\ncall\ny\n" * 300)
    assert sum(result["stacks"]) == 60 * players
    assert result["stacks"][0] in (0, 60 * players)
