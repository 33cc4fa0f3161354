"""A run's TensorBoard log.

torch's SummaryWriter writes from a thread of its own, which prints a traceback on a full disk.
"""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard import summary

from doudizhu.training.config import flattened

_HEADLINE_METRICS = ("arena/wp", "arena/adp")


class Board:
    def __init__(self, folder: Path, step: int) -> None:
        """Events after `step`, which a killed process wrote after its checkpoint, are dropped."""
        folder.mkdir(exist_ok=True)
        self._path = folder / f"events.out.tfevents.{time.time_ns()}.{os.getpid()}"
        self._write(
            Event(file_version="brain.Event:2"),
            Event(step=step + 1, session_log=SessionLog(status=SessionLog.START)),
        )

    def add_scalars(self, step: int, scalars: Mapping[str, float]) -> None:
        self._write(*(Event(step=step, summary=summary.scalar(*item)) for item in scalars.items()))

    def add_hyperparameters(self, settings: Mapping[str, Any]) -> None:
        plain = {
            name: str(value) if isinstance(value, list) else value
            for name, value in flattened(settings)
            if value is not None
        }
        experiment, start, _ = summary.hparams(plain, dict.fromkeys(_HEADLINE_METRICS))
        self._write(Event(summary=experiment), Event(summary=start))

    def _write(self, *events: Event) -> None:
        with naming_the_file(self._path), self._path.open("ab") as file:
            for event in events:
                event.wall_time = time.time()
                RecordWriter(file).write(event.SerializeToString())


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)  # a full disk names no file
        raise
