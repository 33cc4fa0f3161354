import copy
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from doudizhu.server.hosts import Hosts
from doudizhu.server.service.app import create_app


@pytest.fixture
def connect(levels):
    """A client of a new service. With an `agent`, that plays when no level is named."""

    def client(agent=None, token="", allowed=()):
        served = copy.copy(levels)
        if agent:
            own = levels.player(None)._replace(agent=agent)
            served.player = lambda level: levels.player(level) if level else own
        app = create_app(served, Hosts("127.0.0.1", allowed), token)
        return stack.enter_context(TestClient(app, base_url="http://127.0.0.1:8055"))

    with ExitStack() as stack:
        yield client


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def position():
    return {"seat": "down", "hand": "335567899TTJJKAA2", "moves": "0,44"}
