"""Games as Botzone logs them."""

import json

import pytest

from tests import reference  # noqa: TID251


@pytest.fixture(scope="session")
def botzone_ids():
    return lambda cards: [reference.DECK.index(card) for card in str(cards)]


@pytest.fixture(scope="session")
def match_log():
    """The judge's entries of a match, cut down to the keys that matter."""

    def build(allocation, public, moves, **auction):
        displays = [{"allocation": allocation, "publiccard": public, **auction}]
        displays += [{"event": {"action": move}} for move in moves]
        return {"log": [{"output": {"display": display}} for display in displays]}

    return build


@pytest.fixture
def write_bot_games(corpus, match_log):
    """Writes the corpus's games between bots as match logs."""

    def write(path):
        with path.open("w") as file:
            for line in (corpus / "botzone" / "bot_games.jsonl").read_text().splitlines():
                game = json.loads(line)
                auction = {"bid": game["bids"], "landlord": game["landlord"]}
                match = match_log(game["allocation"], game["publiccard"], game["moves"], **auction)
                print(json.dumps(match), file=file)

    return write
