"""The `rules` bot.

It counts a hand's cost: the fewest plays that empty it, less a credit for each play that is
likely to hold the lead. It then makes the move that leaves the least cost, with allowances for
taking the lead, for its partner and for an opponent who is nearly out.
"""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.cards.counts import highest, size
from doudizhu.game.packed.actions import ACTION_AT, ACTIONS, NUM_ACTIONS, PASS, SHAPES, Category
from doudizhu.game.packed.combinations import (
    MAX_MOVES,
    MOVE,
    beating_starts,
    group_starts,
    is_bomb,
    legal_moves,
)
from doudizhu.game.packed.engine import LANDLORD, NUM_SEATS, same_side, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Ints, Row, Rows, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost
from doudizhu.tactics.threats import count_threats, opponent_cards


class Weights(NamedTuple):
    """The terms of a move's score, in plays. Tuned by matches against the bot's own variants."""

    # How fast a play's chance to hold the lead falls with each unseen group that beats it.
    solo_risk: float = 3.4
    pair_risk: float = 3.0
    trio_risk: float = 1.3
    chain_risk: float = 0.9
    # The credit for a play that nothing unseen beats.
    solo_credit: float = 2.1
    pair_credit: float = 1.7
    trio_credit: float = 1.05
    chain_credit: float = 0.55
    bomb_credit: float = 3.8
    # Leading.
    lead_per_card: float = 0.085
    lead_regain: float = 0.55
    lead_rank: float = 0.023
    # Following.
    landlord_eagerness: float = -0.55
    peasant_eagerness: float = 0.6
    urgency: float = 6.7
    closing_eagerness: float = 1.3
    guard_rank: float = 0.023
    cover_reluctance: float = 0.18
    cover_limit: float = 0.11
    # Someone is nearly out.
    block_solo: float = 7.0
    block_pair: float = 1.2
    feed_solo: float = 3.9
    feed_pair: float = 0.75
    feed_past_landlord: float = 0.2


_WIN = 1000.0
_SURE_WIN = 100.0
_SOLO = int(Category.SOLO)

PLAN = np.dtype(
    [
        ("hold", np.float64, NUM_ACTIONS),  # the chance that an action keeps the lead
        ("cost", np.float64, NUM_ACTIONS),
        ("beatable", np.float64, NUM_ACTIONS),  # 1 if an unseen group of its kind beats it
    ]
)


class RuleBot(Agent):
    """Splits its hand into the fewest plays, keeps control cards and plays as a partner."""

    weights = Weights()

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        chosen = np.empty(len(views), np.int64)
        _choose(views.rows, self.weights, chosen)
        return chosen


