"""Telling a hand or a list of moves from a title or a name, even when it has a typo."""

import re
from contextlib import suppress

from doudizhu.errors import DoudizhuError
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEALT_CARDS, NUM_SEATS
from doudizhu.notation.cards import Notation
from doudizhu.notation.moves import MoveList, move_lists, read_move

_RANK = re.compile(r"[1-9]|[TJQKA](?![a-z])")
_OBJECT = re.compile(r"""\[?\s*\{\s*["']?\w+["']?\s*[:=]""")
_NO_RANKS = re.compile(r"\d+[-/:.]\d+(?:[-/:.]\d+)+|[A-Z]*[EFGILMNOUVWY][A-Z]*")  # dates, words


def holds_cards(text: str, fewest: int = DEALT_CARDS) -> bool:
    """Whether it is dense with ranks, as cards in any notation are and titles are not."""
    if len(text := text[:400]) < fewest or text.isdecimal():
        return False
    return len(_RANK.findall(_NO_RANKS.sub("", text))) >= max(fewest, len(text) / 8)


def moves_in(text: str, notation: Notation) -> MoveList:
    """In its likeliest reading; none if it is too long."""
    with suppress(DoudizhuError):
        return move_lists(text, notation)[0]
    return MoveList()


def is_move_list(text: str, notation: Notation) -> bool:
    """Whether it has several moves, with players or with passes, as no hand does."""
    with suppress(DoudizhuError):
        return any(
            len(moves.who) > NUM_SEATS and (any(moves.who) or "" in moves.cards)
            for moves in move_lists(text, notation)
        )
    return False


def is_move(cards: str, notation: Notation) -> bool:
    with suppress(DoudizhuError):
        return bool(read_move(cards, notation, Move.from_letters))
    return False


def is_nested(value: object) -> bool:
    """Whether it is an object or a list of them, also as a text."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) or (isinstance(first, str) and bool(_OBJECT.match(first)))
