import os
import subprocess
import sys
from types import SimpleNamespace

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


@pytest.fixture
def play_in_douzero(douzero_seats, douzero_cards, douzero_deal):
    """Plays in DouZero's engine while following the game in ours, where it must move the same."""

    def play(agent, deal, check=lambda view, infoset: None):
        player, state = DouZeroPlayer(agent), State(deal, rules=PRESETS["douzero"])

        def act(infoset):
            nonlocal state
            check(state.view(), infoset)
            infoset.all_handcards = infoset.other_hand_cards = None
            expected = agent.act(state.view())
            assert player.act(infoset) == douzero_cards(expected.cards)
            state = state.play(expected)
            return douzero_cards(expected.cards)

        table = GameEnv(dict.fromkeys(douzero_seats, SimpleNamespace(act=act)))
        table.card_play_init(douzero_deal(deal))
        while not table.game_over:
            table.step()
        assert (table.get_winner() == "landlord") == (state.scores()[0] > 0)

    return play


def test_an_agent_plays_in_douzeros_engine_as_it_does_in_ours(play_in_douzero):
    agent = load_agent("selfplay+rules+deeprocket")
    for index in range(15):
        play_in_douzero(agent, Deal.shuffled(0, index))


def test_it_passes_where_douzero_refuses_a_true_answer(douzero_cards):
    infoset = InfoSet("landlord_down")
    infoset.card_play_action_seq = [douzero_cards("333444555KKK")]
    infoset.player_hand_cards = douzero_cards("6667778889TJQ2222")
    infoset.three_landlord_cards = []
    infoset.legal_actions = [douzero_cards("2222"), []]
    assert DouZeroPlayer(load_agent("greedy")).act(infoset) == []


def test_douzero_sees_the_same_observation_in_our_arena_as_in_its_own(play_in_douzero):
    def compare(view, infoset):
        ours, theirs = get_obs(infoset_of(view)), get_obs(infoset)
        assert all((ours[name] == theirs[name]).all() for name in ("x_no_action", "z"))

    agent = load_agent("rules")
    for index in range(5):
        play_in_douzero(agent, Deal.shuffled(1, index), compare)


def test_rlcards_agent_takes_a_seat_and_repeats():
    agents = load_agent("rlcard"), load_agent("random")
    first, second = (duplicate_match(*agents, deals=40, workers=count) for count in (1, 2))
    assert first.wp().value > 0.8
    assert (first.points == second.points).all()


class NotATensor:
    pass


@pytest.fixture
def checkpoints(tmp_path, douzero_seats):
    for seat in douzero_seats:
        torch.save(model_dict[seat]().state_dict(), tmp_path / f"{seat}.ckpt")
    return tmp_path


def test_douzeros_checkpoints_play_as_its_own_agent_does(
    checkpoints, douzero_seats, random_states, douzero_cards
):
    agent = load_agent(f"douzero:{checkpoints}")
    theirs = [DeepAgent(seat, checkpoints / f"{seat}.ckpt") for seat in douzero_seats]
    for state in random_states(1):
        view = state.view()
        assert douzero_cards(agent.act(view).cards) == theirs[view.seat].act(infoset_of(view))
    torch.save({"lstm": NotATensor}, checkpoints / "landlord.ckpt")
    with pytest.raises(DoudizhuError, match="not the plain weights"):
        load_agent(f"douzero:{checkpoints}")


def test_douzeros_checkpoints_load_on_a_machine_without_git(checkpoints):
    bare = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    code = "import doudizhu; doudizhu.load_agent('douzero:.')"
    subprocess.run(
        [sys.executable, "-c", code], cwd=checkpoints, env=bare | {"PATH": ""}, check=True
    )
