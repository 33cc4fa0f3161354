"""Ways to set up games and positions for tests."""

import random
from pathlib import Path

import numpy as np
import torch

from doudizhu import Deal, Game, Hand, MatchResult, Move, Record, Rules, State, View, load_agent
from doudizhu.game.packed.actions import PASS
from doudizhu.game.packed.engine import VIEW
from doudizhu.game.rules import ANY_PRESET, STANDARD
from doudizhu.models.config import ModelConfig, SelfPlayShape
from doudizhu.models.families.selfplay import SelfPlayModel
from tests import reference

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
PAPER_GAMES = ROOT / "data" / "deeprocket.txt"

# The worked example of the paper's Appendix A.
EXAMPLE_DEAL = "4456777889JKKAA2B;335567899TTJJKAA2;4456689TTJQQQK22S;33Q"
EXAMPLE_MOVES = (
    "0,33;1,55;2,66;0,77;1,AA;1,6;2,T;0,J;1,K;0,2;2,S;2,44;0,KK;2,22;2,89TJQK;2,QQ;0,AA;"
    "0,56789;1,789TJ;1,3;2,5"
)
EXAMPLE_TURNS = (
    "33 55 66 77 AA pass pass 6 T J K pass 2 pass S pass pass 44 KK pass 22 pass pass 89TJQK pass"
    " pass QQ AA pass pass 56789 789TJ pass pass 3 5"
)
COOPERATION = EXAMPLE_MOVES.removesuffix(";1,3;2,5")
TINY_MODEL = ModelConfig("compact", width=4, depth=1, kicker_width=4, kicker_depth=1, context=True)


def moves_of(text):
    return tuple(Move.parse(word, ANY_PRESET) for word in text.split())


def example_record():
    return Record(Deal.parse(EXAMPLE_DEAL), moves_of(EXAMPLE_TURNS))


def swapped_sides(points):
    """The result of a match without an auction."""
    return MatchResult(points, np.tile([True, False], (len(points), 1)))


def deal_with(landlord="", down="", up="", public=""):
    """A deal whose parts hold at least these cards. The rest fill in from the lowest up."""
    spare = iter(reference.remove(reference.DECK, landlord + down + up + public))
    *hands, public = (
        Hand.parse(cards + "".join(next(spare) for _ in range(size - len(cards))))
        for cards, size in ((landlord, 17), (down, 17), (up, 17), (public, 3))
    )
    return Deal(tuple(hands), public)


def endgame(hands, seat, to_beat=None, played_by=None, rules=STANDARD):
    """The view of `seat` when the three `hands` are all the cards left."""
    row = np.zeros(1, VIEW)[0]
    row["seat"], row["hand"] = seat, Hand.parse(hands[seat]).packed
    row["kicker_flags"] = rules.kicker_flags
    row["cards_left"] = [len(hand) for hand in hands]
    row["played"][0] = Hand.parse(reference.remove(reference.DECK, "".join(hands))).packed
    row["actions"][:] = PASS
    row["to_beat"], row["last_player"], row["turn"] = PASS, seat, 3 + seat
    if to_beat:
        move = Move.parse(to_beat)
        turn = row["turn"] - (seat - played_by) % 3
        row["to_beat"], row["last_player"] = move.action, played_by
        row["moves"][turn], row["actions"][turn] = move.cards.packed, move.action
    return View(row)


def untrained_selfplay(seed=0):
    """Its policy likes all moves alike, and so plays the first."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        return SelfPlayModel(SelfPlayShape(8, 1, 8, 8, 8))


def random_states(games, seed=0, rules: Rules = STANDARD):
    """Every position of some random games."""
    agent, rng = load_agent("random"), np.random.default_rng(seed)
    for index in range(games):
        state = Game(rules).deal(seed, index)
        while not state.is_over:
            yield state
            state = state.play(agent.act(state.view(), rng))


def reshuffle_hidden(state, rng: random.Random):
    """The same game so far, but with the cards that the seat to move cannot see dealt anew."""
    view = state.view()
    first, second = (seat for seat in range(3) if seat != state.seat)
    known = {seat: str(view.public_held) if seat == 0 else "" for seat in (first, second)}
    hidden = list(reference.remove(str(view.unseen), known[first]))
    rng.shuffle(hidden)
    cut = view.cards_left[first] - len(known[first])
    holding = {
        state.seat: str(view.hand),
        first: known[first] + "".join(hidden[:cut]),
        second: "".join(hidden[cut:]),
    }
    dealt = [
        Hand.parse(holding[seat] + "".join(str(move.cards) for move in state.moves[seat::3]))
        for seat in range(3)
    ]
    dealt[0] -= view.public
    return State(Deal(tuple(dealt), view.public), state.moves, state.rules)
