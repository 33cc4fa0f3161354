import socket
from contextlib import nullcontext
from queue import SimpleQueue
from unittest.mock import Mock

import pytest
from fastapi.testclient import TestClient

from doudizhu.server.table import server


def test_a_busy_port_gets_a_clear_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("play", "--no-browser", "--port", taken.getsockname()[1])
    assert (outcome.code, "is in use; choose another with --port" in outcome.err) == (1, True)


@pytest.fixture
def apps(monkeypatch, levels):
    """Those that `play` would have served."""
    apps = []
    monkeypatch.setattr("doudizhu.table.levels.Levels", lambda *_: levels)
    monkeypatch.setattr(type(levels), "warm_up", lambda _: None)
    monkeypatch.setattr(server, "server_of", lambda app, _: apps.append(app) or Mock())
    return apps


@pytest.mark.parametrize("host", ["cards.example", "127.0.0.1:8054"], ids=["kept", "replaced"])
@pytest.mark.parametrize(
    ("options", "status"), [([], 403), (["--allow-host", "cards.example"], 200)]
)
def test_the_table_answers_a_proxy_only_under_an_allowed_name(cli, apps, host, options, status):
    assert cli("play", "--no-browser", "--port", 0, *options).code == 0
    headers = {"Host": host, "Origin": "https://cards.example"}
    assert TestClient(*apps).post("/api/tables", json={}, headers=headers).status_code == status


@pytest.mark.parametrize("address", ["127.0.0.1", "0.0.0.0", "192.0.2.7"])
def test_the_browser_that_play_opens_is_the_owners(cli, monkeypatch, apps, address):
    listener, opened = Mock(getsockname=lambda: (address, 8054)), SimpleQueue()
    monkeypatch.setattr(server, "listen", lambda *_: nullcontext(listener))
    monkeypatch.setattr(server.webbrowser, "open", opened.put)
    printed, link = cli("play", "--host", address).out, opened.get(timeout=30)
    assert (link.endswith(apps[0].state.visitors.owner_key), link in printed) == (True, True)
