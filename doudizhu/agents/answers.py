"""Asking a user's agent or bidder, and checking its answers. Every failure names the position."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.batch import legal_actions
from doudizhu.game.rules import ROB, STANDARD, Rules
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Ints
from doudizhu.user_code.failures import WrongAnswerError, described, with_rng

Answer = TypeVar("Answer")


def moves_one_by_one(agent: Any, views: ViewBatch, rng: np.random.Generator) -> Ints:
    """`act_batch` for an agent that has only `act`."""
    act, moves = with_rng(agent.act, rng), np.empty(len(views), np.int64)
    for place, view in enumerate(views):
        try:
            move = act(view)
        except BaseException as error:
            error.add_note(_position(view))
            raise
        if not isinstance(move, Move):
            fault = f"returned {described(move)}, but act must return a Move"
            raise _wrong(agent, fault, _position(view))
        moves[place] = move.cards.packed
    return checked_moves(agent, views, moves)


def moves_at_once(agent: Any, views: ViewBatch, rng: np.random.Generator) -> Ints:
    def ask(places: range) -> Any:
        return agent.act_batch(views.take(np.asarray(places)), rng)

    answer = _ask_all(ask, len(views), lambda place: _position(View(views.rows[place])))
    return checked_moves(agent, views, answer)


def checked_moves(agent: object, views: ViewBatch, answer: object) -> Ints:
    """Raises WrongAnswerError unless `answer` is a legal move for each view, as packed cards."""
    moves = np.asarray(answer) if isinstance(answer, np.ndarray | list | tuple) else np.empty(())
    if moves.shape != (len(views),) or moves.dtype.kind not in "iu":
        fault = (
            f"returned {described(answer)} for {len(views)} view(s), but act_batch must return"
            " one integer for each: its move's cards.packed"
        )
        raise _wrong(agent, fault, _position(View(views.rows[0])))
    moves = moves.astype(np.int64)
    for place in np.flatnonzero(legal_actions(views.rows, np.arange(len(views)), moves) < 0):
        view = View(views.rows[place])
        try:
            view.check(Move.from_packed(int(moves[place])))
        except DoudizhuError as error:
            raise _wrong(agent, f"broke the rules: {error}", _position(view)) from None
    return moves


def choices_one_by_one(bidder: Any, name: str, *arguments: Sequence[Any]) -> list[Any]:
    """`bid_batch` or `double_batch` for a bidder that has only the method `name`."""
    (checked, position), choices = _CHOICES[name], []
    for turn in zip(*arguments, strict=True):
        try:
            choice = getattr(bidder, name)(*turn)
        except BaseException as error:
            error.add_note(position(*turn))
            raise
        choices.append(checked(bidder, *turn, choice))
    return choices


def choices_at_once(bidder: Any, name: str, *arguments: Sequence[Any]) -> list[Any]:
    def ask(places: range) -> Any:
        parts = (argument[places.start : places.stop] for argument in arguments)
        return getattr(bidder, f"{name}_batch")(*parts)

    (checked, position), turns = _CHOICES[name], list(zip(*arguments, strict=True))
    answer = _ask_all(ask, len(turns), lambda place: position(*turns[place]))
    choices = answer.tolist() if isinstance(answer, np.ndarray) else answer
    if not isinstance(choices, list | tuple) or len(choices) != len(turns):
        each = "bid" if name == "bid" else "bool"
        fault = f"returned {described(answer)} for {len(turns)} hand(s), not one {each} for each"
        raise _wrong(bidder, fault, position(*turns[0]))
    return [checked(bidder, *turn, choice) for turn, choice in zip(turns, choices, strict=True)]


def _checked_double(bidder: object, doubling: Doubling, doubled: object) -> bool:
    if not isinstance(doubled, bool | np.bool_):
        fault = f"returned {described(doubled)}, but whether to double is a bool"
        raise _wrong(bidder, fault, _doubling_position(doubling))
    return bool(doubled)


def _checked_bid(bidder: object, hand: Hand, auction: Auction, bid: object) -> int:
    if not isinstance(bid, int | np.integer):
        fault = f"returned {described(bid)}, but a bid is an int"
        raise _wrong(bidder, fault, _bidding_position(hand, auction))
    try:
        return auction.bid(int(bid)).bids[-1]
    except DoudizhuError as error:
        fault = f"broke the rules: {error}"
        raise _wrong(bidder, fault, _bidding_position(hand, auction)) from None


def _ask_all(ask: Callable[[range], Answer], count: int, position: Callable[[int], str]) -> Answer:
    """If a batch fails, its places are asked about singly, to find one that fails alike."""
    try:
        return ask(range(count))
    except Exception as error:
        places = (place for place in range(count) if _raises(ask, place, type(error)))
        if (place := 0 if count == 1 else next(places, None)) is None:
            error.add_note(f"None of the batch's {count} positions fails alone; this is its first.")
        error.add_note(position(place or 0))
        raise


def _raises(ask: Callable[[range], object], place: int, kind: type[Exception]) -> bool:
    try:
        ask(range(place, place + 1))
    except Exception as error:
        return type(error) is kind
    return False


def _wrong(player: object, fault: str, position: str) -> WrongAnswerError:
    return WrongAnswerError(f"{type(player).__name__} {fault}\n{position}")


def _position(view: View) -> str:
    """As code that builds it again."""
    rules = Rules.from_kicker_flags(view.row["kicker_flags"])
    if view.bids.count(1) > 1:  # only with a robbery do the two auctions' bids read differently
        rules = replace(rules, auction=ROB)
    options = {
        "public": str(view.public),
        "rules": rules != STANDARD and rules,
        "bids": view.bids,
        "doubles": view.doubles,
    }
    arguments = [view.seat.role, str(view.hand), list(map(str, view.moves))]
    keywords = [f"{name}={value!r}" for name, value in options.items() if value]
    return f"The position: View.of({', '.join([*map(repr, arguments), *keywords])})"


def _bidding_position(hand: Hand, auction: Auction) -> str:
    return f"The position: Hand.parse('{hand}'), {auction!r}"


def _doubling_position(doubling: Doubling) -> str:
    hands = f"Hand.parse('{doubling.hand}'), Hand.parse('{doubling.public}')"
    return f"The position: Doubling({doubling.player}, {hands}, {doubling.auction!r})"


_CHOICES: dict[str, tuple[Callable[..., Any], Callable[..., str]]] = {
    "bid": (_checked_bid, _bidding_position),
    "double": (_checked_double, _doubling_position),
}
