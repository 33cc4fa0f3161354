"""The weaker levels: a good policy that chooses loosely, and loses track of the played cards."""

import numpy as np
from numpy.typing import NDArray

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent
from doudizhu.game.hand import packed_counts, rank_counts
from doudizhu.game.packed.actions import NO_ACTION, PASS
from doudizhu.game.packed.engine import FULL_DECK, LANDLORD, NUM_SEATS, legal_action
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.family import CardModel
from doudizhu.support.jit import Ints, Rows, kernel

# A mistake is still one of the policy's first few moves, and none that it finds absurd.
PLAUSIBLE_MOVES, _PLAUSIBLE_MARGIN = 5, 25.0
_NEARLY_OUT = 2  # cards


class CasualAgent(Agent):
    """`forgetfulness` is the share of its turns at which it does not know which cards are gone.

    It plays its best wherever a partner relies on it, and goes out whenever it can.
    """

    def __init__(self, model: CardModel, temperature: float, forgetfulness: float) -> None:
        self._policy = NetworkAgent(model)
        self._temperature, self._forgetfulness = temperature, forgetfulness

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        moves: Ints = views.rows["hand"].copy()
        stays_in, relies = ~_can_go_out(views.rows), partner_relies(views)
        careful, casual = np.flatnonzero(stays_in & relies), np.flatnonzero(stays_in & ~relies)
        moves[careful] = self._policy.best_moves(views.take(careful))
        moves[casual] = self._loose_moves(views.take(casual), rng)
        return moves

    def _loose_moves(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        forgets = rng.random(len(views)) < self._forgetfulness
        cards, logits, owners = self._policy.move_probabilities(misremembered(views, forgets, rng))
        plausible = ragged.top(logits, owners, PLAUSIBLE_MOVES, _PLAUSIBLE_MARGIN)
        cards, logits, owners = cards[plausible], logits[plausible], owners[plausible]
        noise = self._temperature * rng.gumbel(size=len(owners))
        moves: Ints = cards[ragged.argmax(logits + noise, owners)]
        return moves


@kernel
def _can_go_out(views: Rows) -> NDArray[np.bool_]:
    can = np.empty(len(views), np.bool_)
    for place, view in enumerate(views):
        can[place] = legal_action(view, view.hand) != NO_ACTION
    return can


def partner_relies(views: ViewBatch) -> NDArray[np.bool_]:
    """Where a peasant could beat its partner's play, or another seat is about to go out."""
    rows = views.rows
    follows_partner = (rows["to_beat"] != PASS) & (rows["last_player"] != LANDLORD)
    is_other = np.arange(NUM_SEATS) != rows["seat"][:, None]
    is_ending = (is_other & (rows["cards_left"] <= _NEARLY_OUT)).any(axis=1)
    relies: NDArray[np.bool_] = (rows["seat"] != LANDLORD) & (follows_partner | is_ending)
    return relies


def misremembered(
    views: ViewBatch, forgets: NDArray[np.bool_], rng: np.random.Generator
) -> ViewBatch:
    """Where it `forgets`, any cards may be those that the others played before the last round."""
    views = views.take(np.arange(len(views)))
    for place in np.flatnonzero(forgets):
        row = views.rows[place]
        played, turns = row["played"], range(max(row["turn"] - 2, 0), row["turn"])
        last_round = {turn % NUM_SEATS: row["moves"][turn] for turn in turns}
        pool = FULL_DECK - row["hand"] - played[row["seat"]] - sum(last_round.values())
        for seat, last_move in last_round.items():
            count = rank_counts(played[seat] - last_move).sum()
            drawn = packed_counts(rng.multivariate_hypergeometric(rank_counts(pool), count))
            played[seat], pool = last_move + drawn, pool - drawn
        row["public"] = 0
    return views
