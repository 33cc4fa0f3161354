"""The routes of advice and review."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from doudizhu.analysis.known_game import KnownGame, known_game
from doudizhu.analysis.partial_records import pasted_games
from doudizhu.analysis.review import Review, pick_game
from doudizhu.errors import DoudizhuError
from doudizhu.records.faults import Fault
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.record import Record
from doudizhu.server.dispatcher import Dispatcher
from doudizhu.server.position import Question, WithCards
from doudizhu.server.table.review_page import your_role
from doudizhu.server.table.routes.board import BoardGame, board_routes
from doudizhu.server.table.visitors import OwnHistory
from doudizhu.table.history import History
from doudizhu.table.levels import Levels


class Pasted(WithCards):
    record: str = ""


class Reviewed(Pasted):
    number: int = 1
    """Which game of `record`; -1 is the last."""
    game: str | None = None
    """In place of `record`, the id of a game in the asker's history."""
    board: BoardGame | None = None
    """In place of `record`, the game on the analysis board."""

    def chosen(self, history: History) -> Record | KnownGame:
        if self.game is not None:
            return history.game(self.game).record
        if self.board is not None:
            return self.board.known()
        return pick_game(pasted_games(self.record, self.notation), self.number)


def analysis_routes(levels: Levels, dispatcher: Dispatcher) -> APIRouter:
    routes = APIRouter()
    routes.include_router(board_routes(levels, dispatcher))

    @routes.post("/advise")
    async def advice(asked: Question) -> dict[str, Any]:
        return await dispatcher.analyse(asked.advice, levels.rules, levels.analyst)

    @routes.get("/review/latest")
    def latest(history: OwnHistory) -> dict[str, str | None]:
        return {"game": next((game.id for game in history.games(count=1)), None)}

    @routes.post("/review/games")
    def games(pasted: Pasted) -> list[dict[str, Any]]:
        return list(map(_listed, pasted_games(pasted.record, pasted.notation)))

    @routes.post("/review")
    def review(asked: Reviewed, history: OwnHistory) -> StreamingResponse:
        game = asked.chosen(history)
        work = Review(game, levels.analyst)
        kept = None if asked.game is None else history.review(asked.game)

        def finish() -> dict[str, Any]:
            summary = work.summary()
            if asked.game is not None:
                with suppress(DoudizhuError):  # on a full disk it is still worth showing
                    history.keep_review(asked.game, summary)
            return summary

        async def lines() -> AsyncIterator[str]:
            if (summary := kept) is None or "auction" not in summary:  # an old one gives no reasons
                steps = work.steps()
                while (share := await dispatcher.analyse(next, steps, None)) is not None:
                    yield json.dumps({"progress": share}) + "\n"
                summary = await dispatcher.analyse(finish)
            yield json.dumps({"review": summary, **_about(game, levels)}) + "\n"

        unbuffered = {"X-Accel-Buffering": "no"}  # or nginx would hold the progress back
        return StreamingResponse(lines(), headers=unbuffered, media_type="application/x-ndjson")

    return routes


def _about(game: Record | KnownGame, levels: Levels) -> dict[str, Any]:
    """What the page needs to open the game on the board, or at a table of the same level."""
    by_name = {levels.player(level).name: level for level in levels.names}
    return {
        "you": your_role(game),
        "board": known_game(game).to_json(),
        "record": format_json(game) if isinstance(game, Record) else None,
        "level": next((by_name[name] for name in game.agents if name in by_name), None),
    }


def _listed(game: Record | KnownGame | Fault) -> dict[str, Any]:
    """Enough to tell it from the others. Asking for the review of a faulty one gives the reason."""
    if isinstance(game, Fault):
        return {"winner": None}
    known = known_game(game)
    return {"winner": known.winner, "turns": len(known.end.moves), "time": known.time}
