"""Named tables that lay out one axis of an array."""

import itertools
from collections import namedtuple
from typing import Any, NamedTuple

COUNT_ROWS = 4
"""Cards take four rows: at least one, two, three and four of a rank."""


class Field(NamedTuple):
    name: str
    size: int
    meaning: str


class Layout:
    """Fields end to end. Sizes, kernel offsets and the manual's tables all come from these."""

    def __init__(self, *fields: Field) -> None:
        self.fields = fields
        *starts, self.size = itertools.accumulate((field.size for field in fields), initial=0)
        self._starts = {field.name: start for field, start in zip(fields, starts, strict=True)}

    def start(self, name: str) -> int:
        return self._starts[name]

    def starts(self) -> Any:
        """The start of each field as an attribute, in a form that kernels can read."""
        return namedtuple("Starts", self._starts)(**self._starts)

    def markdown(self) -> str:
        rows = ["| Index | Name | Meaning |", "|---|---|---|"]
        for name, size, meaning in self.fields:
            first = self.start(name)
            index = f"{first}–{first + size - 1}" if size > 1 else f"{first}"
            rows.append(f"| {index} | `{name}` | {meaning} |")
        return "\n".join(rows)
