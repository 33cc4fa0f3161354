"""The page itself, in Chromium.

The page draws when the server answers, so every read follows an `expect` for that state.
"""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from doudizhu import Category, Move, read_records, write_records
from doudizhu.records.formats.jsonl import format_json
from doudizhu.table.history import History

HAND, SELECTED = "#hand button", "#hand [aria-pressed=true]"
YOUR_TURN = "#seat-0.to-move"
ENDS_GAME = "This ends the game or challenge at your table."
HANG_ONCE = """(ending) => {
  const real = fetch;
  window.fetch = (url, options) => {
    if (!url.endsWith(ending)) return real(url, options);
    window.fetch = real;
    return new Promise((_, reject) => (options.signal.onabort = reject));
  };
}"""
RESETS_SCORES = "where the scores are back at 0"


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
        press_and_wait(page, "Enter")


def answer(page, question, button):
    dialog = page.locator("dialog[open]")
    expect(dialog).to_contain_text(question)
    dialog.get_by_role("button", name=button).click()
    expect(dialog).to_have_count(0)


def play_lowest_cards(page):
    while wait_for_turn(page):
        leads = page.is_disabled("[data-key=pass]")
        if leads:
            page.keyboard.press(page.locator(HAND).last.get_attribute("data-key")[0])
        press_and_wait(page, "Enter" if leads else "p")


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
    answer(page, RESETS_SCORES, "Leave it")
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


def test_the_seat_of_a_tab_that_crashed_is_taken_up_again(page, sit):
    sit("landlord")
    page.add_init_script("localStorage[`tab at ${sessionStorage.seat}`] = 'a tab that is gone'")
    page.reload()
    expect(page.locator(HAND)).to_have_count(20)


def test_a_duplicated_tab_gets_a_table_of_its_own(page, sit):
    sit("landlord")
    with page.expect_popup() as opened:
        page.evaluate("window.open(location.href)")
    expect(opened.value.locator(HAND)).to_have_count(17)  # a new deal, before your bid
    assert opened.value.evaluate("sessionStorage.seat") != page.evaluate("sessionStorage.seat")
    page.keyboard.press("3")
    press_and_wait(page, "Enter")
    expect(page.locator(HAND)).to_have_count(19)


def test_the_challenge_sets_the_scores_side_by_side(page, history, sit):
    sit("landlord")
    page.click("#new-table")
    page.select_option("[name=challenge]", "3")
    page.get_by_role("button", name="Deal").click()
    for deal in range(1, 4):
        expect(page.locator(".stat b").last).to_have_text(f"{deal}/3")
        play_lowest_cards(page)
        expect(page.locator("[data-key=deal], [data-key=again]")).to_be_enabled()
        if deal < 3:
            press_and_wait(page, "Enter")
    yours = [game.state().scores()[seat] for seat, game in enumerate(read_records(history))]
    your_row, master_row = (page.locator(".challenge tr").nth(row) for row in (1, 2))
    expect(your_row.locator("td")).to_have_text([signed(points) for points in yours])
    expect(master_row.locator("td")).to_have_text([re.compile(r"^[+−][1-9]\d*$")] * 3)
    masters = [int(text.replace("−", "-")) for text in master_row.locator("td").all_inner_texts()]
    expect(your_row.locator("th")).to_have_text(["You", signed(sum(yours))])
    expect(master_row.locator("th")).to_have_text(["Master", signed(sum(masters))])
    assert sum(yours) < sum(masters)
    heading = f"The master wins this challenge. {signed(sum(yours) - sum(masters))}"
    expect(page.locator(".result h2")).to_have_text(heading)

    page.click("[data-page=history]")
    expect(page.locator("#games .tag")).to_have_text(
        [f"challenge: master {signed(points)}" for points in masters[::-1]]
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="Export records").click()
    assert download.value.path().read_text() == history.read_text()


def test_a_last_card_is_counted_in_the_singular(page, sit):
    sit("landlord")
    texts = page.evaluate("""async () => {
      const { t } = await import("./shared/language.js");
      return [0, 1, 2].map((count) => t("cardsLeft", count));
    }""")
    assert texts == ["0 cards left", "1 card left", "2 cards left"]


