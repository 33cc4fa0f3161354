"""The hands and moves of one input, read together so that all share one notation."""

import functools
import re
from collections.abc import Sequence

from doudizhu.cards.notation import Written, as_text, clues_in
from doudizhu.cards.spelling import fold
from doudizhu.errors import DoudizhuError, Message, excerpt, message_of
from doudizhu.game.hand import Hand, read_hand
from doudizhu.game.move import Move, is_pass_word, move_of_text
from doudizhu.game.move_list import split_moves
from doudizhu.game.packed.engine import MAX_TURNS, NUM_SEATS
from doudizhu.game.seat import Seat, seat_of


def read_hands(*hands: Written) -> list[Hand]:
    """
    >>> read_hands("R3344", "B55")
    [Hand('3344B'), Hand('55S')]
    """
    clues = clues_in(hands)
    return [read_hand(hand, clues) for hand in hands]


def read_game(
    hands: Sequence[Written],
    moves: str | Sequence[Written],
    landlord: int = 0,
    players: Sequence[str] = (),
) -> tuple[list[Hand], list[Move]]:
    """The hands, and every turn from the landlord's first: a seat that is skipped has passed.

    `moves` is one text, or a list with an item for each turn. It may name seats, number the players
    with `landlord` as the landlord's number, or call them by their names in `players`. Each move is
    a combination under some preset; whether it was legal is not checked.

    >>> read_game(["对4"], "地主：33；上家：55")
    ([Hand('44')], [Move('33'), Move('pass'), Move('55')])
    """
    written = split_moves(moves) if isinstance(moves, str) else _listed_moves(moves)
    if len(written) > MAX_TURNS:
        raise DoudizhuError(Message("too_many_moves", count=len(written)))
    clues = clues_in([*hands, *{cards for _, cards in written}])
    held = [read_hand(hand, clues) for hand in hands]
    names_seats = any(who for who, _ in written)
    turns: list[Move] = []
    for number, (who, cards) in enumerate(written, 1):
        try:
            if who:
                player = players.index(who) if who in players and not who.isdecimal() else None
                seat = _seat_named(who, landlord) if player is None else seat_of(player, landlord)
                if skipped := (seat - len(turns)) % NUM_SEATS:
                    turns += [Move.from_packed(0)] * skipped
            elif names_seats and not is_pass_word(cards):
                raise DoudizhuError(Message("move_without_seat"))
            turns.append(move_of_text(cards, clues))
        except DoudizhuError as error:
            text = excerpt(_as_typed(who, cards, moves))
            raise type(error)(
                Message("move_in_list", number=number, text=text, reason=message_of(error))
            ) from None
    return held, turns


def _listed_moves(moves: Sequence[Written]) -> list[tuple[str, str]]:
    texts = list(map(as_text, moves))
    if texts and isinstance(moves[0], str):
        seated = split_moves(";".join(texts))
        if seated and seated[0][0]:
            return seated
    return [("", text) for text in texts]


@functools.lru_cache(maxsize=1 << 8)
def _seat_named(who: str, landlord: int) -> int:
    seat = int(Seat.parse(who))
    return seat_of(seat, landlord) if fold(who).isdecimal() else seat


def _as_typed(who: str, cards: str, moves: str | Sequence[Written]) -> str:
    """The move with its player, and with whatever stood between the two."""
    text = moves if isinstance(moves, str) else "\n".join(map(as_text, moves))
    found = re.search(rf"{re.escape(who)}[^;；\n]{{0,4}}?{re.escape(cards)}", text) if who else None
    return found[0] if found else cards
