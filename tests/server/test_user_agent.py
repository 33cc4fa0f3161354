"""A user's agent at the table. Requests name levels, and never code."""

import random

from fastapi.testclient import TestClient

from doudizhu import Rules
from doudizhu.roster.specs import AgentSpec, AutoBidder
from doudizhu.server.hosts import Hosts
from doudizhu.server.service.app import create_app as create_service
from doudizhu.server.table.app import create_app
from doudizhu.table.levels import Levels

HOSTS, URL = Hosts("127.0.0.1"), "http://127.0.0.1:8054"


def test_a_failure_goes_to_the_console_and_not_to_the_visitor(write_code, caplog):
    write_code("class Secret:\n    def act(self, view):\n        return 1 / 0")
    levels = Levels(AgentSpec.parse("python:mine.py:Secret"), AutoBidder(), Rules())
    with TestClient(create_app(levels, HOSTS, random.Random(0)), base_url=URL) as client:
        table = client.post("/api/tables", json={"role": "down"}).json()
        answer = client.get(f"/api/seats/{table['key']}", params={"after": table["version"]})
    assert (answer.status_code, answer.json()["code"]) == (500, "agent_failed")
    assert "Secret" not in answer.text
    assert "return 1 / 0" in caplog.text
    assert caplog.text.count("Traceback") == 1


def test_no_request_has_code_imported(levels, telltale):
    name, sign = telltale
    position = {"seat": "landlord", "hand": "33445566778899TTJJQQ", "level": name}
    with (
        TestClient(create_app(levels, HOSTS, random.Random(0)), base_url=URL) as table,
        TestClient(create_service(levels, HOSTS), base_url=URL) as service,
    ):
        answers = [
            table.post("/api/tables", json={"level": name}),
            service.post("/v1/move", json=position),
            service.post("/v1/advise", json=position),
        ]
    assert [answer.json()["code"] for answer in answers] == ["unknown_level"] * 3
    assert not sign.exists()
