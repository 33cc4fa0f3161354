"""The inputs of DeepRocket's two networks as tensor operations. `features` defines them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.export.rules import Action, Referee, at_least, one_hot, table
from doudizhu.features.kicker import KICKER_PLANES
from doudizhu.features.layout import Layout
from doudizhu.features.policy import CONTEXT, MAX_BOMBS, PLANES, RECENT_TURNS
from doudizhu.game.hand import rank_counts
from doudizhu.game.packed.actions import (
    ACTIONS,
    NUM_CATEGORIES,
    NUM_RANKS,
    PASS,
    SHAPES,
    SMALL_JOKER,
    Category,
)
from doudizhu.game.packed.engine import (
    DEALT_CARDS,
    FULL_DECK,
    LANDLORD,
    MAX_HAND,
    MAX_TURNS,
    NUM_SEATS,
    PUBLIC_CARDS,
)


class Position(NamedTuple):
    """The graph's counterpart of a view."""

    hand: Tensor
    role: Tensor
    """[3]: 1 at the seat to move."""
    played: Tensor
    unseen: Tensor
    public_held: Tensor
    cards_left: Tensor
    """[3]: of this seat, the next and the previous."""
    bombs: Tensor
    recent: Tensor
    """[18, 15]: the last turns, oldest first."""
    recent_actions: Tensor
    """[18, 309]: all zero for a turn before the game began."""
    to_beat: Tensor
    """[309]: a pass on a lead."""


class PositionReader(nn.Module):
    def __init__(self, referee: Referee) -> None:
        super().__init__()
        turns, seats = np.arange(MAX_TURNS), np.arange(NUM_SEATS)
        self.referee = referee
        self.turns = table(turns)
        self.turns_ago = table(np.arange(RECENT_TURNS, 0, -1))
        self.turns_of_seat = table(seats[:, None] == turns % NUM_SEATS)
        self.first_cards = table(np.where(seats == LANDLORD, MAX_HAND, DEALT_CARDS))
        self.deck = table(rank_counts(np.array(FULL_DECK)))

    def forward(self, hand: Tensor, public: Tensor, moves: Tensor, turns: Tensor) -> Position:
        role = self.turns_of_seat @ (self.turns == turns).float()
        by_seat = self.turns_of_seat @ moves
        left = (self.first_cards - by_seat.sum(1)).repeat(2)
        sizes = moves.sum(1)
        is_bomb = (sizes == 4) & (moves.amax(1) == 4)
        is_rocket = (sizes == 2) & (moves[:, SMALL_JOKER:].sum(1) == 2)
        recent_turns = turns - self.turns_ago
        recent = one_hot(recent_turns, self.turns) @ moves
        actions = self.referee.readings(recent)
        return Position(
            hand=hand,
            role=role,
            played=(played := by_seat.sum(0)),
            unseen=self.deck - hand - played,
            public_held=(public - by_seat[LANDLORD]).relu(),
            cards_left=role @ torch.stack([left[seat:][:NUM_SEATS] for seat in range(NUM_SEATS)]),
            bombs=(is_bomb | is_rocket).float().sum(),
            recent=recent,
            recent_actions=actions * (recent_turns >= 0)[:, None],
            to_beat=torch.where(actions[-1, PASS] > 0, actions[-2], actions[-1]),
        )


class GroupMembers(nn.Module):
    """Which ranks lie in a main group of some category. Each row joins one or more categories."""

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        super().__init__()
        is_shortest = ACTIONS.length == SHAPES.shortest[ACTIONS.category]
        groups = ACTIONS[is_shortest & np.isin(ACTIONS.category, np.concatenate(rows))]
        cells = at_least(table(rank_counts(groups.main_group))).flatten(1)
        in_row = np.array([np.isin(groups.category, row) for row in rows]).T
        self.cells, self.all_but_one = table(cells.T), table(cells.sum(1) - 1)
        self.members = table(rank_counts(groups.ranks)[:, :, None] * in_row[:, None]).flatten(1)

    def forward(self, cells: Tensor) -> Tensor:
        """From `at_least` of some cards, [..., 15, 4], to [..., 15, rows]."""
        is_held = (cells.flatten(-2) @ self.cells - self.all_but_one).relu()
        return (is_held @ self.members).clamp(max=1).view(*cells.shape[:-1], -1)


