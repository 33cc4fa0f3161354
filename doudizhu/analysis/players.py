"""The players in some records: their results, their skill, and how much they play like a bot."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from doudizhu.analysis.skill import Skill, SkillMeter
from doudizhu.datasets.samples import Games
from doudizhu.game.scoring import seat_scores
from doudizhu.game.seat import Seat
from doudizhu.records.players import EVERYONE, PlayerFilter
from doudizhu.records.record import Record
from doudizhu.support.jit import Rows
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.sampling import interval_of_share

_GAMES_PER_CHUNK = 50


class Player:
    """Running sums. A name that fills several seats of a game has a game for each."""

    __slots__ = ("agreed", "choices", "games", "points", "rating", "skill", "wins")

    def __init__(self) -> None:
        self.games, self.wins, self.points = ([0] * len(Seat) for _ in range(3))
        self.choices = self.agreed = 0
        self.rating: float | None = None
        self.skill = Skill()

    def add(self, game: Record, seat: Seat, measured: tuple[float, float, int, int]) -> None:
        gain, share, choices, agreed = measured
        points = seat_scores(game.score)[seat]
        self.games[seat] += 1
        self.wins[seat] += points > 0
        self.points[seat] += points
        self.choices += choices
        self.agreed += agreed
        self.skill.add(gain, share)
        if game.ratings and game.ratings[seat] is not None:
            self.rating = game.ratings[seat]

    def summary(self) -> dict[str, Any]:
        return {
            **self._results(list(Seat)),
            "win_rate_ci": interval_of_share(sum(self.wins), sum(self.games)),
            "skill": self.skill.value if self.skill.is_known else None,
            "skill_ci": self.skill.interval if self.skill.is_known else None,
            "choices": self.choices,
            "agreement": self.agreed / self.choices if self.choices else None,
            "rating": self.rating,
            "by_role": {seat.role: self._results([seat]) for seat in Seat},
        }

    def _results(self, seats: list[Seat]) -> dict[str, Any]:
        games, wins, points = (
            sum(counts[seat] for seat in seats) for counts in (self.games, self.wins, self.points)
        )
        means = (wins / games, points / games) if games else (None, None)
        return {"games": games, "win_rate": means[0], "score": means[1]}


def measure_players(
    meter: SkillMeter,
    records: Iterable[Record],
    chosen: PlayerFilter = EVERYONE,
    workers: int | None = None,
) -> list[dict[str, Any]]:
    """As `records players --json` lists them. All who have no name count as one, named None."""

    def measure(games: list[Record]) -> tuple[list[Record], Rows]:
        return games, meter.measure(Games.of(games, chosen))

    remaining, players = chosen.games(records), defaultdict[str, Player](Player)
    chunks = iter(lambda: list(itertools.islice(remaining, _GAMES_PER_CHUNK)), [])
    for games, measured in map_ahead(measure, chunks, worker_count(workers)):
        for game, seats in zip(games, measured.tolist(), strict=True):
            for seat in itertools.compress(Seat, chosen.seats_of(game)):
                name = normalize("NFC", game.agents[seat]) if game.agents else ""
                players[name].add(game, seat, seats[seat])
    return [{"name": name or None, **player.summary()} for name, player in players.items()]
