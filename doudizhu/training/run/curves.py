"""A run's curves, read back from its TensorBoard log."""

from pathlib import Path
from typing import TypeAlias

from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

from doudizhu.support.spreadsheet import write_csv

Curves: TypeAlias = dict[str, dict[int, float]]
"""By name, the value at each step that has one."""


def read_curves(log: Path) -> Curves:
    if not log.is_dir():
        return {}
    events = EventAccumulator(str(log), size_guidance={SCALARS: 0}).Reload()
    return {
        name: {event.step: event.value for event in events.Scalars(name)}
        for name in events.Tags()[SCALARS]
    }


def write_curves(curves: Curves, path: Path) -> None:
    """A row for each step, and a column for each curve."""
    steps = sorted({step for curve in curves.values() for step in curve})
    rows = ([step, *(_rounded(one.get(step)) for one in curves.values())] for step in steps)
    write_csv(path, [["step", *curves], *rows])


def _rounded(value: float | None) -> float | None:
    """To the digits that the log holds."""
    return None if value is None else float(f"{value:.7g}")
