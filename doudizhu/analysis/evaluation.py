"""The values of some moves to the player of a view, with their margins."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from doudizhu.agents.search.agent import Candidates, MoveValues, SearchAgent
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
_DIGITS = {WIN: 4, SCORE: 3}
# The networks err too, so a gap this small decides nothing, however many deals agree on it.
_LEAST_GAP = {WIN: 0.02, SCORE: 0.05}


def load_analyst(name: str = "search") -> SearchAgent:
    """The search that gives advice and reviews."""
    search = parse_source(name)
    if not isinstance(search, Search):
        raise DoudizhuError(Message("not_a_search", name=excerpt(name)))
    analyst = load_search(search, _USUAL_EFFORT)
    if analyst.effort < _LEAST_EFFORT:
        raise DoudizhuError(Message("review_effort", least=_LEAST_EFFORT))
    return analyst


def quicker(analyst: SearchAgent, times: int) -> SearchAgent:
    """The same networks with fewer deals, but enough for margins."""
    quick = copy.copy(analyst)
    quick.effort = min(max(analyst.effort // times, _LEAST_EFFORT), analyst.effort)
    return quick


class Measured(NamedTuple):
    value: float
    margin: float
    """Half the 95% interval. It covers the sampling of deals, but not the networks' errors."""


def weighted_mean(by_deal: Floats, weights: Floats, sample_size: float) -> Measured:
    mean = float(by_deal @ weights)
    variance = float((by_deal - mean) ** 2 @ weights)
    return Measured(mean, Z_95 * (variance / sample_size) ** 0.5)


class MoveEvaluation:
    """Moves of one view, all rolled out in the same sampled deals.

    They are ranked by the figure that is shown: the win chance, or the score if that is the
    `objective`. The search's own ranking, which also counts the policy, only breaks ties.
    """

    def __init__(self, view: View, result: MoveValues, objective: str) -> None:
        moves = [Move.from_packed(packed) for packed in result.cards.tolist()]
        share = abs(SEAT_SHARES[view.seat])
        self.view, self.deals = view, result.deals
        self._aim = SCORE if objective == "score" else WIN
        self._values = dict(zip(moves, result.values * [1, share], strict=True))
        by_search = [moves[place] for place in np.argsort(-result.scores, kind="stable")]
        self._agent_choice = by_search[0]
        self.moves = sorted(by_search, key=lambda move: -self._shown(move, self._aim).value)
        """The best first."""

    def win(self, move: Move) -> Measured:
        return self._shown(move, WIN)

    def loss(self, move: Move) -> Measured:
        """The win chance that it gives up against the best move."""
        return self._gap(move, WIN)

    def may_beat(self, move: Move, by: float) -> list[Move]:
        """The moves that, for all that their margins say, may gain this much win chance on it."""
        gaps = {one: (values - self._values[move])[:, WIN] for one, values in self._values.items()}
        return [one for one in self.moves if sum(self._mean(gaps[one], _DIGITS[WIN])) >= by]

    def is_close(self, move: Move) -> bool:
        """Whether it is too close to the best move to call."""
        gap = self._gap(move, self._aim)
        return move != self.moves[0] and gap.value <= max(gap.margin, _LEAST_GAP[self._aim])

    def estimates(self, move: Move) -> dict[str, Any]:
        win, score = self._shown(move, WIN), self._shown(move, SCORE)
        return {
            "move": str(move),
            "win": win.value,
            "win_margin": win.margin,
            "score": score.value,
            "score_margin": score.margin,
            "too_close": self.is_close(move),
            "agent_choice": move == self._agent_choice,
        }

    def _shown(self, move: Move, kind: int) -> Measured:
        return self._mean(self._values[move][:, kind], _DIGITS[kind])

    def _gap(self, move: Move, kind: int) -> Measured:
        """Paired by deal, so its margin is often far below those of the two moves."""
        gaps = self._values[self.moves[0]] - self._values[move]
        margin = self._mean(gaps[:, kind], _DIGITS[kind]).margin
        best, own = (self._shown(one, kind).value for one in (self.moves[0], move))
        return Measured(round(best - own, _DIGITS[kind]), margin)

    def _mean(self, by_deal: Floats, digits: int) -> Measured:
        mean, margin = weighted_mean(by_deal, self.deals.weights, self.deals.sample_size)
        return Measured(round(mean, digits), round(margin, digits))


def candidates_of(
    searcher: SearchAgent, view: View, count: int, others: Iterable[Move] = ()
) -> Candidates:
    """The `count` likeliest moves, any move that goes out, and `others`."""
    ranked = searcher.ranked_moves(view)
    wanted = [*ranked.cards[:count], view.hand.packed, *(move.cards.packed for move in others)]
    return ranked.take(np.flatnonzero(np.isin(ranked.cards, wanted)))


def evaluate(searcher: SearchAgent, positions: Sequence[Candidates]) -> list[MoveEvaluation]:
    """Several positions at once share the networks' calls."""
    results = zip(positions, searcher.evaluate(positions), strict=True)
    return [MoveEvaluation(one.view, result, searcher.objective) for one, result in results]