def test_a_phone_in_chinese(page, sit):
    page.set_viewport_size({"width": 390, "height": 720})
    sit("landlord")
    page.click("#language")
    for index in (0, 19):
        page.locator(HAND).nth(index).click(position={"x": 12, "y": 20})
    page.get_by_role("button", name="出牌").click()
    expect(page.locator("#notice")).to_contain_text("3 大王 不成牌型")
    expect(page.locator("html")).to_have_js_property("scrollWidth", 390)
    expect(page.locator("html")).to_have_js_property("scrollHeight", 720)
    for button in page.locator("#actions button, header :is(a, button)").all():
        assert button.bounding_box()["height"] >= 44


def test_a_laptop_shows_your_role_and_score_and_takes_the_suggested_level(
    page, sit, history, example_record
):
    losses = [replace(example_record, agents=("you", "level1", "level1"))] * 40
    write_records(losses, history)
    page.set_viewport_size({"width": 1366, "height": 650})
    sit("up")
    expect(page.locator("#seat-0")).to_be_in_viewport(ratio=1)
    page.click("#new-table")
    page.click("#suggestion button")
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("#table-level")).to_have_text("Level 1 (easiest)")


def test_replaying_from_a_review_asks_before_it_ends_the_game_in_progress(
    page, sit, example_record
):
    sit("landlord")
    page.keyboard.press("3")
    press_and_wait(page, "Enter")
    page.click("[data-page=review]")
    page.fill("[name=record]", format_json(example_record))
    page.click("#review form .primary")
    page.get_by_text("Try it again from here").click()
    answer(page, ENDS_GAME, "Cancel")
    expect(page.locator("#review")).to_be_visible()
    expect(page.locator(HAND)).to_have_count(19)
    page.get_by_text("Try it again from here").click()
    answer(page, ENDS_GAME, "Leave it")
    expect(page.locator("#table")).to_be_visible()
    expect(page.locator(HAND)).to_have_count(20)


def test_no_link_ends_a_game_unasked(page, url, sit, example_deal):
    sit("landlord")
    page.keyboard.press("3")
    press_and_wait(page, "Enter")
    link = f"{url}#deal={example_deal}&role=up&player=0"
    page.goto(link[:-11])
    answer(page, "damaged or cut short", "OK")
    page.goto(link)
    answer(page, ENDS_GAME, "Cancel")
    page.goto(link.replace(";", "", 1))
    answer(page, "This link cannot be opened", "OK")
    expect(page.locator(HAND)).to_have_count(19)


def test_a_lost_connection_is_reported_in_either_language_and_mends(page, sit):
    is_lost = False  # routed from the start, so that no request can slip past a new route
    page.route("**/api/**", lambda route: route.abort() if is_lost else route.continue_())
    sit("landlord")
    is_lost = True
    page.keyboard.press("3")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("The server does not answer")
    page.click("#language")
    expect(page.locator("#notice")).to_contain_text("连不上服务器")
    is_lost = False
    expect(page.locator("#notice")).to_have_text("轮到你先出")
    page.get_by_role("button", name="出牌").click()
    expect(page.locator(HAND)).to_have_count(19)


def test_a_request_that_hangs_is_reported_and_given_up(page, sit):
    sit("landlord")
    page.clock.install()
    page.evaluate(HANG_ONCE, "/play")
    page.keyboard.press("3")
    page.keyboard.press("Enter")
    page.clock.run_for(2500)
    expect(page.locator("#alerts")).to_have_text("Waiting for the server…")
    page.clock.run_for(10_000)
    expect(page.locator("#alerts")).to_be_empty()
    expect(page.locator("#notice")).to_have_text("Your lead")
    press_and_wait(page, "Enter")
    expect(page.locator(HAND)).to_have_count(19)


def test_a_link_that_met_an_outage_opens_when_it_is_over(page, url, example_deal):
    page.route("**/api/tables", lambda route: route.abort(), times=1)
    page.goto(f"{url}#deal={example_deal}&role=landlord&player=0")
    expect(page.locator(HAND)).to_have_count(20)
    expect(page.locator("#notice")).to_have_text("Your lead")