class PolicyPlanes(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.group_members = GroupMembers([[category] for category in Category])
        self.ranks = table(rank_counts(ACTIONS.ranks) | (ACTIONS.length == 0)[:, None])
        self.categories = table(np.eye(NUM_CATEGORIES)[ACTIONS.category])

    def forward(self, position: Position) -> tuple[Tensor, Tensor]:
        """The planes and the context, as a batch of one."""
        actions = position.recent_actions
        cards = {
            "earlier": (position.played - position.recent.sum(0))[None],
            "recent": position.recent,
            "unseen": position.unseen[None],
            "hand": position.hand[None],
        }
        categories = {
            "earlier": torch.zeros(1, NUM_RANKS, NUM_CATEGORIES),
            "recent": (actions @ self.ranks)[:, :, None] * (actions @ self.categories)[:, None],
            "unseen": self.group_members(at_least(cards["unseen"])),
            "hand": self.group_members(at_least(cards["hand"])),
        }
        planes = torch.cat([at_least(_laid_out(PLANES, cards)), _laid_out(PLANES, categories)], 2)
        context = {
            "role": position.role,
            "cards_left": at_least(position.cards_left, MAX_HAND).flatten(),
            "bombs": at_least(position.bombs, MAX_BOMBS),
            "public_held": at_least(position.public_held, PUBLIC_CARDS).flatten(),
        }
        return planes.permute(1, 2, 0)[None], _laid_out(CONTEXT, context)[None]


class KickerPlanes(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        chains = Category.SOLO_CHAIN, Category.PAIR_CHAIN, Category.TRIO_CHAIN
        self.group_members = GroupMembers(
            [*([chain] for chain in chains), [Category.BOMB, Category.ROCKET]]
        )

    def standing(self, position: Position, action: Action) -> dict[str, Tensor]:
        """The fields that are the same for each kicker of a move. Each is [15, rows]."""
        return {
            "wants_pairs": (action.kicker_width == 2).float().expand(NUM_RANKS, 1),
            "is_landlord": position.role[LANDLORD].expand(NUM_RANKS, 1),
            "is_down_peasant": position.role[LANDLORD + 1].expand(NUM_RANKS, 1),
            "played": at_least(position.played),
            "main_group": at_least(action.main_group, 1),
            "down_left": at_least(position.cards_left[1], NUM_RANKS)[:, None],
            "up_left": at_least(position.cards_left[2], NUM_RANKS)[:, None],
            "unseen": at_least(position.unseen),
        }

    def forward(
        self,
        standing: dict[str, Tensor],
        rest: Tensor,
        chosen: Tensor,
        to_choose: Tensor,
        legal: Tensor,
    ) -> Tensor:
        """As a batch of one."""
        cells = at_least(rest)
        solos, pairs = torch.split(cells[:, :2] * (1 - standing["main_group"]), 1, dim=1)
        groups = "in_solo_chain", "in_pair_chain", "in_trio_chain", "in_bomb"
        fields = standing | {
            "rest": cells,
            "solos": solos,
            "pairs": pairs,
            "chosen": at_least(chosen, 1),
            "to_choose": at_least(to_choose, NUM_RANKS)[:, None],
            "legal": legal[:, None],
            **dict(zip(groups, self.group_members(cells).split(1, dim=1), strict=True)),
        }
        return torch.stack([_laid_out(plane, fields, 1) for plane in KICKER_PLANES], 2)[None]


def _laid_out(layout: Layout, fields: dict[str, Tensor], axis: int = 0) -> Tensor:
    return torch.cat([fields[field.name] for field in layout.fields], axis)
