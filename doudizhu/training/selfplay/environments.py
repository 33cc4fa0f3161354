"""Self-play environments: an endless supply of games, each waiting at a turn that has a choice."""

import numpy as np

from doudizhu.agents.bots.logic_bidder import logic_landlords
from doudizhu.game.deal import Stream, seated_deals, shuffled_deals
from doudizhu.game.packed import engine
from doudizhu.game.packed.batch import first_states, play_to_next_choice
from doudizhu.game.rules import STANDARD
from doudizhu.support.jit import Ints


class Environments:
    """Forced moves are played here and never reach a network. A finished game is dealt anew."""

    def __init__(self, count: int, seed: int, first_deal: int, auction_share: float) -> None:
        self.states = np.zeros(count, engine.STATE)
        self._seed, self._next_deal, self._auction_share = seed, first_deal, auction_share
        self.rng = np.random.default_rng([seed, first_deal])
        self._reset(np.arange(count))

    def step(self, moves: Ints) -> Ints:
        """Play a legal move in each game. Returns the landlord's score where it ends, else 0."""
        scores = play_to_next_choice(self.states, moves)
        self._reset(np.flatnonzero(scores))
        return scores

    def _reset(self, games: Ints) -> None:
        indices = range(self._next_deal, self._next_deal + len(games))
        self._next_deal = indices.stop
        deals = shuffled_deals(Stream.SELF_PLAY, self._seed, indices)
        by_auction = self.rng.random(len(deals)) < self._auction_share
        landlords = by_auction * logic_landlords(deals["hands"])
        self.states[games] = first_states(seated_deals(deals, landlords), STANDARD)
