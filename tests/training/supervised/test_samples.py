from collections import Counter

import numpy as np
import pytest

from doudizhu import Deal
from doudizhu.records.formats.store import map_store
from doudizhu.training.supervised.samples import (
    Selection,
    all_decisions,
    held_out_games,
    random_decisions,
)


def key(view, cards):
    return str(view.hand), str(view.unseen), len(view.moves), int(cards)


def keys(decisions):
    return list(map(key, decisions.views, decisions.moves["cards"]))


@pytest.mark.parametrize("seat", [-1, 0, 2])
@pytest.mark.parametrize("winners_only", [False, True])
def test_selections(store, generated, turns_of, seat, winners_only):
    expected = [
        key(view, move.cards.packed)
        for record, view, move in turns_of(generated[:20])
        if seat in (-1, view.seat) and (not winners_only or (view.seat == 0) == (record.score > 0))
    ]
    assert keys(all_decisions(map_store(store)[:20], Selection(seat, winners_only))) == expected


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
    drawn = random_decisions(
        map_store(store)[:5], Selection(), 1, range(count), with_kickers=with_kickers
    )
    counts = Counter(keys(drawn))
    assert counts.keys() == expected
    assert all(60 < times < 140 for times in counts.values())


def test_a_tenth_of_the_deals_is_held_out_and_never_drawn(store):
    games = map_store(store)
    held_out = held_out_games(games, 1000)
    assert 40 < len(held_out) < 80
    drawn = random_decisions(
        games, Selection(skip_held_out=True), 0, range(5000), with_kickers=False
    )
    assert not set(keys(drawn)) & set(keys(all_decisions(held_out, Selection())))


def test_the_split_is_by_deal_whoever_is_landlord(store):
    games = map_store(store)
    rotated = games.copy()
    rotated["deal"]["hands"] = np.roll(games["deal"]["hands"], 1, axis=1)
    rotated["turns"] = 0
    rotated.flags.writeable = False
    expected = [Deal.from_row(game["deal"]).rotated(2) for game in held_out_games(games, 1000)]
    assert [Deal.from_row(game["deal"]) for game in held_out_games(rotated, 1000)] == expected
