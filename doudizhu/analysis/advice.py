"""Advice for a position that a player types in."""

from typing import Any

import numpy as np

from doudizhu.agents.search.agent import MOST_CANDIDATES, SearchAgent
from doudizhu.agents.search.beliefs import SampledDeals
from doudizhu.analysis.evaluation import candidates_of, evaluate
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.features.layout import COUNT_ROWS
from doudizhu.game.hand import Hand
from doudizhu.game.seat import Seat
from doudizhu.game.view import View

_MOVES_SHOWN = 5
_HANDS_SHOWN = 3

LEAST_HAND_CHANCE = 0.3
"""Below this, a hand that was drawn once among millions can get its weight by luck.

`benchmarks/judgement.py --only hands` shows from where the chances are borne out.
"""


def advise(view: View, searcher: SearchAgent) -> dict[str, Any]:
    """The object that `doudizhu advise --json` prints."""
    (evaluation,) = evaluate(searcher, [candidates_of(searcher, view, MOST_CANDIDATES)])
    return {
        "seat": view.seat.role,
        "to_beat": str(view.to_beat) if view.to_beat else None,
        "position": {
            "hand": str(view.hand),
            "public": str(view.public),
            "moves": list(map(str, view.moves)),
            "bids": list(view.bids),
            "doubles": list(view.doubles),
        },
        "objective": searcher.objective,
        "moves": evaluation.summary()[:_MOVES_SHOWN],
        "holdings": [_holding(view, seat, evaluation.deals) for seat in Seat if seat != view.seat],
    }


def likeliest_hands(deals: SampledDeals, seat: Seat) -> list[tuple[float, str]]:
    """A few, with their chances. The deals are distinct, and so are one seat's hands in them."""
    hands = map(str, map(Hand, deals.states["hands"][:, seat].tolist()))
    return sorted(zip(deals.chances.tolist(), hands, strict=True), reverse=True)[:_HANDS_SHOWN]


def _holding(view: View, seat: Seat, deals: SampledDeals) -> dict[str, Any]:
    hands = [str(Hand(packed)) for packed in deals.states["hands"][:, seat].tolist()]
    named = [one for one in likeliest_hands(deals, seat) if one[0] >= LEAST_HAND_CHANCE]
    of_named = deals.chances * np.isin(hands, [hand for _, hand in named])

    def chances(letter: str) -> list[float]:
        counts = np.array([hand.count(letter) for hand in hands])
        at_least = counts > np.arange(COUNT_ROWS)[:, None]
        # The weights are flatter than the chances, and must not contradict a hand that is named.
        bounded = np.clip(at_least @ deals.weights, at_least @ of_named, 1 - ~at_least @ of_named)
        return [round(chance, 3) for chance in bounded.tolist()]

    return {
        "seat": seat.role,
        "cards_left": view.cards_left[seat],
        "ranks": {letter: chances(letter) for letter in DOUDIZHU_ORDER.letters},
        "hands": [{"hand": hand, "chance": round(chance, 3)} for chance, hand in named],
    }
