import asyncio
import threading

import pytest

from doudizhu import Agent, Deal, DoudizhuError, Rules, load_agent, load_bidder
from doudizhu.game.episode import Episode
from doudizhu.server.dispatcher import Dispatcher, service_capacities, table_capacities
from doudizhu.server.refusals import RefusalError
from doudizhu.table.players import Player


@pytest.fixture(params=[table_capacities, service_capacities])
def dispatcher(request, levels):
    return Dispatcher(levels, request.param())


def test_twenty_games_share_one_call_and_each_gets_its_own_move(dispatcher):
    rules, calls = load_agent("rules"), []

    class Counted(Agent):
        def act_batch(self, views, rng):
            calls.append(len(views))
            return rules.act_batch(views, rng)

    async def ask_all():
        player = Player("counted", Counted(), load_bidder("logic"))
        return await asyncio.gather(*(dispatcher.choose(player, game) for game in games))

    games = [Episode(Deal.shuffled(seed), has_auction=False) for seed in range(20)]
    assert asyncio.run(ask_all()) == [rules.act(game.state.view()) for game in games]
    assert calls == [20]


@pytest.mark.parametrize("auction", ["points", "rob"])
def test_a_whole_game_has_the_events_that_the_player_chooses_alone(dispatcher, levels, auction):
    player = levels.player("rules")

    async def play(game):
        while game.turn is not None:
            event = await dispatcher.choose(player, game)
            assert event == player.choose(game)
            game = game.after(event)
        return game

    start = Episode.with_auction(Deal.shuffled(1), Rules(auction=auction))
    assert asyncio.run(play(start)).is_played_out


def test_a_move_does_not_wait_for_analysis(dispatcher, levels):
    has_moved, game = threading.Event(), Episode(Deal.shuffled(0), has_auction=False)

    async def move_meanwhile():
        analyses = asyncio.gather(*(dispatcher.analyse(has_moved.wait, 60) for _ in range(16)))
        await asyncio.sleep(0)
        await dispatcher.choose(levels.player("greedy"), game)
        has_moved.set()
        return await analyses

    assert all(asyncio.run(move_meanwhile()))


def test_analysis_passes_a_mistake_on_and_logs_only_a_bug(dispatcher, caplog):
    with pytest.raises(DoudizhuError, match="unknown rules"):
        asyncio.run(dispatcher.analyse(Rules.preset, "mine"))
    assert not caplog.text
    with pytest.raises(RefusalError) as refused:
        asyncio.run(dispatcher.analyse(divmod, 1, 0))
    assert (refused.value.status, "ZeroDivisionError" in caplog.text) == (500, True)
