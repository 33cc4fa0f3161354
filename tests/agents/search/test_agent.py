import numpy as np
import pytest

from doudizhu import load_agent
from doudizhu.agents.search.agent import SearchAgent, count_candidates
from doudizhu.arena.generate import generate_games
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import LANDLORD, STATE
from doudizhu.game.view import ViewBatch


def test_playing_for_score_doubles_a_safe_win_and_playing_for_wins_goes_out(endgame):
    view = endgame(["222233", "456", "789"], 0)
    assert str(load_agent("search").act(view)) == "332222"
    assert str(load_agent("search:score").act(view)) in ("2222", "33")  # both play it as a bomb


def test_games_in_a_batch_are_valued_as_they_are_alone(random_states):
    search, states = load_agent("search"), np.array([state.row for state in random_states(1)])
    alone = [search.landlord_values(one) for one in np.split(states, len(states))]
    copies = 3000 // len(states)  # more than one call of the network takes
    together = search.landlord_values(np.tile(states, copies))
    assert np.allclose(together, np.concatenate(alone * copies), rtol=0.05, atol=0.05)


def test_moves_that_the_policy_finds_unlikely_are_tried_only_after_the_opening(example_record):
    priors, efforts = -np.arange(30.0), (1, 8, 32, 128)
    opening, later = (
        [count_candidates(example_record.state(turn).view(), priors, effort) for effort in efforts]
        for turn in (0, 34)
    )
    assert all(1 <= few < many for few, many in zip(opening, later, strict=True))
    for counts in (opening, later):  # more effort tries more
        assert (sorted(counts), counts[0] < counts[-1]) == (counts, True)


def test_a_hopeless_move_is_never_tried_and_nor_is_every_one_of_many(example_record):
    view = example_record.state(34).view()
    assert count_candidates(view, np.array([-0.6, -0.8, -100]), 128) == 2
    assert 2 < count_candidates(view, np.zeros(100), 128) < 100


def test_the_policy_counts_for_less_as_the_hidden_cards_get_fewer(example_record):
    search, weights = load_agent("search"), []
    for turn in range(len(example_record.moves)):
        view = example_record.state(turn).view()
        if len(view.legal_moves()) > 1:
            policy = search.policy.move_probabilities(ViewBatch.of(view)).log_probabilities
            weights.append((len(view.unseen), search.ranked_moves(view).priors[-1] / policy.min()))
    by_unseen = [round(weight, 4) for _, weight in sorted(weights)]
    assert by_unseen == sorted(by_unseen)
    assert 0 < by_unseen[0] < by_unseen[-1]


@pytest.mark.parametrize(("hands", "seat"), [(["3B", "4", "5"], 0), (["4", "5", "3B"], 2)])
def test_search_overrules_a_policy_that_would_lead_the_loser_first(
    untrained_selfplay, endgame, hands, seat
):
    search, view = SearchAgent(untrained_selfplay(), "win", 4), endgame(hands, seat)
    assert (str(search.policy.act(view)), str(search.act(view))) == ("3", "B")


def test_overruling_the_policy_turns_more_close_games_into_wins_than_into_losses():
    search, rng = load_agent("search:12"), np.random.default_rng(0)
    late = [
        game.state(turn).row
        for game in generate_games("selfplay", 3000, seed=0)
        for turn in range(2 * len(game.moves) // 3, len(game.moves))
    ]
    games = GameBatch(np.array(late, STATE))
    chances = search.landlord_values(games.states)[:, 0]
    close = games.take(np.flatnonzero((chances > 0.2) & (chances < 0.8)))

    def wins(agent):
        games = close.take()
        scores = games.step_to_choice(agent.act_batch(games.views(), rng))
        while len(running := np.flatnonzero(scores == 0)):
            scores[running] = games.step(search.policy.best_moves(games.views(running)), running)
        return (scores > 0) == (close.visible["seat"] == LANDLORD)

    searched, plain = wins(search), wins(search.policy)
    assert (searched & ~plain).sum() > 2 * (plain & ~searched).sum()
