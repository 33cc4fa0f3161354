from collections import Counter

import numpy as np
import pytest

from doudizhu import Deal, ViewBatch, read_records
from doudizhu.features.policy import policy_input
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.records.formats.store import map_store
from doudizhu.training.supervised.accuracy import measure_accuracy
from doudizhu.training.supervised.export import write_tensors
from doudizhu.training.supervised.samples import (
    Selection,
    all_decisions,
    held_out_games,
    random_decisions,
)
from tests.reference import RANKS


def key(view, cards):
    return str(view.hand), str(view.unseen), len(view.moves), int(cards)


def keys(decisions):
    return list(map(key, decisions.views, decisions.moves["cards"]))


def turns_of(records):
    for record in records:
        for turn, move in enumerate(record.moves):
            yield record, record.state(turn).view(), move


@pytest.mark.parametrize("seat", [-1, 0, 2])
@pytest.mark.parametrize("winners_only", [False, True])
def test_selections(store, generated, seat, winners_only):
    expected = [
        key(view, move.cards.packed)
        for record, view, move in turns_of(generated[:20])
        if seat in (-1, view.seat) and (not winners_only or (view.seat == 0) == (record.score > 0))
    ]
    assert keys(all_decisions(map_store(store)[:20], Selection(seat, winners_only))) == expected


@pytest.mark.parametrize("with_kickers", [False, True])
def test_random_decisions_cover_the_instructive_turns_evenly(store, generated, with_kickers):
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


def test_accuracy_of_a_player_that_always_takes_the_lowest(store, generated, tiny_config):
    lowest = DeepRocket(tiny_config).requires_grad_(False)
    for weight in lowest.parameters():
        weight.zero_()  # all logits tie, and the first legal one wins

    games = map_store(store)
    deals = {Deal.from_row(game["deal"]) for game in held_out_games(games, 55)}
    turns = [
        (view.seat, [legal.action for legal in view.legal_moves()], move.action)
        for _, view, move in turns_of(record for record in generated if record.deal in deals)
    ]
    accuracy = measure_accuracy(lowest, games, Selection(), 55, workers=2)
    assert accuracy.share("policy") == np.mean([legal[0] == action for _, legal, action in turns])
    assert accuracy.share("policy_with_choice", "up") == np.mean(
        [legal[0] == action for seat, legal, action in turns if seat == 2 and len(set(legal)) > 1]
    )


def test_tensors(tmp_path, paper_games):
    records = list(read_records(paper_games)) * 6  # more than one chunk
    write_tensors(records, tmp_path / "t.npz")
    _, views, moves = zip(*turns_of(records), strict=True)
    kickers = []
    for move in moves:
        ranks = [RANKS.index(card) for card in str(move.kickers)]
        is_pairs = move.category.label.endswith(("pair", "pairs"))
        kickers += [15 + rank for rank in ranks[::2]] if is_pairs else ranks
    with np.load(tmp_path / "t.npz") as arrays:
        assert (arrays["planes"] == policy_input(ViewBatch.of(*views)).planes).all()
        assert arrays["actions"].tolist() == [move.action for move in moves]
        assert arrays["seats"].tolist() == [view.seat for view in views]
        assert arrays["kickers"].tolist() == kickers
        assert arrays["kicker_planes"].shape == (len(kickers), 15, 9, 3)
        assert arrays["kicker_legal_mask"][np.arange(len(kickers)), kickers].all()
