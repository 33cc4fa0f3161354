"""The page itself, in Chromium.

The page draws when the server answers, so every read follows an `expect` for that state.
"""

import re
import secrets
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from doudizhu import read_records
from doudizhu.records.formats.jsonl import format_json

HAND, SELECTED = "#hand button", "#hand [aria-pressed=true]"
YOUR_TURN = "#seat-0.to-move"


def wait_for_turn(page):
    """Returns whether the game is still on."""
    expect(page.locator(f"{YOUR_TURN}, .result")).to_be_visible()
    return page.locator(YOUR_TURN).is_visible()


def press_and_wait(page, key):
    """Call it only while the table waits for you, so that the next change is this key's."""
    version = page.get_attribute("#table", "data-version")
    page.keyboard.press(key)
    expect(page.locator("#table")).not_to_have_attribute("data-version", version)


def follow_hints(page):
    while wait_for_turn(page):
        page.keyboard.press("h")
        expect(page.locator("#notice")).to_contain_text("Hint:")
        press_and_wait(page, "Enter" if page.locator(SELECTED).count() else "p")


@contextmanager
def expect_dialog(page, message, *, accept=True):
    page.once("dialog", lambda dialog: dialog.accept() if accept else dialog.dismiss())
    with page.expect_event("dialog") as opened:
        yield
    assert opened.value.message == message


def expect_ranks(cards, ranks):
    expect(cards).to_have_count(len(ranks))
    for index, rank in enumerate(ranks):
        expect(cards.nth(index)).to_have_attribute("data-key", re.compile(f"^{rank}"))


def signed(points):
    return f"{points:+}".replace("-", "−") if points else "0"


@pytest.mark.parametrize(("role", "seat"), [("landlord", 0), ("up", 2)])
def test_a_whole_game_by_keyboard_and_its_review(page, history, sit, role, seat):
    sit(role)
    follow_hints(page)
    (record,) = read_records(history)
    points = record.state().scores()[seat]
    outcome = "You win" if points > 0 else "You lose"
    expect(page.locator(".result h2")).to_have_text(f"{outcome} {signed(points)}")
    page.keyboard.press("r")
    expect(page.locator(".move-list button")).to_have_count(len(record.moves))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".verdict h2")).to_contain_text("Turn 2: Down peasant")
    page.get_by_text("Try it again from here").click()
    expect(page.locator("#table")).to_have_attribute("data-version", "0")
    expect_ranks(page.locator(HAND), str(record.deal.hands[1])[::-1])


def test_the_auction_gives_the_landlord_the_public_cards(page, sit):
    sit("bid")
    expect(page.locator(".public .back")).to_have_count(3)
    page.get_by_role("button", name="Bid 3").dblclick()
    expect(page.locator(HAND)).to_have_count(20)
    expect(page.locator("#notice")).to_have_text("Your lead")
    expect(page.locator(".stat b").first).to_have_text("3")


def test_selecting_refusal_reload_and_undo(page, sit):
    sit("landlord")
    expect(page.locator(HAND)).to_have_count(20)
    first, last = (page.locator(HAND).nth(index).bounding_box() for index in (2, 5))
    page.mouse.move(first["x"] + 20, first["y"] + 60)
    page.mouse.down()
    page.mouse.move(last["x"] + 20, last["y"] + 60, steps=2)
    page.mouse.up()
    expect_ranks(page.locator(SELECTED), "AAKK")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("a pair chain needs at least 3 ranks")

    for key in ("Escape", "3", "3", "7", "7", "7"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Play").dblclick()
    expect(page.locator(HAND)).to_have_count(15)
    expect(page.locator(YOUR_TURN)).to_be_visible()
    table = page.inner_text("#table")
    page.reload()
    expect(page.locator("#table")).to_have_text(table, use_inner_text=True)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(HAND)).to_have_count(20)
    for key in ("ArrowLeft", " "):
        page.keyboard.press(key)
    expect_ranks(page.locator(SELECTED), "3")


