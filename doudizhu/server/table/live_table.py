"""A table in a running server: its agents move, and its people hear of every change.

All of this runs on the event loop, so a table needs no lock.
"""

import asyncio
import random
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any, NamedTuple

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.episode import PLAYERS
from doudizhu.server.dispatcher import Dispatcher
from doudizhu.table.levels import Levels
from doudizhu.table.snapshot import hint, places_from, snapshot
from doudizhu.table.table import Table
from doudizhu.table.table_files import save_table

SECONDS_PER_TURN = 0.7
POLL_SECONDS = 8
AWAY_AFTER_SECONDS = 12
"""Without a request. An open page asks again as soon as its last poll is answered."""
IDLE_AFTER_SECONDS = 60
WARNED_AFTER_SECONDS = 30
"""A page hears of it with its next poll, well before the others may replace its player."""


class Services(NamedTuple):
    """What all tables of a server share."""

    levels: Levels
    rng: random.Random
    dispatcher: Dispatcher
    writer: Executor
    """One thread, so that a table's states reach the disk in order."""


class LiveTable:
    def __init__(self, table: Table, services: Services) -> None:
        self.table, self._services = table, services
        self._changed_at = time.monotonic()
        self._seen_at = dict.fromkeys(PLAYERS, self._changed_at)
        self._news = asyncio.Event()
        self._steps: asyncio.Task[None] | None = None
        self._is_saved = True

    @property
    def used_at(self) -> float:
        return max(self._seen_at.values())

    def see(self, chair: int) -> None:
        self._seen_at[chair] = time.monotonic()

    def snapshot(self, chair: int) -> dict[str, Any]:
        shown: dict[str, Any] = snapshot(self.table, chair) | {"is_saved": self._is_saved}
        for other, about in zip(places_from(chair), shown["chairs"], strict=True):
            about["is_away"] = other != chair and self._is_away(other)
            about["can_be_freed"] = self._can_free(chair, other)
        idle = self._idle_seconds(chair)
        is_warned = idle > WARNED_AFTER_SECONDS
        return shown | {"seconds_left": max(IDLE_AFTER_SECONDS - idle, 0) if is_warned else None}

    async def wait_for_news(self, version: int | None) -> None:
        """Returns once the table is past `version`, or after a while. Raises if an agent failed."""
        self._take_steps()
        if version == self.table.version:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), POLL_SECONDS)
            if self._steps and self._steps.done() and not self._steps.cancelled():
                self._steps.result()

    async def announce(self) -> None:
        """Call it after each change of the table, with no `await` in between."""
        self.table.version += 1
        self._changed_at = time.monotonic()
        await self.save()
        self._take_steps()
        self.wake()

    async def save(self) -> None:
        content = self.table.model_dump_json() if self.table.seating.people else None
        saving = self._services.writer.submit(save_table, self.table.id, content)
        self._is_saved = await asyncio.wrap_future(saving)

    def wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    def stop(self) -> None:
        if self._steps:
            self._steps.cancel()
        self.wake()

    async def hint(self, chair: int) -> dict[str, Any]:
        self.table.take_hint(chair)
        suited, version = self.table.suited, self.table.version
        await self.save()
        event = await self._services.dispatcher.choose(self._services.levels.expert, suited.game)
        return {"version": version, **hint(event, suited)}

    async def leave(self, chair: int) -> None:
        self.table.leave(chair)
        if not self.table.seating.people:
            self.stop()
            if self.table.awaits_rival:
                self.table.apply_rivals(await self._rivals_points())
        await self.announce()

    def replace(self, chair: int) -> None:
        if not self._is_away(chair):
            raise DoudizhuError(Message("not_away"))
        self.table.seating.replace(chair)

    def free_seat(self, asker: int, chair: int) -> None:
        if not self._can_free(asker, chair):
            raise DoudizhuError(Message("seat_not_freed"))
        self.table.free_seat(chair)

    def _can_free(self, asker: int, chair: int) -> bool:
        """Only the host may, and only once an agent plays there and the page is gone."""
        seating = self.table.seating
        is_absent = (
            chair in seating.people and chair not in seating.playing and self._is_gone(chair)
        )
        return is_absent and asker == seating.host != chair

    def _is_away(self, chair: int) -> bool:
        is_idle = self._idle_seconds(chair) > IDLE_AFTER_SECONDS
        return chair in self.table.seating.playing and (is_idle or self._is_gone(chair))

    def _is_gone(self, chair: int) -> bool:
        return time.monotonic() - self._seen_at[chair] > AWAY_AFTER_SECONDS

    def _idle_seconds(self, chair: int) -> float:
        """For how long this person has kept other people waiting."""
        table = self.table
        if (person := table.seating.playing.get(chair)) is None or len(table.seating.people) < 2:
            return 0
        holds_up_deal = table.seating.is_anyone_ready and not person.wants_next_deal
        is_due = table.chair_to_act == chair or (table.has_next_deal and holds_up_deal)
        return time.monotonic() - self._changed_at if is_due else 0

    @property
    def _has_step(self) -> bool:
        return self.table.has_step and bool(self.table.seating.people)

    def _take_steps(self) -> None:
        if self._has_step and (self._steps is None or self._steps.done()):
            self._steps = asyncio.create_task(self._all_steps())
            self._steps.add_done_callback(self._report_failure)

    def _report_failure(self, steps: asyncio.Task[None]) -> None:
        if not steps.cancelled() and steps.exception():
            self.wake()

    async def _all_steps(self) -> None:
        while self._has_step:
            version = self.table.version
            act = await self._prepare_step()
            if version == self.table.version:  # or a person has changed it meanwhile
                act()
                await self.announce()

    async def _prepare_step(self) -> Callable[[], None]:
        table, (levels, rng, dispatcher, _) = self.table, self._services
        pause = 0 if table.setup.quick else SECONDS_PER_TURN
        if table.awaits_deal:
            await asyncio.sleep(2 * pause * table.game.is_passed_out)
            return lambda: table.deal(rng)
        if table.awaits_rival:
            points = await self._rivals_points()
            return lambda: table.apply_rivals(points)
        event = await dispatcher.choose(levels.player(table.level), table.game)
        await asyncio.sleep(self._changed_at + pause - time.monotonic())
        return lambda: table.apply_agents(event)

    async def _rivals_points(self) -> int:
        """What the expert makes of the host's cards against the same opponents."""
        levels, you = self._services.levels, self.table.host_player
        game = self.table.game.rewound(0)
        while game.turn is not None:
            player = levels.expert if game.turn == you else levels.player(self.table.level)
            game = game.after(await self._services.dispatcher.choose(player, game))
        return game.payoffs()[you]
