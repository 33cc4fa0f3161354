"""What the tests of the table and of the move service share."""

import pytest

from doudizhu import Rules, load_agent
from doudizhu.roster.specs import AgentSpec, AutoBidder
from doudizhu.table.levels import Levels


@pytest.fixture(scope="session")
def levels():
    """With less effort than the real one, to be quick."""
    levels = Levels(AgentSpec.parse("rules"), AutoBidder(), Rules())
    levels.analyst = load_agent("search:16")
    levels.expert = levels.expert._replace(agent=load_agent("search:4"))
    return levels
