"""The advice and review pages, in Chromium."""

from dataclasses import replace

from playwright.sync_api import expect

from doudizhu import write_records
from doudizhu.arena.generate import generate_games
from doudizhu.records.formats.jsonl import format_json

MARKUP = "</script><img src=x onerror=alert(1)>"


def test_advice_on_the_page(page, sit):
    sit("landlord")
    page.click("[data-page=advice]")
    page.click("#example")
    page.get_by_role("button", name="Advise me").click()
    expect(page.locator("#advice .moves td").first).to_have_text("3")
    page.fill("[name=hand]", "33")
    page.keyboard.press("Enter")
    expect(page.locator("#advice .problem")).to_contain_text("holds 6 cards")


def test_a_pasted_record_is_shown_as_text_and_jumps_to_a_mistake(page, sit):
    sit("landlord")
    record = replace(next(generate_games("random", 1, seed=0)), agents=(MARKUP,) * 3)
    page.click("[data-page=review]")
    page.fill("[name=record]", format_json(record))
    page.click("#review form .primary")
    page.get_by_role("button", name="Next mistake").click()
    expect(page.locator(".verdict")).to_contain_text("Better by")
    expect(page.locator(".holding").first).to_contain_text(MARKUP)


def test_the_review_file_stands_alone(page, cli, tmp_path, example_record):
    write_records([replace(example_record, agents=(MARKUP,) * 3)], tmp_path / "game.jsonl")
    assert cli("review", "game.jsonl", "--html", "review.html", "--agent", "search:16").code == 0
    page.goto((tmp_path / "review.html").as_uri())
    page.click("[data-key=turn34]")
    page.click("summary")
    expect(page.locator("details .tiles")).to_have_text("3")
    expect(page.locator(".holding").first).to_contain_text(MARKUP)
