"""Keeping the weights that do best: in duplicate mode, as in the paper, or by held-out loss."""

from typing import Any, NamedTuple

from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.agents.network import NetworkAgent, NetworkBidder
from doudizhu.agents.protocol import Agent, Team
from doudizhu.arena.match import Match, Side, play_match
from doudizhu.arena.result import Estimate, MatchResult
from doudizhu.cards.shuffle import draw_below
from doudizhu.game.deal import Stream
from doudizhu.game.seat import Seat
from doudizhu.models.family import BidModel, CardModel, Model
from doudizhu.models.weights import load_weights, read_notes, save_weights
from doudizhu.roster.specs import AgentSpec
from doudizhu.support.distributed import is_leader
from doudizhu.support.provenance import checksum
from doudizhu.training.run.folder import Run
from doudizhu.user_code.names import PREFIX

_OPPONENT_NOTE = "opponent_checksums"


class Best(NamedTuple):
    step: int
    score: float | None
    """None where nothing tells which weights are best."""


class Selector:
    """Plays every candidate on the same deals, which no other match or generated game uses.

    `select_by` names the figure that decides. A bidder's match is judged by ADP against the logic
    module, since a bid sets the stake; the opponent then plays the cards of both sides.

    With `duel`, a candidate must instead beat the kept weights beyond doubt, on deals of its own.

    Matches that are `too_short` decide nothing: the loss does, or without one the latest are kept.
    """

    def __init__(self, run: Run, opponent: Agent, deals: int, *, too_short: bool) -> None:
        self._run, self._opponent, self._deals = run, opponent, deals
        self._is_bidding = run.config.method == "bidding"
        self._by_adp = self._is_bidding or run.config.select_by == "adp"
        self._by_loss = run.config.select_by == "loss" or too_short
        self._by_duel = run.config.select_by == "duel" and not too_short
        self._duel: Estimate | None = None
        self._note = "selection_" + ("loss" if self._by_loss else "adp" if self._by_adp else "wp")
        self._checksums = list(map(checksum, AgentSpec.parse(run.config.opponent).files()))
        self._has_new_opponent = False
        # The best score is stored in the weights file, so that a kill cannot leave them mismatched.
        self.best: Best | None = None
        if run.weights.exists():
            notes = read_notes(run.weights)
            self.best = Best(notes.get("step", 0), notes.get(self._note))
            # An upgrade replaces the shipped weights, and another run may have trained on.
            self._has_new_opponent = notes.get(_OPPONENT_NOTE, []) != self._checksums
            self._has_new_opponent |= PREFIX in run.config.opponent  # it may import anything

    def consider(self, model: Model, step: int, held_out_loss: float | None) -> MatchResult:
        """Every rank plays its part of the match. The leader alone knows the loss, and chooses."""
        config = self._run.config
        if self._by_duel:
            if self._run.weights.exists():  # only the leader knows `best`
                rival, seed = (
                    NetworkAgent(self._kept(model)),
                    draw_below(config.seed, step, 1 << 31),
                )
                self._duel = self._play(model, rival, seed).wp()
        elif self.best and self._has_new_opponent and not self._by_loss:
            again = self._play(self._kept(model), self._opponent, config.seed)
            self.best, self._has_new_opponent = Best(self.best.step, self._score(again)), False
        result = self._play(model, self._opponent, config.seed)
        score = held_out_loss if self._by_loss else self._score(result)
        if is_leader() and self._is_best_yet(score):
            self.best = Best(step, score)
            notes = {"role": config.role, "step": step, self._note: score}
            save_weights(self._run.weights, model, notes | {_OPPONENT_NOTE: self._checksums})
        return result

    def describe(self, result: MatchResult, step: int) -> str:
        """The match of the weights last considered, and what became of them."""
        figure = f"ADP {result.adp().value:+.2f}" if self._by_adp else f"WP {result.wp().value:.3f}"
        rival = "the logic module" if self._is_bidding else self._run.config.opponent
        if duel := self._duel:
            rival += (
                f", {duel.value:.3f} ({duel.low:.3f} to {duel.high:.3f}) against the best so far"
            )
        return f"{figure} against {rival}{self._verdict(step)}"

    def _kept(self, like: Model) -> Any:
        return load_weights(self._run.weights, self._run.config.code)[0].to(like.device)

    def _play(self, model: Model, rival: Agent, seed: int) -> MatchResult:
        match = Match(self._sides(model, rival), seed, stream=Stream.SELECTION)
        return play_match(match, self._deals, self._run.config.workers)

    def _score(self, result: MatchResult) -> float:
        return (result.adp() if self._by_adp else result.wp()).value

    def _verdict(self, step: int) -> str:
        if step == 0:
            return " (the start, to beat)"
        if self.best is None or self.best.step != step:
            return ""
        return " (kept, as no game is held out)" if self.best.score is None else " (best yet)"

    def _is_best_yet(self, score: float | None) -> bool:
        """A tie of two scores goes to the later weights."""
        if self._duel:
            return self._duel.low > 0.5
        if self.best is None or self.best.score is None or score is None:
            return True
        return score <= self.best.score if self._by_loss else score >= self.best.score

    def _sides(self, model: Model, rival: Agent) -> tuple[Side, Side]:
        if isinstance(model, BidModel):
            return Side(rival, NetworkBidder(model)), Side(rival, LogicBidder())
        assert isinstance(model, CardModel)
        candidate, role = NetworkAgent(model), self._run.config.role
        team = Team([candidate if plays(role, seat) else rival for seat in Seat])
        return Side(team), Side(rival)


def plays(role: str, seat: Seat) -> bool:
    """A model of one role takes that seat alone, and the opponent fills in the other two."""
    return role in ("all", "each") or Seat.parse(role) == seat
