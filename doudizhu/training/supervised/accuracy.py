"""How often the networks make the recorded move, on games that they did not learn from."""

import itertools
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich import box
from rich.table import Table

from doudizhu.features.policy import legal_actions, policy_input
from doudizhu.game.seat import Seat
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.support.jit import Bits, Ints, Rows
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.training.supervised.samples import Selection, all_decisions, held_out_games

_GAMES_PER_CHUNK = 25
_COLUMNS = {
    "policy": "Policy, all",
    "policy_with_choice": "with a choice",
    "kicker": "Kickers, all",
    "kicker_with_choice": "with a choice",
}
_ROLES = {seat.role: [int(seat)] for seat in Seat} | {"all": list(map(int, Seat))}


class _Predictions(NamedTuple):
    network: str
    seats: Ints
    is_right: NDArray[np.bool_]
    legal_mask: Bits


def _counters() -> dict[str, Ints]:
    return {column: np.zeros(len(Seat), np.int64) for column in _COLUMNS}


@dataclass
class Accuracy:
    """Counts by seat. A decision has a choice if more than one output is legal."""

    games: int
    right: dict[str, Ints] = field(default_factory=_counters)
    total: dict[str, Ints] = field(default_factory=_counters)

    def add(self, predictions: _Predictions) -> None:
        network, seats, is_right, legal_mask = predictions
        has_choice = legal_mask.sum(axis=1) > 1
        for column, counted in ((network, True), (f"{network}_with_choice", has_choice)):
            np.add.at(self.right[column], seats, is_right & counted)
            np.add.at(self.total[column], seats, counted)

    def share(self, column: str, role: str = "all") -> float | None:
        """None if there was no such decision."""
        total = self.total[column][_ROLES[role]].sum()
        return float(self.right[column][_ROLES[role]].sum() / total) if total else None

    def summary(self) -> dict[str, dict[str, float | None]]:
        return {role: {column: self.share(column, role) for column in _COLUMNS} for role in _ROLES}

    def table(self) -> Table:
        table = Table("Role", *_COLUMNS.values(), box=box.SIMPLE_HEAD)
        for role, shares in self.summary().items():
            table.add_row(
                role, *map(percent, shares.values()), style="bold" if role == "all" else None
            )
        return table


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def measure_accuracy(
    model: DeepRocket, games: Rows, selection: Selection, limit: int, workers: int | None
) -> Accuracy:
    """On the first `limit` held-out games. Kickers are judged given the recorded ones before."""
    held_out, evaluator = held_out_games(games, limit), Evaluator(model.device)

    def predict(first: int) -> list[_Predictions]:
        turns = all_decisions(held_out[first : first + _GAMES_PER_CHUNK], selection)
        seats, legal_mask = turns.views.rows["seat"], legal_actions(turns.views)
        actions = legal_mask.argmax(axis=1)
        if len(open_ := np.flatnonzero(legal_mask.sum(axis=1) > 1)):
            planes = policy_input(turns.views.take(open_))
            actions[open_] = evaluator.infer(model.action_logits, planes).argmax(axis=1)
        predictions = [_Predictions("policy", seats, actions == turns.actions, legal_mask)]
        inputs, outputs, decisions = turns.kicker_samples()
        if len(outputs):
            is_right = evaluator.infer(model.kicker_logits, inputs).argmax(axis=1) == outputs
            predictions.append(
                _Predictions("kicker", seats[decisions], is_right, inputs.legal_mask)
            )
        return predictions

    accuracy, firsts = Accuracy(len(held_out)), range(0, len(held_out), _GAMES_PER_CHUNK)
    for predictions in itertools.chain.from_iterable(
        map_ahead(predict, firsts, worker_count(workers))
    ):
        accuracy.add(predictions)
    return accuracy
