"""How often the networks make the recorded move, on games that they did not learn from."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from rich import box
from rich.table import Table

from doudizhu.agents.network import NetworkAgent
from doudizhu.features.policy import legal_actions
from doudizhu.game.seat import Seat
from doudizhu.support.jit import Bits, Ints, Rows
from doudizhu.training.supervised.samples import Selection, all_decisions, held_out_games

_GAMES_PER_CHUNK = 50
_COLUMNS = {
    "policy": "Policy, all",
    "policy_with_choice": "with a choice",
    "kicker": "Kickers, all",
    "kicker_with_choice": "with a choice",
}
_ROLES = {seat.role: [int(seat)] for seat in Seat} | {"all": list(map(int, Seat))}


def _counters() -> dict[str, Ints]:
    return {column: np.zeros(len(Seat), np.int64) for column in _COLUMNS}


@dataclass
class Accuracy:
    """Counts by seat. A decision has a choice if more than one output is legal."""

    games: int
    right: dict[str, Ints] = field(default_factory=_counters)
    total: dict[str, Ints] = field(default_factory=_counters)

    def add(self, network: str, seats: Ints, is_right: NDArray[np.bool_], legal_mask: Bits) -> None:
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
    agent: NetworkAgent, games: Rows, selection: Selection, limit: int
) -> Accuracy:
    """On the first `limit` held-out games. Kickers are judged given the recorded ones before."""
    held_out = held_out_games(games, limit)
    accuracy = Accuracy(len(held_out))
    for first in range(0, len(held_out), _GAMES_PER_CHUNK):
        turns = all_decisions(held_out[first : first + _GAMES_PER_CHUNK], selection)
        seats = turns.views.rows["seat"]
        is_right = agent.choose_actions(turns.views) == turns.actions
        accuracy.add("policy", seats, is_right, legal_actions(turns.views))
        inputs, outputs, decisions = turns.kicker_samples()
        if len(outputs):
            is_right = agent.choose_kickers(inputs) == outputs
            accuracy.add("kicker", seats[decisions], is_right, inputs.legal_mask)
    return accuracy
