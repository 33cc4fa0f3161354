"""A person's skill over their games without aids: how it changes, and the level that it matches."""

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from doudizhu.analysis.skill import Skill, SkillMeter
from doudizhu.arena.generate import generate_games
from doudizhu.datasets.samples import Games
from doudizhu.game.seat import Seat
from doudizhu.records.formats.store import pack
from doudizhu.records.players import EVERYONE
from doudizhu.roster.levels import SKILLS
from doudizhu.roster.loading import load_selfplay
from doudizhu.roster.specs import Weights
from doudizhu.table.history import History, Outcome
from doudizhu.table.progress import LEAST_GAMES, MeanWithMargin, over_time

Gain: TypeAlias = tuple[float, float]
"""What `Skill.add` takes of a game."""

_LATEST_GAMES = 40
_LEAST_HALF = 10
_GAMES_AT_ONCE, _MOST_REMEMBERED = 100, 200_000


class Standings:
    """Measures each game once. Its figures are not stored, since new weights would change them."""

    def __init__(self) -> None:
        self._meter = _ready_meter()
        self._gains: dict[str, Gain] = {}

    def of(self, history: History) -> dict[str, Any] | None:
        """None until a game counts."""
        gains = self._measured(history, games := history.fair_outcomes())
        games = [game for game in games if gains.get(game.id, (0, 0))[1]]
        if not (skill := over_time(games, lambda some: _mean([gains[one.id] for one in some]))):
            return None
        in_order = [gains[game.id] for game in games]
        return skill | {"trend": trend(in_order), "level": self.suggested_level(history)}

    def suggested_level(self, history: History) -> str | None:
        latest = self._measured(history, history.fair_outcomes()[-_LATEST_GAMES:])
        return nearest_level([gain for gain in latest.values() if gain[1]])

    def _measured(self, history: History, games: Sequence[Outcome]) -> dict[str, Gain]:
        if len(self._gains) > _MOST_REMEMBERED:
            self._gains = {}
        gains, offset = self._gains, 0
        missing = {game.id for game in games if game.id not in gains}
        while missing and (saved := history.games(offset, _GAMES_AT_ONCE)):
            offset += len(saved)
            if new := [game for game in saved if game.id in missing]:
                own = np.array([[seat == game.seat for seat in Seat] for game in new])
                rows = pack([game.record for game in new])
                rows.flags.writeable = False  # as the kernels know them
                seats = self._meter.measure(Games(rows, own))[own][["gain", "share"]]
                gains.update(zip((game.id for game in new), seats.tolist(), strict=True))
                missing.difference_update(game.id for game in new)
        return {game.id: gains[game.id] for game in games if game.id in gains}


@functools.cache
def _ready_meter() -> SkillMeter:
    """Its kernels are compiled now, and not while a page waits."""
    meter = SkillMeter(load_selfplay(Weights("selfplay")))
    meter.measure(Games.of(list(generate_games("greedy", 1, seed=0)), EVERYONE))
    return meter


def trend(games: Sequence[Gain]) -> str | None:
    """The later half against the earlier: better, worse or unclear. None with too few games."""
    if (half := len(games) // 2) < _LEAST_HALF:
        return None
    earlier, later = Skill(games[:half]), Skill(games[half:])
    change = later.value - earlier.value
    if abs(change) <= np.hypot(earlier.margin, later.margin):
        return "unclear"
    return "better" if change > 0 else "worse"


def nearest_level(games: Sequence[Gain]) -> str | None:
    if len(games) < LEAST_GAMES:
        return None
    skill = Skill(games).value
    return min(SKILLS, key=lambda level: abs(SKILLS[level] - skill))


def _mean(games: Sequence[Gain]) -> MeanWithMargin:
    skill = Skill(games)
    margin = skill.margin if len(games) >= LEAST_GAMES else None
    return {"games": len(games), "mean": skill.value, "margin": margin}
