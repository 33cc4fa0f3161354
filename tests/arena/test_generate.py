from doudizhu.arena.generate import generate_games


def test_generated_games_repeat_for_any_workers():
    games = list(generate_games("random", 1100, seed=4, workers=1))
    assert games == list(generate_games("random", 1100, seed=4, workers=3))
    assert len({game.deal for game in games}) == 1100