def test_a_play_is_not_dropped_while_a_hint_loads(page, sit):
    sit("landlord")
    page.evaluate(HANG_ONCE, "/hint")
    for key in ("h", "3", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(HAND)).to_have_count(19)


def test_stepping_through_replies_the_moves_and_passing_automatically(page, sit):
    sit("down")
    page.keyboard.press("m")
    expect(page.locator(".moves-so-far .who")).to_have_text(["Left"])
    selections = []
    for number in (1, 2):
        page.get_by_role("button", name="Beat it").click()
        expect(page.locator("#notice")).to_contain_text(f"Way {number} of")
        cards = page.locator(SELECTED).evaluate_all("all => all.map((one) => one.dataset.key[0])")
        selections.append(Move.parse("".join(cards)))
    assert selections[1].beats(selections[0])
    press_and_wait(page, "Enter")
    expect(page.locator(".moves-so-far .who").nth(1)).to_have_text("You")

    page.evaluate("""() => {
      window.tones = 0;
      const { start } = OscillatorNode.prototype;
      OscillatorNode.prototype.start = function (time) { tones++; start.call(this, time); };
    }""")
    while wait_for_turn(page) and page.is_enabled("[data-key=play]"):
        page.keyboard.press("h")
        expect(page.locator("#notice")).to_contain_text("Hint:")
        press_and_wait(page, "Enter")
    expect(page.locator("#notice")).to_have_text("Nothing in your hand beats that")
    assert page.evaluate("tones") == 0
    version = page.get_attribute("#table", "data-version")
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Sound").check()
    page.get_by_label("Pass for me").check()
    expect(page.locator("#table")).not_to_have_attribute("data-version", version)
    assert page.evaluate("tones") > 0


def test_a_settlement_outlasts_a_second_enter_and_its_scores_are_not_reset_unasked(
    open_browser, app, url
):
    page = open_browser(app.state.visitors.owner_key)  # a new one, since it keeps the clock
    page.clock.install(time=0)
    link = f"{url}#deal=3333444455556666S;7788889999TTTTJJJ;JQQQQKKKKAAAA2222;77B&player=0"
    page.goto(f"{link}&role=up&level=greedy")
    wait_for_turn(page)
    page.clock.pause_at(3600)  # or a slow machine's Enter would come too late
    follow_hints(page)
    page.keyboard.press("Enter")
    page.clock.resume()
    expect(page.locator("[data-key=deal]")).to_be_enabled()
    stake, *factors, each = page.locator(".factors td").all_inner_texts()
    assert (set(factors), int(each)) == ({"×2"}, int(stake) * 2 ** len(factors))
    paid = [text.strip("+−") for text in page.locator(".payments td:last-child").all_inner_texts()]
    assert paid == [each, each, str(2 * int(each))]
    page.set_viewport_size({"width": 640, "height": 360})
    for part in (".settlement", "[data-key=deal]", "#tools"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.goto(f"{link}&role=down")
    answer(page, RESETS_SCORES, "Cancel")
    expect(page).to_have_url(f"{url}#table")  # until then the dialog may still take the key
    page.keyboard.press("r")
    page.get_by_text("Try it again from here").click()
    answer(page, RESETS_SCORES, "Leave it")
    expect(page.locator("#table")).to_have_attribute("data-version", "0")
    expect(page.locator("#table-level")).to_have_text("Beginner (greedy)")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320), (640, 360)])
def test_a_small_phone_shows_the_whole_hand_and_every_button(page, sit, width, height):
    page.set_viewport_size({"width": width, "height": height})
    sit("landlord")
    for element in page.locator(f"{HAND}, #actions button, #tools button, nav a").all():
        expect(element).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#status figcaption")).to_have_text(
        ["Public cards", "Card counter: unseen cards"]
    )


