"""Playing games out in fixed batches, so that results do not depend on workers or ranks."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import numpy as np

from doudizhu.agents.answers import checked_moves
from doudizhu.agents.protocol import Agent, Bidder, ForfeitError, rob_bidder
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import Auction, Doubling, auction_of, packed_auction
from doudizhu.game.deal import Deal, Stream, seated_deals, shuffled_deals
from doudizhu.game.hand import Hand
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import NUM_SEATS, copy_bids
from doudizhu.game.rules import Rules
from doudizhu.game.scoring import pack_doubles
from doudizhu.game.seat import seat_of
from doudizhu.game.view import View, ViewBatch
from doudizhu.records.record import Record
from doudizhu.support.distributed import all_gather, rank, ranks
from doudizhu.support.jit import Ints, Rows, kernel
from doudizhu.support.parallel import map_ahead, worker_count

Result = TypeVar("Result")

_after = functools.lru_cache(maxsize=1 << 10)(Auction.bid)  # which checks all bids again


class PlayerForfeitError(ForfeitError):
    """Players are numbered in the order of bidding; without an auction, by seat."""

    def __init__(self, player: int, reason: ForfeitError) -> None:
        super().__init__(str(reason))
        self.player = player


class Seated(NamedTuple):
    """Games at their first lead. A deal that all three pass has none."""

    games: GameBatch
    rules: Rules
    deals: Rows
    """Of each game, with the landlord's hand first."""
    kept: Ints
    """The place of each among the deals that were given."""
    stakes: Ints

    def record(self, game: int, agents: tuple[str, ...]) -> Record:
        """Once it is played out."""
        view, deal = View(self.games.visible[game]), Deal.from_row(self.deals[game])
        return Record(deal, view.moves, self.rules, view.bids, agents, doubles=view.doubles)


def play_deals(
    players: Sequence[Agent],
    rules: Rules,
    stream: Stream,
    seed: int,
    indices: range,
    bidders: Sequence[Bidder] = (),
) -> Seated:
    """Play these deals to the end."""
    seated = seat_players(shuffled_deals(stream, seed, indices), rules, bidders)
    play_out(seated.games, players, np.random.default_rng([stream, seed, indices.start]))
    return seated


def seat_players(deals: Rows, rules: Rules, bidders: Sequence[Bidder] = ()) -> Seated:
    """With `bidders`, which are by player, each deal has its auction and any doubling."""
    if not bidders:
        places = np.arange(len(deals))
        return Seated(GameBatch.dealt(deals, rules), rules, deals, places, np.ones_like(places))
    auctions, held = _hold_auctions(deals, rules, bidders)
    landlords = np.array([-1 if one.landlord is None else one.landlord for one in auctions])[held]
    (kept,) = np.nonzero(landlords >= 0)
    deals, held = seated_deals(deals[kept], landlords[kept]), held[kept]
    games = GameBatch.dealt(deals, rules)
    for ending in set(held.tolist()):
        _write_bids(packed_auction(rules, *auctions[ending].bids), held, ending, games.states)
    if len(held) and auctions[0].has_doubling:
        _hold_doubling(games, [auctions[one] for one in held.tolist()], bidders)
    return Seated(games, rules, deals, kept, np.array([one.stake for one in auctions])[held])


@kernel
def _write_bids(packed: Rows, held: Ints, ending: int, states: Rows) -> None:
    for game, state in enumerate(states):
        if held[game] == ending:
            copy_bids(packed[0], state.visible)


def play_out(games: GameBatch, players: Sequence[Agent], rng: np.random.Generator) -> Ints:
    """Returns the landlord's scores at stake 1."""
    scores = np.zeros(len(games), np.int64)
    landlords, turn = games.visible["landlord"], 0
    # Games with the same landlord have the same player to move.
    groups = [np.flatnonzero(landlords == landlord) for landlord in range(NUM_SEATS)]
    while any(map(len, groups)):
        for player in range(NUM_SEATS):
            landlord = (player - turn) % NUM_SEATS
            if not len(theirs := groups[landlord]):
                continue
            moves = _ask(players, player, games.views(theirs), rng)
            try:
                scores[theirs] = ended = games.step(moves, theirs)
            except DoudizhuError:
                checked_moves(players[player], games.views(theirs), moves)  # says whose, and where
                raise
            groups[landlord] = theirs[ended == 0]
        turn += 1
    return scores


def _hold_auctions(
    deals: Rows, rules: Rules, bidders: Sequence[Bidder]
) -> tuple[list[Auction], Ints]:
    """The few points that the auctions came to, and the place among them of each deal's last."""
    auctions, held = [auction_of(rules)], np.zeros(len(deals), np.int64)
    speakers = [auctions[0].bidder]  # -1 where it is over

    @functools.cache
    def place_after(place: int, bid: int) -> int:
        auctions.append(after := _after(auctions[place], bid))
        speakers.append(-1 if after.is_over else after.bidder)
        return len(auctions) - 1

    while (np.take(speakers, held) >= 0).any():
        for player, bidder in enumerate(bidders):
            (asked,) = np.nonzero(np.take(speakers, held) == player)
            if not len(asked):
                continue
            hands, before = _hands(deals["hands"][asked, player]), held[asked].tolist()
            with _forfeiting(player):
                bids = rob_bidder(bidder).bid_batch(hands, [auctions[one] for one in before])
            steps = zip(before, map(int, bids), strict=True)
            held[asked] = list(itertools.starmap(place_after, steps))
    return auctions, held


def _hold_doubling(games: GameBatch, auctions: list[Auction], bidders: Sequence[Bidder]) -> None:
    each, doubles = np.arange(len(games)), np.zeros((len(games), NUM_SEATS), np.bool_)
    public = _hands(games.visible["public"])
    for player, bidder in enumerate(bidders):
        seats = seat_of(np.full(len(games), player), games.visible["landlord"])
        hands = _hands(games.states["hands"][each, seats])
        doublings = [
            Doubling(player, *known) for known in zip(hands, public, auctions, strict=True)
        ]
        with _forfeiting(player):
            doubles[each, seats] = rob_bidder(bidder).double_batch(doublings)
    games.visible["doubles"] = list(map(pack_doubles, doubles.tolist()))


def _hands(packed: Ints) -> list[Hand]:
    return list(map(Hand, packed.tolist()))


def _ask(players: Sequence[Agent], player: int, views: ViewBatch, rng: np.random.Generator) -> Ints:
    with _forfeiting(player):
        return players[player].act_batch(views, rng)


@contextmanager
def _forfeiting(player: int) -> Iterator[None]:
    try:
        yield
    except ForfeitError as error:
        raise PlayerForfeitError(player, error) from None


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
