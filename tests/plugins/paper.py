"""The games and results that the DeepRocket paper prints."""

import tomllib

import pytest

from doudizhu import Deal, Record


@pytest.fixture(scope="session")
def example_text(root):
    """The `deal`, `moves` and `turns` of the worked example."""
    return tomllib.loads((root / "tests" / "vectors" / "example_game.toml").read_text())


@pytest.fixture(scope="session")
def example_deal(example_text):
    return example_text["deal"]


@pytest.fixture(scope="session")
def example_record(example_text, moves_of):
    return Record(Deal.parse(example_text["deal"]), moves_of(example_text["turns"]))


@pytest.fixture(scope="session")
def cooperation(example_text):
    """The example's moves before turn 34, where the down peasant feeds its partner a 3."""
    return example_text["moves"].removesuffix(";1,3;2,5")


@pytest.fixture(scope="session")
def paper_games(root):
    """The file of the paper's games that the project ships."""
    return root / "data" / "deeprocket.txt"


@pytest.fixture(scope="session")
def printed_games(fixture_dir):
    """The file of the paper's games as printed, four of them faulty."""
    return fixture_dir / "paper_as_printed.txt"


@pytest.fixture
def table_7():
    """The landlord's score in each deal, when DeepRocket and when the humans held that seat."""
    return {
        "deeprocket": [12, 12, -12, 12, 6, -6, -6, 12, 6, -6],
        "humans": [6, 12, -12, 12, 6, -6, 12, 12, -12, -6],
    }
