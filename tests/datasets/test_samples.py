from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from doudizhu import Deal
from doudizhu.arena.generate import generate_games
from doudizhu.datasets.sampler import TurnSampler
from doudizhu.datasets.samples import (
    Games,
    Selection,
)
from doudizhu.records.formats.store import map_store, pack
from doudizhu.records.players import EVERYONE


def key(view, cards):
    return str(view.hand), str(view.unseen), len(view.moves), int(cards)


def keys(decisions):
    return list(map(key, decisions.views, decisions.moves["cards"]))


def held_out_games(rows):
    games = Games(rows)
    return games.take(games.split()[1]).rows


@pytest.mark.parametrize("seat", [-1, 0, 2])
@pytest.mark.parametrize("winners_only", [False, True])
def test_selections(store, generated, turns_of, seat, winners_only):
    expected = [
        key(view, move.cards.packed)
        for record, view, move in turns_of(generated[:20])
        if seat in (-1, view.seat) and (not winners_only or (view.seat == 0) == (record.score > 0))
    ]
    assert keys(Games(map_store(store)[:20]).decisions(Selection(seat, winners_only))) == expected


@pytest.mark.parametrize("with_kickers", [False, True])
def test_random_decisions_cover_the_turns_with_a_choice_uniformly(
    store, generated, turns_of, with_kickers
):
    expected = {
        key(view, move.cards.packed)
        for _, view, move in turns_of(generated[:5])
        if (move.kickers if with_kickers else len({m.action for m in view.legal_moves()}) > 1)
    }
    count = 100 * len(expected)
    drawn = TurnSampler(Games(map_store(store)[:5]), Selection(), with_kickers=with_kickers).sample(
        1, range(count)
    )
    counts = Counter(keys(drawn))
    assert counts.keys() == expected
    assert all(60 < times < 140 for times in counts.values())


@pytest.mark.parametrize("seat", [-1, 2])
def test_only_the_chosen_seats_are_listed_and_drawn_and_uniformly(store, generated, turns_of, seat):
    seats = np.zeros((len(generated), 3), bool)
    seats[7], seats[8, 1], seats[300, 2] = True, True, True
    turns = [
        (key(view, move.cards.packed), len(view.legal_moves()) > 1)
        for index in (7, 8, 300)
        for _, view, move in turns_of([generated[index]])
        if seats[index, view.seat] and seat in (-1, view.seat)
    ]
    games, selection = Games(map_store(store), seats), Selection(seat)
    assert keys(games.decisions(selection)) == [turn for turn, _ in turns]
    expected = {turn for turn, has_choice in turns if has_choice}
    sampler = TurnSampler(games, selection, with_kickers=False)
    counts = Counter(keys(sampler.sample(1, range(100 * len(expected)))))
    assert counts.keys() == expected
    assert all(60 < times < 140 for times in counts.values())
    assert TurnSampler(games.take(slice(8, 9)), Selection(2), with_kickers=False).is_empty


def test_a_tenth_of_the_deals_is_held_out_and_never_drawn(store):
    games = map_store(store)
    held_out = held_out_games(games)
    assert 40 < len(held_out) < 80
    drawn = TurnSampler(Games(games), Selection(skip_held_out=True), with_kickers=False).sample(
        0, range(5000)
    )
    assert not set(keys(drawn)) & set(keys(Games(held_out).decisions(Selection())))


def test_the_split_is_by_deal_whoever_is_landlord(store):
    games = map_store(store)
    rotated = games.copy()
    rotated["deal"]["hands"] = np.roll(games["deal"]["hands"], 1, axis=1)
    rotated["turns"] = 0
    rotated.flags.writeable = False
    expected = [Deal.from_row(game["deal"]).rotated(2) for game in held_out_games(games)]
    assert [Deal.from_row(game["deal"]) for game in held_out_games(rotated)] == expected


@pytest.mark.parametrize("with_kickers", [False, True])
def test_the_odd_moves_of_random_games_are_drawn_too(with_kickers):
    records = list(generate_games("random", 60, seed=0))
    turns = [
        (record.state(turn).view(), move)
        for record in records
        for turn, move in enumerate(record.moves)
    ]
    expected = {
        key(view, move.cards.packed)
        for view, move in turns
        if (move.kickers if with_kickers else len(view.legal_moves()) > 1)
    }
    sampler = TurnSampler(Games.of(records, EVERYONE), Selection(), with_kickers=with_kickers)
    assert set(keys(sampler.sample(0, range(15 * len(expected))))) == expected


def test_ranks_that_split_a_batch_draw_what_one_would(store):
    sampler = TurnSampler(Games(map_store(store)), Selection(), with_kickers=False)
    parts = [keys(sampler.sample(7, places)) for places in (range(141), range(141, 400))]
    assert parts[0] + parts[1] == keys(sampler.sample(7, range(400)))


def test_views_carry_the_stored_bids(example_record):
    records = [replace(example_record, bids=bids) for bids in ((1, 3), (), (1, 0, 2))]
    views = list(Games(pack(records)).decisions(Selection()).views)[:: len(example_record.moves)]
    assert [(view.bids, view.player) for view in views] == [((1, 3), 1), ((), 0), ((1, 0, 2), 2)]
