"""Our agents in DouZero's engine."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.game import engine
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.rules import PRESETS
from doudizhu.game.view import View

_NUMBERS = dict(zip(DOUDIZHU_ORDER.letters, (*range(3, 15), 17, 20, 30), strict=True))
_LETTERS = {number: letter for letter, number in _NUMBERS.items()}


class DouZeroPlayer:
    """Has DouZero's `act(infoset)`. It keeps no state, so one serves every seat and game."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._rng = np.random.default_rng(0)

    def act(self, infoset: Any) -> list[int]:
        legal: list[list[int]] = infoset.legal_actions
        if len(legal) == 1:
            return legal[0]
        move = [_NUMBERS[card] for card in str(self._agent.act(view_of(infoset), self._rng).cards)]
        # DouZero misranks a few planes, and so refuses some true answers to them. Then pass.
        return move if move in legal else legal[-1]


def view_of(infoset: Any) -> View:
    """Built from the seat's hand and the public history alone.

    The moves are not checked, because DouZero allows a few that no preset does.
    """
    view = np.zeros(1, engine.VIEW)[0]
    engine.begin(view, PRESETS["douzero"].kicker_flags)
    for cards in infoset.card_play_action_seq:
        move = Move(_hand(cards))
        engine.announce(view, move.cards.packed, move.action)
    view["hand"] = _hand(infoset.player_hand_cards).packed
    # DouZero tells only which public cards are still held. This makes `public_held` come out right.
    view["public"] = _hand(infoset.three_landlord_cards).packed + view["played"][engine.LANDLORD]
    return View(view)


def _hand(numbers: Iterable[int]) -> Hand:
    return Hand.from_letters("".join(_LETTERS[number] for number in numbers))
