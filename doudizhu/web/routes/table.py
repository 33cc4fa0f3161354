"""The routes of the table."""

import random
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from doudizhu.table.levels import Levels
from doudizhu.table.table import Setup, Table
from doudizhu.web.lobby import Lobby
from doudizhu.web.workers import WorkerPool


class Change(BaseModel):
    version: int


class Bid(Change):
    bid: int


class Play(Change):
    cards: list[str]


def table_routes(levels: Levels, workers: WorkerPool, rng: random.Random) -> APIRouter:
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