def test_a_reload_keeps_a_table_whose_id_starts_with_a_hyphen(page, monkeypatch, sit):
    """Browsers reserve lock names that start with one."""
    token = secrets.token_urlsafe
    monkeypatch.setattr(secrets, "token_urlsafe", lambda size: f"-{token(size)}")
    sit("landlord")
    assert page.evaluate("sessionStorage.table").startswith("-")
    page.reload()
    expect(page.locator(HAND)).to_have_count(20)


def test_a_duplicated_tab_gets_a_table_of_its_own(page, sit):
    sit("landlord")
    with page.expect_popup() as opened:
        page.evaluate("window.open(location.href)")
    expect(opened.value.locator(HAND)).to_have_count(17)  # a new deal, before your bid
    assert opened.value.evaluate("sessionStorage.table") != page.evaluate("sessionStorage.table")
    page.keyboard.press("3")
    press_and_wait(page, "Enter")
    expect(page.locator(HAND)).to_have_count(19)


def test_the_challenge_sets_the_scores_side_by_side(page, history, sit):
    sit("landlord")
    page.click("#new-table")
    page.select_option("[name=challenge]", "3")
    page.get_by_role("button", name="Deal").click()
    for deal in range(1, 4):
        expect(page.locator(".stakes .tag")).to_have_text(f"Deal {deal} of 3")
        while wait_for_turn(page):
            leads = page.is_disabled("[data-key=pass]")
            if leads:
                page.keyboard.press(page.locator(HAND).last.get_attribute("data-key")[0])
            press_and_wait(page, "Enter" if leads else "p")
        expect(page.locator("[data-key=deal], [data-key=again]")).to_be_enabled()
        if deal < 3:
            press_and_wait(page, "Enter")
    yours = [game.state().scores()[seat] for seat, game in enumerate(read_records(history))]
    your_cells, master_cells = (page.locator(f".result td:nth-child({n})") for n in (2, 3))
    expect(your_cells).to_have_text([signed(points) for points in yours])
    expect(master_cells).to_have_text([re.compile(r"^[+−][1-9]\d*$")] * 3)
    masters = [int(text.replace("−", "-")) for text in master_cells.all_inner_texts()]
    totals = page.locator(".result tr").last.locator("th")
    expect(totals).to_have_text(["Total", signed(sum(yours)), signed(sum(masters))])


def test_a_phone_in_chinese(page, sit):
    page.set_viewport_size({"width": 390, "height": 800})
    sit("landlord")
    page.click("#language")
    for index in (0, 19):
        page.locator(HAND).nth(index).click(position={"x": 12, "y": 20})
    page.get_by_role("button", name="出牌").click()
    expect(page.locator("#notice")).to_contain_text("3B 不成牌型")
    expect(page.locator("html")).to_have_js_property("scrollWidth", 390)
    assert page.locator(HAND).last.bounding_box()["y"] < 700


def test_replaying_from_a_review_asks_before_it_ends_the_game_in_progress(
    page, sit, example_record
):
    sit("landlord")
    page.keyboard.press("3")
    press_and_wait(page, "Enter")
    page.click("[data-page=review]")
    page.fill("[name=record]", format_json(example_record))
    page.click("#review form .primary")
    question = "This ends the game or challenge at your table. Go on?"
    with expect_dialog(page, question, accept=False):
        page.get_by_text("Try it again from here").click()
    expect(page.locator("#review")).to_be_visible()
    expect(page.locator(HAND)).to_have_count(19)
    with expect_dialog(page, question):
        page.get_by_text("Try it again from here").click()
    expect(page.locator("#table")).to_be_visible()
    expect(page.locator(HAND)).to_have_count(20)


def test_a_link_with_part_of_a_deal_is_reported_and_a_new_deal_is_dealt(page, url, example_deal):
    with expect_dialog(page, "That link holds no whole deal."):
        page.goto(f"{url}#deal={example_deal[:20]}")
    expect(page.locator(HAND)).to_have_count(17)
