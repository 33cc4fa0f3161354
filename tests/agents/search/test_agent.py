import numpy as np
import pytest

from doudizhu import load_agent
from doudizhu.agents.search.agent import SearchAgent, count_candidates
from doudizhu.arena.generate import generate_games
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
