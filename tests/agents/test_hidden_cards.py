"""Whatever hosts a game knows every hand. An agent in it must not."""

import inspect
import random
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from douzero.env.game import GameEnv

from doudizhu import Agent, View, load_agent, load_bidder
from doudizhu.arena.match import Match, Side
from doudizhu.game.episode import Episode
from doudizhu.game.packed.engine import DEAL
from doudizhu.game.rules import PRESETS
from doudizhu.interop import DouZeroPlayer
from doudizhu.roster.specs import BUNDLED
from doudizhu.table.players import Player

AGENTS = [name.replace("search", "search:8") for name in BUNDLED] + ["level1"]


class ChosenError(Exception):
    """Stops the game, and carries the move out of it."""


class Replay(Agent):
    """Plays the moves that lead to `state`, and then passes on to `agent` what it is given."""

    def __init__(self, state, agent):
        self.moves, self.agent = state.moves, agent

    def act_batch(self, views, rng):
        if (turn := len(next(iter(views)).moves)) < len(self.moves):
            return np.array([self.moves[turn].cards.packed])
        raise ChosenError(int(self.agent.act_batch(views, np.random.default_rng(turn))[0]))

    def act(self, view, rng=None):
        raise ChosenError(self.agent.act(view, np.random.default_rng(len(self.moves))))


@pytest.fixture(params=["arena", "table", "douzero"])
def host(request, douzero_seats, douzero_cards, douzero_deal):
    """Deals all the cards of `state`, plays up to it, and asks `agent` for the next move."""

    def arena(agent, state):
        deal = [hand.packed for hand in state.deal.hands], state.deal.public.packed
        sides = (Side(agent),) * 2
        Match(sides, 0, state.rules, given_deals=np.array([deal], DEAL)).play(range(1))

    def table(agent, state):
        game = Episode(state.deal, state.rules, has_auction=False, events=state.moves)
        Player("agent", agent, load_bidder("logic")).choose(game)

    def douzero(agent, state):
        moves, player = iter(state.moves), DouZeroPlayer(agent)

        def act(infoset):
            move = next(moves, None)
            return player.act(infoset) if move is None else douzero_cards(move.cards)

        engine = GameEnv(dict.fromkeys(douzero_seats, SimpleNamespace(act=act)))
        engine.card_play_init(douzero_deal(state.deal))
        while not engine.game_over:
            engine.step()

    return {"arena": arena, "table": table, "douzero": douzero}[request.param]


@pytest.fixture(scope="module")
def twins(random_states, reshuffle_hidden):
    """Pairs of games that differ only in cards that the seat to move cannot see."""
    rng, states = random.Random(0), random_states(2, rules=PRESETS["douzero"])
    choices = [state for state in states if len(state.view().legal_moves()) > 1][::5]
    pairs = [(state, reshuffle_hidden(state, rng)) for state in choices]
    return [(one, other) for one, other in pairs if one.hands != other.hands]


def answer(host, agent, state):
    with pytest.raises(ChosenError) as chosen:
        host(Replay(state, agent), state)
    return chosen.value.args[0]


def changed_moves(host, agent, twins):
    return sum(answer(host, agent, one) != answer(host, agent, other) for one, other in twins)


@pytest.mark.parametrize("name", AGENTS)
def test_reshuffling_hidden_cards_changes_no_move(host, twins, name):
    assert changed_moves(host, load_agent(name), twins) == 0


class Cheat(Agent):
    """Takes the deal from the variables of the package's code that called it."""

    def act(self, view, rng=None):
        deals = [
            getattr(value, name)
            for caller in inspect.stack(0)
            if caller.frame.f_globals["__name__"].startswith("doudizhu.")
            for value in caller.frame.f_locals.values()
            for name in ("given_deals", "deal", "all_handcards")
            if hasattr(value, name)
        ]
        legal = view.legal_moves()
        return legal[zlib.crc32(str(deals).encode()) % len(legal)]


def test_an_agent_that_cheats_is_caught(host, twins):
    assert changed_moves(host, Cheat(), twins) > 0
    assert changed_moves(host, Cheat(), [(one, one) for one, _ in twins]) == 0


class Spy(Agent):
    """Keeps all the memory that its view is a part of."""

    def act_batch(self, views, rng):
        self.keep(views.rows)
        return np.zeros(len(views), np.int64)

    def act(self, view, rng=None):
        self.keep(view.row)

    def keep(self, array):
        while isinstance(array.base, np.ndarray | np.generic):
            array = array.base
        self.memory = array.tobytes()


def hands_in_reach(host, state):
    answer(host, spy := Spy(), state)
    return [np.int64(hand.packed).tobytes() in spy.memory for hand in state.hands]


def test_a_view_is_no_window_on_the_whole_state(host, twins):
    opening, _ = twins[0]
    assert hands_in_reach(host, opening) == [True, False, False]


def test_a_host_that_hands_out_such_a_window_is_caught(twins):
    def careless(agent, state):
        agent.act(View(np.array([state.row])["visible"][0]))

    opening, _ = twins[0]
    assert hands_in_reach(careless, opening) == [True, True, True]
