"""The routes."""

import json
import mimetypes
import random
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

import anyio
from fastapi import APIRouter, FastAPI
from fastapi.responses import StreamingResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from doudizhu.analysis.advice import advise
from doudizhu.analysis.review import Review, pick_game
from doudizhu.game.rules import STANDARD
from doudizhu.hosting.guard import Guard
from doudizhu.hosting.hosts import Hosts
from doudizhu.hosting.position import Position
from doudizhu.hosting.refusals import refuse_errors
from doudizhu.records.reader import parse_records
from doudizhu.support.parallel import worker_count
from doudizhu.table.levels import Levels
from doudizhu.table.table import Setup, Table
from doudizhu.web.lobby import Lobby
from doudizhu.web.review_page import STATIC

Result = TypeVar("Result")

# The hash allows the one inline script: the import map in index.html.
_SOURCES = (
    "default-src 'self'; script-src 'self' 'sha256-Me39eRRpg92aGvGF/3P5Bue9c1oioJuuyESQ3a5dOmI='"
)


class Change(BaseModel):
    version: int


class Bid(Change):
    bid: int


class Play(Change):
    cards: list[str]


class Pasted(BaseModel):
    record: str


class _WorkerPool:
    """Slow work waits its turn for a core, so that pages and quick requests never wait for it."""

    def __init__(self) -> None:
        self._limiter = anyio.CapacityLimiter(worker_count(None))

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await anyio.to_thread.run_sync(work, *arguments, limiter=self._limiter)


def create_app(levels: Levels, hosts: Hosts, rng: random.Random) -> FastAPI:
    """`rng` deals the cards of all tables."""
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say text/plain
    app, workers = FastAPI(openapi_url=None), _WorkerPool()
    app.add_middleware(Guard, hosts=hosts, sources=_SOURCES)
    refuse_errors(app)
    app.include_router(_table_routes(levels, workers, rng), prefix="/api")
    app.include_router(_analysis_routes(levels, workers), prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _table_routes(levels: Levels, workers: _WorkerPool, rng: random.Random) -> APIRouter:
    routes, lobby = APIRouter(), Lobby()

    @routes.get("/levels")
    def list_levels() -> dict[str, Any]:
        return {"levels": levels.names, "default": levels.default}

    @routes.post("/tables")
    def open_table(setup: Setup) -> dict[str, Any]:
        return lobby.open(Table(levels, setup, rng), setup.replaces)

    @routes.get("/tables/{name}")
    def show_table(name: str) -> dict[str, Any]:
        return lobby.read(name)

    @routes.post("/tables/{name}/bid")
    def bid(name: str, change: Bid) -> dict[str, Any]:
        return lobby.change(name, change.version, lambda table: table.bid(change.bid))

    @routes.post("/tables/{name}/play")
    def play(name: str, change: Play) -> dict[str, Any]:
        return lobby.change(name, change.version, lambda table: table.play(change.cards))

    @routes.post("/tables/{name}/undo")
    def undo(name: str, change: Change) -> dict[str, Any]:
        return lobby.change(name, change.version, Table.undo)

    @routes.post("/tables/{name}/deal")
    def deal(name: str, change: Change) -> dict[str, Any]:
        return lobby.change(name, change.version, Table.deal_again)

    @routes.post("/tables/{name}/step")
    async def step(name: str, change: Change) -> dict[str, Any]:
        return await workers.run(lobby.change, name, change.version, Table.step)

    @routes.post("/tables/{name}/hint")
    async def hint(name: str) -> dict[str, Any]:
        return await workers.run(lobby.read, name, Table.hint)

    return routes


def _analysis_routes(levels: Levels, workers: _WorkerPool) -> APIRouter:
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
