"""Duplicate mode: two sides play every deal from each seat, so that luck cancels."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.arena.play import PlayerForfeitError, map_batches, play_out, seat_players
from doudizhu.arena.result import MatchResult
from doudizhu.errors import DoudizhuError
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.scoring import points_at_stake, seat_scores, unpack_doubles, with_doubles
from doudizhu.game.seat import Seat, player_at
from doudizhu.records.formats.jsonl import format_json
from doudizhu.support.jit import Ints, Rows

OUTCOME = np.dtype([("points", np.int64), ("as_landlord", np.bool_), ("bombs", np.int8)])
"""A game, from the agent's side. It has no points if all three passed."""

# For each game of a deal: which side, 0 for the agent, each of the three players is.
_SIDES_SWAPPED = (0, 1, 1), (1, 0, 0)
_EVERY_SEAT = (0, 1, 1), (1, 0, 1), (1, 1, 0)
MIN_DEALS = 2
"""An interval needs two."""
MAX_DEALS = 10_000_000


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

    @classmethod
    def first(cls, deals: int, batches: list[Self]) -> Self:
        """That many deals from the start of a match's batches, without their records."""
        outcomes = np.concatenate([batch.outcomes for batch in batches])[:deals]
        forfeits = [one for batch in batches for one in batch.forfeits if one.deal < deals]
        return cls(outcomes, forfeits, "")

    @property
    def finished_games(self) -> int:
        """Those with a record: neither passed by all three nor forfeited."""
        return int(np.count_nonzero(self.outcomes["points"])) - len(self.forfeits)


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
            games = _SeatedGames(self, seating, deals, outcomes[:, game])
            try:
                games.play(np.random.default_rng([self.stream, self.seed, indices.start]))
            except PlayerForfeitError as error:
                if len(deals) > 1:  # an outside program is given one game at a time
                    raise
                games.forfeit(seating[error.player])
                forfeits.append(Forfeit(indices.start, game, seating[error.player], str(error)))
            else:
                if self.sides[0].names:
                    games.write_records(records[:, game])
        return Played(outcomes, forfeits, "".join(records.flat))


class _SeatedGames:
    """A batch of deals under one seating. It fills in `outcomes`."""

    def __init__(self, match: Match, seating: tuple[int, ...], deals: Rows, outcomes: Rows) -> None:
        self._players = [match.sides[side] for side in seating]
        self._is_agent, self._outcomes = np.array(seating) == 0, outcomes
        # Until an auction is over, a forfeit costs what a game without one would.
        self._seated = seat_players(deals, replace(match.rules, springs=False))

    def play(self, rng: np.random.Generator) -> None:
        if bidders := [player.bidder for player in self._players if player.bidder]:
            self._seated = seat_players(self._seated.deals, self._seated.rules, bidders)
        self._settle(play_out(self._seated.games, [player.agent for player in self._players], rng))

    def forfeit(self, side: int) -> None:
        """That side loses what was at stake by then."""
        self._settle(points_at_stake(self._seated.games.visible["bombs"]))
        self._outcomes["points"] = np.abs(self._outcomes["points"]) * (1 if side else -1)

    def write_records(self, records: Rows) -> None:
        for game, landlord in enumerate(self._seated.games.visible["landlord"].tolist()):
            players = [self._players[player_at(seat, landlord)] for seat in range(NUM_SEATS)]
            names = tuple(player.names[seat] for seat, player in enumerate(players))
            records[self._seated.kept[game]] = format_json(self._seated.record(game, names))

    def _settle(self, landlord_scores: Ints) -> None:
        views, kept = self._seated.games.visible, self._seated.kept
        by_seat = seat_scores(self._seated.stakes * landlord_scores)
        if views["doubles"].any():
            doubles = np.array(list(map(unpack_doubles, views["doubles"].tolist())))
            by_seat = with_doubles(by_seat, list(doubles.T))
        is_agent = self._is_agent[player_at(np.arange(NUM_SEATS), views["landlord"][:, None])]
        self._outcomes["points"][kept] = (np.stack(by_seat, axis=1) * is_agent).sum(axis=1)
        self._outcomes["as_landlord"][kept] = is_agent[:, Seat.LANDLORD]
        self._outcomes["bombs"][kept] = views["bombs"]


def check_deals(name: str, deals: int) -> None:
    if not MIN_DEALS <= deals <= MAX_DEALS:
        raise DoudizhuError(f"{name} must be between {MIN_DEALS} and {MAX_DEALS:,}, not {deals}")


def duplicate_match(
    agent: Agent,
    opponent: Agent,
    *,
    deals: int = 1000,
    seed: int = 0,
    rules: Rules = STANDARD,
    workers: int | None = None,
    bidders: tuple[Bidder, Bidder] | None = None,
) -> MatchResult:
    """Play a match, without springs. The result does not depend on `workers`.

    With `bidders`, the agent's and the opponent's, each game begins with the auction of `rules`.
    """
    ours, theirs = bidders or (None, None)
    return play_match(
        Match((Side(agent, ours), Side(opponent, theirs)), seed, rules), deals, workers
    )


def play_match(match: Match, deals: int, workers: int | None) -> MatchResult:
    check_deals("deals", deals)
    batches = map_batches(match.play, range(deals), match.batch_size, workers)
    return MatchResult.of(np.concatenate([batch.outcomes for batch in batches]))
