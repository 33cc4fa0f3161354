import shlex

import pytest

DECK_WITHOUT_2C = "".join(rank + suit for suit in "cdhs" for rank in "23456789TJQKA")[2:]
MISTAKES = {
    "rank AhKhQhJh": "the hand has 4 cards, not 5 to 7",
    "rank AhKhQhJhTh9h8h7h": "the hand has 8 cards",
    "rank AhKhQhTh10H": "10H appears twice",
    "rank AhKhQhJh1h": "'1h' is not a card",
    "compare AhKhQhJhTh": "two or more hands, not 1",
    "compare AhKhQhJhTh 2c3c4c5cKh": "Kh appears twice: in hand 1 and in hand 2",
    "compare AhKh QsQd": "hand 1 has 2 cards, not 5 to 7",
    "compare AhKh QsQd --board 2c3c": "the board has 2 cards, not 3 to 5",
    "compare AhKh QsQd --board 2c3cQd": "Qd appears twice: in hand 2 and in the board",
    "cards 1,53": "in set 1, '53' is no id from 1 to 52",
    "cards 1,1": "in set 1, Ah appears twice",
    "cards Ah KhKd": "sets of 1 and 2 cards cannot be compared",
    "equity AhKh": "the number of players must be between 2 and 9, not 1",
    "equity" + " random" * 10: "between 2 and 9, not 10",
    "equity AhKh QsQdQh": "hand 2 has 3 cards, not 2",
    "equity AhKh QsAh": "Ah appears twice",
    "equity AhKh QsQd --samples 0": "samples must be between 1 and 100,000,000",
    "equity AhKh random --seed -1": "seed must be",
    "holdem --players 10": "between 2 and 9, not 10",
    "holdem --players 3 --stacks 50,60": "2 stacks for 3 players",
    "holdem --stacks 50,0": "player 2's stack must be between 1 and",
    "holdem --stacks 1.5": "'1.5' is not a number of chips",
    "holdem --blinds 10": "give two blinds",
    "holdem --blinds 10,5": "the small blind must be between 0 and 5, not 10",
    "holdem --ante -1": "the ante must be",
    "holdem --cards AhKh": "the deal for 2 players has 2 cards, not 9",
    "holdem --maude --cards AhKh": "only one of --cards and --maude",
    "holdem --maude --seed 4294967296": "Maude's seed must be",
    "holdem --actions call,dance": "at action 2, 'dance' is not an action",
    "holdem --actions 'raise 11'": "player 2 cannot raise 11: the amount must be from 20 to 1000",
    "holdem --winner 1": "--winner is for holdem search, not round",
    "holdem play --actions call": "--actions is for holdem round or search, not play",
    "holdem search --betting no-limit": "needs fixed-limit betting",
    "holdem search --winner 3": "the winner must be between 1 and 2, not 3",
    "holdem search --max-states 1000001": "the number of states must be between 1 and 1,000,000",
    "stack --players 1": "between 2 and 9, not 1",
    "stack --seat 3": "the seat must be between 1 and 2, not 3",
    "stack --seconds nan": "seconds must be between",
    "stack --method guess": "'guess' is no method: choose anneal or ascent",
    "stack --workers 0": "workers must be between",
    f"stack --check {DECK_WITHOUT_2C}": "the deck has 51 cards, not 52",
    f"stack --check As{DECK_WITHOUT_2C}": "in the deck, As appears twice",
    "flush --games 0": "games must be between 1 and 1,000,000,000, not 0",
    "flush --players random": "name two players",
    "flush --players random,clever": "'clever' is no player",
    "flush --hand AhKh": "hand 1 has 2 cards, not 3",
    "flush --hand AhKhQh --hand 2c3cAh": "Ah appears twice",
    "flush --hand AhKhQh --games 5": "only one of",
}


@pytest.mark.parametrize("command", MISTAKES, ids=lambda command: command[:40])
def test_a_mistake_gets_one_line_that_names_it(cli, command):
    outcome = cli("poker", *shlex.split(command))
    assert (outcome.code, outcome.out, len(outcome.err.splitlines())) == (1, "", 1)
    assert MISTAKES[command] in outcome.err
