"""Lines of the text format in other notations: suits, numbers, seats by name or no seats."""

import re
from contextlib import suppress

from doudizhu.cards.notation import clues_in
from doudizhu.errors import DoudizhuError
from doudizhu.game.move import is_pass_word, read_move
from doudizhu.game.move_list import split_moves
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.seat import Seat
from doudizhu.records.typed.details import holds_cards

_MOVES_LABEL = re.compile(r"game[ _]?process\s*[:：]?", re.IGNORECASE)
_LABEL = re.compile(r"\s*([^:：;；,，、]{1,20})[:：]")
_BETWEEN_HANDS = re.compile(r"[;；|\t]")
_FEWEST_RANKS = 12  # of a hand with a few cards missing


def split_deal(text: str) -> tuple[tuple[str, ...], str]:
    """The hands and public cards that a line starts with, as typed, and the rest of the line."""
    parts = _BETWEEN_HANDS.split(_MOVES_LABEL.sub(";", text).lstrip("; "))
    hands = [_unlabelled(part) for part in parts[:NUM_SEATS]]
    if len(hands) < NUM_SEATS or not all(holds_cards(hand, _FEWEST_RANKS) for hand in hands):
        return (), ";".join(parts)
    public, *rest = parts[NUM_SEATS:] or [""]
    if _seat_of(_label(public)) is not None or re.match(r"\s*0\s*[,，、]", public):
        public, rest = "", [public, *rest]
    return (*hands, _unlabelled(public)), ";".join(rest)


def numbered_moves(text: str) -> tuple[str, bool] | None:
    """The moves as `0,cards;1,cards`, and whether any surely is one. None for any other text."""
    if _seat_of(label := _label(text)) is None and label:
        text = _unlabelled(text)
    try:
        moves = split_moves(text.strip("; "))
    except DoudizhuError:
        return None
    if moves and _seat_of(moves[0][0]) is not None:
        tokens = [_token(_seat_of(who), who, cards) for who, cards in moves]
        # "Landlord: 2" is more likely to be a note than a move.
        is_note = len(moves) == 1 and moves[0][1] in ("", "0", "1", "2")
        return ";".join(tokens), not is_note and any(_is_move(cards) for _, cards in moves)
    passes = sum(is_pass_word(cards) for _, cards in moves if cards)
    if passes and len(moves) > max(passes, NUM_SEATS) and _is_move(moves[0][1]):
        return ";".join(_token(n % NUM_SEATS, *move) for n, move in enumerate(moves)), True
    return None


def _token(seat: int | None, who: str, cards: str) -> str:
    if seat is None:
        return f"{who}:{cards}" if who else cards
    return f"{seat},{cards.replace(',', ' ')}"


def _label(text: str) -> str:
    return label[1] if (label := _LABEL.match(text)) else ""


def _unlabelled(text: str) -> str:
    return text[label.end() :] if (label := _LABEL.match(text)) else text


def _seat_of(name: str) -> int | None:
    with suppress(DoudizhuError):
        return int(Seat.parse(name)) if name else None
    return None


def _is_move(cards: str) -> bool:
    with suppress(DoudizhuError):
        return bool(read_move(cards, clues_in([cards])))
    return False
