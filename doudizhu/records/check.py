"""The report of `records check`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from doudizhu.errors import DoudizhuError
from doudizhu.records.faults import Cause, Entry, Fault, Warned
from doudizhu.records.players import PlayerFilter
from doudizhu.records.record import Record

MAX_LISTED = 5
"""More faults of a kind than this are summed up."""
_EXAMPLES = 3


class Check:
    """Counts the chosen players' valid games, and all bad ones, whose players are not known.

    `to_json` needs `keep_all`, without which memory does not grow with the games.
    """

    def __init__(self, entries: Iterable[Entry], players: PlayerFilter, *, keep_all: bool) -> None:
        self.faults, self.warnings = FaultReport(keep_all), FaultReport(keep_all)
        self.valid, self.scores = 0, list[int]()
        try:
            for record in players.games(self._records(entries)):
                self.valid += 1
                if keep_all:
                    self.scores.append(record.score)
        except DoudizhuError:  # no game has a chosen player
            if not self.faults.total:  # or else the faults may be why
                raise

    def to_json(self) -> dict[str, Any]:
        reports = {"errors": self.faults.to_json(), "warnings": self.warnings.to_json()}
        return {"valid": self.valid, "scores": self.scores, **reports}

    def __str__(self) -> str:
        warnings = self.warnings.lines(lambda one: f"{one.place}: warning: {one.detail}")
        warned = f" ({self.warnings.total:,} with a warning)" if warnings else ""
        summary = f"{self.valid:,} valid{warned}, {self.faults.total:,} not"
        return "\n".join([*warnings, *self.faults.lines(str), summary])

    def _records(self, entries: Iterable[Entry]) -> Iterator[Record]:
        for entry in entries:
            if isinstance(entry, Fault):
                self.faults.add(entry)
            elif isinstance(entry, Warned):
                self.warnings.add(entry.warning)
                yield entry.record
            else:
                yield entry


class FaultReport:
    """Faults counted by kind, so that one mistake in a thousand games takes one line."""

    def __init__(self, keep_all: bool) -> None:
        self.total, self._keep_all = 0, keep_all
        self._all: list[Fault] = []
        self._counts: Counter[tuple[Cause, str]] = Counter()
        self._firsts: defaultdict[tuple[Cause, str], list[tuple[int, Fault]]] = defaultdict(list)

    def add(self, fault: Fault) -> None:
        kind = fault.kind
        self.total += 1
        self._counts[kind] += 1
        if self._counts[kind] <= MAX_LISTED:
            self._firsts[kind].append((self.total, fault))
        if self._keep_all:
            self._all.append(fault)

    def to_json(self) -> list[dict[str, object]]:
        return [
            {"file": fault.file, "line": fault.line, "cause": fault.cause, "message": fault.message}
            for fault in self._all
        ]

    def lines(self, describe: Callable[[Fault], str]) -> list[str]:
        """In the order of the input."""
        lines = []
        for kind, firsts in self._firsts.items():
            if self._counts[kind] <= MAX_LISTED:
                lines += [(order, describe(fault)) for order, fault in firsts]
                continue
            (order, first), *others = firsts[:_EXAMPLES]
            places = ", ".join(fault.place for _, fault in others)
            count = f"{self._counts[kind]:,} like this; the next at {places}"
            lines.append((order, f"{describe(first)} ({count})"))
        return [line for _, line in sorted(lines)]
