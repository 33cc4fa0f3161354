"""The deal and the moves of a line, as cards."""

import functools
import re

from doudizhu.cards.notation import clues_in
from doudizhu.errors import DoudizhuError, InvalidCardsError, Message, excerpt, message_of
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand, read_hand
from doudizhu.game.move import Move, is_pass_word, read_move
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.records.faults import BadGameError, Cause
from doudizhu.records.typed.game import seated_deal

PLAIN_CLUES = clues_in(["3456789TJQKA2SB"])

_MOVE = re.compile(r"([012]),([^,]*),*")


def parse_deal(parts: tuple[str, ...]) -> tuple[Deal, int]:
    """The deal, and the clues to the notation of its moves."""
    if len(parts) not in (NUM_SEATS, NUM_SEATS + 1):
        raise BadGameError(Cause.NO_DEAL, Message("not_a_deal", text=excerpt(";".join(parts))))
    try:  # the usual deal is four times as quick to read this way
        *hands, public = map(Hand.from_letters, parts)
        return Deal(tuple(hands), public), PLAIN_CLUES
    except InvalidCardsError:
        parts, clues = (*parts, "")[: NUM_SEATS + 1], clues_in(parts)
    try:
        return seated_deal([read_hand(part, clues) for part in parts], 0), clues
    except InvalidCardsError as error:
        raise BadGameError(Cause.BAD_DEAL, message_of(error)) from None


def split_tokens(text: str) -> list[str]:
    tokens = text.split(";")
    if ";," in f";{text}":
        tokens = [token.lstrip(",") for token in tokens]
    return list(filter(None, tokens))


@functools.lru_cache(maxsize=1 << 16)
def parse_turns(token: str, seat_to_move: int, clues: int) -> tuple[Move, ...]:
    """The token's move, after a pass for each seat that it skips."""
    seat, cards = _seat_and_cards(token)
    skipped = 0 if seat is None else (seat - seat_to_move) % NUM_SEATS
    return *[Move(Hand())] * skipped, read_move(cards, clues)


@functools.lru_cache(maxsize=1 << 16)
def seat_and_count(token: str, clues: int) -> tuple[int, int]:
    """Who played how many cards, even if they are no combination or have a typo."""
    seat, cards = _seat_and_cards(token)
    try:
        return seat or 0, 0 if is_pass_word(cards) else len(read_hand(cards, clues))
    except DoudizhuError:
        return seat or 0, len(cards.split() if " " in cards else cards)


def _seat_and_cards(token: str) -> tuple[int | None, str]:
    """Split `1,55`. Only a pass may go without a seat."""
    if match := _MOVE.fullmatch(token):
        return int(match[1]), match[2]
    if is_pass_word(token):
        return None, ""
    raise BadGameError(Cause.NO_SEAT, Message("move_without_seat"))
