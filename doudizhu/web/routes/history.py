"""The routes of a person's own history, and of the choices for a new table."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query

from doudizhu.errors import DoudizhuError
from doudizhu.roster.levels import LEVELS, RATINGS
from doudizhu.table.game_log import friends_in
from doudizhu.table.history import SavedGame
from doudizhu.table.levels import Levels
from doudizhu.table.progress import progress
from doudizhu.table.suggestion import suggested_level
from doudizhu.web.visitors import OwnHistory

GAMES_PER_PAGE = 20
_CHALLENGES_SHOWN = 10


def history_routes(levels: Levels, public_url: str | None) -> APIRouter:
    """`public_url` is the server's address for other machines, if it has one."""
    routes = APIRouter()

    @routes.get("/settings")
    def settings(history: OwnHistory) -> dict[str, Any]:
        suggested = None
        with suppress(DoudizhuError):  # the history page says why; the table must still open
            suggested = suggested_level(history.fair_outcomes(), RATINGS, LEVELS)
        return {
            "levels": levels.names,
            "defaults": {"level": levels.default, "auction": levels.rules.auction},
            "suggested_level": suggested,
            "public_url": public_url,
        }

    @routes.get("/history")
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
        }

    @routes.get("/history/progress")
    def own_progress(history: OwnHistory) -> dict[str, Any]:
        challenges = history.challenges(_CHALLENGES_SHOWN)
        return progress(history.fair_outcomes()) | {"challenges": challenges}

    @routes.get("/history/records")
    def records(history: OwnHistory) -> dict[str, str]:
        return {"records": history.export()}

    return routes


def _listed(game: SavedGame) -> dict[str, Any]:
    fields = {name: value for name, value in game._asdict().items() if name != "record"}
    return fields | {"seat": game.seat.role, "friends": friends_in(game.record)}
