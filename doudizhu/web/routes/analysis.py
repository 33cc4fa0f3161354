"""The routes of advice and review."""

import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from doudizhu.analysis.advice import advise
from doudizhu.analysis.review import Review, pick_game
from doudizhu.game.rules import STANDARD
from doudizhu.hosting.position import Position
from doudizhu.records.reader import parse_records
from doudizhu.table.levels import Levels
from doudizhu.web.workers import WorkerPool


class Pasted(BaseModel):
    record: str


def analysis_routes(levels: Levels, workers: WorkerPool) -> APIRouter:
    routes = APIRouter()

    @routes.post("/advise")
    async def advice(asked: Position) -> dict[str, Any]:
        return await workers.run(advise, asked.view(STANDARD), levels.analyst)

    @routes.post("/review")
    def review(pasted: Pasted) -> StreamingResponse:
        work = Review(pick_game(parse_records(pasted.record), 1), levels.analyst)

        async def lines() -> AsyncIterator[str]:
            steps = work.steps()
            while (share := await workers.run(next, steps, None)) is not None:
                yield json.dumps({"progress": share}) + "\n"
            yield json.dumps({"review": await workers.run(work.summary)}) + "\n"

        unbuffered = {"X-Accel-Buffering": "no"}  # or nginx would hold the progress back
        return StreamingResponse(lines(), headers=unbuffered, media_type="application/x-ndjson")

    return routes
