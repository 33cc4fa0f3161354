import json
import random

import pytest

from doudizhu import Deal, IllegalMoveError, Move, Record, Rules, Seat
from doudizhu.game.episode import Bid, Double, Episode


def random_games(count):
    """Every position of some games in which all act at random."""
    rng = random.Random(0)
    for index in range(count):
        rules = Rules(springs=True, auction=["points", "rob"][index % 2])
        game = Episode(Deal.shuffled(1, index), rules, index % 4 > 0, has_doubling=index % 3 == 0)
        yield game
        while game.turn is not None:
            yield (game := game.after(rng.choice(game.legal_events())))


def test_the_papers_game_with_the_last_bidder_as_landlord(example_record):
    record = example_record
    bids = Bid(1), Bid(0), Bid(2)
    game = Episode(record.deal.rotated(1), events=(*bids, *record.moves))
    assert (game.landlord, game.stake, game.turn) == (2, 2, None)
    assert list(map(game.seat_of, range(3))) == [Seat.DOWN, Seat.UP, Seat.LANDLORD]
    assert game.actors()[:7] == [0, 1, 2, 2, 0, 1, 2]
    assert game.payoffs() == (2, 2, -4)
    assert game.rewound(3).state.view().bids == (1, 0, 2)
    assert game.rewound(4).state.view().player == 0

    saved = Record.of(game, ["first", "second", "third"])
    assert (saved.deal, saved.bids) == (record.deal, (1, 0, 2))
    assert saved.agents == ("third", "first", "second")
    assert saved.episode() == game


def test_a_player_sees_the_public_cards_only_after_the_auction(example_deal):
    game = Episode(Deal.parse(example_deal)).after(Bid(2))
    first, second = game.view_of(0), game.view_of(1)
    assert (first.public, first.cards_left, len(first.unseen)) == (None, (17, 17, 17), 37)
    assert (first.legal_events, second.legal_events) == ((), (Bid(0), Bid(3)))

    view = game.after(Bid(3)).after(Move.parse("33")).view_of(2)
    assert (str(view.public), view.cards_left) == ("33Q", (17, 18, 17))
    assert (str(view.hand), len(view.unseen)) == ("4456689TTJQQQK22S", 35)


def test_a_view_does_not_change_when_the_other_hands_do(example_deal, moves_of):
    deal = Deal.parse(example_deal)
    swapped = Deal((deal.hands[0], deal.hands[2], deal.hands[1]), deal.public)
    events = Bid(1), Bid(0), Bid(0), *moves_of("33 pass pass 4 5")
    for count in range(len(events) + 1):
        one, other = (Episode(cards, events=events[:count]) for cards in (deal, swapped))
        assert one.view_of(0) == other.view_of(0)
        assert one.view_of(1) != other.view_of(1)


def test_three_passes_end_the_game_with_no_landlord_and_no_points():
    game = Episode(Deal.shuffled(0), events=[Bid(0)] * 3)
    assert (game.is_passed_out, game.turn, game.legal_events()) == (True, None, ())
    assert (game.landlord, game.payoffs()) == (None, (0, 0, 0))


@pytest.mark.parametrize(
    ("has_auction", "events", "reason"),
    [
        (True, [Bid(2), Bid(1)], "'1' is not a legal bid; choose from 0, 3"),
        (True, [Bid(3), Bid(0)], "the auction is over"),
        (True, [Bid(1), Move.parse("3")], "the auction is not over"),
        (True, [Bid(1), Move.parse("3"), Bid(0), Bid(0)], "the auction is not over"),
        (True, [Bid(0), Bid(0), Bid(0), Move.parse("3")], "all three passed"),
        (True, [Bid(3), Move.parse("TT")], "and no TT"),
        (False, [Bid(1)], "the auction is over"),
    ],
)
def test_illegal_events_are_refused_with_the_reason(example_deal, has_auction, events, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        Episode(Deal.parse(example_deal), Rules(), has_auction, events)


def test_an_unfinished_game_has_no_payoffs_and_makes_no_record():
    for game in (Episode(Deal.shuffled(0)), Episode(Deal.shuffled(0), has_auction=False)):
        with pytest.raises(IllegalMoveError, match="not over"):
            game.payoffs()
        with pytest.raises(IllegalMoveError):
            Record.of(game)


def test_every_position_survives_json_and_undo_and_every_end_sums_to_zero():
    before, ends = None, 0
    for game in random_games(12):
        assert Episode.from_json(json.loads(json.dumps(game.to_json()))) == game
        if game.events:
            assert game.rewound(len(game.events) - 1) == before
            assert game.actors()[-1] == before.turn
        if game.is_played_out:
            payoffs, ends = game.payoffs(), ends + 1
            assert sum(payoffs) == 0
            landlord, down, up = (1 + doubled for doubled in game.state.doubles or [0] * 3)
            points = game.stake * game.multiplier * landlord * (down + up)
            assert abs(payoffs[game.landlord]) == points
            assert Record.of(game).episode() == game
        before = game
    assert ends >= 10


@pytest.fixture
def robbed(deal_with):
    """Player 1 has robbed, and can go out in three plays, one of them a bomb."""
    deal = deal_with("33334456789TJQKAA", public="555").rotated(2)
    return Episode(deal, Rules(auction="rob"), True, map(Bid, (1, 1, 0, 0)), has_doubling=True)


def test_each_peasant_settles_its_own_double_with_the_landlord(robbed, moves_of):
    game, turns = robbed, []
    for doubled in (True, True, False):
        assert (game.is_doubling, game.legal_events()) == (True, (Double(False), Double(True)))
        turns.append(game.turn)
        game = game.after(Double(doubled))
    assert (turns, game.is_doubling, game.turn) == ([1, 2, 0], False, 1)
    assert game.state.view().doubles == (True, True, False)
    for move in moves_of("3333 pass pass 456789TJQKA pass pass 5554 pass pass A"):
        game = game.after(move)
    assert (game.stake, game.payoffs()) == (2, (-8, 24, -16))
    assert Record.of(game).payoffs() == (24, -16, -8)


def test_doubles_are_hidden_until_all_three_are_made(robbed):
    one, other = (robbed.after(Double(first)).after(Double(True)) for first in (False, True))
    assert [one.view_of(player) == other.view_of(player) for player in range(3)] == [1, 0, 1]
    assert one.state.view().doubles == ()
    assert (len(one.view_of(1).hand), str(one.view_of(0).public)) == (20, "555")
    assert one.view_of(2).doubles == (None, None, True)
    assert one.view_of(2).events[-2:] == (Double(None), Double(True))
    assert one.after(Double(False)).view_of(2).doubles == (False, False, True)


def test_doubles_out_of_place_are_refused(robbed):
    doubled = robbed.after(Double(True)).after(Double(True)).after(Double(True))
    for game, event, reason in [
        (robbed, Move.parse("3"), "first choose whether to double"),
        (robbed, Double(None), "first choose whether to double"),
        (robbed.rewound(2), Double(True), "the auction is not over"),
        (doubled, Double(True), "the doubling is over"),
        (Episode(robbed.deal, has_auction=False), Double(True), "has no doubling"),
    ]:
        with pytest.raises(IllegalMoveError, match=reason):
            game.after(event)
