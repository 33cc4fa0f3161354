"""Comparing an exported file with the agent and the bidder that it was made from."""

import itertools
from typing import NamedTuple

import numpy as np

from doudizhu.agents.bots.baselines import RandomAgent
from doudizhu.agents.protocol import Agent, RobBidder
from doudizhu.agents.ranking import rank_moves
from doudizhu.errors import DoudizhuError
from doudizhu.features.bids import OPEN_AUCTIONS, WON_AUCTIONS
from doudizhu.game.auction import Doubling
from doudizhu.game.deal import Deal, Stream, shuffled_deals
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.game.view import ViewBatch
from doudizhu.interop.onnx.agent import OnnxAgent, PlayerFile

_GAMES, _HANDS = 16, 6
_LEAST_AGREEMENT = 0.99  # two runtimes round differently, which now and then decides a near tie


class Agreement(NamedTuple):
    same: int
    asked: int


def check_file(
    file: PlayerFile, agent: Agent, bidder: RobBidder, rules: Rules
) -> dict[str, Agreement]:
    """For moves and for bids. Raises DoudizhuError if one is illegal, or too many differ."""
    exported = OnnxAgent(file, plays_likeliest=True)
    found = {
        "moves": move_agreement(exported, agent, positions(RandomAgent(), rules, _GAMES)),
        "bids and doubles": bid_agreement(exported.bidder, bidder, _HANDS),
    }
    for kind, (same, asked) in found.items():
        if same < _LEAST_AGREEMENT * asked:
            raise DoudizhuError(
                f"the graph made the agent's choice in only {same} of {asked} {kind}, so no file"
                " was written. A network cannot be exported if its Python code branches on its"
                " input or keeps a state, nor an agent that overrides its network's moves"
            )
    return found


def positions(agent: Agent, rules: Rules, games: int, seed: int = 0) -> ViewBatch:
    """Every turn of some games."""
    batch = GameBatch.dealt(shuffled_deals(Stream.SELECTION, seed, range(games)), rules)
    rng, playing, rows = np.random.default_rng(seed), np.arange(games), []
    while len(playing):
        views = batch.views(playing)
        rows.append(views.rows)
        playing = playing[batch.step(agent.act_batch(views, rng), playing) == 0]
    return ViewBatch(np.concatenate(rows, dtype=rows[0].dtype))


def move_agreement(exported: OnnxAgent, agent: Agent, views: ViewBatch) -> Agreement:
    """With the agent's likeliest moves."""
    rng = np.random.default_rng(0)
    cards, _, owners = rank_moves(agent, views, rng)
    likeliest = cards[np.searchsorted(owners, np.arange(len(views)))]
    return Agreement(int((exported.act_batch(views, rng) == likeliest).sum()), len(views))


def bid_agreement(exported: RobBidder, bidder: RobBidder, deals: int) -> Agreement:
    """At every point of both auctions, and for every doubling after them."""
    dealt = [Deal.from_row(row) for row in shuffled_deals(Stream.SELECTION, 0, range(deals))]
    turns = [(deal.hands[0], auction) for deal in dealt for auction in OPEN_AUCTIONS]
    doublings = [
        Doubling(
            player,
            deal.hands[0] + deal.public if player == auction.landlord else deal.hands[0],
            deal.public,
            auction,
        )
        for deal, auction, player in itertools.product(dealt, WON_AUCTIONS, range(NUM_SEATS))
    ]
    ours, theirs = (
        [*one.bid_batch(*zip(*turns, strict=True)), *one.double_batch(doublings)]
        for one in (exported, bidder)
    )
    return Agreement(int(np.equal(ours, theirs).sum()), len(ours))
