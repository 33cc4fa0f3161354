"""Records as NumPy arrays, for people who bring their own model."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from doudizhu.datasets.samples import Decisions, Games, Selection
from doudizhu.errors import DoudizhuError
from doudizhu.features.policy import PLANES_VERSION, legal_actions, policy_input
from doudizhu.records.formats.store import chosen_seats, map_store, write_store
from doudizhu.records.players import EVERYONE, PlayerFilter
from doudizhu.records.record import Record
from doudizhu.support.files import atomic_write, link_target
from doudizhu.support.jit import Rows
from doudizhu.support.progress import progress_bar

_GAMES_PER_CHUNK = 100
_ARRAYS: dict[str, Callable[[Decisions], Rows]] = {
    "planes": lambda turns: policy_input(turns.views).planes,
    "context": lambda turns: policy_input(turns.views).context,
    "legal_mask": lambda turns: legal_actions(turns.views),
    "actions": lambda turns: turns.actions,
    "seats": lambda turns: turns.views.rows["seat"],
    "kicker_planes": lambda turns: turns.kicker_samples()[0].planes,
    "kicker_legal_mask": lambda turns: turns.kicker_samples()[0].legal_mask,
    "kickers": lambda turns: turns.kicker_samples()[1],
}


def write_tensors(
    records: Iterable[Record], path: Path, players: PlayerFilter = EVERYONE
) -> tuple[int, int]:
    """Write an .npz file, a chunk at a time. Returns the numbers of turns and of kickers."""
    if path.suffix.lower() != ".npz":
        raise DoudizhuError(f"{path}: the name must end in .npz")
    with (
        atomic_write(link_target(path)) as file,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        store = Path(scratch, "games.ddz")
        write_store(records, store)
        return _write_arrays(Games(map_store(store), chosen_seats(store, players)), archive)


def _write_arrays(games: Games, archive: zipfile.ZipFile) -> tuple[int, int]:
    starts = range(0, len(games), _GAMES_PER_CHUNK)

    def chunk(start: int) -> Decisions:
        part = games.take(slice(start, start + _GAMES_PER_CHUNK))
        return part.decisions(Selection())

    turns = kickers = 0
    for decisions in map(chunk, starts):
        turns += len(decisions.views)
        kickers += len(_ARRAYS["kickers"](decisions))
    for name, build in _ARRAYS.items():
        empty = build(chunk(len(games)))
        rows = kickers if name.startswith("kicker") else turns
        header = {
            "descr": empty.dtype.str,
            "fortran_order": False,
            "shape": (rows, *empty.shape[1:]),
        }
        with (
            archive.open(f"{name}.npy", "w", force_zip64=True) as entry,
            progress_bar(f"Writing {name}", len(games)) as update,
        ):
            np.lib.format.write_array_header_1_0(entry, header)
            for start in starts:
                entry.write(build(chunk(start)).tobytes())
                update(start, f"{start:,} games")
    with archive.open("features_version.npy", "w") as entry:
        np.save(entry, PLANES_VERSION)
    return turns, kickers
