"""Writing cards, each a rank and a suit like `Th` or a joker `S` or `B`, as other programs do."""

import pytest

SYMBOLS = dict(zip("cdhs", "♣♦♥♠", strict=True))
WORDS = dict(zip("cdhs", ["梅花", "方块", "红桃", "黑桃"], strict=True))
NUMBERS = dict(zip("3456789TJQKA2SB", [*range(3, 15), 17, 20, 30], strict=True))
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def writer(card, jokers, separator, ten="T"):
    def write(one):
        if len(one) == 1:
            return jokers["SB".index(one)]
        return card(one[0].replace("T", ten), one[1])

    return lambda cards: separator.join(map(write, cards))


NOTATIONS = {
    "x_and_d": writer(lambda rank, _: rank, "XD", " ", "10"),
    "rlcard": writer(lambda rank, _: rank, "BR", ""),
    "showdown": writer(lambda rank, suit: suit.upper() + rank, ["BJ", "RJ"], " "),
    "suit_letters": writer(lambda rank, suit: rank + suit.upper(), ["小王", "大王"], " ", "10"),
    "symbols": writer(lambda rank, suit: SYMBOLS[suit] + rank, ["小王", "大王"], "", "10"),
    "symbols_after": writer(lambda rank, suit: rank + SYMBOLS[suit], "SB", " ", "10"),
    "words": writer(lambda rank, suit: WORDS[suit] + rank, ["小鬼", "大鬼"], " ", "10"),
    "full_width": writer(lambda rank, _: rank.translate(FULL_WIDTH), ["小王", "大王"], "", "0"),
    "douzero": lambda cards: str([NUMBERS[card[0]] for card in cards]),
}


@pytest.fixture(params=NOTATIONS)
def notation(request):
    """A function from cards to their text."""
    return NOTATIONS[request.param]


@pytest.fixture(scope="session")
def full_deck():
    return [rank + suit for rank in "3456789TJQKA2" for suit in "cdhs"] + ["S", "B"]
