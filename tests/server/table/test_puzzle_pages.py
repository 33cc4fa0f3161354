"""The puzzle page, in Chromium."""

from playwright.sync_api import expect

NOTICE = "#board .notice"


def play(page, keys, cards_left):
    page.keyboard.type(keys)
    page.keyboard.press("Enter")
    expect(page.locator("#board .hand button")).to_have_count(cards_left)


def test_a_typed_puzzle_is_lost_taken_back_and_solved(page, url):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(f"{url}#puzzles?tab=entry")
    page.fill("[name=landlord]", "3, 4, 4, 大王")
    page.fill("[name=down]", "10 10 大王")
    page.keyboard.press("Enter")
    expect(page.locator("#puzzle-entry .problem")).to_contain_text("not from one deck")
    expect(page.locator("#puzzle-entry .problem")).to_be_in_viewport()
    page.reload()
    page.fill("[name=down]", "5 K")
    page.keyboard.press("Enter")
    expect(page.locator("#board .task")).to_contain_text("Landlord to move and win.")
    play(page, "34", 4)
    expect(page.locator(NOTICE)).to_contain_text("not a combination")
    page.keyboard.press("Escape")
    play(page, "d", 3)
    play(page, "3", 2)
    page.reload()
    expect(page.locator(NOTICE)).to_contain_text("Nothing")
    page.keyboard.press("Enter")
    expect(page.locator(NOTICE)).to_contain_text("slipped away with your move 2:3")
    page.keyboard.press("Enter")
    expect(page.locator("#board .hand button")).to_have_count(3)
    page.keyboard.press("h")
    expect(page.locator(NOTICE)).to_contain_text("44")
    page.keyboard.press("Enter")
    expect(page.locator("#board .hand button")).to_have_count(1)
    play(page, "3", 0)
    expect(page.locator(NOTICE)).to_have_text("Solved, with a hint or a second try.")


def test_enter_follows_a_hint_to_pass(page, url):
    page.goto(f"{url}#puzzles?hands=K,3,245&turn=up&to_beat=A")
    expect(page.locator(NOTICE)).to_contain_text("To beat")
    page.keyboard.press("h")
    page.keyboard.press("Enter")
    expect(page.locator(NOTICE)).to_contain_text("Solved")


def test_a_new_puzzle_comes_at_once_and_has_a_link(page, url):
    page.goto(f"{url}#puzzles")
    expect(page.locator("#board .task")).to_contain_text("Very easy")
    cards = page.locator("#board .other .tiles").inner_text()
    with page.expect_popup() as linked:
        page.click("#board .task a")
    expect(linked.value.locator("#board .other .tiles")).to_have_text(cards, use_inner_text=True)


def test_a_mistake_comes_back_until_you_find_a_good_move(page, url, thrown_game):
    page.goto(f"{url}#puzzles?tab=mistakes")
    page.locator("#board").get_by_text("Review more games (1)").click()
    expect(page.locator(NOTICE)).to_contain_text("Find a better move. To beat:")
    page.keyboard.press("p")
    expect(page.locator(NOTICE)).to_contain_text("no better")
    page.keyboard.press("h")
    expect(page.locator(NOTICE)).to_contain_text("come round again")
    page.keyboard.press("Enter")
    count = int(page.locator("#board .task small").inner_text().split()[2])
    for done in range(count):
        expect(page.locator("#board .task")).to_contain_text(f"{done} of {count} corrected")
        play(page, "xd", 2)
        expect(page.locator(NOTICE)).to_contain_text("good move")
        page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("#board .task")).to_have_text(f"Every mistake is corrected ({count}).")
