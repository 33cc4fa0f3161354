from dataclasses import replace

from playwright.sync_api import expect

from doudizhu import write_records
from doudizhu.arena.generate import generate_games


def test_the_history_says_in_a_sentence_how_you_play(page, sit, history):
    games = [game for agent in ("random", "selfplay") for game in generate_games(agent, 45, 0)]
    own = {"agents": ("you", "level7", "level7"), "time": "2026-03-01T10:00:00+00:00"}
    write_records([replace(game, **own) for game in games], history)
    sit("up")
    page.click("[data-page=history]")
    sentence = page.locator("#standing")
    expect(sentence).to_have_text("You are improving, and Level 7 suits you.")
    page.set_viewport_size({"width": 320, "height": 640})
    page.click("#language")
    expect(sentence).to_have_text("你在进步，适合你的是 7 级。")
