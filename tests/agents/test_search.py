import numpy as np

from doudizhu import Hand, duplicate_match, load_agent
from doudizhu.agents.beliefs import sample_worlds
from doudizhu.arena.generate import generate_games
from doudizhu.game.view import ViewBatch
from tests.helpers import endgame, random_states


def test_sampled_deals_fit_what_the_seat_knows():
    policy = load_agent("selfplay")
    for state in list(random_states(2))[::3]:
        view = state.view()
        worlds = sample_worlds(view, policy, 16)
        assert np.isclose(worlds.weights.sum(), 1)
        for packed in worlds.states["hands"].tolist():
            hands = list(map(Hand, packed))
            assert (hands[view.seat], tuple(map(len, hands))) == (view.hand, view.cards_left)
            assert sum(hands, Hand()) == view.hand + view.unseen
            assert view.public_held in hands[0]


def test_the_play_so_far_improves_the_guess_of_who_holds_the_twos():
    policy, guessed, blind = load_agent("selfplay"), [], []
    for record in generate_games("selfplay", 150, seed=0):
        state = record.state(2 * len(record.moves) // 3)
        view, following = state.view(), (state.seat + 1) % 3
        worlds, truth = sample_worlds(view, policy, 48), str(state.hands[following]).count("2")
        twos = [
            str(Hand(hand)).count("2") for hand in worlds.states["hands"][:, following].tolist()
        ]
        guessed.append(twos @ worlds.weights - truth)
        blind.append(
            str(view.unseen).count("2") * view.cards_left[following] / len(view.unseen) - truth
        )
    assert np.square(guessed).mean() < 0.8 * np.square(blind).mean()


def test_play_unlike_the_policys_makes_no_false_certainty():
    policy, stated, right = load_agent("selfplay"), [], []
    games = generate_games("rules", 25, seed=0)
    for state in (game.state(turn) for game in games for turn in range(0, len(game.moves), 4)):
        worlds = sample_worlds(state.view(), policy, 64)
        assert worlds.sample_size > 15
        stated.append(worlds.weights.max())
        likeliest = worlds.states["hands"][worlds.weights.argmax()]
        right.append((likeliest == state.row["hands"]).all())
    assert np.mean(stated) < np.mean(right) + 0.15


def test_playing_for_score_doubles_a_safe_win_and_playing_for_wins_goes_out():
    view = endgame(["222233", "456", "789"], 0)
    assert str(load_agent("search").act(view)) == "332222"
    assert str(load_agent("search:score").act(view)) in ("2222", "33")  # both play it as a bomb


def test_rough_preferences_are_near_the_exact_ones():
    policy = load_agent("selfplay")
    views = ViewBatch.of(*[state.view() for state in random_states(3)][:101])
    exact, rough = policy.preferences(views), policy.preferences(views, roughly=True)
    assert np.allclose(np.exp(rough.log_probabilities), np.exp(exact.log_probabilities), atol=0.1)


def test_search_beats_its_own_policy():
    assert (
        duplicate_match(load_agent("search:16"), load_agent("selfplay"), deals=40).wp().value > 0.5
    )
