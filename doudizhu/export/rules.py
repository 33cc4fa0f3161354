"""The rules of card play as tensor operations of fixed shapes, on float32 counts by rank.

The tables come from the kernels. They rest on one fact: apart from the two jokers, whether cards
make a certain action can be judged rank by rank, and by their total.
"""

import functools
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from doudizhu.features.layout import COUNT_ROWS
from doudizhu.game.hand import rank_counts
from doudizhu.game.move import all_moves
from doudizhu.game.packed.actions import (
    ACTIONS,
    BIG_JOKER,
    NUM_ACTIONS,
    NUM_RANKS,
    PASS,
    SMALL_JOKER,
)
from doudizhu.game.packed.combinations import beats, is_bomb
from doudizhu.game.rules import ANY_PRESET, Rules
from doudizhu.interop.onnx.contract import RULES

COUNTS = np.arange(COUNT_ROWS + 1)
"""How many cards of one rank there can be."""
_RANKS = np.arange(NUM_RANKS)
_MOST_AFTER_THE_FIRST = (ACTIONS.kicker_width * (ACTIONS.kicker_count - 1)).max()
_LACKING = -100  # so that no other ranks can make up for a missing part of the main group


def table(values: ArrayLike) -> Tensor:
    return nn.Buffer(torch.tensor(np.asarray(values, np.float32)))


def one_hot(values: Tensor, choices: Tensor) -> Tensor:
    return (values[..., None] == choices).float()


def at_least(numbers: Tensor, most: int = COUNT_ROWS) -> Tensor:
    """A new last axis: whether each number is at least 1, 2, ... `most`."""
    return (numbers[..., None] - torch.arange(float(most))).clamp(0, 1)


class Action(NamedTuple):
    """One of the 309, under some rules."""

    main_group: Tensor
    kicker_width: Tensor
    kicker_cards: Tensor
    usable: Tensor
    """[rank, count]: the most cards that it can use, out of that many of that rank."""
    parts_jokers: Tensor
    """1 if either joker may be a kicker, but not both."""


