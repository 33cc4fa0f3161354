import math
from collections import Counter

import numpy as np
import pytest
import torch

from doudizhu import Hand, ViewBatch
from doudizhu.agents.network import NetworkAgent
from doudizhu.features.selfplay.hidden_hands import HiddenCards
from doudizhu.features.selfplay.plans import situation_input
from doudizhu.game.hand import rank_counts
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator

CPU = Evaluator(torch.device("cpu"))


def with_opinions(model):
    torch.manual_seed(0)
    for head in (model.hands.head, model.policy.head.weight, model.fast.head.weight):
        torch.nn.init.normal_(head, std=2)
    return model


def test_hands_are_drawn_as_often_as_their_ratio_to_a_uniform_deal_says(
    untrained_selfplay, endgame
):
    model, views = (
        with_opinions(untrained_selfplay()),
        ViewBatch.of(endgame(["3", "557", "5KK"], 0)),
    )
    (hands,), (log_ratios,) = model.sample_hands(views, 20_000, [np.random.default_rng(0)], CPU)
    ways = {"555": 1, "557": 3, "55K": 6, "57K": 6, "5KK": 3, "7KK": 1}
    drawn = Counter(str(Hand(hand)) for hand in hands.tolist())
    assert drawn.keys() == ways.keys()
    assert np.ptp(log_ratios) > 0.5

    _, pools, needed = HiddenCards.of(views)
    known = model.situations(*map(torch.from_numpy, situation_input(views)[:2]))
    for hand, log_ratio in dict(zip(hands.tolist(), log_ratios, strict=True)).items():
        chance = math.exp(log_ratio) * ways[str(Hand(hand))] / math.comb(6, 3)
        assert drawn[str(Hand(hand))] / 20_000 == pytest.approx(chance, abs=0.012)
        dealt = map(torch.from_numpy, (rank_counts(pools), needed, rank_counts(np.array([hand]))))
        assert model.hands.log_ratios(known, *dealt).item() == pytest.approx(log_ratio, abs=1e-4)


def test_it_plays_the_deep_policys_best_among_the_fast_policys_six(
    untrained_selfplay, random_states
):
    model = with_opinions(untrained_selfplay())
    views = ViewBatch.of(*(state.view() for state in random_states(2)))
    inputs, owners, moves = model.options(views)
    deep, fast = (CPU.infer(policy, inputs) for policy in model.policies().values())
    expected = [
        max(sorted(options, key=lambda one: -fast[one])[:6], key=deep.item)
        for options in np.split(np.arange(len(owners)), ragged.starts(owners)[1:])
    ]
    assert (NetworkAgent(model).best_moves(views) == moves(expected)).all()
    assert (ragged.argmax(deep, owners) != expected).any()


def test_a_ranking_has_the_move_played_and_then_the_rest_by_chance(
    untrained_selfplay, random_states
):
    agent = NetworkAgent(with_opinions(untrained_selfplay()))
    views = ViewBatch.of(*(state.view() for state in random_states(2)))
    cards, log_probabilities, owners = agent.ranking(views)
    played, missed_the_likeliest = agent.act_batch(views, np.random.default_rng()), 0
    for place, view in enumerate(views):
        moves, chances = cards[owners == place], log_probabilities[owners == place].tolist()
        assert sorted(moves) == sorted(move.cards.packed for move in view.legal_moves())
        assert moves[0] == played[place]
        assert chances[1:] == sorted(chances[1:], reverse=True)
        missed_the_likeliest += chances[0] < max(chances)
    assert missed_the_likeliest


def test_the_best_of_each_list_are_taken_but_for_those_far_behind():
    scores, owners = np.array([1.0, 9, 8, 7, 5, 0, 4, 3]), np.array([0, 0, 0, 0, 1, 2, 2, 2])
    assert ragged.top(scores, owners, 2, 9.0).tolist() == [1, 2, 4, 6, 7]
    assert ragged.top(scores, owners, 4, 3.0).tolist() == [1, 2, 3, 4, 6, 7]
