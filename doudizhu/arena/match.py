"""Two sides and the deals that they play, one batch at a time."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.arena.play import PlayerForfeitError, hold_auctions, play_out, record_of
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.records.formats.jsonl import format_json
from doudizhu.support.jit import Rows

OUTCOME = np.dtype([("points", np.int64), ("as_landlord", np.bool_), ("bombs", np.int8)])
"""A game, from the agent's side. It has no points if all three passed."""

# For each game of a deal: which side, 0 for the agent, each of the three players is.
_SIDES_SWAPPED = (0, 1, 1), (1, 0, 0)
_EVERY_SEAT = (0, 1, 1), (1, 0, 1), (1, 1, 0)


class Side(NamedTuple):
    agent: Agent
    bidder: Bidder | None = None
    """Both sides have one, or there is no auction."""
    names: tuple[str, ...] = ()
    """By seat. Games are recorded only if the sides have names."""


class Forfeit(NamedTuple):
    deal: int
    game: int
    """Among the games of its deal."""
    side: int
    reason: str


class Played(NamedTuple):
    outcomes: Rows
    """[deals, games of a deal]"""
    forfeits: list[Forfeit]
    records: str
    """The finished games as JSON Lines, deal by deal."""


@dataclass(frozen=True, eq=False)
class Match:
    sides: tuple[Side, Side]
    seed: int
    rules: Rules = STANDARD
    stream: Stream = Stream.EVALUATION
    given_deals: Rows | None = None

    @property
    def batch_size(self) -> int:
        return min(side.agent.deals_per_batch for side in self.sides)

    def play(self, indices: range) -> Played:
        if self.given_deals is None:
            deals = shuffled_deals(self.stream, self.seed, indices)
        else:
            deals = self.given_deals[indices.start : indices.stop]
        seatings = _EVERY_SEAT if self.sides[0].bidder else _SIDES_SWAPPED
        outcomes, forfeits = np.zeros((len(deals), len(seatings)), OUTCOME), []
        records = np.full(outcomes.shape, "", object)
        for game, seating in enumerate(seatings):
            table = _Table(self, seating, deals, outcomes[:, game])
            try:
                table.play(np.random.default_rng([self.stream, self.seed, indices.start]))
            except PlayerForfeitError as error:
                if len(deals) > 1:  # an outside program is given one game at a time
                    raise
                table.forfeit(seating[error.player])
                forfeits.append(Forfeit(indices.start, game, seating[error.player], str(error)))
            else:
                if self.sides[0].names:
                    table.write_records(records[:, game])
        return Played(outcomes, forfeits, "".join(records.flat))


class _Table:
    """A batch of deals under one seating. It fills in `outcomes`."""

    def __init__(self, match: Match, seating: tuple[int, ...], deals: Rows, outcomes: Rows) -> None:
        self._players = [match.sides[side] for side in seating]
        self._seating, self._deals, self._outcomes = np.array(seating), deals, outcomes
        self._rules = replace(match.rules, springs=False)
        self._landlords, self._stakes = (
            np.zeros(len(deals), np.int64),
            np.ones(len(deals), np.int64),
        )
        self._contested = np.arange(len(deals))
        self._games = GameBatch(deals, self._rules)

    def play(self, rng: np.random.Generator) -> None:
        if bidders := [player.bidder for player in self._players if player.bidder]:
            self._hold_auctions(bidders)
        play_out(self._games, [player.agent for player in self._players], rng)
        self._settle(self._games.landlord_scores())

    def forfeit(self, side: int) -> None:
        """That side loses what was at stake by then."""
        self._settle(2 << self._games.bombs())
        self._outcomes["points"] = np.abs(self._outcomes["points"]) * (1 if side else -1)

    def write_records(self, records: Rows) -> None:
        for game, deal in enumerate(self._contested):
            first = self._landlords[deal]
            names = (
                self._players[(first + seat) % NUM_SEATS].names[seat] for seat in range(NUM_SEATS)
            )
            records[deal] = format_json(record_of(self._games, game, tuple(names)))

    def _hold_auctions(self, bidders: list[Bidder]) -> None:
        auctions = hold_auctions(self._deals, bidders)
        self._landlords = np.array([auction.landlord or 0 for auction in auctions])
        self._stakes = np.array([auction.stake for auction in auctions])
        self._contested = np.flatnonzero(self._stakes)
        seated = self._deals.copy()
        players = (self._landlords[:, None] + np.arange(NUM_SEATS)) % NUM_SEATS
        seated["hands"] = np.take_along_axis(self._deals["hands"], players, axis=1)
        won = [auctions[deal] for deal in self._contested]
        self._games = GameBatch(seated[self._contested], self._rules, won)

    def _settle(self, landlord_scores: Rows) -> None:
        deals = self._contested
        as_landlord = self._seating[self._landlords[deals]] == 0
        halves = np.where(as_landlord, 2, -np.count_nonzero(self._seating == 0))
        self._outcomes["points"][deals] = self._stakes[deals] * landlord_scores // 2 * halves
        self._outcomes["as_landlord"][deals] = as_landlord
        self._outcomes["bombs"][deals] = self._games.bombs()
