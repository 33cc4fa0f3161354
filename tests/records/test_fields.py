import pytest

from doudizhu import DoudizhuError, Record
from doudizhu.records.cells import read_rating, read_time


@pytest.fixture
def parse(example_text):
    """The worked example, with the second player as the landlord."""
    landlord, down, up, public = example_text["deal"].split(";")
    hands, moves = [up, landlord, down], example_text["turns"].split()
    return lambda **fields: Record.parse(hands, moves, **{"public": public, "landlord": 1} | fields)


def test_the_papers_deal_and_moves(example_text, example_record):
    assert Record.parse(example_text["deal"], example_text["moves"]) == example_record


def test_what_is_given_by_player_is_kept_by_seat(parse):
    game = parse(landlord="b", players="abc", ratings=[1, 2, None], doubles="加倍，不加倍，不加倍")
    assert (game.players, game.ratings) == (("b", "c", "a"), (2, None, 1))
    assert game.doubles == parse(doubles="1:no;2:no;0:yes").doubles == (False, False, True)


@pytest.mark.parametrize(
    ("typed", "bids", "auction"),
    [
        ([1, 2, 0], (1, 2, 0), "points"),
        ("不叫、叫2分、不叫", (0, 2, 0), "points"),
        ("0:pass; 1:3; 2:pass", (0, 3), "points"),
        ("010", (0, 1, 0), "points"),
        ("1 1 0 0", (1, 1, 0, 0), "rob"),
        ("pass, call, pass", (0, 1, 0), "rob"),
        ("0：不叫；1：叫地主；2：抢地主；1：抢地主", (0, 1, 1, 1), "rob"),
    ],
)
def test_bids_show_their_auction_and_the_landlord(parse, example_record, typed, bids, auction):
    game = parse(bids=typed, landlord=None)
    assert (game.bids, game.rules.auction, game.deal) == (bids, auction, example_record.deal)


def test_hands_may_start_with_the_landlords_whoever_bid_first(example_text, example_record):
    game = Record.parse(example_text["deal"], example_text["moves"], bids=[0, 1, 2])
    assert game.deal == example_record.deal


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"bids": "1,maybe"}, "is not a bid"),
        ({"bids": "call, rob, pass"}, "the auction is not over"),
        ({"doubles": "1,0"}, "for each of the three players"),
        ({"doubles": "超级加倍,0,0"}, "for each of the three players"),
        ({"players": ["a", "b"]}, "one value for each"),
        ({"players": "aab", "landlord": "c"}, "one player's name"),
    ],
)
def test_refusals(parse, fields, message):
    with pytest.raises(DoudizhuError, match=message):
        parse(**fields)


@pytest.mark.parametrize(
    ("typed", "time"),
    [
        ("2026年3月1日 8:05", "2026-03-01T08:05:00"),
        ("25.03.2026", "2026-03-25"),
        ("3/25/2026 12:30 AM", "2026-03-25T00:30:00"),
        ("2026-03-01T20:15:07.5+08:00", "2026-03-01T20:15:07.500000+08:00"),
        ("1 Mar 2026 20:15 GMT+8", "2026-03-01T20:15:00+08:00"),
        ("2026-03-01 20:15 CST", "2026-03-01 20:15 CST"),
        ("2026-03-01 20:15 UTC +8", "2026-03-01T20:15:00+08:00"),
        ("2026-03-01 20-15-00", "2026-03-01 20-15-00"),
        ("2026-03-01 12.30pm", "2026-03-01 12.30pm"),
        ("March 2026", "March 2026"),
        ("25.03.26", "25.03.26"),
        ("01/03/2026", "01/03/2026"),
        ("2026-02-30", "2026-02-30"),
        (1772396100.0, "1772396100"),
    ],
)
def test_a_time_becomes_iso_only_if_it_has_one_meaning(typed, time):
    assert read_time(typed) == time


@pytest.mark.parametrize("text", ["1.480", "1,480", "-1.480"])
def test_a_mark_before_three_digits_is_ambiguous(text):
    with pytest.raises(DoudizhuError, match=r"write -?1480 or -?1\.48"):
        read_rating(text)
    assert (read_rating(1.234), read_rating("1.480.000")) == (1.234, 1_480_000)


def test_ratings():
    cells = ["1 480", "1,480.5", "1.480,5", "25,5", "−12", "\uff12140", float("nan"), "#DIV/0!"]
    assert list(map(read_rating, cells)) == [1480, 1480.5, 1480.5, 25.5, -12, 2140, None, None]
