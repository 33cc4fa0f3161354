"""The games that a run learns from, and its stream of batches."""

import itertools
import shutil
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from doudizhu.arena.generate import generate_games
from doudizhu.cards.shuffle import draw
from doudizhu.errors import DoudizhuError
from doudizhu.features.policy import policy_input
from doudizhu.game.seat import Seat
from doudizhu.models.device import staged_for
from doudizhu.records.formats.store import all_valid, is_store, map_store, write_store
from doudizhu.records.reader import Skipped, find_files, read_records
from doudizhu.support.distributed import is_leader, my_part, share, wait_for_all
from doudizhu.support.files import atomic_write
from doudizhu.support.jit import Rows
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.progress import console, track_games
from doudizhu.training.config import TrainConfig
from doudizhu.training.run import Run
from doudizhu.training.supervised.samples import (
    ALL_SEATS,
    Selection,
    has_decisions,
    random_decisions,
)

_PREFETCH_THREADS = 4


class Samples(NamedTuple):
    inputs: list[Tensor]
    labels: Tensor


class Batch(NamedTuple):
    policy: Samples
    kicker: Samples | None
    """None if the games have no kickers at all."""


def selection_of(config: TrainConfig, *, skip_held_out: bool = False) -> Selection:
    seat = ALL_SEATS if config.role == "all" else int(Seat.parse(config.role))
    return Selection(seat, config.winners_only, skip_held_out)


def load_games(run: Run) -> Rows:
    """The run's games, mapped into memory; read or generated into its folder on the first call."""
    config = run.config
    if not share(run.games.exists()):
        if not config.record_paths:
            _generate(run)
        elif is_leader():
            _read(run)
        wait_for_all()
    games = map_store(run.games)
    if not all_valid(games):
        raise DoudizhuError(f"{run.games} is damaged; delete it, and resuming will build it again")
    return games


def _generate(run: Run) -> None:
    config = run.config
    records = generate_games(
        config.teacher, config.games, config.seed, workers=config.workers, device=config.device
    )
    if is_leader():
        console.print(f"No records given: generating {config.games:,} games of {config.teacher}.")
        write_store(records, run.games)


def _read(run: Run) -> None:
    paths = run.config.record_paths
    if store := _sound_store(paths):
        with store.open("rb") as source, atomic_write(run.games) as copy:
            shutil.copyfileobj(source, copy)
    else:
        skipped = Skipped()
        records = skipped.valid(track_games(read_records(*paths), "Reading"))
        console.print(f"Read {write_store(records, run.games):,} games. {skipped}")


def _sound_store(paths: list[str]) -> Path | None:
    """The one store that `paths` name, if it is whole: copying is far quicker than reading."""
    files = find_files(paths)
    if len(files) > 1 or not is_store(files[0]):
        return None
    try:
        games = map_store(files[0])
    except DoudizhuError:
        return None  # the reader will say what is wrong, and save what it can
    return files[0] if len(games) and all_valid(games) else None


class Batches:
    """Each step's batch, a function of the seed and the step alone: resuming needs no state."""

    def __init__(self, games: Rows, config: TrainConfig, device: torch.device) -> None:
        self._games, self._config, self._device = games, config, device
        self._selection = selection_of(config, skip_held_out=True)
        if not has_decisions(games, self._selection, with_kickers=False):
            raise DoudizhuError(
                f"nothing to learn from: of {len(games):,} game(s), none outside the held-out tenth"
                f" has a choice to make with role={config.role}, winners_only={config.winners_only}"
            )
        self._has_kickers = has_decisions(games, self._selection, with_kickers=True)

    def at(self, step: int) -> Batch:
        """This rank's part of it."""
        key, mine = draw(self._config.seed, step), my_part(self._config.batch_size)
        turns = random_decisions(
            self._games, self._selection, draw(key, 0), mine, with_kickers=False
        )
        policy = self._samples(*policy_input(turns.views), turns.actions)
        if not self._has_kickers:
            return Batch(policy, None)
        places = range(self._config.kicker_batch_size)
        turns = random_decisions(
            self._games, self._selection, draw(key, 1), places, with_kickers=True
        )
        inputs, outputs, _ = turns.kicker_samples()
        mine = my_part(len(places))
        return Batch(
            policy, self._samples(*(array[mine.start : mine.stop] for array in (*inputs, outputs)))
        )

    def starting_at(self, first_step: int) -> Generator[Batch, None, None]:
        """For a GPU, threads build batches ahead. On a CPU they would only slow the network."""
        steps = itertools.count(first_step)
        if self._device.type == "cpu":
            return (self.at(step) for step in steps)
        return map_ahead(self.at, steps, min(worker_count(self._config.workers), _PREFETCH_THREADS))

    def _samples(self, *arrays: Rows) -> Samples:
        *inputs, labels = (staged_for(self._device, array) for array in arrays)
        return Samples(inputs, labels)
