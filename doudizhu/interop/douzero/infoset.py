"""Between our views and DouZero's infosets. Neither direction touches a hidden card."""

import functools
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from doudizhu.cards.counts import at_least, cards_in
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import InvalidCardsError
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.position import ForeignPlay
from doudizhu.game.rules import PRESETS
from doudizhu.game.view import View

POSITIONS = ("landlord", "landlord_down", "landlord_up")

_NUMBERS = dict(zip(DOUDIZHU_ORDER.letters, (*range(3, 15), 17, 20, 30), strict=True))
_LETTERS = {number: letter for letter, number in _NUMBERS.items()}


def numbers_of(cards: Hand) -> list[int]:
    return [_NUMBERS[letter] for letter in str(cards)]


def hand_of(numbers: Iterable[int]) -> Hand:
    try:
        return Hand.from_letters("".join(_LETTERS[number] for number in numbers))
    except KeyError as error:
        raise InvalidCardsError(f"{error} is not one of DouZero's card numbers") from None


@functools.lru_cache(maxsize=1 << 12)  # every decision reads the whole game again
def _play_of(numbers: tuple[int, ...]) -> ForeignPlay:
    move = Move(hand_of(numbers))
    return ForeignPlay(move.cards, move.action)


def view_of(infoset: Any) -> View:
    """Which move beats which is not checked, because DouZero allows a few that no preset does."""
    plays = [_play_of(tuple(cards)) for cards in infoset.card_play_action_seq]
    # DouZero tells only which public cards are still held. All played cards of those ranks were
    # public too.
    held = hand_of(infoset.three_landlord_cards).packed
    played = sum(play.cards.packed for play in plays[:: engine.NUM_SEATS])
    return View.after(
        plays,
        hand_of(infoset.player_hand_cards),
        Hand(held + cards_in(played, at_least(held, 1))),
        PRESETS["douzero"],
    )


def infoset_of(view: View) -> SimpleNamespace:
    """With new lists throughout, since RLCard's agent overwrites them."""
    turns = [move.cards for move in view.moves]
    by_seat = {position: turns[seat :: engine.NUM_SEATS] for seat, position in enumerate(POSITIONS)}
    return SimpleNamespace(
        player_position=POSITIONS[view.seat],
        player_hand_cards=numbers_of(view.hand),
        other_hand_cards=numbers_of(view.unseen),
        three_landlord_cards=numbers_of(view.public_held),
        legal_actions=[numbers_of(move.cards) for move in view.legal_moves()],
        card_play_action_seq=list(map(numbers_of, turns)),
        last_move=numbers_of(view.to_beat.cards) if view.to_beat else [],
        last_two_moves=list(map(numbers_of, [Hand(), Hand(), *turns][:-3:-1])),
        last_move_dict={
            position: numbers_of(moves[-1]) if moves else [] for position, moves in by_seat.items()
        },
        played_cards={
            position: [number for move in moves for number in numbers_of(move)]
            for position, moves in by_seat.items()
        },
        num_cards_left_dict=dict(zip(POSITIONS, view.cards_left, strict=True)),
        last_pid=POSITIONS[view.row["last_player"]],
        bomb_num=view.bombs,
    )
