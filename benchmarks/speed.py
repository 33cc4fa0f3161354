"""Our speed beside DouZero's and OpenSpiel's, in CPU time on one thread, within one run."""

import copy
import random

import numpy as np
import pyspiel
from douzero.env.env import get_obs
from douzero.env.game import GameEnv

from doudizhu import Rules, load_agent, read_records, write_records
from doudizhu.arena.generate import generate_games
from doudizhu.arena.play import play_deals
from doudizhu.cards.shuffle import draw_below
from doudizhu.datasets.samples import Games, Selection
from doudizhu.features.policy import policy_input
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed import engine
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.records.formats.store import map_store
from doudizhu.support.jit import kernel
from measuring import best_rates, print_rates, scratch_folder

SEATS = ("landlord", "landlord_down", "landlord_up")
DOUZERO_DECK = [*range(3, 15), 17] * 4 + [20, 30]


@kernel
def play_at_random(deals, flags):
    states, moves = np.zeros(1, engine.STATE), np.empty(MAX_MOVES, MOVE)
    for game in range(len(deals)):
        state, view = states[0], states[0].visible
        engine.start(state, deals[game], flags)
        while not engine.is_over(view):
            count = legal_moves(view.hand, view.to_beat, flags, moves)
            move = moves[draw_below(game, view.turn, count)]
            engine.play(state, move.cards, move.action)


def engine_games(games=100_000):
    play_at_random(shuffled_deals(Stream.PLAY, 0, range(games)), Rules().kicker_flags)
    return games


def arena_games(games=30_000):
    seats = [load_agent("random")] * 3
    for first in range(0, games, 500):
        play_deals(seats, Rules(), Stream.PLAY, 0, range(first, first + 500))
    return games


class DouZeroRandom:
    def __init__(self, seen):
        self.seen = seen

    def act(self, infoset):
        if self.seen is not None:
            self.seen.append(copy.deepcopy(infoset))
        return random.choice(infoset.legal_actions)


def douzero_games(games=100, seen=None):
    for _ in range(games):
        deck = random.sample(DOUZERO_DECK, len(DOUZERO_DECK))
        table = GameEnv(dict.fromkeys(SEATS, DouZeroRandom(seen)))
        parts = deck[:20], deck[20:37], deck[37:], deck[17:20]
        names = *SEATS, "three_landlord_cards"
        table.card_play_init(dict(zip(names, map(sorted, parts), strict=True)))
        while not table.game_over:
            table.step()
    return games


def openspiel_games(games=4000):
    game = pyspiel.load_game("dou_dizhu")
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
    return games


def main(folder):
    random.seed(0)
    text, store = folder / "games.txt", folder / "games.ddz"
    write_records(generate_games("rules", 20_000, seed=0), text)
    write_records(generate_games("random", 500, seed=0), folder / "random.ddz")
    views = Games(map_store(folder / "random.ddz")).decisions(Selection()).views
    batches = [
        views.take(np.arange(first, first + 256)) for first in range(0, len(views) - 256, 256)
    ]
    infosets = []
    douzero_games(50, infosets)

    rates = best_rates(
        {
            "random games, our engine": engine_games,
            "random games, our arena": arena_games,
            "random games, DouZero": douzero_games,
            "random games, OpenSpiel": openspiel_games,
            "text games to the store": lambda: write_records(read_records(text), store),
            "planes, ours": lambda: sum(len(policy_input(batch).planes) for batch in batches),
            "observations, DouZero": lambda: sum(bool(get_obs(infoset)) for infoset in infosets),
        }
    )
    ratios = [
        ("random games, our engine", "random games, DouZero"),
        ("random games, our engine", "random games, OpenSpiel"),
        ("random games, our arena", "random games, DouZero"),
        ("random games, our arena", "random games, OpenSpiel"),
        ("text games to the store", "random games, DouZero"),
        ("planes, ours", "observations, DouZero"),
    ]
    print_rates(rates, "a second", ratios)


if __name__ == "__main__":
    with scratch_folder() as scratch:
        main(scratch)
