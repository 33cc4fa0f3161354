"""An agent's choice beside the recorded one, turn by turn."""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.agents.ranking import rank_moves
from doudizhu.datasets.samples import Decisions, Mask
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import ACTIONS, NO_ACTION
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Ints, Rows, kernel
from doudizhu.support.sampling import Floats

_LEAST_CHANCE = 1e-12  # so that one move which a family does not offer leaves the loss finite


class Outcomes(NamedTuple):
    """One measure at each turn."""

    values: Mask | Floats
    counts: Mask
    """Whether the measure applies there."""


def compare(agent: Agent, turns: Decisions, rng: np.random.Generator) -> dict[str, Outcomes]:
    """By measure. An action is a move without its kickers, as the paper's policy chooses it.

    Kickers are those of the agent's first move with the recorded action, if it has one.
    """
    views, recorded = turns.views, turns.actions
    moves, with_recorded_action = np.empty((2, len(views)), np.int64)
    _count_moves(views.rows, recorded, moves, with_recorded_action)
    has_choice, has_other_action = moves > 1, moves > with_recorded_action

    asked = np.flatnonzero(has_choice)
    cards, log_probabilities, owners = rank_moves(agent, views.take(asked), rng)
    owners = asked[owners]
    is_recorded_action = _actions_of(views, owners, cards) == recorded[owners]
    places = np.arange(len(owners)) - np.searchsorted(owners, owners)

    def first_place(matches: Mask) -> Floats:
        first = np.where(has_choice, np.inf, 0)
        np.minimum.at(first, owners[matches], places[matches])
        return first

    move_place = first_place(cards == turns.moves["cards"][owners])
    action_place = first_place(is_recorded_action)
    chances = np.bincount(owners, np.exp(log_probabilities) * is_recorded_action, len(views))
    is_ranked = ~np.isnan(chances)
    has_kickers = (ACTIONS.kicker_count[recorded] > 0) & np.isfinite(action_place)
    return {
        "top1": Outcomes(move_place == 0, has_choice),
        "top3": Outcomes(move_place < 3, has_choice & is_ranked),
        "action": Outcomes(action_place == 0, has_other_action),
        "kickers": Outcomes(move_place == action_place, has_kickers & (with_recorded_action > 1)),
        "action_or_forced": Outcomes(action_place == 0, np.ones_like(has_choice)),
        "kickers_or_forced": Outcomes(move_place == action_place, has_kickers),
        "loss": Outcomes(-np.log(chances.clip(_LEAST_CHANCE, 1)), has_other_action & is_ranked),
    }


def _actions_of(views: ViewBatch, owners: Ints, cards: Ints) -> Ints:
    """Raises IllegalMoveError for an illegal move, as the arena would."""
    actions = np.empty_like(cards)
    _find_actions(views.rows, owners, cards, actions)
    for place in np.flatnonzero(actions == NO_ACTION):
        View(views.rows[owners[place]]).check(Move.from_packed(int(cards[place])))
    return actions


@kernel
def _find_actions(views: Rows, owners: Ints, cards: Ints, actions: Ints) -> None:
    for place, owner in enumerate(owners):
        actions[place] = engine.legal_action(views[owner], cards[place])


@kernel
def _count_moves(views: Rows, actions: Ints, legal: Ints, with_action: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for place, view in enumerate(views):
        legal[place] = legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        with_action[place] = 0
        for index in range(legal[place]):
            with_action[place] += moves[index].action == actions[place]
