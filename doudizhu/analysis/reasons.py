"""Why a move is worse than the best one, and what speaks for the best.

Each reason is a fact of the position, or a count in the sampled deals. The networks that rank the
moves give no reasons, so these are differences that a player can check, and not their thoughts.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.agents.search.agent import SearchAgent
from doudizhu.analysis.evaluation import MoveEvaluation, weighted_mean
from doudizhu.analysis.lines import NOBODY, Continuations, fewer_deals, play_on
from doudizhu.analysis.shapes import (
    broken_sets,
    count_lone_cards,
    fewest_plays,
    moves_of,
    useful_chains,
)
from doudizhu.errors import Message, translate
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import Category
from doudizhu.game.seat import Seat
from doudizhu.game.view import View

ENOUGH_DEALS = 64
"""To tell apart shares that differ by `_LEAST_GAP`."""

_LEAST_GAP = 0.15
_MOST_REASONS = 3
_HIGH_CARDS = "A2SB"
_BOMBS = Category.BOMB, Category.ROCKET
_FOURS = Category.FOUR_WITH_SOLOS, Category.FOUR_WITH_PAIRS

Events = NDArray[np.bool_]
"""Whether something happens in each deal."""


class Shares(NamedTuple):
    """Of the deals in which something happens, after each of two moves."""

    more: float
    less: float


@dataclass(frozen=True)
class _Option:
    """A move, with the facts that reasons compare."""

    view: View
    move: Move
    after: Continuations
    sample_size: float

    @property
    def left(self) -> Hand:
        return self.view.hand - self.move.cards

    @property
    def plays(self) -> int:
        return fewest_plays(self.left, _kicker_flags(self.view))

    @property
    def keeps_lead(self) -> Events:
        return np.isin(self.after.next_leader, _side_of(self.view.seat))

    @property
    def opponent_out(self) -> Events:
        return ~np.isin(self.after.first_out, [NOBODY, *_side_of(self.view.seat)])

    @property
    def partner_out(self) -> Events:
        return np.isin(self.after.first_out, _partners(self.view.seat))

    def plays_next(self, seats: Sequence[Seat]) -> Events:
        """Whether one of these seats plays cards before the mover's next turn."""
        places = [(seat - self.view.seat) % len(Seat) for seat in seats]
        plays: Events = (self.after.turns[:, places] > 0).sum(axis=1) > 0
        return plays

    def more_often(self, these: Events, those: Events) -> Shares | None:
        """None unless the gap is large, and clear of the noise of sampling."""
        weights = self.after.weights
        gap = weighted_mean(these.astype(float) - those, weights, self.sample_size)
        is_clear = gap.value >= _LEAST_GAP and gap.value > gap.margin
        return Shares(float(weights @ these), float(weights @ those)) if is_clear else None


class Wanted(NamedTuple):
    evaluation: MoveEvaluation
    moves: Sequence[Move]
    """Some of its moves, in its order and with the best."""
    deal_count: int = ENOUGH_DEALS


def explain(searcher: SearchAgent, wanted: Sequence[Wanted]) -> Iterator[list[dict[str, Any]]]:
    """For each position, the `moves` of advice: figures, reasons, the hand left and a line."""
    samples = [fewer_deals(one.evaluation.deals, one.deal_count) for one in wanted]
    tries = [
        (move, deals) for one, deals in zip(wanted, samples, strict=True) for move in one.moves
    ]
    continuations = play_on(searcher.policy, tries)
    for (evaluation, moves, _), deals in zip(wanted, samples, strict=True):
        view = evaluation.view
        options = [_Option(view, move, next(continuations), deals.sample_size) for move in moves]
        best, *others = options
        reasons = [_merits(best, others), *(_faults(option, best) for option in others)]
        yield [
            {
                **evaluation.estimates(option.move),
                "reasons": list(map(_worded, list(messages)[:_MOST_REASONS])),
                "leaves": str(option.left),
                "plays_left": option.plays,
                "line": list(map(str, option.after.likely_line())),
            }
            for option, messages in zip(options, reasons, strict=True)
        ]


def task_of(view: View) -> dict[str, str | None]:
    """The move to beat and who played it; on a lead, None for both."""
    if view.to_beat is None:
        return {"to_beat": None, "played_by": None}
    return {"to_beat": str(view.to_beat), "played_by": _last_player(view).role}


def _worded(reason: Message) -> dict[str, str]:
    for_players = {f"text_{language}": translate(reason, language) for language in ("en", "zh")}
    return {"code": reason.code, "text": str(reason), **for_players}


