"""Games that an agent plays against itself, as records."""

import functools
from collections.abc import Iterator

from doudizhu.arena.play import map_batches, play_deals, records_of
from doudizhu.game.deal import Stream
from doudizhu.game.engine import NUM_SEATS
from doudizhu.game.rules import STANDARD
from doudizhu.progress import track_games
from doudizhu.records.record import Record
from doudizhu.roster import load_agent, seat_names


def generate_games(
    spec: str, games: int, seed: int, *, workers: int | None = None, device: str = "cpu"
) -> Iterator[Record]:
    """The landlord is whoever is dealt the first hand: there is no auction."""
    seats = [load_agent(spec, device=device)] * NUM_SEATS
    play = functools.partial(play_deals, seats, STANDARD, Stream.GENERATION, seed)
    names = seat_names(spec)
    batches = map_batches(play, games, workers)
    records = (record for batch in batches for record in records_of(batch, names))
    return track_games(records, "Generating", games)
