"""A player's own mistakes from a review, set again as puzzles."""

from collections.abc import Iterator
from typing import Any

from doudizhu.agents.search.agent import SearchAgent
from doudizhu.analysis.evaluation import candidates_of, evaluate
from doudizhu.analysis.reasons import Wanted, explain, task_of
from doudizhu.analysis.review import FLAGGED, grade_move
from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.move import Move
from doudizhu.game.seat import Seat
from doudizhu.records.record import Record

_SHARE_OF_LOSS = 0.5  # a wide margin must not pass a move that is hardly better than the mistake


def mistakes_in(record: Record, seat: Seat, review: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each as the player saw it then, with the review's verdict."""
    for number, turn in enumerate(review["turns"]):
        if turn["seat"] == seat.role and turn["grade"] in FLAGGED:
            view = record.state(number).view()
            yield {
                "turn": number,
                "seat": seat.role,
                "hand": str(view.hand),
                "cards_left": view.cards_left,
                "unseen": str(view.unseen),
                "public": str(view.public),
                "moves": list(map(str, view.moves)),
                **task_of(view),
                "verdict": {key: turn[key] for key in ("move", "grade", "loss")},
                "best": turn["moves"][0]["move"],
            }


def judge_attempt(
    record: Record, review: dict[str, Any], turn: int, move: Move, searcher: SearchAgent
) -> dict[str, Any]:
    """Another move at a flagged turn, against all that the review compared there.

    Its `result` is `good`, `better` (than the move played, but not good) or `no better`.
    """
    turns = review["turns"]
    if not 0 <= turn < len(turns) or turns[turn]["grade"] not in FLAGGED:
        raise DoudizhuError(Message("no_mistake_at_turn", number=turn + 1))
    view, played = record.state(turn).view(), record.moves[turn]
    view.check(move)
    compared = [Move.parse(option["move"], record.rules) for option in turns[turn]["moves"]]
    (evaluation,) = evaluate(searcher, [candidates_of(searcher, view, 0, [move, *compared])])
    loss, first_loss = evaluation.loss(move).value, evaluation.loss(played).value
    is_sound = grade_move(move, evaluation) not in FLAGGED and loss <= _SHARE_OF_LOSS * first_loss
    # A review that other weights made is still kept to: its best move passes, its mistake fails.
    if move == compared[0] or (is_sound and move != played):
        result = "good"
    else:
        result = "better" if loss < first_loss else "no better"
    (options,) = explain(searcher, [Wanted(evaluation, evaluation.moves)])
    return {"move": str(move), "result": result, "moves": options}
