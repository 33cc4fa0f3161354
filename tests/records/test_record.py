import pytest

from doudizhu import DoudizhuError, IllegalMoveError, Record, Rules


def test_a_record_needs_an_auction_that_somebody_won(example_record):
    deal, moves = example_record.deal, example_record.moves
    for bids, reason in (((0, 0, 0), "all three passed"), ((1,), "not over")):
        with pytest.raises(IllegalMoveError, match=reason):
            Record(deal, moves, bids=bids)
    with pytest.raises(DoudizhuError, match="unknown auction 'mine'; choose from points"):
        Record(deal, moves, Rules(auction="mine"), (3,))
