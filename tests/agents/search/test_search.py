import numpy as np
import pytest
import torch

from doudizhu import Hand, load_agent
from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.search.agent import SearchAgent, count_candidates
from doudizhu.agents.search.beliefs import past_views
from doudizhu.arena.generate import generate_games
from doudizhu.features.options import positions_input
from doudizhu.game.view import ViewBatch
from doudizhu.models import evaluator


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
        for turn in (turn for turn in range(now) if turn % 3 != state.seat):
            past = past_views(state.view(), turn, np.array([next_hand.packed]))
            true_view = ViewBatch.of(record.state(turn).view())
            assert np.array_equal(positions_input(ViewBatch(past)), positions_input(true_view))


def test_the_play_so_far_improves_the_guess_of_who_holds_the_twos():
    sampler, guessed, blind = load_agent("search").sampler, [], []
    for record in generate_games("selfplay", 150, seed=0):
        state = record.state(2 * len(record.moves) // 3)
        view, following = state.view(), (state.seat + 1) % 3
        deals, truth = sampler.sample(view, 48), str(state.hands[following]).count("2")
        twos = [str(Hand(hand)).count("2") for hand in deals.states["hands"][:, following].tolist()]
        guessed.append(twos @ deals.weights - truth)
        blind.append(
            str(view.unseen).count("2") * view.cards_left[following] / len(view.unseen) - truth
        )
    assert np.square(guessed).mean() < 0.8 * np.square(blind).mean()


def test_play_unlike_the_policys_makes_no_false_certainty():
    sampler, stated, right = load_agent("search").sampler, [], []
    games = generate_games("rules", 200, seed=0)
    for state in (game.state(turn) for game in games for turn in range(0, len(game.moves), 4)):
        deals = sampler.sample(state.view(), 64)
        assert deals.sample_size > 15
        stated.append(deals.weights.max())
        likeliest = deals.states["hands"][deals.weights.argmax()]
        right.append((likeliest == state.row["hands"]).all())
    # The gap is 0.130 on 600 games, and its standard error on 200 is 0.008.
    assert np.mean(stated) < np.mean(right) + 0.15


def test_playing_for_score_doubles_a_safe_win_and_playing_for_wins_goes_out(endgame):
    view = endgame(["222233", "456", "789"], 0)
    assert str(load_agent("search").act(view)) == "332222"
    assert str(load_agent("search:score").act(view)) in ("2222", "33")  # both play it as a bomb


def test_low_precision_probabilities_are_near_the_exact_ones(monkeypatch, random_states):
    monkeypatch.setattr(evaluator, "mixed_precision_dtype", lambda device: torch.bfloat16)
    policy = load_agent("selfplay")
    views = ViewBatch.of(*[state.view() for state in random_states(3)][:101])
    exact, low = (
        policy.move_probabilities(views),
        NetworkAgent(policy.model, low_precision=True).move_probabilities(views),
    )
    assert np.allclose(np.exp(low.log_probabilities), np.exp(exact.log_probabilities), atol=0.1)
    assert not np.array_equal(low.log_probabilities, exact.log_probabilities)


def test_views_in_a_batch_are_judged_as_they_are_alone(monkeypatch, random_states):
    monkeypatch.setattr(evaluator, "_ROWS_PER_CALL", 7)
    policy, views = load_agent("selfplay"), [state.view() for state in random_states(1)]
    assert {len(view.legal_moves()) == 1 for view in views} == {True, False}
    alone = [policy.move_probabilities(ViewBatch.of(view)).log_probabilities for view in views]
    together = policy.move_probabilities(ViewBatch.of(*views))
    assert np.allclose(together.log_probabilities, np.concatenate(alone), atol=1e-3)
    assert np.allclose(np.bincount(together.owners, np.exp(together.log_probabilities)), 1)


def test_games_in_a_batch_are_valued_as_they_are_alone(monkeypatch, random_states):
    monkeypatch.setattr(evaluator, "_ROWS_PER_CALL", 7)
    search, states = load_agent("search"), np.array([state.row for state in random_states(1)])
    alone = [search.landlord_values(one) for one in np.split(states, len(states))]
    assert np.allclose(search.landlord_values(states), np.concatenate(alone), rtol=0.05, atol=0.05)


def test_moves_that_the_policy_finds_unlikely_are_tried_only_after_the_opening(example_record):
    record, log_probabilities = example_record, np.array([-0.1, -2.4, -12, -20, -60])
    assert count_candidates(record.state(0).view(), log_probabilities) == 2
    assert count_candidates(record.state(34).view(), log_probabilities) == 4


@pytest.mark.parametrize(("hands", "seat"), [(["3B", "4", "5"], 0), (["4", "5", "3B"], 2)])
def test_search_overrules_a_policy_that_would_lead_the_loser_first(
    untrained_selfplay, endgame, hands, seat
):
    search, view = SearchAgent(untrained_selfplay(), "win", 4), endgame(hands, seat)
    assert (str(search.policy.act(view)), str(search.act(view))) == ("3", "B")


def test_overruling_the_policy_turns_more_close_games_into_wins_than_into_losses():
    search, changes = load_agent("search:12"), []
    for game in generate_games("selfplay", 200, seed=0):
        for turn in range(2 * len(game.moves) // 3, len(game.moves)):
            state = game.state(turn)
            if len(state.view().legal_moves()) == 1:
                continue
            chance, _ = search.landlord_values(np.array([state.row]))[0]
            if 0.2 < chance < 0.8 and (move := search.act(state.view())) != game.moves[turn]:
                end = state.play(move)
                while not end.is_over:
                    end = end.play(search.policy.act(end.view()))
                won, would_have = (s.scores()[state.seat] > 0 for s in (end, game.state()))
                changes.append(won - would_have)
    assert changes.count(1) > 2 * changes.count(-1)
