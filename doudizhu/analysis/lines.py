"""What follows a move: the policy plays on in the sampled deals, each seat from its own view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.search.beliefs import SampledDeals
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import PASS
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import LANDLORD, MAX_TURNS, NUM_SEATS, STATE
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats, systematic_resample

LINE_TURNS = 3 * NUM_SEATS
NOBODY = ENDED = -1


class Continuations(NamedTuple):
    """One move, played on in each of some deals."""

    weights: Floats
    """[deals]. They sum to 1."""
    turns: Ints
    """[deals, LINE_TURNS]: packed cards, from the move itself on. ENDED after the game's end."""
    next_leader: Ints
    """[deals]: the seat that takes this trick, or goes out in it."""
    first_out: Ints
    """[deals]: the seat that goes out before the mover's side leads again, or NOBODY."""

    def likely_line(self) -> list[Move]:
        """At each turn, what happens in most of the deals that fit the line so far.

        Plays count together against a pass, or the others would seem to pass all the time.
        """
        line, weights = [], self.weights
        for cards in self.turns.T:
            if cards[weights.argmax()] == ENDED:
                break
            plays = weights @ (cards > 0) >= weights.sum() / 2
            weights = weights * ((cards > 0) == plays)
            choices, places = np.unique(cards, return_inverse=True)
            commonest = int(choices[np.bincount(places, weights).argmax()])
            weights = weights * (cards == commonest)
            line.append(Move.from_packed(commonest))
        return line


def fewer_deals(deals: SampledDeals, count: int) -> SampledDeals:
    if len(deals.states) <= count:
        return deals
    drawn = systematic_resample(deals.weights, count, np.random.default_rng(0))
    kept, copies = np.unique(drawn, return_counts=True)
    states = GameBatch(deals.states).take(kept).states
    return SampledDeals(states, copies / count, deals.chances[kept], min(deals.sample_size, count))


def play_on(
    policy: NetworkAgent, tries: Sequence[tuple[Move, SampledDeals]]
) -> Iterator[Continuations]:
    """Each move in its deals. They all share the network's calls."""
    if not tries:
        return
    sizes = [len(deals.states) for _, deals in tries]
    games = GameBatch(np.concatenate([deals.states for _, deals in tries], dtype=STATE))
    is_landlord = games.visible["seat"] == LANDLORD
    turns = np.full((len(games), LINE_TURNS), ENDED)
    next_leader, first_out = np.full((2, len(games)), NOBODY)
    has_led_again = np.zeros(len(games), np.bool_)
    running, cards = np.arange(len(games)), np.repeat([one.cards.packed for one, _ in tries], sizes)
    for turn in range(MAX_TURNS):
        is_over = games.step(cards, running) != 0
        turns[running, turn : turn + 1] = cards[:, None]
        taker = games.visible["last_player"][running]
        is_taken = is_over | (games.visible["to_beat"][running] == PASS)
        is_first = is_taken & (next_leader[running] == NOBODY)
        next_leader[running[is_first]] = taker[is_first]
        is_out = is_over & ~has_led_again[running]
        first_out[running[is_out]] = taker[is_out]
        has_led_again[running] |= is_taken & ((taker == LANDLORD) == is_landlord[running])
        running = running[~is_over & ~(has_led_again[running] & (turn + 1 >= LINE_TURNS))]
        if not len(running):
            break
        cards = policy.best_moves(games.views(running))
    parts = (np.split(array, np.cumsum(sizes[:-1])) for array in (turns, next_leader, first_out))
    for (_, deals), *outcomes in zip(tries, *parts, strict=True):
        yield Continuations(deals.weights, *outcomes)
