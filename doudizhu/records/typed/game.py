"""From a game by player, in any notation, to a game by seat."""

import re
from collections.abc import Sequence
from typing import TypeVar

from doudizhu.cards.notation import Written, split_groups
from doudizhu.errors import DoudizhuError, InvalidCardsError, Message, excerpt
from doudizhu.game.auction import landlord_after
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.move_list import split_moves
from doudizhu.game.notation import read_game
from doudizhu.game.packed.engine import MAX_HAND, NUM_SEATS
from doudizhu.game.recorded_deal import recorded_deal
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.records.typed.auction import read_bids, read_doubles
from doudizhu.records.typed.details import has_no_value, read_rating, read_time, text_of
from doudizhu.records.typed.quick import read_regular_game
from doudizhu.records.unchecked import UncheckedGame

Item = TypeVar("Item")

_NUMBERS = {"0": 0, "1": 1, "2": 2}
_NUMBERED = re.compile(r"([012])[,，:：][^;；]+[;；][012][,，:：]")


def read_typed_game(
    hands: str | Sequence[Written],
    moves: str | Sequence[Written],
    *,
    public: Written = "",
    landlord: object = None,
    bids: object = None,
    doubles: object = None,
    players: Sequence[object] = (),
    ratings: Sequence[object] = (),
    id: object = "",
    time: object = "",
    rules: Rules = STANDARD,
) -> UncheckedGame:
    """See `Record.parse`. The fields other than cards may be cells of any type."""
    names = list(map(text_of, players))
    if len(names) not in (0, NUM_SEATS):
        raise DoudizhuError(Message("one_for_each_player", field="players"))
    chosen = _player_named(text_of(landlord), names)
    leader = _leader(moves, names) if chosen != 0 else 0
    # The landlord leads, so moves that start with 0 number the seats if they cannot mean player 0.
    numbering = (leader if chosen is None or leader == 0 else chosen) or 0
    parts = deal_parts(hands, public)
    held, turns = read_regular_game(parts, moves, numbering) or read_game(
        _written(parts), moves if isinstance(moves, str) else _written(moves), numbering, names
    )
    while turns and turns[-1].is_pass:  # some writers let the others pass after the last card
        turns.pop()

    spoken, rules = read_bids(bids, rules) if bids is not None else ((), rules)
    if chosen is None:
        chosen = _implied_landlord(held, turns, leader, spoken, rules)
    scores = list(map(read_rating, ratings))
    return UncheckedGame(
        seated_deal(held, chosen),
        turns,
        rules,
        spoken,
        _by_seat(names, chosen) if any(names) else (),
        _by_seat(read_doubles(doubles), chosen) if doubles is not None else (),
        _by_seat(scores, chosen) if scores.count(None) < len(scores) else (),
        text_of(id),
        read_time(time) if time else "",
    )


def deal_parts(hands: str | Sequence[Written], public: Written = "") -> list[Written]:
    """Three hands and the public cards, which may come with the hands or apart."""
    parts = [*split_groups(hands, NUM_SEATS + 1)] if isinstance(hands, str) else [*hands]
    if len(parts) not in (NUM_SEATS, NUM_SEATS + 1):
        raise InvalidCardsError(Message("not_a_deal", text=excerpt(hands)))
    return [*parts, public][: NUM_SEATS + 1]


def seated_deal(parts: list[Hand], landlord: int) -> Deal:
    """`parts` are the hands by player, then the public cards."""
    *hands, public = parts
    by_seat = _by_seat(hands, landlord)
    if MAX_HAND in (len(by_seat[1]), len(by_seat[2])):
        raise InvalidCardsError(Message("landlord_without_public"))
    try:
        return recorded_deal(by_seat, public)
    except InvalidCardsError:
        recorded_deal(hands, public)  # whose refusal counts the hands as the user does
        raise


def _written(items: Sequence[object]) -> list[Written]:
    """A list from JSON may hold anything, such as null for a pass."""
    return [item if isinstance(item, list | tuple) else text_of(item) for item in items]


def _by_seat(by_player: Sequence[Item], landlord: int) -> tuple[Item, ...]:
    return (*by_player[landlord:], *by_player[:landlord])


def _player_named(text: str, names: list[str]) -> int | None:
    if text in _NUMBERS:
        return _NUMBERS[text]
    if text and names.count(text) == 1:
        return names.index(text)
    if has_no_value(text):
        return None
    if (number := text.removesuffix(".0")) in _NUMBERS:
        return _NUMBERS[number]
    raise DoudizhuError(Message("not_a_landlord", text=excerpt(text)))


def _leader(moves: str | Sequence[Written], names: list[str]) -> int | None:
    """The player of the first move, if the moves name or number their players."""
    text = moves if isinstance(moves, str) else next(iter(moves), "")
    if not isinstance(text, str):
        return None
    if numbered := _NUMBERED.match(text):
        return int(numbered[1])
    who = next(iter(split_moves(text)), ("", ""))[0]
    if who.isdecimal():
        return int(who) if len(who) == 1 and int(who) < NUM_SEATS else None
    return names.index(who) if who and who in names else None


def _implied_landlord(
    parts: list[Hand], turns: list[Move], leader: int | None, bids: tuple[int, ...], rules: Rules
) -> int:
    """Whoever holds 20 cards, or leads, or won the auction; failing that, the first player."""
    hands = parts[:NUM_SEATS]
    if MAX_HAND in (sizes := list(map(len, hands))):
        return sizes.index(MAX_HAND)
    if leader or not any(bids):
        return leader or 0
    # The hands may be by seat, whoever bid first. The peasants' moves tell.
    winner = landlord_after(rules, bids)
    for seat, hand in enumerate(_by_seat(hands, winner)[1:], 1):
        if not all(move.cards in hand for move in turns[seat::NUM_SEATS]):
            return 0
    return winner
