import re
import runpy
import socket
import sys
import threading

import pytest

from doudizhu.server import listener
from doudizhu.server.service import server
from doudizhu.table.levels import Levels


def test_the_example_plays_a_game_against_the_command(cli, monkeypatch, root):
    """The command's server runs in a thread, for as long as the example needs it."""
    addresses = []

    class ServerForOneGame:
        def __init__(self, app):
            self.real = listener.server_of(app)

        def run(self, sockets):
            addresses.append(sockets[0].getsockname()[0])
            monkeypatch.setattr(sys, "argv", ["client.py", listener.url_of(sockets[0])])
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

    monkeypatch.setattr(server, "server_of", ServerForOneGame)
    monkeypatch.setattr(Levels, "warm_up", lambda _: None)
    monkeypatch.setenv("DOUDIZHU_TOKEN", "secret")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    outcome = cli("serve", "--port", 0)
    assert (outcome.code, addresses) == (0, ["127.0.0.1"])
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


def test_a_busy_port_gets_a_clear_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "--port", taken.getsockname()[1])
    assert (outcome.code, "is in use; choose another with --port" in outcome.err) == (1, True)
