"""The routes of an invitation: its links for the sender, and what it tells a guest."""

from typing import Annotated, Any

import segno
from fastapi import APIRouter, Query, Request

from doudizhu.server.hosts import Hosts, is_shareable
from doudizhu.server.table.lobby import Lobby, key_of
from doudizhu.server.table.visitors import Asker
from doudizhu.table.guests import greeting

Page = Annotated[str, Query(max_length=300)]
"""The address at which the asker has the table open."""


def invitation_routes(lobby: Lobby, hosts: Hosts) -> APIRouter:
    routes = APIRouter()

    @routes.get("/invitations/{code}")
    async def read(code: str, asker: Asker) -> dict[str, Any]:
        """It has the `key` of the asker's seat, if they sit there already."""
        table = lobby.invited_to(code, asker)
        chair = table.seating.chair_with(asker)
        return greeting(table, asker) | {"key": None if chair is None else key_of(table, chair)}

    @routes.get("/detour")
    async def detour(page: Page, request: Request) -> dict[str, str | None]:
        """A browser has a key for each address, so at the invitation's the host is a stranger.

        A browser on the server's own machine is therefore told where its usual key lies.
        """
        peer, port = request.client.host if request.client else "", _port_of(request)
        return {"local_url": hosts.local_url(port) if hosts.is_detour(peer, page, port) else None}

    @routes.get("/invitations/{code}/links")
    async def links(code: str, page: Page, asker: Asker, request: Request) -> list[dict[str, Any]]:
        """Empty if others cannot reach the server."""
        lobby.invited_to(code, asker)
        urls = [page] if is_shareable(page) else hosts.public_urls(_port_of(request))
        return [_with_qr_code(f"{url}#join={code}") for url in urls]

    return routes


def _port_of(request: Request) -> int:
    return int(request.scope["server"][1])


def _with_qr_code(link: str) -> dict[str, Any]:
    """In a row of the code, 1 is a dark square."""
    rows = segno.make_qr(link, error="m").matrix
    return {"link": link, "qr_code": ["".join(map(str, row)) for row in rows]}
