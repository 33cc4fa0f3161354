"""The routes of a person's own history: whose it is, what it holds, and the level it suggests."""

import asyncio
from contextlib import suppress
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel

from doudizhu.errors import DoudizhuError, Message
from doudizhu.server.refusals import RefusalError
from doudizhu.server.table.lobby import Lobby
from doudizhu.server.table.visitors import Asker, OwnHistory, Visitors, needs_key
from doudizhu.table.game_log import friends_in
from doudizhu.table.history import OWNER, History, Outcome, SavedGame
from doudizhu.table.levels import Levels
from doudizhu.table.progress import progress
from doudizhu.table.standing import Standings
from doudizhu.table.table import Table

GAMES_PER_PAGE = 20
_CHALLENGES_SHOWN = 10
_ROOMS_SHOWN = 5


class Link(BaseModel):
    key: str


def owner_routes(visitors: Visitors, lobby: Lobby, *, expects_visitors: bool) -> APIRouter:
    """By these a browser learns whether it is the owner's, and becomes so."""
    routes, moving = APIRouter(), asyncio.Lock()

    @routes.get("/owner")
    async def standing(asker: Asker) -> dict[str, bool]:
        return {"is_owner": asker == OWNER, "expects_visitors": expects_visitors}

    @routes.post("/owner")
    async def follow_link(link: Link, asker: Asker) -> dict[str, str]:
        """The browser changes its key only after this, so it keeps its games if this fails."""
        if visitors.identify(link.key) != OWNER:
            raise RefusalError(HTTPStatus.FORBIDDEN, Message("wrong_owner_link"))
        if asker != OWNER:
            async with moving:
                try:
                    await asyncio.to_thread(History().take_over, History(asker))
                except (OSError, DoudizhuError) as error:
                    reason = getattr(error, "strerror", None) or error
                    raise DoudizhuError(Message("games_not_moved", reason=reason)) from None
                await lobby.hand_over(asker, OWNER)
        return {"key": visitors.redeem(link.key)}

    return routes


def history_routes(levels: Levels, lobby: Lobby) -> APIRouter:
    routes, keyed, standings = APIRouter(), [Depends(needs_key)], Standings()

    async def open_games(asker: Asker) -> list[Outcome]:
        """They count as lost until they are finished, or closing a tab would hide a loss."""
        return [
            _as_lost(table, chair, table.agent_name if asker == OWNER else table.level)
            for table, chair in await lobby.unfinished(asker)
            if table.counts_as_lost(chair)
        ]

    unfinished = Depends(open_games)

    @routes.get("/settings")
    def settings(history: OwnHistory) -> dict[str, Any]:
        suggested = None
        with suppress(DoudizhuError):  # the history page says why; the table must still open
            suggested = standings.suggested_level(history)
        return {
            "levels": levels.names,
            "defaults": {"level": levels.default, "auction": levels.rules.auction},
            "suggested_level": suggested,
        }

    @routes.get("/history", dependencies=keyed)
    def games(
        history: OwnHistory, page: Annotated[int, Query(ge=1, le=1_000_000)] = 1
    ) -> dict[str, Any]:
        count, skipped = history.count(), history.skipped_lines()
        pages = max(-(-count // GAMES_PER_PAGE), 1)
        page = min(page, pages)
        shown = history.games((page - 1) * GAMES_PER_PAGE, GAMES_PER_PAGE)
        return {
            "count": count,
            "page": page,
            "pages": pages,
            "games": list(map(_listed, shown)),
            "skipped": {"count": len(skipped), "first": skipped[0]} if skipped else None,
            "set_aside": history.database.files_set_aside(),
        }

    @routes.get("/history/progress", dependencies=keyed)
    def own_progress(
        history: OwnHistory, lost: Annotated[list[Outcome], unfinished]
    ) -> dict[str, Any]:
        challenges = history.challenges(_CHALLENGES_SHOWN)
        return progress(history.fair_outcomes() + lost) | {"challenges": challenges}

    @routes.get("/history/skill", dependencies=keyed)
    def skill(history: OwnHistory) -> dict[str, Any]:
        """Apart from the rest, since a long history takes some seconds the first time."""
        return {"skill": standings.of(history)}

    @routes.get("/history/rooms", dependencies=keyed)
    def rooms(
        history: OwnHistory, count: Annotated[int, Query(ge=1, le=1_000_000)] = _ROOMS_SHOWN
    ) -> dict[str, Any]:
        latest = history.rooms(count + 1)
        return {"rooms": latest[:count], "has_more": len(latest) > count}

    @routes.get("/history/records", dependencies=keyed)
    def records(history: OwnHistory) -> dict[str, str]:
        return {"records": history.export()}

    return routes


def _as_lost(table: Table, chair: int, level: str) -> Outcome:
    seat, friends = table.game.seat_of(table.player_in(chair)), len(table.seating.holders) - 1
    return Outcome("", "", seat, level, friends, points=-1, rival=None, choices=0, loss=None)


def _listed(game: SavedGame) -> dict[str, Any]:
    fields = {name: value for name, value in game._asdict().items() if name != "record"}
    return fields | {"seat": game.seat.role, "friends": friends_in(game.record)}
