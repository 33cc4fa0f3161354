"""The routes, and the page that documents them."""

import secrets
from http import HTTPStatus
from importlib import metadata
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi_offline import FastAPIOffline

from doudizhu.errors import Message
from doudizhu.server.dispatcher import Dispatcher, service_capacities
from doudizhu.server.guard import Admission, Guard
from doudizhu.server.hosts import Hosts
from doudizhu.server.refusals import Refusal, RefusalError, refuse_errors
from doudizhu.server.service import schema
from doudizhu.support.provenance import DISTRIBUTION
from doudizhu.table.levels import Levels

# Swagger UI is started by an inline script, and has inline styles and icons.
_SOURCES = "default-src 'self' 'unsafe-inline'; img-src 'self' data:"
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Refusal, "description": "A malformed request, or an impossible position"},
    503: {"model": Refusal, "description": "Too many requests are waiting; try again"},
    "default": {"model": Refusal, "description": "Any other refusal"},
}


def create_app(levels: Levels, hosts: Hosts, token: str = "") -> FastAPI:
    """With a `token`, the routes under /v1 answer only those who send it."""
    app = FastAPIOffline(
        title="Dou Dizhu move service",
        description="Moves, bids and advice for any position. Nothing is kept between requests.",
        version=metadata.version(DISTRIBUTION),
        # All URLs are relative, so that a proxy can put the service under any path.
        servers=[{"url": "."}],
        static_url="/swagger",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    capacities = service_capacities()
    app.add_middleware(Admission, limit=capacities.quick.queue)
    # Any origin that gets past the guard, which is outside this, may read the answers.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization"],
        expose_headers=["Retry-After"],
    )
    app.add_middleware(Guard, hosts=hosts, sources=_SOURCES)
    refuse_errors(app)
    checks = [_token_check(token)] if token else []
    routes = _game_routes(levels, Dispatcher(levels, capacities))
    app.include_router(routes, prefix="/v1", dependencies=checks)

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    async def health() -> schema.Health:
        """Answers once every level is loaded, however busy they are. It needs no token."""
        return schema.Health(status="ok", version=app.version)

    @app.get("/", include_in_schema=False)
    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        return get_swagger_ui_html(
            title=app.title,
            openapi_url="openapi.json",
            swagger_js_url="swagger/swagger-ui-bundle.js",
            swagger_css_url="swagger/swagger-ui.css",
            swagger_favicon_url="swagger/favicon.png",
            swagger_ui_parameters={"tryItOutEnabled": True},
        )

    return app


def _game_routes(levels: Levels, dispatcher: Dispatcher) -> APIRouter:
    routes = APIRouter(responses=_REFUSALS)

    @routes.post("/move")
    async def move(asked: schema.MoveRequest) -> schema.MoveAnswer:
        """The move that a level makes in a position."""
        view, player = asked.view(levels.rules), levels.player(asked.level)
        if asked.rating is not None:
            view.rating, player = asked.rating, levels.player_at(asked.level, asked.rating)
        chosen = await dispatcher.move(player, view)
        return schema.MoveAnswer(move=str(chosen))

    @routes.post("/bid")
    async def bid(asked: schema.BidRequest) -> schema.BidAnswer:
        """The bid that a level makes with a hand, after the bids so far."""
        hand, auction = asked.turn()
        return schema.BidAnswer(bid=await dispatcher.bid(levels.player(asked.level), hand, auction))

    @routes.post("/double")
    async def double(asked: schema.DoubleRequest) -> schema.DoubleAnswer:
        """Whether a level doubles (加倍), after an auction by robbing."""
        doubling = asked.doubling()
        is_doubled = await dispatcher.double(levels.player(asked.level), doubling)
        return schema.DoubleAnswer(double=is_doubled)

    # The schema only describes the answer. As a filter it would drop the keys that it lacks.
    @routes.post("/advise", response_model=None, responses={200: {"model": schema.Advice}})
    async def advise(asked: schema.AdviceRequest) -> dict[str, Any]:
        """The best moves with their chances and reasons, and what the others are likely to hold."""
        return await dispatcher.analyse(asked.advice, levels.rules, levels.analyst_at(asked.level))

    @routes.get("/levels")
    async def list_levels() -> schema.LevelList:
        """The levels that a request may name."""
        return schema.LevelList(levels=levels.names, default=levels.default)

    return routes


def _token_check(token: str) -> Any:
    bearer = HTTPBearer(auto_error=False, description="The server's `DOUDIZHU_TOKEN`.")

    async def check(sent: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]) -> None:
        if not (sent and secrets.compare_digest(sent.credentials.encode(), token.encode())):
            raise RefusalError(HTTPStatus.UNAUTHORIZED, Message("token_needed"))

    return Depends(check)
