import random
from dataclasses import replace

import pytest

from doudizhu import DoudizhuError, Record, read_records
from doudizhu.datasets.samples import Games, Selection
from doudizhu.records.formats.store import all_valid, chosen_seats, map_store, pack
from doudizhu.records.players import PlayerFilter


def test_the_store_takes_at_most_128_bytes_a_game(store, generated):
    assert store.stat().st_size <= 128 * len(generated)


def test_no_damaged_byte_lets_a_bad_game_out_of_a_store(tmp_path, fixture_dir):
    sound, rng, refused = (fixture_dir / "v1.ddz").read_bytes(), random.Random(0), 0
    for trial in range(500):
        damaged = bytearray(sound)
        damaged[rng.randrange(32, len(sound))] = rng.randrange(256)
        path = tmp_path / f"{trial}.ddz"
        path.write_bytes(damaged)
        (game,) = read_records(path)
        if all_valid(map_store(path)):
            assert isinstance(game, Record) or "bid" in game.message or "auction" in game.message
        else:
            refused += 1
    assert refused > 300


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        (PlayerFilter(), ["111", "111", "111"]),
        (PlayerFilter("小明"), ["100", "010", "000"]),
        (PlayerFilter(min_rating=1480.5), ["110", "001", "000"]),
        (PlayerFilter(max_rating=1480), ["000", "110", "000"]),
        (PlayerFilter("小明", 1300), ["100", "000", "000"]),
    ],
)
def test_seats_are_chosen_by_name_and_rating(fixture_dir, detailed_records, players, expected):
    seats = [[digit == "1" for digit in game] for game in expected]
    assert chosen_seats(fixture_dir / "v2.ddz", players).tolist() == seats
    assert list(players.games(detailed_records)) == [
        record for record, chosen in zip(detailed_records, seats, strict=True) if any(chosen)
    ]


@pytest.mark.parametrize(
    ("name", "players", "reason"),
    [
        ("v1.ddz", PlayerFilter("p01"), "do not name their players"),
        ("v1.ddz", PlayerFilter(min_rating=1), "have no ratings"),
        ("v2.ddz", PlayerFilter("p1"), "no game has the player 'p1'; the first names are '小明'"),
        ("v2.ddz", PlayerFilter("p01", 1000), "the highest is 900"),
        ("v2.ddz", PlayerFilter(min_rating=3000), "the highest is 2140"),
    ],
)
def test_a_filter_that_nobody_passes_says_why(fixture_dir, name, players, reason):
    with pytest.raises(DoudizhuError, match=reason):
        chosen_seats(fixture_dir / name, players)


def test_damaged_details_cost_no_game_and_give_no_wrong_name(
    tmp_path, fixture_dir, detailed_records
):
    sound, path = (fixture_dir / "v2.ddz").read_bytes(), tmp_path / "a"
    for place in range(32 + 3 * 96 + 10, len(sound) - 1, 7):
        for damaged in (
            sound[:place],
            sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :],
        ):
            path.write_bytes(damaged)
            *games, fault = read_records(path)
            assert [(game.moves, game.agents) for game in games] == [
                (game.moves, ()) for game in detailed_records
            ]
            assert "names and ratings in the store are damaged" in fault.message


def test_kernels_see_the_same_bids_and_public_cards_as_a_state(detailed_records):
    auctions = (1, 0, 0), (0, 0, 1), (1, 1, 0, 0), (1, 0, 1, 0), (1, 1, 1, 1), (0, 1, 1, 1)
    records = [*(replace(detailed_records[0], bids=bids) for bids in auctions), *detailed_records]
    assert all_valid(pack(records))
    for record in records:
        view, expected = (
            next(iter(Games(pack([record])).decisions(Selection()).views)),
            record.state(0).view(),
        )
        assert (view.bids, view.player, view.hand) == (record.bids, expected.player, expected.hand)
        assert view.public == record.deal.public
