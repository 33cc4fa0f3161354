"""Leaving out the deals that a run learned from, on which its accuracy would flatter it."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from doudizhu.datasets.samples import Games
from doudizhu.errors import DoudizhuError
from doudizhu.game.seat import Seat
from doudizhu.records.formats.store import chosen_seats, map_store
from doudizhu.records.players import EVERYONE
from doudizhu.records.record import Record
from doudizhu.roster.specs import WEIGHTS_FILE, AgentSpec, Weights
from doudizhu.support.jit import Ints
from doudizhu.training.config import SETTINGS_FILE

if TYPE_CHECKING:
    from doudizhu.training.run.folder import Run

_GAMES_AT_ONCE = 500


class Unseen:
    """For the runs behind some agents, and the runs that those started from."""

    def __init__(self, agents: Iterable[AgentSpec]) -> None:
        self.left_out = 0
        files = [file for agent in agents for file in agent.files()]
        runs = [run for run in _runs_behind(files) if run.config.imitates]
        stored = [_learned_deals(run) for run in runs if run.games.exists()]
        self._learned = np.unique(np.concatenate([np.empty(0, np.int64), *stored]))
        # Without a run's games, only the tenth that every run holds out is sure to be unseen.
        self._knows_all = all(run.games.exists() or not run.config.has_records for run in runs)

    def games(self, records: Iterable[Record]) -> Iterator[Record]:
        """Raises DoudizhuError at the end if none was left."""
        remaining, total = iter(records), 0
        while batch := list(itertools.islice(remaining, _GAMES_AT_ONCE)):
            games = Games.of(batch, EVERYONE)
            deals = games.deal_fingerprints()
            is_unseen = self._learned.searchsorted(deals) == self._learned.searchsorted(
                deals, "right"
            )
            if not self._knows_all:
                is_unseen[games.split()[0]] = False
            total += len(batch)
            self.left_out += len(batch) - int(is_unseen.sum())
            yield from itertools.compress(batch, is_unseen)
        if total and total == self.left_out:
            raise DoudizhuError(
                f"the run learned from the deals of all {total:,} game(s); measure it on others"
            )


def _runs_behind(files: list[Path]) -> list["Run"]:
    if not files:
        return []
    from doudizhu.training.run.folder import Run, read_settings  # loads torch

    runs: dict[Path, Run] = {}
    while files:
        file = files.pop().resolve()
        is_role = file.parent.name in [seat.role for seat in Seat]
        folders = file.parents[: 1 + is_role] if file.name == WEIGHTS_FILE else ()
        folder = next((one for one in folders if (one / SETTINGS_FILE).is_file()), None)
        if folder and folder not in runs:
            runs[folder] = Run(folder, config := read_settings(folder))
            if config.init and (start := Weights(config.init)).exists:
                files += [weights.path() for weights in start.by_role() or [start]]
    return list(runs.values())


def _learned_deals(run: "Run") -> Ints:
    players = run.config.players
    games = Games(map_store(run.games), chosen_seats(run.games, players) if players else None)
    return games.deal_fingerprints()[games.split()[0]]
