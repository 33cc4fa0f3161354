"""The values of some moves to the player of a view, with their margins."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from doudizhu.agents.search.agent import SearchAgent
from doudizhu.agents.search.rollouts import SCORE, WIN
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.move import Move
from doudizhu.game.scoring import SEAT_SHARES
from doudizhu.game.view import View
from doudizhu.roster.loading import load_search
from doudizhu.roster.specs import Search, parse_source
from doudizhu.support.sampling import Z_95, Floats

_USUAL_EFFORT = 160
_LEAST_EFFORT = 16  # with fewer deals, the margins themselves are unreliable


def load_analyst(name: str = "search") -> SearchAgent:
    """The search that gives advice and reviews."""
    search = parse_source(name)
    if not isinstance(search, Search):
        raise DoudizhuError(Message("not_a_search", name=excerpt(name)))
    analyst = load_search(search, _USUAL_EFFORT)
    if analyst.effort < _LEAST_EFFORT:
        raise DoudizhuError(Message("review_effort", least=_LEAST_EFFORT))
    return analyst


class Estimate(NamedTuple):
    value: float
    margin: float
    """Half the 95% interval. It covers the sampling of deals, but not the networks' errors."""


class MoveEvaluation:
    """The `count` likeliest moves and any `others`, all rolled out in the same sampled deals."""

    def __init__(
        self, searcher: SearchAgent, view: View, count: int, others: Iterable[Move] = ()
    ) -> None:
        ranked = searcher.ranked_moves(view)
        wanted = [*ranked.cards[:count], view.hand.packed, *(move.cards.packed for move in others)]
        (result,) = searcher.evaluate([ranked.take(np.flatnonzero(np.isin(ranked.cards, wanted)))])
        order = np.argsort(-result.scores, kind="stable")
        self.deals = result.deals
        self.moves = [Move.from_packed(packed) for packed in result.cards[order].tolist()]
        """The best first."""
        self._values = dict(zip(self.moves, result.values[order], strict=True))
        self._share = abs(SEAT_SHARES[view.seat])

    def win(self, move: Move) -> Estimate:
        return self._mean(self._values[move][:, WIN])

    def loss(self, move: Move) -> Estimate:
        """The win chance that it gives up against the advised move, deal by deal."""
        return self._mean((self._values[self.moves[0]] - self._values[move])[:, WIN])

    def summary(self) -> list[dict[str, Any]]:
        return list(map(self._estimates, self.moves))

    def _estimates(self, move: Move) -> dict[str, Any]:
        win, score = self.win(move), self._mean(self._share * self._values[move][:, SCORE])
        return {
            "move": str(move),
            "win": round(win.value, 4),
            "win_margin": round(win.margin, 4),
            "score": round(score.value, 3),
            "score_margin": round(score.margin, 3),
        }

    def _mean(self, by_deal: Floats) -> Estimate:
        mean = float(by_deal @ self.deals.weights)
        variance = float((by_deal - mean) ** 2 @ self.deals.weights)
        return Estimate(mean, Z_95 * (variance / self.deals.sample_size) ** 0.5)
