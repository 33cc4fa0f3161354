"""How likely the other seats' moves were, had they held each sample of the hidden cards."""

import numpy as np

from doudizhu.game.packed import engine
from doudizhu.game.packed.batch import LegalMoves
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen
from doudizhu.support.sampling import Floats

_TURNS_SCORED = 12
# A seat may play much as the policy does, or only loosely so. Its own moves tell which.
_STYLE_SHARES = np.array([0.3, 0.7])
_TEMPERATURES = 0.5, 4.0
_RANDOM_SHARES = 0.002, 0.03
_STYLES = len(_STYLE_SHARES)
_ALIKE = 0.9  # the chance that both seats have one kind of player: two people, or one agent
_LOG_SHARES_OF_PAIRS = np.log(
    _ALIKE * np.diag(_STYLE_SHARES) + (1 - _ALIKE) * np.outer(_STYLE_SHARES, _STYLE_SHARES)
)


QUESTION = np.dtype([("game", np.int64), ("turn", np.int64), ("sample", np.int64)])
"""How likely was the move at an earlier turn of a game, in one sample of its hidden cards?"""


class MoveLikelihood:
    def __init__(self, model: SelfPlayModel) -> None:
        self._model, self._evaluator = model, Evaluator(model.device, low_precision=True)

    def of(self, views: ViewBatch, next_hands: Ints, owners: Ints) -> Floats:
        """A log-likelihood for each hand that the next seat may hold in the view that owns it."""
        questions, sizes = _questions(views.rows, owners)
        by_seat = np.zeros((len(next_hands), 2, _STYLES))
        for part in self._evaluator.joined(sizes.tolist()):
            asked, past = past_choices(views.rows, next_hands, questions[part])
            for call in self._evaluator.calls(len(asked)):
                moves = LegalMoves.of(choices := ViewBatch(past[call]))
                logits = self._model.fast_logits(choices, moves, self._evaluator)
                _add_log_chances(views.rows, asked[call], moves, logits, by_seat)
        by_pair = _LOG_SHARES_OF_PAIRS + by_seat[:, 0, :, None] + by_seat[:, 1, None, :]
        likelihoods: Floats = np.logaddexp.reduce(by_pair.reshape(len(next_hands), -1), axis=1)
        return likelihoods


@kernel
def _questions(views: Rows, owners: Ints) -> tuple[Rows, Ints]:
    """By view, then by the other seats' last turns, then by sample; and how many each turn has."""
    questions = np.empty(len(owners) * _TURNS_SCORED, QUESTION)
    sizes, found, turns, stop = np.empty(len(views) * _TURNS_SCORED, np.int64), 0, 0, 0
    for place, view in enumerate(views):
        start, stop = stop, ragged.end_of(owners, stop)
        for turn in range(max(view.turn - _TURNS_SCORED // 2 * NUM_SEATS, 0), view.turn):
            if turn % NUM_SEATS != view.seat:
                sizes[turns], turns = stop - start, turns + 1
                for sample in range(start, stop):
                    question, found = questions[found], found + 1
                    question.game, question.turn, question.sample = place, turn, sample
    return questions[:found], sizes[:turns]


@kernel
def past_choices(views: Rows, next_hands: Ints, questions: Rows) -> tuple[Rows, Rows]:
    """The questions in which the seat had a choice, and what it saw then."""
    asked, past = np.empty_like(questions), np.empty(len(questions), engine.VIEW)
    public, moves = np.zeros(1, engine.VIEW), np.empty(MAX_MOVES, MOVE)
    found, rewound, played_since = 0, (-1, -1), 0
    for question in questions:
        view, then = views[question.game], public[0]
        if (question.game, question.turn) != rewound:
            rewound, played_since = (
                (question.game, question.turn),
                _rewind(view, question.turn, then),
            )
        hand = next_hands[question.sample]
        is_next = then.seat == (view.seat + 1) % NUM_SEATS
        then.hand = played_since + (hand if is_next else engine.unseen(view) - hand)
        if legal_moves(then.hand, then.to_beat, then.kicker_flags, moves) > 1:
            asked[found], past[found] = question, then
            found += 1
    return asked[:found], past[:found]


@kernel
def _rewind(view: Row, turn: int, past: Row) -> int:
    """Set the public part of `past`, and return the cards that its seat has played since."""
    engine.start_public(past, view.kicker_flags)
    engine.copy_bids(view, past)
    past.public, past.doubles = view.public, view.doubles
    for earlier in range(turn):
        engine.play_public(past, view.moves[earlier], widen(view.actions[earlier]))
    played_since = 0
    for later in range(turn, view.turn, NUM_SEATS):
        played_since += view.moves[later]
    return played_since


@kernel
def _add_log_chances(
    views: Rows, asked: Rows, moves: LegalMoves, logits: Floats, by_seat: Floats
) -> None:
    """Of the move that was made, to `by_seat`: [sample, next seat or the one before, style]."""
    stop = 0
    for question in asked:
        start, stop, view = stop, ragged.end_of(moves.games, stop), views[question.game]
        other, best = (question.turn - view.seat) % NUM_SEATS - 1, logits[start:stop].max()
        for style in range(_STYLES):
            total = of_played = 0.0
            for move in range(start, stop):
                weight = np.exp((logits[move] - best) / _TEMPERATURES[style])
                total += weight
                of_played += weight * (moves.moves[move] == view.moves[question.turn])
            share = _RANDOM_SHARES[style]
            chance = (1 - share) * of_played / total + share / (stop - start)
            by_seat[question.sample, other, style] += np.log(chance)
