"""Advice for a position that a player types in."""

from typing import Any

import numpy as np

from doudizhu.agents.search.agent import MOST_CANDIDATES, SearchAgent
from doudizhu.agents.search.beliefs import SampledDeals
from doudizhu.analysis.evaluation import MoveEvaluation
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.features.layout import COUNT_ROWS
from doudizhu.game.hand import Hand
from doudizhu.game.seat import Seat
from doudizhu.game.view import View

_MOVES_SHOWN = 5
_HANDS_SHOWN = 3
_LEAST_HAND_CHANCE = 0.05


def advise(view: View, searcher: SearchAgent) -> dict[str, Any]:
    """The object that `doudizhu advise --json` prints."""
    evaluation = MoveEvaluation(searcher, view, MOST_CANDIDATES)
    return {
        "seat": view.seat.role,
        "to_beat": str(view.to_beat) if view.to_beat else None,
        "moves": evaluation.summary()[:_MOVES_SHOWN],
        "holdings": [_holding(view, seat, evaluation.deals) for seat in Seat if seat != view.seat],
    }


def _holding(view: View, seat: Seat, deals: SampledDeals) -> dict[str, Any]:
    hands = [str(Hand(packed)) for packed in deals.states["hands"][:, seat].tolist()]

    def chances(letter: str) -> list[float]:
        counts = np.array([hand.count(letter) for hand in hands])
        at_least = counts > np.arange(COUNT_ROWS)[:, None]
        return [round(chance, 3) for chance in (at_least @ deals.weights).tolist()]

    likeliest = sorted(zip(deals.weights.tolist(), hands, strict=True), reverse=True)
    return {
        "seat": seat.role,
        "cards_left": view.cards_left[seat],
        "ranks": {letter: chances(letter) for letter in DOUDIZHU_ORDER.letters},
        "hands": [
            {"hand": hand, "chance": round(chance, 3)}
            for chance, hand in likeliest[:_HANDS_SHOWN]
            if chance >= _LEAST_HAND_CHANCE
        ],
    }
