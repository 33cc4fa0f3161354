"""The routes by which a browser learns whether it is the owner's, and becomes so."""

import asyncio
from http import HTTPStatus

from fastapi import APIRouter
from pydantic import BaseModel

from doudizhu.errors import DoudizhuError, Message
from doudizhu.server.refusals import RefusalError
from doudizhu.server.table.lobby import Lobby
from doudizhu.server.table.visitors import Asker, Visitors
from doudizhu.table.history import OWNER, History


class Link(BaseModel):
    key: str


def owner_routes(visitors: Visitors, lobby: Lobby, *, expects_visitors: bool) -> APIRouter:
    routes, moving = APIRouter(), asyncio.Lock()

    @routes.get("/owner")
    async def standing(asker: Asker) -> dict[str, bool]:
        return {"is_owner": asker == OWNER, "expects_visitors": expects_visitors}

    @routes.post("/owner")
    async def follow_link(link: Link, asker: Asker) -> None:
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

    return routes
