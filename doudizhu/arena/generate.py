"""Games that an agent plays against itself, as records."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace

from doudizhu.arena.play import Seated, map_batches, play_deals
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import auction_of
from doudizhu.game.deal import Stream
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import PRESETS
from doudizhu.records.record import Record
from doudizhu.roster.loading import agent_of, bidder_of
from doudizhu.roster.specs import AUTO, AgentSpec, parse_bidder, preset_for
from doudizhu.support.distributed import is_leader
from doudizhu.support.progress import track_games

_MOST_DEALS_A_GAME = 100


def generate_games(
    name: str,
    games: int,
    seed: int,
    *,
    auction: str | None = None,
    bidder: str = AUTO,
    workers: int | None = None,
    device: str = "cpu",
) -> Iterator[Record]:
    """Without an `auction`, the landlord is whoever is dealt the first hand.

    Under torchrun the leader gets the records. Other ranks play their part here, and get none.
    """
    check_seed(seed)
    spec = AgentSpec.parse(name)
    rules = PRESETS[preset_for([spec])]
    if auction is not None:
        auction_of(rules := replace(rules, auction=auction))  # refuses an unknown one
    agent, names = agent_of(spec, device), spec.names
    bidders = [bidder_of(parse_bidder(bidder), spec, agent)] * NUM_SEATS if auction else []
    play = functools.partial(
        play_deals, [agent] * NUM_SEATS, rules, Stream.GENERATION, seed, bidders=bidders
    )
    records = (
        batch.record(game, names)
        for batch in _batches(play, games, agent.deals_per_batch, workers)
        if is_leader()
        for game in range(len(batch.deals))
    )
    return track_games(records, "Generating", games) if is_leader() else iter(list(records))


def _batches(
    play: Callable[[range], Seated], games: int, size: int, workers: int | None
) -> Iterator[Seated]:
    """That many games. Later deals take the place of those that all three pass."""
    dealt = played = 0
    while played < games:
        deals = range(dealt, dealt + games - played)
        for batch in map_batches(play, deals, size, workers):
            dealt, played = min(dealt + size, deals.stop), played + len(batch.deals)
            if dealt > _MOST_DEALS_A_GAME * (played + 1):
                raise DoudizhuError(
                    f"all three passed {dealt - played:,} of {dealt:,} deals; choose another bidder"
                )
            yield batch
