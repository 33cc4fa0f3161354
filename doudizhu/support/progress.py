"""Progress of long jobs on standard error: a bar in a terminal, a line now and then in a log."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console, ConsoleOptions, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.segment import Segment

from doudizhu.errors import printable

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 10
_ITEMS_BETWEEN_UPDATES = 500


class PlainConsole(Console):
    """Users' text stays text: it is neither markup nor a command to the terminal."""

    def __init__(self, *, stderr: bool = False, soft_wrap: bool = False) -> None:
        super().__init__(
            stderr=stderr, soft_wrap=soft_wrap, markup=False, emoji=False, highlight=False
        )

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterator[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else segment._replace(text=printable(segment.text))


console = PlainConsole(stderr=True, soft_wrap=True)


@contextmanager
def progress_bar(title: str, total: float | None) -> Iterator[Callable[[float, str], None]]:
    """Gives a function to call with the work done so far and a short status."""
    bar = Progress(
        TextColumn(title, markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=total)
    last_line = time.monotonic()

    def update(done: float, status: str) -> None:
        nonlocal last_line
        bar.update(task, completed=done, description=status)
        if bar.disable and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            share = f" {min(done / total, 1):.0%}" if total else ""
            console.print(f"{title}{share}: {status}")

    if bar.disable:
        yield update
    else:
        with bar:
            yield update


def track_games(games: Iterable[Item], title: str, total: int | None = None) -> Iterator[Item]:
    """Pass `games` through, showing how many have gone by."""
    with progress_bar(title, total) as update:
        for done, game in enumerate(games):
            if done % _ITEMS_BETWEEN_UPDATES == 0:
                update(done, f"{done:,} games")
            yield game
