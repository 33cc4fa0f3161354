import pytest

from doudizhu import Rules
from doudizhu.roster.loading import load_search
from doudizhu.table.levels import Levels


@pytest.fixture(scope="session")
def levels():
    """With less effort than the real one, to be quick."""
    levels = Levels("rules", "auto", Rules())
    levels.analyst = load_search("search", 16)
    levels.expert = levels.expert._replace(agent=load_search("search", 4))
    return levels
