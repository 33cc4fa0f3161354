"""The routes of advice and review."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from doudizhu.analysis.review import Review, pick_game, winner_of
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import logged_auction
from doudizhu.game.rules import Rules
from doudizhu.notation.bids import read_bids, read_doubles
from doudizhu.records.faults import Fault
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.reader import parse_records
from doudizhu.records.record import Record
from doudizhu.server.dispatcher import Dispatcher
from doudizhu.server.position import Position, WithCards
from doudizhu.server.table.review_page import your_role
from doudizhu.server.table.visitors import OwnHistory
from doudizhu.table.levels import Levels


class TypedPosition(Position):
    """For the page alone, which sends the auction as typed in place of `bids` and `doubles`."""

    bids_text: str = ""
    doubles_text: str = ""

    def parsed(self, usual: Rules) -> Position:
        is_typed = self.bids_text and "auction" not in self.model_fields_set
        fits_both = is_typed and set(read_bids(self.bids_text).amounts) <= {0, 1}
        auction = usual.auction if fits_both else self.auction
        bids, rules = logged_auction(self.bids_text, Rules(auction=auction))
        return self.model_copy(
            update={
                "bids": bids or self.bids,
                "auction": rules.auction,
                "doubles": read_doubles(self.doubles_text) or self.doubles,
            }
        )


class Pasted(WithCards):
    record: str = ""


class Reviewed(Pasted):
    number: int = 1
    """Which game of `record`; -1 is the last."""
    game: str | None = None
    """In place of `record`, the id of a game in the asker's history."""


def analysis_routes(levels: Levels, dispatcher: Dispatcher) -> APIRouter:
    routes = APIRouter()

    @routes.post("/advise")
    async def advice(asked: TypedPosition) -> dict[str, Any]:
        return await dispatcher.advice(asked.parsed(levels.rules))

    @routes.post("/review/games")
    def games(pasted: Pasted) -> list[dict[str, Any]]:
        return list(map(_listed, parse_records(pasted.record, pasted.notation)))

    @routes.post("/review")
    def review(asked: Reviewed, history: OwnHistory) -> StreamingResponse:
        if asked.game is None:
            pasted = parse_records(asked.record, asked.notation)
            record, kept = pick_game(pasted, asked.number), None
        else:
            record, kept = history.game(asked.game).record, history.review(asked.game)

        def finish(work: Review) -> dict[str, Any]:
            summary = work.summary()
            if asked.game is not None:
                with suppress(DoudizhuError):  # on a full disk it is still worth showing
                    history.keep_review(asked.game, summary)
            return summary

        async def lines() -> AsyncIterator[str]:
            if (summary := kept) is None:
                work = Review(record, levels.analyst)
                steps = work.steps()
                while (share := await dispatcher.analyse(next, steps, None)) is not None:
                    yield json.dumps({"progress": share}) + "\n"
                summary = await dispatcher.analyse(finish, work)
            last = {"review": summary, "record": format_json(record), "you": your_role(record)}
            yield json.dumps(last) + "\n"

        unbuffered = {"X-Accel-Buffering": "no"}  # or nginx would hold the progress back
        return StreamingResponse(lines(), headers=unbuffered, media_type="application/x-ndjson")

    return routes


def _listed(game: Record | Fault) -> dict[str, Any]:
    """Enough to tell it from the others. Asking for the review of a faulty one gives the reason."""
    if isinstance(game, Fault):
        return {"winner": None}
    return {"winner": winner_of(game), "turns": len(game.moves), "time": game.time}
