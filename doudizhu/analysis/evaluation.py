"""What some moves are worth to the player of a view, and how sure that is."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from doudizhu.agents.search.agent import SCORE, WIN, SearchAgent
from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.move import Move
from doudizhu.game.seat import Seat
from doudizhu.game.view import View
from doudizhu.roster.loading import load_search
from doudizhu.support.sampling import Z_95, Floats

_USUAL_EFFORT = 160
_LEAST_EFFORT = 16  # with fewer deals, the margins themselves are guesses


def load_analyst(spec: str = "search") -> SearchAgent:
    judge = load_search(spec, _USUAL_EFFORT)
    if judge.effort < _LEAST_EFFORT:
        raise DoudizhuError(Message("review_effort", least=_LEAST_EFFORT))
    return judge


class Figure(NamedTuple):
    value: float
    margin: float
    """Half the 95% interval. It covers the sampling of deals, but not the networks' errors."""


class Weighing:
    """The `count` likeliest moves and any `others`, all tried in the same sampled deals."""

    def __init__(
        self, searcher: SearchAgent, view: View, count: int, others: Iterable[Move] = ()
    ) -> None:
        cards, log_probabilities = searcher.ranked_moves(view)
        wanted = [*cards[:count], view.hand.packed, *(move.cards.packed for move in others)]
        is_tried = np.isin(cards, wanted)
        trial = searcher.try_moves(view, cards[is_tried], log_probabilities[is_tried])
        order = np.argsort(-trial.merits, kind="stable")
        self.worlds = trial.worlds
        self.moves = [Move.from_packed(packed) for packed in trial.cards[order].tolist()]
        """The best first."""
        self._values = dict(zip(self.moves, trial.values[order], strict=True))
        self._share = 1.0 if view.seat == Seat.LANDLORD else 0.5

    def win(self, move: Move) -> Figure:
        return self._mean(self._values[move][:, WIN])

    def loss(self, move: Move) -> Figure:
        """The win chance that it gives up against the advised move, deal by deal."""
        return self._mean((self._values[self.moves[0]] - self._values[move])[:, WIN])

    def summary(self) -> list[dict[str, Any]]:
        return list(map(self._figures, self.moves))

    def _figures(self, move: Move) -> dict[str, Any]:
        win, score = self.win(move), self._mean(self._share * self._values[move][:, SCORE])
        return {
            "move": str(move),
            "win": round(win.value, 4),
            "win_margin": round(win.margin, 4),
            "score": round(score.value, 3),
            "score_margin": round(score.margin, 3),
        }

    def _mean(self, by_world: Floats) -> Figure:
        mean = float(by_world @ self.worlds.weights)
        variance = float((by_world - mean) ** 2 @ self.worlds.weights)
        return Figure(mean, Z_95 * (variance / self.worlds.sample_size) ** 0.5)
