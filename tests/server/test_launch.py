import re
import runpy
import socket
import subprocess
import sys
import threading
from contextlib import nullcontext
from queue import SimpleQueue
from unittest.mock import Mock

import pytest
from fastapi.testclient import TestClient

from doudizhu.server import launch
from doudizhu.server.launch import server_of, url_of


@pytest.fixture
def loaded(monkeypatch, levels):
    """The commands serve the tests' levels, and spend no time on loading their own."""
    monkeypatch.setattr("doudizhu.table.levels.Levels", lambda *_, **__: levels)
    monkeypatch.setattr(levels, "warm_up", lambda: None)


def test_the_example_plays_a_game_against_the_command(cli, monkeypatch, root, loaded):
    """The command's server runs in a thread, for as long as the example needs it."""
    addresses = []

    class ServerForOneGame:
        def __init__(self, app):
            self.real = server_of(app)

        def run(self, sockets):
            addresses.append(sockets[0].getsockname()[0])
            monkeypatch.setattr(sys, "argv", ["client.py", url_of(sockets[0])])
            thread = threading.Thread(target=self.real.run, args=[sockets])
            thread.start()
            try:
                runpy.run_path(root / "examples" / "client.py", run_name="__main__")
                monkeypatch.setenv("DOUDIZHU_TOKEN", "wrong")
                with pytest.raises(SystemExit, match="status 401"):
                    runpy.run_path(root / "examples" / "client.py", run_name="__main__")
            finally:
                self.real.should_exit = True
                thread.join()

    monkeypatch.setattr(launch, "server_of", ServerForOneGame)
    monkeypatch.setenv("DOUDIZHU_TOKEN", "secret")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    outcome = cli("serve", "--port", 0)
    assert (outcome.code, addresses) == (0, ["127.0.0.1"])
    assert outcome.out.startswith("The service and its docs are at http://127.0.0.1:")
    assert re.search("The (landlord wins|peasants win)", outcome.out)
    assert "secret" not in outcome.out


@pytest.mark.parametrize(
    ("arguments", "environment", "reason"),
    [
        ([], {"DOUDIZHU_TOKEN": ""}, "unset it to need no token"),
        ([], {"DOUDIZHU_ALLOWED_HOSTS": "a.example,*"}, "cannot allow the host '*'"),
        (["--allow-host", "*.example"], {}, "give each name in full"),
        (["--agent", "nobody"], {}, "unknown agent 'nobody'"),
    ],
)
def test_bad_settings_stop_it_from_starting(cli, monkeypatch, arguments, environment, reason):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    outcome = cli("serve", "--port", 0, *arguments)
    assert (outcome.code, reason in outcome.err) == (1, True)


@pytest.mark.parametrize("command", ["serve", "play"])
def test_a_busy_port_gets_a_clear_message_before_torch_loads(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        python = [sys.executable, "-X", "importtime", "-m", "doudizhu"]
        run = subprocess.run([*python, command, "--port", port], capture_output=True, text=True)
    assert (run.returncode, "is in use; choose another with --port" in run.stderr) == (1, True)
    assert {"uvicorn", "torch"} & set(run.stderr.split()) == {"uvicorn"}


@pytest.fixture
def apps(monkeypatch, loaded):
    """Those that `play` would have served."""
    apps = []
    monkeypatch.setattr(launch, "server_of", lambda app, _: apps.append(app) or Mock())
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
    monkeypatch.setattr(launch, "listen", lambda *_: nullcontext(listener))
    monkeypatch.setattr(launch.webbrowser, "open", opened.put)
    printed, link = cli("play", "--host", address).out, opened.get(timeout=30)
    key, ticket = apps[0].state.visitors.owner_key, link.partition("#owner=")[2]
    assert (f"#owner={key}" in printed, key in link) == (True, False)  # `ps` shows the link
    client = TestClient(*apps, base_url="http://127.0.0.1:8054")
    first, second = (client.post("/api/owner", json={"key": ticket}) for _ in range(2))
    assert (first.json(), second.status_code) == ({"key": key}, 403)
    assert printed.startswith(f"The table is at {link.partition('#')[0]} ")
