import pytest

from doudizhu import Record, load_bidder, read_records
from doudizhu.agents.protocol import bid_or_double
from doudizhu.arena.generate import generate_games


def test_generated_games_repeat_for_any_workers():
    games = list(generate_games("random", 1100, seed=4, workers=1))
    assert games == list(generate_games("random", 1100, seed=4, workers=3))
    assert len({game.deal for game in games}) == 1100


@pytest.mark.parametrize("auction", ["points", "rob"])
def test_games_with_an_auction_replace_the_deals_that_all_pass(cli, auction):
    command = "records", "generate", "--auction", auction, "--games", 60, "--out", "g.ddz"
    assert cli(*command).code == 0
    games, bidder = list(read_records("g.ddz")), load_bidder("logic")
    assert len({game.deal for game in games}) == 60
    assert {(game.rules.auction, bool(game.doubles)) for game in games} == {
        (auction, auction == "rob")
    }
    for game in map(Record.episode, games):
        for turn in range(len(game.state.bids) + len(game.state.doubles)):
            assert game.events[turn] == bid_or_double(bidder, game.rewound(turn))


def test_a_bidder_that_never_bids_is_refused(cli):
    outcome = cli("records", "generate", "--bidder", "never", "--games", 50, "--out", "g.ddz")
    assert (outcome.code, "all three passed 150 of 150 deals" in outcome.err) == (1, True)