def test_a_first_visit_offers_the_rules_whose_pictures_are_right_and_the_easiest_level(
    browser, url, levels, monkeypatch
):
    monkeypatch.setattr(levels, "default", "search")
    with browser.new_context(locale="en-US") as context:
        page = context.new_page()
        page.goto(url)
        page.get_by_role("button", name="Choose a level").click()
        expect(page.locator("#setup[open] [name=level]")).to_have_value("level1")
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Learn the game").click()
        pictures = page.locator("#combinations li").evaluate_all("""all => all.map((one) => [
          one.dataset.category, [...one.querySelectorAll("[data-move]")].map((a) => a.dataset.move)
        ])""")
        assert {Category[name.upper()] for name, _ in pictures} == set(Category) - {Category.PASS}
        for name, moves in pictures:
            higher, lower = map(Move.parse, moves)
            assert (higher.category.name, higher.beats(lower)) == (name.upper(), True)
        page.click("#first-game")
        expect(page.locator("#table-level")).to_have_text("Level 1 (easiest)")


def test_a_friend_joins_by_link_under_a_name_that_stays_text(page, open_browser, sit):
    sit("landlord")
    page.click("#new-table")
    page.select_option("[name=friends]", "1")
    page.fill("#setup [name=name]", "Ann")
    page.select_option("[name=auction]", "rob")
    page.get_by_role("button", name="Deal").click()
    friend, name = open_browser(), "<img src=x>"
    friend.goto(page.locator(".invitation input").input_value())
    friend.get_by_role("textbox", name="Your name").fill(name)
    friend.keyboard.press("Enter")
    expect(page.locator("#seat-1 .player b")).to_have_text(name)
    for _ in range(8):  # Both say yes to all, through the auction and the doubling.
        expect(page.locator("#seat-0.to-move, #seat-1.to-move")).to_be_visible()
        if page.get_attribute("#table", "data-phase") == "playing":
            break
        version = page.get_attribute("#table", "data-version")
        speaker = page if page.locator(YOUR_TURN).is_visible() else friend
        expect(speaker.locator("#table")).to_have_attribute("data-version", version)
        speaker.keyboard.press("y")
        expect(page.locator("#table")).not_to_have_attribute("data-version", version)
    friend.reload()
    expect(friend.locator(":is(#seat-0, #seat-2) .doubled")).to_have_count(2)
    expect(friend.locator(".stakes")).to_contain_text("×4")


def test_a_game_is_offered_though_another_tab_came_and_went(page, sit, url):
    sit("landlord")
    page.keyboard.press("3")
    press_and_wait(page, "Enter")
    other = page.context.new_page()
    other.goto(url)
    expect(other.locator(HAND)).to_have_count(17)
    other.close()
    page.goto("about:blank")
    later = page.context.new_page()
    later.goto(url)
    expect(later.locator("dialog[open] li")).to_contain_text("Landlord · 19 cards left")
    later.get_by_role("button", name="Continue").click()
    expect(later.locator(HAND)).to_have_count(19)

    later.click("[data-page=history]")
    later.get_by_role("button", name="Give up").click()
    later.locator("dialog[open] .primary").click()
    expect(later.locator("#games")).to_contain_text("left unfinished")
    expect(later.locator("#unfinished")).to_be_hidden()
    later.click("[data-page=table]")
    expect(later.locator(HAND)).to_have_count(17)  # a new deal


def test_only_the_whole_owners_link_lets_a_browser_in(open_browser, app, url, example_record):
    History().add(replace(example_record, agents=("you", "rules", "rules")))
    page, key = open_browser("a visitor"), app.state.visitors.owner_key
    visitor = History(app.state.visitors.identify("a visitor"))
    for name in ("1", "2"):
        visitor.add(replace(example_record, agents=("rules", "you", "rules"), id=name))
    page.goto(f"{url}#history?owner={key[:-1]}")
    expect(page.locator("dialog[open]")).to_contain_text("wrong or cut short")
    page.keyboard.press("Enter")
    expect(page.locator("#games h2")).to_have_text("Your games (2)")
    expect(page.locator("#visitor")).to_contain_text("link that doudizhu play printed")
    page.goto(f"{url}#history?owner={key}")
    expect(page.locator("#games h2")).to_have_text("Your games (3)")
    assert (page.locator("#visitor").count(), key in page.url) == (0, False)
