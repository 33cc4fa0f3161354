"""Any agent's moves for some views, its favourite first."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from doudizhu.agents.protocol import Agent, Team
from doudizhu.errors import IllegalMoveError, Message
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats


class MoveProbabilities(NamedTuple):
    """The moves of some views, end to end."""

    cards: Ints
    log_probabilities: Floats
    owners: Ints
    """The view of each move, ascending."""

    @classmethod
    def merged(cls, parts: Iterable[tuple[Ints, Floats, Ints]]) -> Self:
        """Each view's moves keep their order."""
        cards, log_probabilities, owners = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(owners, kind="stable")
        return cls(cards[order], log_probabilities[order], owners[order])


class RankingAgent(Agent):
    @abstractmethod
    def ranking(self, views: ViewBatch) -> MoveProbabilities:
        """For each view, the move that it plays, and then the rest by their chances."""


def rank_moves(agent: Agent, views: ViewBatch, rng: np.random.Generator) -> MoveProbabilities:
    """An agent that ranks no moves has one for each view, with a log-probability of NaN."""
    if not len(views):
        return MoveProbabilities(np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))
    if isinstance(agent, Team):
        return _rank_by_seat(agent, views, rng)
    if isinstance(agent, RankingAgent):
        return agent.ranking(views)
    cards = np.asarray(agent.act_batch(views, rng), np.int64)
    if cards.shape != (len(views),):
        raise IllegalMoveError(Message("move_count", moves=cards.size, games=len(views)))
    return MoveProbabilities(cards, np.full(len(views), np.nan), np.arange(len(views)))


def _rank_by_seat(team: Team, views: ViewBatch, rng: np.random.Generator) -> MoveProbabilities:
    parts = []
    for seat, agent in enumerate(team.agents):
        seated = np.flatnonzero(views.rows["seat"] == seat)
        cards, log_probabilities, owners = rank_moves(agent, views.take(seated), rng)
        parts.append((cards, log_probabilities, seated[owners]))
    return MoveProbabilities.merged(parts)
