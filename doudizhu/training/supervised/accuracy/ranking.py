"""Any agent's moves for some views, its favourite first."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from doudizhu.agents.protocol import Agent, Team
from doudizhu.errors import IllegalMoveError, Message
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats


@runtime_checkable
class _RanksMoves(Protocol):
    """A `NetworkAgent`, which cannot be imported without torch."""

    def move_probabilities(self, views: ViewBatch) -> tuple[Ints, Floats, Ints]: ...


@runtime_checkable
class _Shortlists(Protocol):
    """It plays from a shortlist, which may miss the move that it gives the highest chance."""

    def best_moves(self, views: ViewBatch) -> Ints: ...


class Ranking(NamedTuple):
    """The moves of some views, end to end. An agent that ranks none has one for each view."""

    cards: Ints
    log_probabilities: Floats
    """NaN where the agent ranks no moves."""
    owners: Ints
    """The view of each move, ascending."""


def rank_moves(agent: Agent, views: ViewBatch, rng: np.random.Generator) -> Ranking:
    if not len(views):
        return Ranking(np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))
    if isinstance(agent, Team):
        return _rank_by_seat(agent, views, rng)
    if isinstance(agent, _RanksMoves):
        return _rank_by_chance(agent, views)
    cards = np.asarray(agent.act_batch(views, rng), np.int64)
    if cards.shape != (len(views),):
        raise IllegalMoveError(Message("move_count", moves=cards.size, games=len(views)))
    return Ranking(cards, np.full(len(views), np.nan), np.arange(len(views)))


def _rank_by_seat(team: Team, views: ViewBatch, rng: np.random.Generator) -> Ranking:
    parts = []
    for seat, agent in enumerate(team.agents):
        seated = np.flatnonzero(views.rows["seat"] == seat)
        cards, log_probabilities, owners = rank_moves(agent, views.take(seated), rng)
        parts.append((cards, log_probabilities, seated[owners]))
    cards, log_probabilities, owners = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(owners, kind="stable")
    return Ranking(cards[order], log_probabilities[order], owners[order])


def _rank_by_chance(agent: _RanksMoves, views: ViewBatch) -> Ranking:
    cards, log_probabilities, owners = agent.move_probabilities(views)
    merit = log_probabilities
    if isinstance(agent, _Shortlists):
        merit = np.where(cards == agent.best_moves(views)[owners], np.inf, merit)
    order = np.lexsort((-merit, owners))  # stable, so a tie goes as it does in play
    return Ranking(cards[order], log_probabilities[order], owners[order])