class Referee(nn.Module):
    """`rules` is always a scalar: a place in `RULES`."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = table(COUNTS)
        self.usable = table([_usable(rules) for rules in RULES.values()])
        self.main_groups = table(rank_counts(ACTIONS.main_group))
        self.kicker_widths = table(ACTIONS.kicker_width)
        self.kicker_cards = table(ACTIONS.kicker_width * ACTIONS.kicker_count)
        self.sizes = table(self.main_groups.sum(1) + self.kicker_cards)
        self.answers = table(_answers())
        self.any_preset = list(RULES.values()).index(ANY_PRESET)

    def legal_actions(self, hand: Tensor, to_beat: Tensor, rules: Tensor) -> Tensor:
        """[309]. `to_beat` is a row of `readings`."""
        unknown = torch.full((1,), 0.5)  # it wins the argmax only if no action fits
        answers = _row(self.answers, torch.cat([to_beat, unknown]).argmax())
        return answers * (self._usable_cards(hand, _row(self.usable, rules)) >= self.sizes)

    def readings(self, cards: Tensor, rules: Tensor | None = None) -> Tensor:
        """[..., 309]: 1 at the action that the cards make, if any. By default, under any preset."""
        usable = self.usable[self.any_preset] if rules is None else _row(self.usable, rules)
        uses_enough = self._usable_cards(cards, usable) == self.sizes
        return (uses_enough & (cards.sum(-1, keepdim=True) == self.sizes)).float()

    def action(self, index: Tensor, rules: Tensor) -> Action:
        usable = _row(_row(self.usable, rules), index)
        return Action(
            _row(self.main_groups, index),
            _row(self.kicker_widths, index),
            _row(self.kicker_cards, index),
            usable[:-1].view(NUM_RANKS, len(COUNTS)),
            -usable[-1],
        )

    def _usable_cards(self, cards: Tensor, usable: Tensor) -> Tensor:
        """[..., 309]: the most of these cards that could go into each action."""
        both_jokers = cards[..., SMALL_JOKER:BIG_JOKER] * cards[..., BIG_JOKER:]
        cells = torch.cat([one_hot(cards, self.counts).flatten(-2), both_jokers], -1)
        return nn.functional.linear(cells, usable)


class KickerRules(nn.Module):
    """Which rank may give the next kicker, when kickers are chosen from the lowest up."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = table(COUNTS)
        self.more = table(np.arange(_MOST_AFTER_THE_FIRST + 1))
        self.is_above = table(_RANKS[None] > _RANKS[:, None])
        self.is_below = table(_RANKS[None] < _RANKS[:, None])
        self.needs_a_joker = table(np.outer(_RANKS < BIG_JOKER, self.more > 0))

    def endings(self, hand: Tensor, action: Action) -> tuple[Tensor, Tensor]:
        """What `next_ranks` needs to know of the hand.

        [rank, count]: whether the move may have so many kicker cards of that rank.
        [rank, count, more]: whether the hand has those, and `more` others of higher ranks.
        """
        spare = (hand * (action.main_group == 0))[:, None]
        is_allowed = (action.usable == self.counts).float()
        # A rank may allow four kickers and not three, so its share depends on how many are wanted.
        offered = one_hot(torch.minimum(spare, self.more), self.counts)
        shares = (offered * action.usable.relu()[:, None]).sum(2)
        lost = action.parts_jokers * hand[SMALL_JOKER] * hand[BIG_JOKER] * self.needs_a_joker
        has_more = self.is_above @ shares - lost >= self.more
        return is_allowed, (is_allowed * (self.counts <= spare))[:, :, None] * has_more[:, None]

    def next_ranks(self, endings: tuple[Tensor, Tensor], chosen: Tensor, wanted: Tensor) -> Tensor:
        """[15], after the kicker cards `chosen`, while `wanted` more cards are to come."""
        is_allowed, can_end = endings
        added = self.counts - chosen[:, None]
        fits = one_hot(wanted - added, self.more) * can_end * added[:, :, None].clamp(0, 1)
        is_unfinished = chosen * ((added == 0) * (1 - is_allowed)).sum(1)
        is_in_order = self.is_above @ chosen + self.is_below @ is_unfinished == 0
        return fits.flatten(1).amax(1) * is_in_order


def _row(rows: Tensor, index: Tensor) -> Tensor:
    """`rows[index]` would be traced as a Python number."""
    return rows.index_select(0, index.reshape(1))[0]


@functools.cache
def _usable(rules: Rules) -> NDArray[np.int64]:
    """[309, 76]: the flattened `Action.usable`, and then minus `parts_jokers`."""
    moves = all_moves(rules)
    counts = rank_counts(np.array([move.cards.packed for move in moves]))
    actions = np.array([move.action for move in moves])
    used = np.full((NUM_ACTIONS, NUM_RANKS, len(COUNTS)), _LACKING)
    used[actions[:, None], _RANKS, counts] = counts
    usable = np.maximum.accumulate(used, axis=2)
    parts_jokers = usable[:, SMALL_JOKER:, 1].min(axis=1) > 0
    parts_jokers[actions[counts[:, SMALL_JOKER:].all(axis=1)]] = False
    return np.column_stack([usable.reshape(NUM_ACTIONS, -1), -1 * parts_jokers])


@functools.cache
def _answers() -> NDArray[np.bool_]:
    """[310, 309]: what may follow each action, and then cards that no preset knows."""
    actions = range(NUM_ACTIONS)
    answers = np.array(
        [
            *([beats(ours, theirs) for ours in actions] for theirs in actions),
            [*map(is_bomb, actions)],
        ]
    )
    answers[:, PASS] = np.arange(len(answers)) != PASS
    return answers
