"""A person at a table, who acts through the routes as the page does."""

import re

import pytest

CARD = re.compile(r'"([2-9TJQKA][cdhs]|[SB])"[,\]]')


class Person:
    """Opens a table, or with `invitation` joins one. `responses` holds all that they were sent."""

    def __init__(self, client, browser_key=None, **setup):
        self.client, self.responses = client, []
        self.headers = {"Player-Key": browser_key} if browser_key else {}
        path = "seats" if "invitation" in setup else "tables"
        self.accept(self.request("POST", path, json={"quick": True, **setup}))

    @property
    def game(self):
        return self.table["game"]

    @property
    def hand(self):
        return self.game["seats"][0]["hand"]

    def request(self, method, path, **details):
        self.responses.append(
            self.client.request(method, f"/api/{path}", headers=self.headers, **details)
        )
        return self.responses[-1]

    def accept(self, response):
        assert response.status_code == 200, response.text
        self.table = response.json()

    def send(self, action, **details):
        body = {"version": self.table["version"], **details}
        return self.request("POST", f"seats/{self.table['key']}/{action}", json=body)

    def do(self, action, **details):
        self.accept(self.send(action, **details))

    def look(self, **query):
        self.accept(self.request("GET", f"seats/{self.table['key']}", params=query))

    def wait_for_agents(self):
        self.look()
        while self.table["has_step"]:
            self.look(after=self.table["version"])

    def take_turn(self):
        """Says the boldest word, or passes, or else leads the lowest card."""
        if self.game["words"]:
            self.do("say", word=self.game["words"][-1])
        else:
            self.do("play", cards=[] if self.game["can_pass"] else self.hand[-1:])

    def play_out(self, *friends):
        while True:
            for person in (self, *friends):
                person.wait_for_agents()
            if self.table["result"]:
                return
            next(person for person in (self, *friends) if person.game["turn"] == 0).take_turn()

    def cards_seen_before_the_end(self):
        texts = [response.text for response in self.responses if not response.json().get("result")]
        return set(CARD.findall("".join(texts)))


@pytest.fixture
def arrive():
    return Person


@pytest.fixture
def gather(arrive):
    """Gives the owner as host, and then the friends. Each has a browser of their own."""

    def at_one_table(client, friends, **setup):
        host = arrive(client, friends=friends, name="Ann", **setup)
        names, invitation = ["Bo", "Cy"][:friends], host.table["invitation"]
        people = [host, *(arrive(client, name, invitation=invitation, name=name) for name in names)]
        for person in people:
            person.wait_for_agents()
        return people

    return at_one_table
