"""The agents' turns at all tables, with waiting moves merged into one call of each agent."""

import math
from functools import partial

from doudizhu.agents.search.agent import SearchAgent
from doudizhu.game.episode import Episode, Event
from doudizhu.server.batcher import Batcher, Capacity
from doudizhu.support.parallel import worker_count
from doudizhu.table.players import Player

MOVES_PER_CALL = 20
_MOST_WAITING = 1000  # more than the open tables can ask for, but for a flood of hints


class AgentQueues:
    def __init__(self) -> None:
        self._queues: dict[int, _Queues] = {}  # by id, since a user's agent need not be hashable

    async def choose(self, player: Player, game: Episode) -> Event:
        if id(player) not in self._queues:
            self._queues[id(player)] = _Queues(player)
        queues = self._queues[id(player)]
        if game.state is None or game.is_doubling:
            return await queues.words.ask(game)
        view = game.state.view()
        # A forced move need not queue behind searches. Other agents may count on every turn.
        if isinstance(player.agent, SearchAgent) and len(moves := view.legal_moves()) == 1:
            return moves[0]
        return await queues.moves.ask(view)


class _Queues:
    """Bids and doubles have their own, so that they never wait for a search."""

    def __init__(self, player: Player) -> None:
        merging = Capacity(worker_count(None), MOVES_PER_CALL, _MOST_WAITING, patience=math.inf)
        self.moves = Batcher(player.moves, merging)
        self.words = Batcher(partial(_words, player), merging._replace(threads=1))


def _words(player: Player, games: list[Episode]) -> list[Event]:
    events = list(map(player.choose, games))
    for game, event in zip(games, events, strict=True):
        game.after(event)  # raises if it is illegal
    return events
