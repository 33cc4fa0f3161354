"""Records as a torch Dataset, for people who write their own training loop."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from doudizhu.datasets.samples import (
    ALL_SEATS,
    Games,
    Selection,
)
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.features.policy import legal_actions, policy_input
from doudizhu.game.packed.actions import ACTIONS
from doudizhu.game.seat import Seat
from doudizhu.notation.cards import Jokers
from doudizhu.records.formats.store import chosen_seats, map_store
from doudizhu.records.options import Columns, ReadOptions
from doudizhu.records.players import PlayerFilter
from doudizhu.records.writer import import_records
from doudizhu.support.jit import Rows

_SPLITS = ("all", "train", "test")
_GAMES_PER_CHUNK = 200
_SAMPLE = np.dtype([("game", np.uint32), ("turn", np.uint8), ("kicker", np.uint8)])


class PolicySample(NamedTuple):
    planes: Tensor
    context: Tensor
    legal_mask: Tensor
    action: Tensor


class KickerSample(NamedTuple):
    planes: Tensor
    legal_mask: Tensor
    kicker: Tensor


class PlanesDataset(Dataset[PolicySample | KickerSample]):
    """The turns with a choice of action, in the order played; or with `kickers`, each kicker.

    Games are kept packed, and planes are built when they are asked for. An index may also be a list
    or a slice, which gives a whole batch. `split="test"` is the tenth that our trainer holds out,
    and `"train"` the rest.
    """

    def __init__(
        self,
        *paths: str | os.PathLike[str],
        split: str = "all",
        role: str = "all",
        winners_only: bool = False,
        player: str | None = None,
        min_rating: float | None = None,
        max_rating: float | None = None,
        columns: Columns | None = None,
        sql: str | os.PathLike[str] | None = None,
        jokers: Jokers = None,
        numbers: str | None = None,
        encoding: str | None = None,
        kickers: bool = False,
    ) -> None:
        if split not in _SPLITS:
            raise DoudizhuError(f"unknown split {excerpt(split)}; choose from {', '.join(_SPLITS)}")
        if not paths and sql is None:
            raise DoudizhuError("name at least one file or folder of records, or a query")
        seat = ALL_SEATS if role == "all" else int(Seat.parse(role))
        options = ReadOptions.of(
            sql=sql, columns=columns, jokers=jokers, numbers=numbers, encoding=encoding
        )
        games = _read(
            [os.fspath(path) for path in paths],
            options,
            PlayerFilter(player, min_rating, max_rating),
        )
        if split != "all":
            games = games.take(games.split()[split == "test"])
        self._games, self._has_kickers = games, kickers
        self._samples = _list_samples(games, Selection(seat, bool(winners_only)), kickers)
        if not len(self):
            raise DoudizhuError(
                f"no samples in {len(games):,} game(s) with split={split}, role={role},"
                f" winners_only={winners_only}, kickers={kickers}"
            )

    def __len__(self) -> int:
        return len(self._samples)

    def __getitem__(self, index: int | slice | Sequence[int]) -> PolicySample | KickerSample:
        samples = self._samples[index if isinstance(index, slice) else np.asarray(index)]
        batch = self._batch(samples.reshape(-1))
        return batch if samples.ndim else _rows_of(batch)[0]

    def __getitems__(self, indices: list[int]) -> list[PolicySample | KickerSample]:
        """DataLoader asks for a batch's samples at once, if it can."""
        return _rows_of(self[indices])

    def _batch(self, samples: Rows) -> PolicySample | KickerSample:
        turns = self._games.replay_to(
            *(samples[name].astype(np.int64) for name in ("game", "turn"))
        )
        if not self._has_kickers:
            return PolicySample(*map(torch.from_numpy, (*policy_input(turns.views), turns.actions)))
        inputs, outputs, owners = turns.kicker_samples()
        wanted = np.searchsorted(owners, np.arange(len(samples))) + samples["kicker"]
        return KickerSample(*(torch.from_numpy(array[wanted]) for array in (*inputs, outputs)))


def _rows_of(batch: PolicySample | KickerSample) -> list[PolicySample | KickerSample]:
    return [type(batch)(*row) for row in zip(*batch, strict=True)]


def _read(paths: list[str], options: ReadOptions, players: PlayerFilter) -> Games:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        import_records(paths, store := Path(scratch, "games.ddz"), options)
        games = Games(np.array(map_store(store)), chosen_seats(store, players) if players else None)
    return games.take(slice(None))  # which makes the rows read-only, as the kernels know them


def _list_samples(games: Games, selection: Selection, kickers: bool) -> Rows:
    chunks = [np.empty(0, _SAMPLE)]
    for first in range(0, len(games), _GAMES_PER_CHUNK):
        part = games.take(slice(first, first + _GAMES_PER_CHUNK))
        turns = part.decisions(selection)
        if kickers:
            counts = ACTIONS.kicker_count[turns.actions]
        else:
            counts = legal_actions(turns.views).sum(axis=1, dtype=np.uint16) > 1
        owners = np.repeat(np.arange(len(counts)), counts)
        chunks.append(chunk := np.empty(len(owners), _SAMPLE))
        chunk["game"], chunk["turn"] = first + turns.games[owners], turns.views.rows["turn"][owners]
        chunk["kicker"] = np.arange(len(owners)) - np.searchsorted(owners, owners)
    return np.concatenate(chunks)
