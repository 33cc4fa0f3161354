"""Playing games out in fixed batches, so that results do not depend on workers or ranks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import TypeVar

import numpy as np

from doudizhu.agents.answers import checked_moves
from doudizhu.agents.auction import bids_or_doubles
from doudizhu.agents.protocol import Agent, Bidder, ForfeitError
from doudizhu.errors import DoudizhuError
from doudizhu.game.deal import Deal, Stream, seated_deals, shuffled_deals
from doudizhu.game.episode import Episode
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.rules import Rules
from doudizhu.game.seat import player_at
from doudizhu.game.view import ViewBatch
from doudizhu.records.record import Record
from doudizhu.support.distributed import all_gather, rank, ranks
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.parallel import map_ahead, worker_count

Result = TypeVar("Result")


class PlayerForfeitError(ForfeitError):
    """Players are numbered in the order of bidding; without an auction, by seat."""

    def __init__(self, player: int, reason: ForfeitError) -> None:
        super().__init__(str(reason))
        self.player = player


def play_deals(
    players: Sequence[Agent],
    rules: Rules,
    stream: Stream,
    seed: int,
    indices: range,
    bidders: Sequence[Bidder] = (),
) -> GameBatch:
    """Play these deals to the end. With `bidders`, those that all three pass are left out."""
    deals = shuffled_deals(stream, seed, indices)
    games = (
        seated_games(deals, rules, hold_auctions(deals, rules, bidders))
        if bidders
        else GameBatch(deals, rules)
    )
    play_out(games, players, np.random.default_rng([stream, seed, indices.start]))
    return games


def hold_auctions(deals: Rows, rules: Rules, bidders: Sequence[Bidder]) -> list[Episode]:
    """Each deal's game after its auction and any doubling. `bidders` are by player."""
    games = [Episode.with_auction(Deal.from_row(deal), rules) for deal in deals]
    for is_open in (attrgetter("is_bidding"), attrgetter("is_doubling")):
        while any(map(is_open, games)):
            for player, bidder in enumerate(bidders):
                asked = {
                    index: game
                    for index, game in enumerate(games)
                    if is_open(game) and game.turn == player
                }
                with _forfeiting(player):
                    events = bids_or_doubles(bidder, list(asked.values())) if asked else ()
                for index, event in zip(asked, events, strict=True):
                    games[index] = games[index].after(event)
    return games


def seated_games(deals: Rows, rules: Rules, auctioned: Sequence[Episode]) -> GameBatch:
    """The card play that follows `hold_auctions`, of the deals that somebody won."""
    states = {index: game.state for index, game in enumerate(auctioned) if game.state}
    landlords = np.array([auctioned[index].landlord for index in states], np.int64)
    bids = [state.bids for state in states.values()]
    doubles = [state.doubles for state in states.values() if state.doubles]
    return GameBatch(seated_deals(deals[list(states)], landlords), rules, bids, doubles)


def play_out(games: GameBatch, players: Sequence[Agent], rng: np.random.Generator) -> None:
    while not games.is_over:
        views = games.views()
        if games.bids:
            movers = player_at(views.rows["seat"], views.rows["landlord"])
            moves = np.zeros(len(views), np.int64)
            for player in np.unique(movers).tolist():
                (theirs,) = np.nonzero(movers == player)
                moves[theirs] = _ask(players, player, views.take(theirs), rng)
        else:
            movers = views.rows["seat"]
            moves = _ask(players, int(movers[0]), views, rng)
        try:
            games.play(moves)
        except DoudizhuError:
            for player in np.unique(movers).tolist():  # to say whose move it was, and where
                (theirs,) = np.nonzero(movers == player)
                answer = moves[theirs] if games.bids else moves
                checked_moves(players[player], games.views().take(theirs), answer)
            raise


def _ask(players: Sequence[Agent], player: int, views: ViewBatch, rng: np.random.Generator) -> Ints:
    with _forfeiting(player):
        return players[player].act_batch(views, rng)


@contextmanager
def _forfeiting(player: int) -> Iterator[None]:
    try:
        yield
    except ForfeitError as error:
        raise PlayerForfeitError(player, error) from None


def record_of(games: GameBatch, game: int, agents: tuple[str, ...]) -> Record:
    bids = games.bids[game] if games.bids else ()
    doubles = games.doubles[game] if games.doubles else ()
    deal = Deal.from_row(games.deals[game])
    return Record(deal, games.moves(game), games.rules, bids, agents, doubles=doubles)


def map_batches(
    play: Callable[[range], Result], deals: range, batch_size: int, workers: int | None
) -> Iterator[Result]:
    """`play` of each batch of deal indices, in order. Ranks split the work, and all get it all."""
    firsts = deals[::batch_size]
    batches = (
        range(first, min(first + batch_size, deals.stop)) for first in firsts[rank() :: ranks()]
    )
    mine = map_ahead(play, batches, worker_count(workers))
    for _ in firsts[:: ranks()]:
        yield from (result for result in all_gather(next(mine, None)) if result is not None)
