from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from doudizhu import Hand, load_agent
from doudizhu.agents.search.likelihood import QUESTION, past_choices
from doudizhu.arena.generate import generate_games
from doudizhu.features.selfplay.hidden_hands import uniform_chances
from doudizhu.features.selfplay.options import positions_input
from doudizhu.game.view import ViewBatch


def test_sampled_deals_fit_what_the_seat_knows(random_states):
    sampler = load_agent("search").sampler
    for state in list(random_states(2))[::3]:
        view = state.view()
        deals = sampler.sample(view, 16)
        assert np.isclose(deals.weights.sum(), 1)
        for packed in deals.states["hands"].tolist():
            hands = list(map(Hand, packed))
            assert (hands[view.seat], tuple(map(len, hands))) == (view.hand, view.cards_left)
            assert sum(hands, Hand()) == view.hand + view.unseen
            assert view.public_held in hands[0]


def test_given_the_true_hands_the_others_past_views_are_recalled_as_they_were(example_record):
    record = example_record
    for now in range(len(record.moves)):
        state = record.state(now)
        next_hand = state.hands[(state.seat + 1) % 3]
        turns = [turn for turn in range(now) if turn % 3 != state.seat]
        questions = np.array([(0, turn, 0) for turn in turns], QUESTION)
        asked, past = past_choices(
            ViewBatch.of(state.view()).rows, np.array([next_hand.packed]), questions
        )
        choices = [turn for turn in turns if len(record.state(turn).view().legal_moves()) > 1]
        true_views = ViewBatch.of(*(record.state(turn).view() for turn in choices))
        assert asked["turn"].tolist() == choices
        assert np.array_equal(positions_input(ViewBatch(past)), positions_input(true_views))


def test_the_play_so_far_improves_the_belief_about_who_holds_the_twos():
    sampler, belief_errors, uniform_errors = load_agent("search").sampler, [], []
    for record in generate_games("selfplay", 150, seed=0):
        state = record.state(2 * len(record.moves) // 3)
        view, following = state.view(), (state.seat + 1) % 3
        deals, truth = sampler.sample(view, 48), str(state.hands[following]).count("2")
        twos = [str(Hand(hand)).count("2") for hand in deals.states["hands"][:, following].tolist()]
        belief_errors.append(twos @ deals.weights - truth)
        uniform_errors.append(
            str(view.unseen).count("2") * view.cards_left[following] / len(view.unseen) - truth
        )
    assert np.square(belief_errors).mean() < 0.8 * np.square(uniform_errors).mean()


def test_play_unlike_the_policys_makes_no_false_certainty():
    games = generate_games("rules", 150, seed=0)
    states = [game.state(turn) for game in games for turn in range(len(game.moves))][::8]
    sampled = load_agent("search").sampler.sample_each([state.view() for state in states], 48)
    stated, right = [], []
    for state, deals in zip(states, sampled, strict=True):
        assert deals.sample_size > 12
        stated.append(deals.chances.max())
        right.append((deals.states["hands"][deals.chances.argmax()] == state.row["hands"]).all())
    assert abs(np.mean(stated) - np.mean(right)) < 0.06


def test_the_only_hand_that_fits_is_certain(endgame):
    deals = load_agent("search").sampler.sample(endgame(("34", "K", "KK"), 0), 8)
    assert deals.chances.tolist() == [pytest.approx(1)]


def test_a_hands_chance_in_a_uniform_deal_is_its_share_of_all_the_ways_to_deal(example_record):
    view = example_record.state(len(example_record.moves) - 1).view()
    following = (view.seat + 1) % 3
    ways = Counter(
        hand.packed
        for cards in combinations(str(view.unseen), view.cards_left[following])
        for hand in [Hand.parse("".join(cards))]
        if view.seat == 0 or view.public_held in (view.unseen - hand if following else hand)
    )
    assert len(set(ways.values())) > 1
    chances = uniform_chances(ViewBatch.of(view), np.array([list(ways)]))
    assert np.allclose(chances, np.array(list(ways.values())) / ways.total())
