import asyncio

from doudizhu import Agent, Deal, load_agent, load_bidder
from doudizhu.game.episode import Episode
from doudizhu.server.table.agent_queues import AgentQueues
from doudizhu.table.players import Player


def test_twenty_tables_share_one_call_and_each_gets_its_own_move():
    rules, calls = load_agent("rules"), []

    class Counted(Agent):
        def act_batch(self, views, rng):
            calls.append(len(views))
            return rules.act_batch(views, rng)

    async def ask_all():
        queues, player = AgentQueues(), Player("counted", Counted(), load_bidder("logic"))
        return await asyncio.gather(*(queues.choose(player, game) for game in games))

    games = [Episode(Deal.shuffled(seed), has_auction=False) for seed in range(20)]
    assert asyncio.run(ask_all()) == [rules.act(game.state.view()) for game in games]
    assert calls == [20]
