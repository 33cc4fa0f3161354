"""The finished batches of an evaluation, kept on disk so that an interrupted one can carry on."""

import itertools
import json
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from doudizhu.arena.lineup import Lineup
from doudizhu.arena.match import OUTCOME, Forfeit, Match, Played
from doudizhu.arena.play import map_batches
from doudizhu.errors import DoudizhuError
from doudizhu.support.distributed import broadcast, is_leader
from doudizhu.support.files import write_bytes
from doudizhu.support.provenance import checksum

JOURNAL_FILE = "unfinished.journal"
VERSION = 1
_MAX_LINE_BYTES = 16 << 20
_ROUNDING_SHARE = 0.02
"""Of games that may end otherwise on another processor."""
_MODES = "version", "agents", "baseline", "sprt"
"""Compared first, since other entries of the header follow from them."""
_CHANGED_FILES = {
    "weights": "other weights or code; put them back (shipped ones change with the release)",
    "deals_digest": "other deals in its deal_file; put them back",
}


class Journal:
    """Lines are only ever added, each behind a checksum. Reading stops at a torn one.

    Only the leader touches the file.
    """

    def __init__(
        self, folder: Path, settings: dict[str, Any], lineup: Lineup, deals_digest: str | None
    ) -> None:
        self._path, self._header = folder / JOURNAL_FILE, {"version": VERSION, **settings}
        self._lineup = lineup
        self._modules: dict[str, tuple[str, str]] = {}
        """The file and checksum of each of the users' modules, from when it was first seen."""
        self._unwritten_modules = self._new_modules()
        if weights := lineup.files():
            self._header["weights"] = list(map(checksum, weights))
        if deals_digest:
            self._header["deals_digest"] = deals_digest
        self._stored: Iterator[Played] = iter(())
        if is_leader() and self._path.exists():
            self._check_and_trim()
            self._check_modules()
            self._stored = iter([batch._replace(records="") for batch in self._batches()])

    def play(self, match: Match, deals: int, workers: int | None) -> Generator[Played, None, None]:
        """The match's batches without their records, playing only those not played yet."""
        stored = broadcast(list(self._stored_batches(deals)))
        if stored and self._lineup.has_outsiders:
            self._check_play(match, stored[0])
        yield from stored
        done = sum(len(batch.outcomes) for batch in stored)
        for batch in map_batches(match.play, range(done, deals), match.batch_size, workers):
            if is_leader():
                self._add(batch)
            yield batch._replace(records="")

    def records(self) -> Generator[bytes, None, None]:
        """A line of JSON for each finished game, match after match."""
        for batch in self._batches():
            yield from batch.records.encode().splitlines(keepends=True)

    def remove(self) -> None:
        self._path.unlink()

    def _stored_batches(self, deals: int) -> Iterator[Played]:
        """Those of the next match. An earlier release may have played batches of another size."""
        while deals > 0 and (batch := next(self._stored, None)):
            deals -= len(batch.outcomes)
            yield batch

    def _batches(self) -> Iterator[Played]:
        for entry, _ in itertools.islice(self._entries(), 1, None):
            outcomes = np.array([list(map(tuple, deal)) for deal in entry["outcomes"]], OUTCOME)
            yield Played(outcomes, list(map(Forfeit._make, entry["forfeits"])), entry["records"])

    def _add(self, batch: Played) -> None:
        if not self._path.exists():
            write_bytes(self._path, _line(self._header))
        entry = batch._asdict() | {"outcomes": batch.outcomes.tolist()}
        if modules := self._unwritten_modules | self._new_modules():  # a move may import one
            entry["modules"], self._unwritten_modules = modules, {}
        try:
            with self._path.open("ab") as file:
                file.write(_line(entry))
        except OSError as error:
            error.filename = str(self._path)  # a full disk names no file
            raise

    def _check_and_trim(self) -> None:
        header, _ = next(self._entries(), (None, 0))
        if header is None:
            raise DoudizhuError(f"{self._path} is damaged; delete it to start again")
        # The first release kept no digest of a deal file.
        header.setdefault("deals_digest", self._header.get("deals_digest"))
        for name in dict.fromkeys([*_MODES, *self._header, *header]):
            if header.get(name) != self._header.get(name):
                setting = "null" if header.get(name) is None else repr(header[name])
                self._refuse(_CHANGED_FILES.get(name, f"{name}={setting}; repeat its settings"))
        valid_bytes = max(end for _, end in self._entries())
        with self._path.open("r+b") as file:
            file.truncate(valid_bytes)

    def _new_modules(self) -> dict[str, tuple[str, str]]:
        files = self._lineup.modules()
        new = {
            name: (str(files[name]), checksum(files[name])) for name in files.keys() - self._modules
        }
        self._modules |= new
        return new

    def _check_modules(self) -> None:
        for entry, _ in self._entries():
            for name, (file, before) in entry.get("modules", {}).items():
                path = Path(self._modules[name][0] if name in self._modules else file)
                if not path.is_file() or checksum(path) != before:
                    self._refuse(f"other code in {path}; put it back")

    def _check_play(self, match: Match, first: Played) -> None:
        """No checksum shows what else an agent reads, so the first batch is played again.

        An agent that draws its own random numbers differs even from itself, and tells nothing.
        """
        deals = range(len(first.outcomes))
        again = match.play(deals).outcomes
        has_changed = not first.forfeits and (again != first.outcomes).mean() > _ROUNDING_SHARE
        if has_changed and (again == match.play(deals).outcomes).all():
            self._refuse("an agent that played otherwise than it does now; put back what it reads")

    def _refuse(self, difference: str) -> NoReturn:
        raise DoudizhuError(
            f"{self._path.parent} holds an unfinished evaluation with {difference},"
            " or choose another out="
        )

    def _entries(self) -> Iterator[tuple[dict[str, Any], int]]:
        """Each valid line, and where it ends."""
        with self._path.open("rb") as file:
            while (line := file.readline(_MAX_LINE_BYTES)).endswith(b"\n"):
                crc, _, content = line.partition(b" ")
                if crc != b"%d" % zlib.crc32(content):
                    return
                yield json.loads(content), file.tell()


def _line(entry: dict[str, Any]) -> bytes:
    content = json.dumps(entry, separators=(",", ":")).encode() + b"\n"
    return b"%d %s" % (zlib.crc32(content), content)