def _faults(option: _Option, best: _Option) -> Iterator[Message]:
    """The gravest first."""
    view, seat = option.view, option.view.seat
    if not best.left:
        yield Message("misses_going_out")
        return
    if shares := option.more_often(option.opponent_out, best.opponent_out):
        if seat == Seat.LANDLORD:
            yield Message("lets_peasant_out", share=shares.more, best=shares.less)
        else:
            yield Message("lets_landlord_out", share=shares.more, best=shares.less)
    if _follows_partner(view) and best.move.is_pass:
        yield Message("overtakes_partner", cards=view.to_beat)
    yield from _broken(option, best)
    if shares := option.more_often(best.partner_out, option.partner_out):
        yield Message("strands_partner", share=shares.less, best=shares.more)
    if shares := option.more_often(best.keeps_lead, option.keeps_lead):
        yield Message("gives_up_lead", share=shares.less, best=shares.more)
    if option.plays > best.plays:
        yield Message("more_plays", plays=option.plays, best=best.plays)
    elif (count := count_lone_cards(option.left)) > (fewer := count_lone_cards(best.left)):
        yield Message("more_lone_cards", count=count, best=fewer)
    yield from _spent(option, best)
    opponents, partners = _opponents(seat), _partners(seat)
    if shares := option.more_often(option.plays_next(opponents), best.plays_next(opponents)):
        yield Message("lets_opponent_play", share=shares.more, best=shares.less)
    if shares := option.more_often(best.plays_next(partners), option.plays_next(partners)):
        yield Message("shuts_partner_out", share=shares.less, best=shares.more)


def _broken(option: _Option, best: _Option) -> Iterator[Message]:
    """What the move breaks up and the best one does not. A bomb counts if it goes for nothing."""
    hand, move, flags = option.view.hand, option.move, _kicker_flags(option.view)
    sets, is_progress = broken_sets(hand, move), option.plays < fewest_plays(hand, flags)
    for broken in sets:
        if is_progress and broken in broken_sets(hand, best.move):
            continue
        if broken.category == Category.ROCKET:
            yield Message("breaks_rocket")
        elif broken.category == Category.BOMB:
            yield Message("breaks_bomb", cards=broken)
    if move.category in _FOURS and move.main_group in best.left:
        yield Message("bomb_with_kickers", cards=move.main_group)
    if is_progress:  # what it splits was of no use whole
        return
    for broken in [*useful_chains(hand, flags), *sets]:
        is_lost = broken.cards not in option.left and broken.cards not in move.cards
        is_kept = broken.cards in best.left or broken.cards in best.move.cards
        if is_lost and is_kept and broken.category not in _BOMBS:
            if broken in sets:
                yield Message("breaks_set", category=broken.category, cards=broken)
            else:
                yield Message("breaks_chain", category=broken.category, cards=broken)
            return


def _spent(option: _Option, best: _Option) -> Iterator[Message]:
    """Strength that the move gives away and the best one keeps."""
    move = option.move
    extra = Counter(str(move.cards)) - Counter(str(best.move.cards))
    high = Hand.from_letters("".join(rank * extra[rank] for rank in _HIGH_CARDS))
    if move.category in _BOMBS and move.cards in best.left:
        yield Message("spends_bomb", category=move.category)
    elif move.main_group == best.move.main_group and move.category == best.move.category:
        if move.kickers.packed > best.move.kickers.packed:
            yield Message("high_kickers", cards=move.kickers)
    elif high and option.left.packed < best.left.packed:
        yield Message("spends_high_cards", cards=high)
    elif move.category == best.move.category and move.beats(best.move):
        yield Message("higher_than_needed", category=move.category)


def _merits(best: _Option, others: Sequence[_Option]) -> Iterator[Message]:
    """Where the best move does better than one of the others."""
    view, move, weights = best.view, best.move, best.after.weights
    if not best.left:
        yield Message("goes_out")
        return
    if not others:
        yield Message("only_move")
        return
    if any(best.more_often(best.partner_out, other.partner_out) for other in others):
        yield Message("partner_goes_out", share=float(weights @ best.partner_out))
    if any(best.more_often(other.opponent_out, best.opponent_out) for other in others):
        yield Message("holds_opponents", share=float(weights @ ~best.opponent_out))
    if move.is_pass and _follows_partner(view):
        yield Message("leaves_partners_move", cards=view.to_beat)
    if not move.is_pass and not len(moves_of(view.unseen, _kicker_flags(view), move.action)):
        yield Message("cannot_be_beaten")
    elif (share := float(weights @ best.keeps_lead)) > 1 / 2 and any(
        best.more_often(best.keeps_lead, other.keeps_lead) for other in others
    ):
        yield Message("keeps_lead", share=share)
    plays = [other.plays for other in others]
    if best.plays <= min(plays) and best.plays < max(plays):
        yield Message("fewest_plays", plays=best.plays)
    if move.is_pass and all([*_broken(other, best), *_spent(other, best)] for other in others):
        yield Message("keeps_strength")


def _kicker_flags(view: View) -> int:
    return int(view.row["kicker_flags"])


def _last_player(view: View) -> Seat:
    return Seat(view.row["last_player"])


def _follows_partner(view: View) -> bool:
    return view.to_beat is not None and _last_player(view) in _partners(view.seat)


def _side_of(seat: Seat) -> list[Seat]:
    return [seat] if seat == Seat.LANDLORD else [Seat.DOWN, Seat.UP]


def _partners(seat: Seat) -> list[Seat]:
    return [other for other in _side_of(seat) if other != seat]


def _opponents(seat: Seat) -> list[Seat]:
    return [other for other in Seat if other not in _side_of(seat)]
