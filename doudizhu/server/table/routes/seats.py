"""The routes of a seat at a table. A page hears of changes by long polling, which proxies carry."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from doudizhu.errors import Message
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.server.refusals import RefusalError
from doudizhu.server.table.lobby import Lobby, Place, key_of
from doudizhu.server.table.visitors import Asker
from doudizhu.table.setup import Name, Setup
from doudizhu.table.snapshot import reminder

Snapshot = dict[str, Any]


class Arrival(BaseModel):
    leaves: str | None = None
    """The key of the seat that this tab gives up."""


class Opening(Arrival, Setup):
    pass


class Joining(Arrival):
    invitation: str
    name: Name = ""


class Choice(BaseModel):
    version: int
    """Only the table as its sender last saw it may change, so a double click acts once."""

    def check(self, place: Place) -> None:
        if self.version != place.live.table.version:
            raise RefusalError(HTTPStatus.CONFLICT, Message("table_changed"))


class Word(Choice):
    word: str


class Play(Choice):
    cards: list[str]


class Neighbour(BaseModel):
    place: int = Field(ge=1, lt=NUM_SEATS)
    """Counted from the sender, in the order of play."""


def seat_routes(lobby: Lobby) -> APIRouter:
    routes = APIRouter()

    async def find_place(key: str) -> Place:
        return lobby.place(key)

    own = Depends(find_place)

    async def changed(place: Place) -> Snapshot:
        await place.live.announce()
        return place.snapshot()

    @routes.post("/tables")
    async def open_table(setup: Opening, asker: Asker) -> Snapshot:
        return (await lobby.open(setup, asker, setup.leaves)).snapshot()

    @routes.post("/tables/check")
    async def check(setup: Setup) -> None:
        lobby.check(setup)

    @routes.post("/seats")
    async def join(guest: Joining, asker: Asker) -> Snapshot:
        return (await lobby.join(guest.invitation, guest.name, asker, guest.leaves)).snapshot()

    @routes.get("/seats")
    async def unfinished(asker: Asker) -> list[dict[str, Any]]:
        seats = await lobby.unfinished(asker)
        return [{"key": key_of(*seat), **reminder(*seat)} for seat in seats]

    @routes.post("/seats/{key}/leave")
    async def leave(key: str) -> None:
        await lobby.leave(key)

    @routes.get("/seats/{key}")
    async def watch(place: Annotated[Place, own], after: int | None = None) -> Snapshot:
        await place.live.wait_for_news(after)
        return place.snapshot()

    @routes.post("/seats/{key}/say")
    async def say(place: Annotated[Place, own], choice: Word) -> Snapshot:
        choice.check(place)
        place.live.table.say(place.chair, choice.word)
        return await changed(place)

    @routes.post("/seats/{key}/play")
    async def play(place: Annotated[Place, own], choice: Play) -> Snapshot:
        choice.check(place)
        place.live.table.play(place.chair, choice.cards)
        return await changed(place)

    @routes.post("/seats/{key}/hint")
    async def hint(place: Annotated[Place, own]) -> Snapshot:
        return await place.live.hint(place.chair)

    @routes.post("/seats/{key}/undo")
    async def undo(place: Annotated[Place, own]) -> Snapshot:
        place.live.table.undo(place.chair)
        return await changed(place)

    @routes.post("/seats/{key}/deal")
    async def deal(place: Annotated[Place, own]) -> Snapshot:
        place.live.table.ask_for_deal(place.chair)
        return await changed(place)

    @routes.post("/seats/{key}/rematch")
    async def rematch(place: Annotated[Place, own]) -> Snapshot:
        place.live.table.ask_for_rematch(place.chair)
        return await changed(place)

    @routes.post("/seats/{key}/start")
    async def start(place: Annotated[Place, own]) -> Snapshot:
        place.live.table.start()
        return await changed(place)

    @routes.post("/seats/{key}/replace")
    async def replace(place: Annotated[Place, own], other: Neighbour) -> Snapshot:
        place.live.replace((place.chair + other.place) % NUM_SEATS)
        return await changed(place)

    @routes.post("/seats/{key}/free")
    async def free_seat(place: Annotated[Place, own], other: Neighbour) -> Snapshot:
        place.live.free_seat(place.chair, (place.chair + other.place) % NUM_SEATS)
        return await changed(place)

    @routes.post("/seats/{key}/hand-over")
    async def hand_over(place: Annotated[Place, own]) -> Snapshot:
        place.live.table.hand_over(place.chair)
        return await changed(place)

    @routes.post("/seats/{key}/return")
    async def take_back(place: Annotated[Place, own]) -> Snapshot:
        """Also the answer to a warning, since any change gives a player their full time again."""
        place.live.table.take_back(place.chair)
        return await changed(place)

    return routes
