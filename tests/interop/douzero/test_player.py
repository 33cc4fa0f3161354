"""Our agents in DouZero's engine."""

from types import SimpleNamespace

import pytest
from douzero.env.env import get_obs
from douzero.env.game import GameEnv, InfoSet

from doudizhu import Deal, State, load_agent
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
