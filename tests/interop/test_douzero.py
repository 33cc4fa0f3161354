from douzero.env.game import GameEnv, InfoSet

from doudizhu import Deal, State, load_agent
from doudizhu.game.rules import PRESETS
from doudizhu.interop import DouZeroPlayer
from tests.game.test_peers import DOUZERO_RANKS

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


def test_an_agent_plays_in_douzeros_engine_as_it_does_in_ours():
    agent = load_agent("selfplay+rules+deeprocket")
    player = DouZeroPlayer(agent)
    for index in range(15):
        deal = Deal.shuffled(0, index)
        mirror = Mirror(agent, player, deal)
        table = GameEnv(dict.fromkeys(SEATS, mirror))
        hands = dict(zip(SEATS, map(numbers, mirror.state.hands), strict=True))
        table.card_play_init({**hands, "three_landlord_cards": numbers(deal.public)})
        while not table.game_over:
            table.step()
        assert (table.get_winner() == "landlord") == (mirror.state.scores()[0] > 0)


def test_it_passes_where_douzero_refuses_a_true_answer():
    infoset = InfoSet("landlord_down")
    infoset.card_play_action_seq = [numbers("333444555KKK")]
    infoset.player_hand_cards = numbers("6667778889TJQ2222")
    infoset.three_landlord_cards = []
    infoset.legal_actions = [numbers("2222"), []]
    assert DouZeroPlayer(load_agent("greedy")).act(infoset) == []
