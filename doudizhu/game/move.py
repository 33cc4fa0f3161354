"""A move: a combination of cards, or a pass."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

from doudizhu.cards.counts import at_least, contains, exactly, lowest, run, size
from doudizhu.errors import DoudizhuError, InLetters, InvalidMoveError, Message
from doudizhu.game.hand import Hand, cards_html
from doudizhu.game.packed.actions import ACE, ACTIONS, NO_ACTION, PASS, ROCKET, SHAPES, Category
from doudizhu.game.packed.combinations import action_of, beats, next_kickers
from doudizhu.game.packed.engine import FULL_DECK
from doudizhu.game.rules import ANY_KICKERS, JOKER_KICKERS, STANDARD, Rules
from doudizhu.notation.cards import Jokers, Notation, Written
from doudizhu.notation.moves import MoveList, at_move, read_move

_CHAINS = {1: Category.SOLO_CHAIN, 2: Category.PAIR_CHAIN, 3: Category.TRIO_CHAIN}


@dataclass(frozen=True, slots=True)
class Move(InLetters):
    """Cards that form a combination under some preset. No cards make a pass.

    >>> Move.parse("33344").category
    <Category.TRIO_WITH_PAIR: 8>
    """

    cards: Hand
    action: int = field(init=False, compare=False)
    """Which of the 309 actions this is."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "action", _action(self.cards, ANY_KICKERS))

    @staticmethod
    def parse(
        text: Written, rules: Rules = STANDARD, *, jokers: Jokers = None, numbers: str | None = None
    ) -> "Move":
        """Read a pass or cards. Raises InvalidMoveError, saying why, unless `rules` allow it."""
        move = read_move(text, Notation.of(jokers, numbers), Move.from_letters)
        move.check_kickers(rules)
        return move

    @staticmethod
    @functools.lru_cache(maxsize=1 << 14)
    def from_letters(letters: str) -> "Move":
        """Read the letters 3456789TJQKA2SB and nothing else."""
        return Move.from_packed(Hand.from_letters(letters).packed)

    @staticmethod
    @functools.lru_cache(maxsize=1 << 15)
    def from_packed(cards: int) -> "Move":
        return Move(Hand(cards))

    @property
    def is_pass(self) -> bool:
        return self.action == PASS

    @property
    def category(self) -> Category:
        return Category(ACTIONS[self.action].category)

    @property
    def main_group(self) -> Hand:
        return Hand(int(ACTIONS[self.action].main_group))

    @property
    def kickers(self) -> Hand:
        return self.cards - self.main_group

    def beats(self, other: "Move") -> bool:
        return beats(self.action, other.action)

    def check_kickers(self, rules: Rules) -> None:
        """Raise InvalidMoveError if these rules forbid the move's kickers."""
        _action(self.cards, rules.kicker_flags)

    def __str__(self) -> str:
        return str(self.cards) or "pass"

    def __repr__(self) -> str:
        return f"Move('{self}')"

    def _repr_html_(self) -> str:
        return cards_html(str(self.cards)) or "pass"


def moves_by_turn(written: MoveList, ranks: Sequence[str], turns: Sequence[int]) -> list[Move]:
    """The turns that are not in `turns` are passes. A refusal names its move."""
    moves = [Move.from_letters("")] * (turns[-1] + 1 if turns else 0)
    turn = 0
    try:
        for turn, letters in zip(turns, ranks, strict=True):
            moves[turn] = Move.from_letters(letters)
    except DoudizhuError as error:
        raise at_move(written, turns.index(turn), error) from None
    return moves


@functools.cache
def all_moves(rules: Rules) -> tuple[Move, ...]:
    """Every move that the rules have, in the order of the actions."""
    moves = []
    for action, main_group in enumerate(ACTIONS.main_group.tolist()):
        if not ACTIONS[action].kicker_count:
            moves.append(Move.from_packed(main_group))
            continue
        kickers = 0
        while kickers := next_kickers(FULL_DECK, action, rules.kicker_flags, kickers):
            moves.append(Move.from_packed(main_group + kickers))
    return tuple(moves)


def _action(cards: Hand, flags: int) -> int:
    action = action_of(cards.packed, flags)
    if action == NO_ACTION:
        raise InvalidMoveError(
            Message("not_a_combination", cards=cards, reason=_reason(cards.packed, flags))
        )
    return action


def _reason(cards: int, flags: int) -> Message:
    """The rule that a player who tries these cards has most likely overlooked."""
    if action_of(cards, ANY_KICKERS) != NO_ACTION:
        if contains(cards, ACTIONS[ROCKET].main_group) and not flags & JOKER_KICKERS:
            return Message("joker_kickers")
        return Message("repeated_kickers")
    ranks = at_least(cards, 1)
    for width, chain in _CHAINS.items():
        if cards == ranks * width:
            return _chain_reason(ranks, chain)
    if exactly(cards, 4):
        return Message("four_kickers")
    if size(exactly(cards, 3)) == 1:
        return Message("trio_kickers")
    if exactly(cards, 3):
        return Message("plane_kickers")
    return Message("mixed_groups")


def _chain_reason(ranks: int, chain: Category) -> Message:
    shortest = SHAPES[chain].shortest
    is_too_high, has_gap = ranks > run(0, ACE + 1), ranks != run(lowest(ranks), size(ranks))
    if size(ranks) >= shortest:
        return Message("chain_too_high") if is_too_high else Message("chain_with_gap")
    if is_too_high or has_gap:  # so few scattered ranks were hardly meant as a chain
        return Message("different_ranks", category=chain, shortest=shortest)
    return Message("chain_too_short", category=chain, shortest=shortest)
