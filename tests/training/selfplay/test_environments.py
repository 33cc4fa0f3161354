import numpy as np

from doudizhu.agents.bots.logic_bidder import hand_strengths
from doudizhu.game.packed.batch import views_of
from doudizhu.training.selfplay.environments import Environments


def test_environments_always_wait_at_a_choice_and_deal_again():
    environments, finished = Environments(20, seed=0, first_deal=0, auction_share=0.5), []
    for _ in range(80):
        legal = [view.legal_moves() for view in views_of(environments.states)]
        assert min(map(len, legal)) > 1
        scores = environments.step(np.array([moves[0].cards.packed for moves in legal]))
        assert ((environments.states["visible"]["turn"] == 0) == (scores != 0)).all()
        finished += scores[scores != 0].tolist()
    assert len(finished) >= 20
    assert {-2, 2} <= set(finished)


def test_auctions_give_the_landlord_better_cards():
    def strength(share):
        hands = Environments(300, seed=0, first_deal=0, auction_share=share).states["hands"][:, 0]
        return hand_strengths(hands).mean()

    assert strength(1.0) > strength(0.0) + 2
