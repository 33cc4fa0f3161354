"""A room and its invitation, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from doudizhu.server.hosts import Hosts
from doudizhu.server.table import live_table

HAND, DIALOG = "#hand button", "dialog[open]"
FITS = "(element) => element.scrollWidth <= element.clientWidth"
NO_LOCKS = "delete Navigator.prototype.locks"  # as over plain HTTP


@pytest.fixture
def invite(page, sit):
    """Ann opens a room for one friend, as landlord. Returns the link."""

    def open_room(deals=1, name="Ann"):
        page.add_init_script(NO_LOCKS)
        sit("landlord")
        page.click("#new-table")
        page.select_option("[name=friends]", "1")
        page.select_option("#setup [name=role]", "landlord")
        page.fill("#setup [name=name]", name)
        page.fill("[name=deals]", str(deals))
        page.get_by_role("button", name="Deal").click()
        return page.locator(".invitation input").input_value()

    return open_room


def join(friend, link):
    friend.goto(link)
    friend.get_by_role("textbox", name="Your name").fill("Bo")
    friend.keyboard.press("Enter")
    expect(friend.locator(HAND)).to_have_count(17)


def test_an_invitation_names_its_host_survives_a_reload_and_is_refused_early(
    page, invite, open_browser
):
    link, friend = invite(deals=3), open_browser()
    expect(page.locator(".invitation")).to_contain_text("no address that others can reach")
    expect(page.locator(".qr-code")).to_have_count(0)
    friend.goto(link[:-1])
    expect(friend.locator(DIALOG)).to_contain_text("this invitation is damaged")
    expect(friend.locator(f"{DIALOG} input")).to_have_count(0)
    friend.keyboard.press("Enter")
    friend.goto(link)
    expect(friend.locator(DIALOG)).to_contain_text("Ann invites you")
    friend.reload()
    expect(friend.locator(DIALOG)).to_contain_text("Deals: 3")
    friend.get_by_role("textbox", name="Your name").fill("ANN")
    friend.keyboard.press("Enter")
    expect(friend.locator(DIALOG)).to_contain_text("ANN already sits at this table")
    friend.get_by_role("textbox", name="Your name").fill("Bo")
    friend.keyboard.press("Enter")
    expect(page.locator("#seat-1 .player b")).to_have_text("Bo")
    expect(friend).to_have_url(re.compile("#table$"))


def test_an_invitation_with_an_address_has_a_qr_code(page, invite, monkeypatch):
    urls = ["http://192.0.2.7:1/", "http://192.0.2.8:1/"]
    monkeypatch.setattr(Hosts, "public_urls", lambda *_: urls)
    assert invite().startswith(urls[0])
    first = page.get_attribute(".qr-code path", "d")
    page.select_option(".invitation select", "192.0.2.8:1")
    expect(page.locator(".invitation input")).to_have_value(re.compile(f"^{urls[1]}#join="))
    expect(page.locator(".qr-code path")).not_to_have_attribute("d", first)


def test_a_second_tab_takes_no_seat_unless_it_is_told_to(page, invite):
    link, second = invite(), page.context.new_page()
    second.add_init_script(NO_LOCKS)
    second.goto(link)
    expect(second.locator(DIALOG)).to_contain_text("already sit at this table, in another tab")
    second.keyboard.press("Enter")
    expect(second.locator(HAND)).to_have_count(20)  # at a table of its own
    expect(page.locator("#seat-1")).to_contain_text("Free seat")
    second.goto(link)
    second.get_by_role("button", name="Play here instead").click()
    expect(second.locator("#seat-1")).to_contain_text("Free seat")
    expect(page.locator("#reception")).to_contain_text("open in another tab")
    page.get_by_role("button", name="Play here instead").click()
    expect(second.locator("#reception")).to_be_visible()


def test_a_warning_handing_over_and_the_end(page, invite, open_browser, monkeypatch):
    monkeypatch.setattr(live_table, "WARNED_AFTER_SECONDS", 0)
    link, friend = invite(), open_browser()
    join(friend, link)
    expect(page.locator("#warning")).to_contain_text(re.compile(r"In \d+ s they may let an agent"))
    expect(friend.locator("#warning")).to_have_count(0)
    monkeypatch.setattr(live_table, "WARNED_AFTER_SECONDS", 30)
    page.get_by_role("button", name="I am here").click()
    expect(page.locator("#warning")).to_have_count(0)
    friend.get_by_role("button", name="Autoplay").click()
    expect(page.locator("#seat-1")).to_contain_text("Agent plays")
    friend.get_by_role("button", name="Take my seat back").click()
    expect(page.locator("#seat-1")).not_to_contain_text("Agent plays")
    for player in (page, friend):
        player.get_by_role("button", name="Autoplay").click()
    expect(page.locator(".standings h2")).to_contain_text("The room is over")
    expect(friend.locator(".standings [scope=col]")).to_have_count(3)
    points = friend.locator(".last-deal h2 b").inner_text()
    expect(friend.locator(".standings h2")).to_contain_text(points)
    sheet = friend.inner_text(".standings .score-sheet")
    friend.click("[data-page=history]")
    friend.locator("#rooms summary", has_text="Ann").click()
    expect(friend.locator("#rooms .score-sheet")).to_have_text(sheet, use_inner_text=True)


def test_a_settlement_names_who_was_dealt_the_hand(page, invite, open_browser):
    link, friend = invite(), open_browser()
    join(friend, link)
    friend.click("#new-table")
    friend.get_by_role("button", name="Deal").click()
    expect(page.locator("#seat-1 .player b")).to_have_text("Right")
    page.get_by_role("button", name="Autoplay").click()
    expect(page.locator(".payments th")).to_have_text(["Bo", "Agent", "You"])


def test_a_long_name_and_a_long_label_fit_a_narrow_phone(page, invite, open_browser):
    link, friend = invite(deals=2, name="W" * 20), open_browser()
    friend.set_viewport_size({"width": 320, "height": 568})
    friend.goto(link)
    assert friend.locator(DIALOG).evaluate(FITS)
    join(friend, link)
    for player in (page, friend):
        player.get_by_role("button", name="Autoplay").click()
    expect(friend.locator(".settlement")).to_be_visible()
    assert friend.get_by_role("button", name="Take my seat back").evaluate(FITS)
