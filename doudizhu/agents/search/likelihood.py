"""How likely the other seats' moves were, had they held each sample of the hidden cards."""

from collections.abc import Iterator, Sequence

import numpy as np

from doudizhu.game.packed import engine
from doudizhu.game.packed.batch import HAS_CHOICE, LegalMoves, forced_moves
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.view import View, ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen
from doudizhu.support.sampling import Floats

_TURNS_SCORED = 12
# A seat may play much as the policy does, or only loosely so. Its own moves tell which.
_STYLE_SHARES = np.array([0.3, 0.7])
_TEMPERATURES = 0.25, 4.0
_RANDOM_SHARES = 0.002, 0.03
_ALIKE = 0.9  # the chance that both seats have one kind of player: two people, or one agent
_LOG_SHARES_OF_PAIRS = np.log(
    _ALIKE * np.diag(_STYLE_SHARES) + (1 - _ALIKE) * np.outer(_STYLE_SHARES, _STYLE_SHARES)
)


class MoveLikelihood:
    def __init__(self, model: SelfPlayModel) -> None:
        self._model, self._evaluator = model, Evaluator(model.device, low_precision=True)

    def of(self, views: Sequence[View], next_hands: Sequence[Ints]) -> Iterator[Floats]:
        """For each view, a log-likelihood for each hand that its next seat may hold now."""
        requests = (
            (past_views(view, turn, hands), np.full(len(hands), view.row["moves"][turn]))
            for view, hands in zip(views, next_hands, strict=True)
            for turn in _scored_turns(view)
        )
        by_turn = self._evaluator.merged(self._log_chances, requests)
        for view, hands in zip(views, next_hands, strict=True):
            by_seat = np.zeros((NUM_SEATS, len(hands), len(_STYLE_SHARES)))
            for turn in _scored_turns(view):
                by_seat[turn % NUM_SEATS] += next(by_turn)
            one, other = np.delete(by_seat, view.seat, axis=0)
            by_pair = _LOG_SHARES_OF_PAIRS + one[:, :, None] + other[:, None, :]
            yield np.logaddexp.reduce(by_pair.reshape(len(hands), -1), axis=1)

    def _log_chances(self, rows: Rows, played: Ints) -> Floats:
        """[views, styles]: of the move that was played in each."""
        log_chances = np.zeros((len(rows), len(_STYLE_SHARES)))
        (with_choice,) = np.nonzero(forced_moves(ViewBatch(rows)) == HAS_CHOICE)
        for call in self._evaluator.calls(len(with_choice)):
            places = with_choice[call]
            views = ViewBatch(rows).take(places)
            moves = LegalMoves.of(views)
            logits = self._model.fast_logits(views, moves, self._evaluator)
            is_played = moves.moves == played[places][moves.games]
            for style, (heat, share) in enumerate(zip(_TEMPERATURES, _RANDOM_SHARES, strict=True)):
                by_policy = np.exp(ragged.log_softmax_of_array(logits / heat, moves.games))
                of_played = np.bincount(moves.games, by_policy * is_played)
                chances = (1 - share) * of_played + share / np.bincount(moves.games)
                log_chances[places, style] = np.log(chances)
        return log_chances


def _scored_turns(view: View) -> list[int]:
    seat = view.seat
    return [turn for turn in range(view.row["turn"]) if turn % NUM_SEATS != seat][-_TURNS_SCORED:]


def past_views(view: View, turn: int, next_hands: Ints) -> Rows:
    """What another seat saw at an earlier `turn`, for each hand that the next seat may hold now."""
    past = np.empty(len(next_hands), engine.VIEW)
    _fill_past_views(view.row, turn, next_hands, past)
    return past


@kernel
def _fill_past_views(view: Row, turn: int, next_hands: Ints, past: Rows) -> None:
    first = past[0]
    engine.start_public(first, view.kicker_flags)
    engine.copy_bids(view, first)
    first.public, first.doubles = view.public, view.doubles
    for earlier in range(turn):
        engine.play_public(first, view.moves[earlier], widen(view.actions[earlier]))
    played_since = 0
    for later in range(turn, view.turn, NUM_SEATS):
        played_since += view.moves[later]
    is_next = first.seat == (view.seat + 1) % NUM_SEATS
    for deal, hand in enumerate(next_hands):
        past[deal] = first
        past[deal].hand = played_since + (hand if is_next else engine.unseen(view) - hand)
