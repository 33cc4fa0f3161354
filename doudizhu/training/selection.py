"""The paper's model selection: keep the weights that do best in duplicate mode."""

from typing import NamedTuple

from doudizhu.agents.protocol import Agent, Team
from doudizhu.agents.trained import agent_of
from doudizhu.arena.duplicate import duplicate_match
from doudizhu.arena.result import MatchResult
from doudizhu.game.deal import Stream
from doudizhu.game.seat import Seat
from doudizhu.models.weights import Model, load_weights, save_weights
from doudizhu.training.run import Run


class Best(NamedTuple):
    step: int
    wp: float


class Selector:
    """Plays every candidate on the same deals, which no other match or generated game uses."""

    def __init__(self, run: Run, opponent: Agent, deals: int) -> None:
        self._run, self._opponent, self._deals = run, opponent, deals
        # The best score lives in the weights file itself, so a kill cannot part the two.
        self.best: Best | None = None
        if run.weights.exists():
            _, notes = load_weights(run.weights)
            self.best = Best(notes.get("step", 0), notes.get("selection_wp", 0.0))

    def consider(self, model: Model, step: int) -> MatchResult:
        config = self._run.config
        candidate = agent_of(model)
        team = Team([candidate if plays(config.role, seat) else self._opponent for seat in Seat])
        result = duplicate_match(
            team,
            self._opponent,
            deals=self._deals,
            seed=config.seed,
            workers=config.workers,
            stream=Stream.SELECTION,
        )
        wp = result.wp().value
        if self.best is None or wp >= self.best.wp:
            self.best = Best(step, wp)
            save_weights(
                self._run.weights, model, {"role": config.role, "step": step, "selection_wp": wp}
            )
        return result


def plays(role: str, seat: Seat) -> bool:
    """A model of one role takes that seat alone, and the opponent fills in the other two."""
    return role == "all" or Seat.parse(role) == seat
