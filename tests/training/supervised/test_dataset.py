import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from doudizhu import DoudizhuError, PlanesDataset, decode_action, encode_views, write_records

PLAYERS = ("ann", "bo", "cy")


@pytest.fixture(scope="module")
def games(generated):
    """Ann is landlord in every other game, and the up peasant always has the highest rating."""
    return [
        replace(game, agents=PLAYERS[:: (-1) ** number], ratings=(1000, 1500, 2000))
        for number, game in enumerate(generated[:8])
    ]


@pytest.fixture(scope="module")
def path(games, tmp_path_factory):
    write_records(games, path := tmp_path_factory.mktemp("dataset") / "games.jsonl")
    return path


@pytest.mark.parametrize(
    ("filters", "counts"),
    [
        ({}, lambda game, seat: True),
        ({"role": "down"}, lambda game, seat: seat == 1),
        ({"winners_only": True}, lambda game, seat: (seat == 0) == (game.score > 0)),
        ({"player": "ann"}, lambda game, seat: game.agents[seat] == "ann"),
        ({"min_rating": 1600}, lambda game, seat: seat == 2),
    ],
)
def test_the_samples_are_the_chosen_turns_with_a_choice(games, path, filters, counts):
    turns = [
        (view, move.action)
        for game in games
        for turn, move in enumerate(game.moves)
        if counts(game, (view := game.state(turn).view()).seat)
        and len({legal.action for legal in view.legal_moves()}) > 1
    ]
    views, actions = zip(*turns, strict=True)
    expected = *encode_views(views), actions
    assert all(map(np.array_equal, PlanesDataset(path, **filters)[:], expected))


def test_the_kicker_samples_spell_the_moves_with_kickers(games, path):
    dataset = PlanesDataset(path, kickers=True)
    outputs, moves = iter(dataset), [move for game in games for move in game.moves if move.kickers]
    assert any(len(set(str(move.kickers))) > 1 for move in moves)
    for move in moves:
        count = len(move.kickers) // (2 if "PAIR" in move.category.name else 1)
        samples = [next(outputs) for _ in range(count)]
        assert decode_action(move.action, [sample.kicker for sample in samples]) == move
        assert all(sample.legal_mask[sample.kicker] for sample in samples)
    assert next(outputs, None) is None


def test_the_splits_divide_the_samples(store):
    whole, train, test = (PlanesDataset(store, split=split) for split in ("all", "train", "test"))
    assert len(train) + len(test) == len(whole)
    assert 0.05 < len(test) / len(whole) < 0.15


@pytest.mark.filterwarnings("ignore:This DataLoader will create")
def test_workers_serve_the_same_batches(path):
    dataset = pickle.loads(pickle.dumps(PlanesDataset(path)))  # as a spawned worker gets it
    order = np.random.default_rng(0).permutation(len(dataset)).tolist()
    expected = dataset[order]
    batches = list(DataLoader(dataset, 32, sampler=order, num_workers=2))
    assert batches[0].planes.shape == (32, 15, 19, 21)
    assert all(map(torch.equal, map(torch.cat, zip(*batches, strict=True)), expected))


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"split": "valid"}, "choose from all, train, test"),
        ({"role": "king"}, "king"),
        ({"player": "di"}, "'di'"),
        ({"player": "bo", "role": "up"}, "no samples in 8 game"),
    ],
)
def test_a_dataset_without_samples_is_refused(path, filters, message):
    with pytest.raises(DoudizhuError, match=message):
        PlanesDataset(path, **filters)
