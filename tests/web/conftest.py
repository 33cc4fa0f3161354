import pytest

from doudizhu import Rules
from doudizhu.roster.loading import load_search
from doudizhu.table.levels import House


@pytest.fixture(scope="session")
def house():
    """With less effort than the real one, to be quick."""
    house = House("rules", "auto", Rules())
    house.judge = load_search("search", 16)
    house.expert = house.expert._replace(agent=load_search("search", 4))
    return house
