import os
import subprocess
import sys

import pytest
import torch
from douzero.dmc.models import model_dict
from douzero.env.env import get_obs
from douzero.env.game import GameEnv, InfoSet
from douzero.evaluation.deep_agent import DeepAgent

from doudizhu import Deal, DoudizhuError, State, duplicate_match, load_agent
from doudizhu.game.rules import PRESETS
from doudizhu.interop import DouZeroPlayer
from doudizhu.interop.douzero.infoset import infoset_of
from tests.game.test_peers import DOUZERO_RANKS
from tests.helpers import random_states

SEATS = ("landlord", "landlord_down", "landlord_up")


def numbers(cards):
    return [DOUZERO_RANKS[card] for card in str(cards)]


class Mirror:
    """Plays in DouZero's engine while following the game in ours, where it must move the same."""

    def __init__(self, agent, player, deal):
        self.agent, self.player = agent, player
        self.state = State(deal, rules=PRESETS["douzero"])

    def act(self, infoset):
        infoset.all_handcards = infoset.other_hand_cards = None
        expected = self.agent.act(self.state.view())
        assert self.player.act(infoset) == numbers(expected.cards)
        self.state = self.state.play(expected)
        return numbers(expected.cards)


def play_in_douzero(mirror):
    table = GameEnv(dict.fromkeys(SEATS, mirror))
    hands = dict(zip(SEATS, map(numbers, mirror.state.hands), strict=True))
    table.card_play_init({**hands, "three_landlord_cards": numbers(mirror.state.deal.public)})
    while not table.game_over:
        table.step()
    assert (table.get_winner() == "landlord") == (mirror.state.scores()[0] > 0)


def test_an_agent_plays_in_douzeros_engine_as_it_does_in_ours():
    agent = load_agent("selfplay+rules+deeprocket")
    for index in range(15):
        play_in_douzero(Mirror(agent, DouZeroPlayer(agent), Deal.shuffled(0, index)))


def test_it_passes_where_douzero_refuses_a_true_answer():
    infoset = InfoSet("landlord_down")
    infoset.card_play_action_seq = [numbers("333444555KKK")]
    infoset.player_hand_cards = numbers("6667778889TJQ2222")
    infoset.three_landlord_cards = []
    infoset.legal_actions = [numbers("2222"), []]
    assert DouZeroPlayer(load_agent("greedy")).act(infoset) == []


def test_douzero_sees_the_same_observation_in_our_arena_as_in_its_own():
    class Comparing(Mirror):
        def act(self, infoset):
            ours, theirs = get_obs(infoset_of(self.state.view())), get_obs(infoset)
            assert all((ours[name] == theirs[name]).all() for name in ("x_no_action", "z"))
            return super().act(infoset)

    agent = load_agent("rules")
    for index in range(5):
        play_in_douzero(Comparing(agent, DouZeroPlayer(agent), Deal.shuffled(1, index)))


def test_rlcards_agent_takes_a_seat_and_repeats():
    agents = load_agent("rlcard"), load_agent("random")
    first, second = (duplicate_match(*agents, deals=40, workers=count) for count in (1, 2))
    assert first.wp().value > 0.8
    assert (first.points == second.points).all()


@pytest.fixture
def checkpoints(tmp_path):
    for seat in SEATS:
        torch.save(model_dict[seat]().state_dict(), tmp_path / f"{seat}.ckpt")
    return tmp_path


def test_douzeros_checkpoints_play_as_its_own_agent_does(checkpoints):
    agent = load_agent(f"douzero:{checkpoints}")
    theirs = [DeepAgent(seat, checkpoints / f"{seat}.ckpt") for seat in SEATS]
    for state in random_states(1):
        view = state.view()
        assert numbers(agent.act(view).cards) == theirs[view.seat].act(infoset_of(view))
    torch.save({"lstm": Mirror}, checkpoints / "landlord.ckpt")
    with pytest.raises(DoudizhuError, match="not the plain weights"):
        load_agent(f"douzero:{checkpoints}")


def test_douzeros_checkpoints_load_on_a_machine_without_git(checkpoints):
    bare = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    code = "import doudizhu; doudizhu.load_agent('douzero:.')"
    subprocess.run(
        [sys.executable, "-c", code], cwd=checkpoints, env=bare | {"PATH": ""}, check=True
    )
