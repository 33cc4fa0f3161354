"""Advice on a move, a bid or a double, for a position that a player types in."""

from typing import Any

import numpy as np

from doudizhu.agents.search.agent import MOST_CANDIDATES, SearchAgent
from doudizhu.agents.search.beliefs import SampledDeals
from doudizhu.analysis.bids import can_weigh, evaluate_bids, evaluate_doubles
from doudizhu.analysis.evaluation import candidates_of, evaluate
from doudizhu.analysis.reasons import Wanted, explain, task_of
from doudizhu.analysis.review import verdict_of
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import DoudizhuError, Message
from doudizhu.features.layout import COUNT_ROWS
from doudizhu.game.auction import AUCTIONS, Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.seat import Seat
from doudizhu.game.view import View

_MOVES_SHOWN = 5
_HANDS_SHOWN = 3

LEAST_HAND_CHANCE = 0.3
"""Below this, a hand that was drawn once among millions can get its weight by luck.

`benchmarks/judgement.py --only hands` shows from where the chances are borne out.
"""


def advise(view: View, searcher: SearchAgent, move: Move | None = None) -> dict[str, Any]:
    """The object that `doudizhu advise --json` prints. A legal `move` is weighed with the rest."""
    asked = [] if move is None else [move]
    (evaluation,) = evaluate(searcher, [candidates_of(searcher, view, MOST_CANDIDATES, asked)])
    shown = list(dict.fromkeys([*evaluation.moves[:_MOVES_SHOWN], *asked]))
    (options,) = explain(searcher, [Wanted(evaluation, shown)])
    return {
        "seat": view.seat.role,
        **task_of(view),
        "position": {
            "hand": str(view.hand),
            "public": str(view.public),
            "moves": list(map(str, view.moves)),
            "bids": list(view.bids),
            "doubles": list(view.doubles),
        },
        "objective": searcher.objective,
        "moves": options,
        "weighed": None if move is None else {"move": str(move), **verdict_of(move, evaluation)},
        "holdings": [_holding(view, seat, evaluation.deals) for seat in Seat if seat != view.seat],
    }


def advise_bid(hand: Hand, auction: Auction, searcher: SearchAgent) -> dict[str, Any]:
    """The object that `doudizhu advise --bid --json` prints."""
    name = next(name for name, kind in AUCTIONS.items() if type(auction) is kind)
    if not can_weigh(auction):
        raise DoudizhuError(Message("auction_not_advised", name=name))
    return {
        "position": {"hand": str(hand), "auction": name, "bids": list(auction.bids)},
        "bids": evaluate_bids(hand, auction, searcher).summary(),
    }


def advise_double(doubling: Doubling, searcher: SearchAgent) -> dict[str, Any]:
    """The object that `doudizhu advise --double --json` prints."""
    cards = {"hand": str(doubling.hand), "public": str(doubling.public)}
    return {
        "seat": doubling.seat.role,
        "position": {**cards, "bids": list(doubling.auction.bids)},
        "doubles": evaluate_doubles(doubling, searcher).summary(),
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