@kernel
def _choose(views: Rows, weights: Weights, chosen: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    stack = np.empty(MAX_BRANCHES, BRANCH)
    plans = np.zeros(1, PLAN)
    for game, view in enumerate(views):
        count = legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        chosen[game] = moves[0].cards
        if count == 1:
            continue
        _rate_actions(view, weights, plans[0])
        best = -np.inf
        for move in moves[:count]:
            score = _score(view, move, plans[0], weights, stack)
            if score > best + 1e-9:  # rounding must not break ties: the lower move wins them
                best, chosen[game] = score, move.cards


@kernel
def _rate_actions(view: Row, weights: Weights, plan: Row) -> None:
    """Rate each action against the cards that are still out."""
    for action in range(PASS):
        main = ACTIONS[action]
        if is_bomb(action):
            plan.hold[action], plan.beatable[action] = 1.0, 0.0
            plan.cost[action] = 1.0 - weights.bomb_credit
            continue
        higher = count_threats(view, action)
        width = SHAPES[main.category].width
        if main.length > 1:
            risk, credit = weights.chain_risk, weights.chain_credit
        elif width == 1:
            risk, credit = weights.solo_risk, weights.solo_credit
        elif width == 2:
            risk, credit = weights.pair_risk, weights.pair_credit
        else:
            risk, credit = weights.trio_risk, weights.trio_credit
        plan.hold[action] = 1.0 / (1.0 + risk * higher)
        plan.cost[action] = 1.0 - credit * plan.hold[action]
        plan.beatable[action] = higher > 0


@kernel
def _score(view: Row, move: Row, plan: Row, weights: Weights, stack: Rows) -> float:
    rest = view.hand - move.cards
    if rest == 0:
        return _WIN
    cost = split_cost(rest, plan.cost, stack)
    if move.action == PASS:
        return -cost - _go_out_risk(view, view.to_beat, weights) * _partner_has_trick(view)
    score = -cost - _go_out_risk(view, move.action, weights)
    # Unbeatable plays keep the lead, and the one beatable play can go last.
    if not plan.beatable[move.action] and split_cost(rest, plan.beatable, stack) <= 1:
        return _SURE_WIN + score
    if view.to_beat == PASS:
        return score + _lead_bonus(view, move, plan, weights)
    if _partner_has_trick(view):
        return score + _cover_bonus(view, move, plan, weights)
    return score + _answer_bonus(view, move, plan, weights, cost)


@kernel
def _lead_bonus(view: Row, move: Row, plan: Row, weights: Weights) -> float:
    main = ACTIONS[move.action]
    bonus = weights.lead_per_card * size(move.cards) - weights.lead_rank * main.start
    # Lead a kind of play that the rest of the hand can win back.
    follow_ups = group_starts(view.hand - move.cards, main.category, main.length)
    follow_ups &= beating_starts(main.category, main.length, move.action)
    if follow_ups:
        best = ACTION_AT[main.category, main.length, highest(follow_ups)]
        bonus += weights.lead_regain * plan.hold[best]
    if view.seat != LANDLORD:
        partner = NUM_SEATS - view.seat
        feed = _out_chance(view, move.action, view.cards_left[partner])
        feed *= weights.feed_solo if main.category == _SOLO else weights.feed_pair
        bonus += feed if partner == view.seat + 1 else feed * weights.feed_past_landlord
    return float(bonus)


@kernel
def _answer_bonus(view: Row, move: Row, plan: Row, weights: Weights, cost: float) -> float:
    """For beating an opponent's play rather than passing."""
    bonus = weights.landlord_eagerness if view.seat == LANDLORD else weights.peasant_eagerness
    bonus += weights.urgency / view.cards_left[view.last_player]
    bonus += weights.closing_eagerness * min(max(2.0 - cost, 0.0), 2.0)
    if view.seat == NUM_SEATS - 1:  # the seat just before the landlord plays high
        bonus += weights.guard_rank * ACTIONS[move.action].start
    elif view.seat != LANDLORD and view.cards_left[NUM_SEATS - view.seat] == 1:
        bonus += weights.feed_solo * plan.hold[move.action]  # win the lead, then feed the partner
    return float(bonus)


@kernel
def _cover_bonus(view: Row, move: Row, plan: Row, weights: Weights) -> float:
    """A partner's play is topped only if it is weak and the landlord has yet to answer it."""
    landlord_is_next = view.seat == NUM_SEATS - 1
    is_weak = plan.hold[view.to_beat] < weights.cover_limit or _go_out_risk(
        view, view.to_beat, weights
    )
    if not landlord_is_next or not is_weak or is_bomb(move.action):
        return -np.inf
    return float(weights.guard_rank * ACTIONS[move.action].start - weights.cover_reluctance)


@kernel
def _go_out_risk(view: Row, action: int, weights: Weights) -> float:
    """The risk that an opponent goes out on this solo or pair."""
    if _partner_has_trick(view) and view.seat != NUM_SEATS - 1 and action == view.to_beat:
        return 0.0  # the landlord has passed on it already
    chance = max(
        _out_chance(view, action, opponent_cards(view, 1)),
        _out_chance(view, action, opponent_cards(view, 2)),
    )
    return chance * (
        weights.block_solo if ACTIONS[action].category == _SOLO else weights.block_pair
    )


@kernel
def _out_chance(view: Row, action: int, cards_left: int) -> float:
    """The share of unseen solos or pairs that beat `action`, if that is all a player has left."""
    main = ACTIONS[action]
    if main.length != 1 or not size(main.main_group) == cards_left <= 2:
        return 0.0
    groups = group_starts(unseen(view), main.category, 1)
    return size(groups & beating_starts(main.category, 1, action)) / max(size(groups), 1)


@kernel
def _partner_has_trick(view: Row) -> bool:
    return view.to_beat != PASS and same_side(view.last_player, view.seat)
