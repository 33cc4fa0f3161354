"""The application: its guard, routes and pages."""

import mimetypes
import random

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from doudizhu.server.dispatcher import Dispatcher, table_capacities
from doudizhu.server.guard import Guard
from doudizhu.server.hosts import Hosts
from doudizhu.server.refusals import refuse_errors
from doudizhu.server.table.lobby import Lobby
from doudizhu.server.table.review_page import STATIC
from doudizhu.server.table.routes.analysis import analysis_routes
from doudizhu.server.table.routes.history import history_routes, owner_routes
from doudizhu.server.table.routes.invitations import invitation_routes
from doudizhu.server.table.routes.puzzles import puzzle_routes
from doudizhu.server.table.routes.seats import seat_routes
from doudizhu.server.table.visitors import Visitors
from doudizhu.table.levels import Levels

# The hash allows the one inline script: the import map in index.html.
_SOURCES = (
    "default-src 'self'; script-src 'self' 'sha256-Me39eRRpg92aGvGF/3P5Bue9c1oioJuuyESQ3a5dOmI='"
)


def create_app(levels: Levels, hosts: Hosts, rng: random.Random) -> FastAPI:
    """`rng` deals the cards of all tables."""
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say text/plain
    app, dispatcher = FastAPI(openapi_url=None), Dispatcher(levels, table_capacities())
    app.add_middleware(Guard, hosts=hosts, sources=_SOURCES)
    visitors = app.state.visitors = Visitors()
    lobby = app.state.lobby = Lobby(levels, dispatcher, rng)
    refuse_errors(app)
    owner = owner_routes(visitors, lobby, expects_visitors=not hosts.are_local)
    app.include_router(owner, prefix="/api")
    app.include_router(seat_routes(lobby), prefix="/api")
    app.include_router(invitation_routes(lobby, hosts), prefix="/api")
    app.include_router(history_routes(levels, lobby), prefix="/api")
    app.include_router(analysis_routes(levels, dispatcher), prefix="/api")
    app.include_router(puzzle_routes(levels, dispatcher, rng), prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app
