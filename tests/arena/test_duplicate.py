import numpy as np
import pytest

from doudizhu import Agent, IllegalMoveError, Rules, duplicate_match, load_agent


def test_an_agent_draws_with_itself_on_every_deal():
    agent = load_agent("rules")
    result = duplicate_match(agent, agent, deals=50)
    assert not result.points.sum(axis=1).any()
    assert (result.wp().value, result.adp().value) == (0.5, 0)


@pytest.mark.parametrize("name", ["random", "deeprocket"])
def test_the_result_depends_on_the_seed_and_not_on_the_workers(name):
    agent = load_agent(name)
    agent.deals_per_batch = 25

    def points(**options):
        return duplicate_match(agent, load_agent("random"), deals=55, **options).points

    assert (points(workers=1) == points(workers=3)).all()
    assert (points(workers=1) != points(seed=1)).any()


def test_springs_do_not_count():
    agents = load_agent("rules"), load_agent("random")
    with_springs = duplicate_match(*agents, deals=300, rules=Rules(springs=True))
    assert (with_springs.points == duplicate_match(*agents, deals=300).points).all()


def test_an_illegal_move_stops_the_match_and_names_the_agent():
    class AlwaysPasses(Agent):
        def act_batch(self, views, rng):
            return np.zeros(len(views), np.int64)

    with pytest.raises(IllegalMoveError, match=r"AlwaysPasses broke the rules: .* cannot pass"):
        duplicate_match(AlwaysPasses(), load_agent("rules"), deals=2)
