import pytest

from doudizhu import DoudizhuError, Hand, IllegalMoveError, Record, Rules
from doudizhu.game.deal import recorded_deal
from doudizhu.game.episode import Episode


def test_a_record_needs_an_auction_that_somebody_won(example_record):
    deal, moves = example_record.deal, example_record.moves
    for bids, reason in (((0, 0, 0), "all three passed"), ((1,), "not over")):
        with pytest.raises(IllegalMoveError, match=reason):
            Record(deal, moves, bids=bids)
    with pytest.raises(DoudizhuError, match="unknown auction 'mine'; choose from points"):
        Record(deal, moves, Rules(auction="mine"), (3,))


def test_each_peasant_settles_its_doubles_with_the_landlord(detailed_records):
    # No bomb falls, and the peasants win. Two robberies make the stake 4.
    assert detailed_records[0].payoffs() == (-24, 8, 16)
    assert [record.payoffs() for record in detailed_records[1:]] == [(-4, 2, 2), (-2, 1, 1)]


def test_unknown_public_cards_are_unknown_to_every_seat(detailed_records):
    _, record, known = detailed_records
    for turn in range(3):
        view = record.state(turn).view()
        assert (str(view.public), view.hand) == ("", known.state(turn).view().hand)
    game = record.episode()
    assert (game.payoffs(), Episode.from_json(game.to_json())) == ((2, -4, 2), game)
    with pytest.raises(DoudizhuError, match="cannot be bid for"):
        game.rewound(0)
    with pytest.raises(DoudizhuError, match="20 cards is not the landlord's"):
        Record(record.deal.rotated(1), record.moves)


def test_three_hands_of_17_leave_the_public_cards(example_record):
    landlord, down, up = example_record.deal.hands
    assert recorded_deal([landlord, down, up], Hand()) == example_record.deal
    with pytest.raises(DoudizhuError, match="more than one deck has"):
        recorded_deal([landlord, down, down], Hand())
