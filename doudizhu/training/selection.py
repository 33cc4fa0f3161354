"""The paper's model selection: keep the weights that do best in duplicate mode."""

from typing import NamedTuple

from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.agents.network import NetworkAgent, NetworkBidder
from doudizhu.agents.protocol import Agent, Team
from doudizhu.arena.duplicate import play_match
from doudizhu.arena.match import Match, Side
from doudizhu.arena.result import MatchResult
from doudizhu.game.deal import Stream
from doudizhu.game.seat import Seat
from doudizhu.models.family import BidModel, CardModel, Model
from doudizhu.models.weights import load_weights, save_weights
from doudizhu.support.distributed import is_leader
from doudizhu.training.run.folder import Run


class Best(NamedTuple):
    step: int
    score: float


class Selector:
    """Plays every candidate on the same deals, which no other match or generated game uses.

    Card play is judged by `select_by`. Bidding is judged by ADP against the logic module, since a
    bid sets the stake; the opponent then plays the cards of both sides.
    """

    def __init__(self, run: Run, opponent: Agent, deals: int) -> None:
        self._run, self._opponent, self._deals = run, opponent, deals
        self._is_bidding = run.config.method == "bidding"
        self._by_adp = self._is_bidding or run.config.select_by == "adp"
        self._note = "selection_adp" if self._by_adp else "selection_wp"
        # The best score is stored in the weights file, so that a kill cannot leave them mismatched.
        self.best: Best | None = None
        if run.weights.exists():
            _, notes = load_weights(run.weights)
            self.best = Best(notes.get("step", 0), notes.get(self._note, 0.0))

    def consider(self, model: Model, step: int) -> MatchResult:
        config = self._run.config
        match = Match(self._sides(model), config.seed, stream=Stream.SELECTION)
        result = play_match(match, self._deals, config.workers)
        score = (result.adp() if self._by_adp else result.wp()).value
        if self.best is None or score >= self.best.score:
            self.best = Best(step, score)
            if is_leader():
                notes = {"role": config.role, "step": step, self._note: score}
                save_weights(self._run.weights, model, notes)
        return result

    def describe(self, result: MatchResult) -> str:
        figure = f"ADP {result.adp().value:+.2f}" if self._by_adp else f"WP {result.wp().value:.3f}"
        rival = "the logic module" if self._is_bidding else self._run.config.opponent
        return f"{figure} against {rival}"

    def _sides(self, model: Model) -> tuple[Side, Side]:
        if isinstance(model, BidModel):
            return Side(self._opponent, NetworkBidder(model)), Side(self._opponent, LogicBidder())
        assert isinstance(model, CardModel)
        candidate, role = NetworkAgent(model), self._run.config.role
        team = Team([candidate if plays(role, seat) else self._opponent for seat in Seat])
        return Side(team), Side(self._opponent)


def plays(role: str, seat: Seat) -> bool:
    """A model of one role takes that seat alone, and the opponent fills in the other two."""
    return role in ("all", "each") or Seat.parse(role) == seat
