"""From views to the policy's inputs, and from its outputs to moves."""

import operator
from collections.abc import Iterable

from doudizhu.errors import InvalidMoveError
from doudizhu.features.kicker import KICKER_CARDS, NUM_KICKERS
from doudizhu.features.policy import PolicyInput, policy_input
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, Category
from doudizhu.game.view import View, ViewBatch


def encode_views(views: View | Iterable[View]) -> PolicyInput:
    """`planes` [N, 15, 19, 21], `context` [N, 112] and `legal_mask` [N, 309], all uint8.

    Each view is seen from its own seat. A single view makes a batch of one.
    """
    if not isinstance(views, ViewBatch):
        views = ViewBatch.of(views) if isinstance(views, View) else ViewBatch.of(*views)
    inputs = policy_input(views)
    inputs.legal_mask[(views.rows["cards_left"] == 0).any(axis=1)] = 0  # finished games
    return inputs


def decode_action(action: int, kickers: Hand | Iterable[int] = ()) -> Move:
    """The move of one of the 309 actions. `kickers` are cards, or outputs of a kicker network.

    >>> decode_action(Move.parse("33344").action, Hand.parse("99"))
    Move('33399')
    """
    main = ACTIONS[_index("actions", action, NUM_ACTIONS)]
    if not isinstance(kickers, Hand):
        outputs = [_index("kicker outputs", output, NUM_KICKERS) for output in kickers]
        kickers = sum((Hand(int(KICKER_CARDS[output])) for output in outputs), Hand())
    group, wanted = Hand(int(main.main_group)), main.kicker_count * main.kicker_width
    what = f"action {int(action)} ({Category(main.category).label}, {group or 'no cards'})"
    if len(kickers) != wanted:
        raise InvalidMoveError(f"{what} takes {wanted} card(s) as kickers, not {len(kickers)}")
    if (move := Move(group + kickers)).action != action:
        raise InvalidMoveError(f"{what} cannot take the kickers {kickers}")
    return move


def _index(what: str, value: int, count: int) -> int:
    if not 0 <= (index := operator.index(value)) < count:
        raise InvalidMoveError(f"{what} run from 0 to {count - 1}, not {index}")
    return index
