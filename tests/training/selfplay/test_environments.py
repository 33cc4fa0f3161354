import numpy as np

from doudizhu.agents.bots.logic_bidder import LogicBidder, hand_strengths
from doudizhu.training.selfplay.environments import BY_RULES, NOISY, USUAL, Environments


def test_environments_always_wait_at_a_choice_and_deal_again():
    environments, finished = Environments(20, 0, 0, LogicBidder(), auction_share=0.5), []
    for _ in range(80):
        legal = [view.legal_moves() for view in environments.batch.views()]
        assert min(map(len, legal)) > 1
        scores = environments.step(np.array([moves[0].cards.packed for moves in legal]))
        assert ((environments.batch.visible["turn"] == 0) == (scores != 0)).all()
        finished += scores[scores != 0].tolist()
    assert len(finished) >= 20
    assert {-2, 2} <= set(finished)


def test_auctions_give_the_landlord_better_cards_and_the_views_their_bids():
    drawn, won = (Environments(300, 0, 0, LogicBidder(), share).batch for share in (0.0, 1.0))
    strengths = [hand_strengths(games.states["hands"][:, 0]).mean() for games in (drawn, won)]
    assert strengths[1] > strengths[0] + 2
    assert not any(view.bids for view in drawn.views())
    with_bids = [view for view in won.views() if view.bids]
    assert len(with_bids) > 150
    assert all(view.bids[view.player] == max(view.bids) for view in with_bids)
    assert 0.3 < np.mean([bool(view.doubles) for view in with_bids]) < 0.7  # those by robbing


def test_seats_that_play_unlike_the_policy_are_few_and_mostly_sit_together():
    environments = Environments(2000, 0, 0, LogicBidder(), auction_share=0.0)
    landlords = environments.styles
    leads = [view.legal_moves()[0].cards.packed for view in environments.batch.views()]
    environments.step(np.array(leads))
    is_peasants_turn = environments.batch.visible["seat"] != 0
    landlords, peasants = landlords[is_peasants_turn], environments.styles[is_peasants_turn]
    assert 0.8 < np.mean(peasants == USUAL) < 0.9
    for style in (NOISY, BY_RULES):
        assert set(peasants[landlords == style]) == {style, USUAL}
        assert np.mean(peasants[landlords == style] == style) > 0.6
