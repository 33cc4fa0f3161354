"""Games that an agent plays against itself, as records."""

import functools
from collections.abc import Iterator

from doudizhu.arena.play import map_batches, play_deals, record_of
from doudizhu.cards.shuffle import check_seed
from doudizhu.game.deal import Stream
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import PRESETS
from doudizhu.records.record import Record
from doudizhu.roster.loading import agent_of
from doudizhu.roster.specs import AgentSpec, preset_for
from doudizhu.support.distributed import is_leader
from doudizhu.support.progress import track_games


def generate_games(
    name: str, games: int, seed: int, *, workers: int | None = None, device: str = "cpu"
) -> Iterator[Record]:
    """The landlord is whoever is dealt the first hand: there is no auction.

    Under torchrun the leader gets the records. Other ranks play their part here, and get none.
    """
    check_seed(seed)
    spec = AgentSpec.parse(name)
    agent, names, rules = agent_of(spec, device), spec.names, PRESETS[preset_for([spec])]
    play = functools.partial(play_deals, [agent] * NUM_SEATS, rules, Stream.GENERATION, seed)
    batches = map_batches(play, range(games), agent.deals_per_batch, workers)
    records = (
        record_of(batch, game, names)
        for batch in batches
        if is_leader()
        for game in range(len(batch.deals))
    )
    return track_games(records, "Generating", games) if is_leader() else iter(list(records))
