"""Playing games out in fixed batches, so that results do not depend on workers or ranks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from doudizhu.agents.answers import checked_moves
from doudizhu.agents.protocol import Agent, Bidder, ForfeitError
from doudizhu.errors import DoudizhuError
from doudizhu.game.deal import Deal, Stream, shuffled_deals
from doudizhu.game.episode import Bid, Episode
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
    seats: Sequence[Agent], rules: Rules, stream: Stream, seed: int, indices: range
) -> GameBatch:
    """Play these deals to the end, with one agent for each seat."""
    games = GameBatch(shuffled_deals(stream, seed, indices), rules)
    play_out(games, seats, np.random.default_rng([stream, seed, indices.start]))
    return games


def hold_auctions(deals: Rows, rules: Rules, bidders: Sequence[Bidder]) -> list[Episode]:
    """Each deal's game at the end of its auction. `bidders` are by player."""
    games = [Episode(Deal.from_row(deal), rules) for deal in deals]
    while any(game.is_bidding for game in games):
        for player, bidder in enumerate(bidders):
            auctions = {
                index: game.auction
                for index, game in enumerate(games)
                if game.auction and game.is_bidding and game.turn == player
            }
            if auctions:
                hands = [games[index].hand_of(player) for index in auctions]
                with _forfeiting(player):
                    bids = bidder.bid_batch(hands, list(auctions.values()))
                for index, bid in zip(auctions, bids, strict=True):
                    games[index] = games[index].after(Bid(int(bid)))
    return games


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
    return Record(Deal.from_row(games.deals[game]), games.moves(game), games.rules, bids, agents)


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
