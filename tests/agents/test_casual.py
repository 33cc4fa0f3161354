import numpy as np

from doudizhu import Hand, Move, Seat, ViewBatch, duplicate_match, load_agent
from doudizhu.agents.casual import misremembered
from doudizhu.arena.generate import generate_games


def views_of_games(count):
    games = generate_games("rules", count, seed=0)
    return [game.state(turn).view() for game in games for turn in range(len(game.moves))]


def moves_of(name, views):
    return load_agent(name).act_batch(ViewBatch.of(*views), np.random.default_rng(0))


def follows_partner(view):
    if view.seat == Seat.DOWN:
        return view.moves[-1].is_pass and view.to_beat is not None
    return view.seat == Seat.UP and not view.moves[-1].is_pass


def test_a_lower_level_loses_to_a_higher_one():
    first, fourth, seventh = map(load_agent, ["level1", "level4", "level7"])
    assert duplicate_match(fourth, first, deals=150).wp().low > 0.5
    assert duplicate_match(seventh, fourth, deals=150).wp().low > 0.5


def test_the_weakest_level_never_spoils_a_partners_play():
    views = views_of_games(20)
    weakest, best = moves_of("level1", views), moves_of("selfplay", views)
    is_partners = np.array([follows_partner(view) for view in views])
    goes_out = weakest == [view.hand.packed for view in views]
    assert (weakest == best)[is_partners & ~goes_out].all()
    assert (weakest != best)[~is_partners].mean() > 0.15


def test_the_weakest_level_goes_out_when_it_can(endgame):
    views = [endgame(["3334", "A", "2"], 0)] * 20
    assert set(moves_of("level1", views)) == {Move.parse("3334").cards.packed}


def test_a_level_answers_one_view_at_a_time_with_a_legal_move():
    agent, rng = load_agent("level1"), np.random.default_rng(0)
    for view in views_of_games(2):
        assert agent.act(view, rng) in view.legal_moves()


def test_forgetting_changes_which_cards_are_gone_and_nothing_that_lies_on_the_table():
    views = views_of_games(3)
    batch, everywhere = ViewBatch.of(*views), np.ones(len(views), bool)
    forgotten = list(misremembered(batch, everywhere, np.random.default_rng(0)))
    for view, other in zip(views, forgotten, strict=True):
        assert (other.hand, other.cards_left) == (view.hand, view.cards_left)
        assert other.legal_moves() == view.legal_moves()
        assert len(other.unseen) == len(view.unseen)
        assert other.unseen + view.hand in Hand.parse("3456789TJQKA2" * 4 + "SB")
    assert np.mean([a.unseen != b.unseen for a, b in zip(views, forgotten, strict=True)]) > 0.7
    assert [view.unseen for view in batch] == [view.unseen for view in views]
