"""Why a text cannot be read as cards, in the words that were typed."""

import re

from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.cards.spelling import NUMBERS, Grammar, cut, fold, word_at
from doudizhu.errors import InvalidCardsError, Letters, Message, excerpt

_SOME_JOKER = re.compile("王|鬼|JOKER|🃏")


def two_readings(text: str, *readings: str) -> InvalidCardsError:
    def named(ranks: str) -> str:
        plain: str = Letters(DOUDIZHU_ORDER.sort(ranks).rstrip("SB"))
        if "S" in ranks and "B" in ranks:
            plain = Message("cards_and_jokers", cards=plain) if plain else Message("both_jokers")
        elif "S" in ranks:
            plain = Message("cards_and_small", cards=plain) if plain else Message("small_joker")
        elif "B" in ranks:
            plain = Message("cards_and_big", cards=plain) if plain else Message("big_joker")
        return plain

    one, other = readings
    return InvalidCardsError(
        Message(
            "ambiguous_cards",
            text=excerpt(text.strip()),
            one=named(one),
            other=named(other),
            one_spelling=Letters(" ".join(DOUDIZHU_ORDER.sort(one))),
            other_spelling=Letters(" ".join(DOUDIZHU_ORDER.sort(other))),
        )
    )


def fault_in(text: str, words: list[str]) -> Message:
    """Blames the place that the better of the two grammars cannot get past."""
    if len(words) > 1 and "".join(words).isdecimal():
        return fault_in_numbers(text, words)
    plain_end, suited_end = cut(text, Grammar.PLAIN)[1], cut(text, Grammar.SUITED)[1]
    place, quoted = max(plain_end, suited_end), excerpt(text.strip())
    word = word_at(text, place)
    joker = _SOME_JOKER.search(fold(text), max(place - 1, 0), place + len("JOKER"))
    if joker and joker.end() > place:  # else it ends a name that was read, as in 大王
        typed = excerpt(text[slice(*joker.span())])
        return Message("which_joker", joker=typed, small=Letters("S"), big=Letters("B"))
    if suited_end > plain_end and cut(word, Grammar.PLAIN)[0]:
        return Message("suit_missing", card=excerpt(word), text=quoted)
    return Message(
        "not_a_card",
        letter=excerpt(text[place]),
        text=quoted,
        ranks=Letters(DOUDIZHU_ORDER.letters),
    )


def fault_in_numbers(text: str, words: list[str]) -> Message:
    number = next(word for word in words if word not in NUMBERS)
    return Message("not_a_card_number", number=excerpt(number), text=excerpt(text.strip()))
