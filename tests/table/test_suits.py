from doudizhu.game.episode import Episode
from doudizhu.table.suits import SuitedGame


def test_an_agents_suit_does_not_tell_whether_it_has_more_of_the_rank(deal_with, moves_of):
    game = Episode(deal_with(down="AAAA"), has_auction=False, events=moves_of("3 A"))
    suits = {SuitedGame.of(game, seed).played[1][0] for seed in range(60)}
    assert suits == {"Ac", "Ad", "Ah", "As"}
