"""The analysis board, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

HAND = "335567899TTJJKAA2"
STATUS, PROBLEM, MOVES = "#advice .status", "#advice .entry .problem", "#advice .move-list button"


def tap(page, part, ranks):
    for rank in ranks:
        page.click(f"#advice {part} [data-rank='{rank}']")


def press(page, name):
    page.locator("#advice").get_by_role("button", name=name, exact=True).click()


def enter(page, *moves):
    for move in moves:
        page.keyboard.type(f"{move}\n")


@pytest.fixture
def board(page, url):
    """As the down peasant, with the focus in the field for the landlord's first move."""
    page.goto(f"{url}#advice")
    page.check("#advice [name=seat][value=down]")
    page.fill("#advice [name=hand]", HAND)
    page.keyboard.press("Enter")
    expect(page.locator(STATUS)).to_have_text("Landlord · To lead.")
    return page


@pytest.mark.parametrize("size", [(320, 568), (640, 360)], ids=["upright", "on its side"])
def test_a_game_is_tapped_in_on_a_phone_and_outlives_the_tab(page, url, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(f"{url}#advice")
    tap(page, ".start", [*HAND, "B", "erase"])
    page.check("#advice [name=seat][value=down]")
    press(page, "Start")
    tap(page, ".entry", "44")
    press(page, "Play")
    expect(page.locator(STATUS)).to_have_text("Down peasant · To beat, from the landlord: 44")
    expect(page.locator("#advice .entry [data-rank='4']")).to_be_disabled()
    expect(page.locator("#advice .best-move")).to_contain_text("Best:")
    expect(page.locator("#advice .panel.board")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    tap(page, ".entry", "TT")
    press(page, "Play")
    press(page, "Pass")
    expect(page.locator(MOVES)).to_have_count(3)
    press(page, "Undo")
    expect(page.locator(MOVES)).to_have_count(2)
    again = page.context.new_page()
    page.close()
    again.goto(f"{url}#advice")
    expect(again.locator(STATUS)).to_have_text("Up peasant · To beat, from the down peasant: 1010")
    expect(again.locator("#advice .held .tiles")).to_have_text("2AAKJJ998765533")


def test_a_refused_move_comes_back_and_the_moves_behind_it_are_dropped(board):
    held = []
    board.route(
        "**/api/board/line", lambda route: route.continue_() if held else held.append(route)
    )
    enter(board, "44", "33", "p", "KK")
    held[0].continue_()
    expect(board.locator(PROBLEM)).to_contain_text("33 does not beat 44")
    expect(board.locator(MOVES)).to_have_count(1)
    expect(board.locator("#advice [name=move]")).to_have_value("33")
    board.click("#language")
    expect(board.locator(PROBLEM)).to_contain_text("管不上")


def test_another_line_leaves_the_game_as_it_was(board):
    enter(board, "44", "55", "p", "QQ")
    expect(board.locator(MOVES)).to_have_count(4)
    for _ in range(3):
        board.keyboard.press("ArrowLeft")
    board.keyboard.type("AA")
    press(board, "Weigh it")
    expect(board.locator("#advice .verdict .reasons")).to_contain_text("spends high cards")
    press(board, "Play")
    expect(board.locator(MOVES)).to_have_text(["44", "AA"])
    press(board, "Back to the game")
    expect(board.locator(MOVES)).to_have_text(["44", "55", "Pass", "QQ"])
    press(board, "Correct the hand")
    board.fill("#advice [name=hand]", HAND.replace("K", "B"))
    board.keyboard.press("Enter")
    expect(board.locator("#advice .held .tiles")).to_contain_text("★")
    board.locator("#advice").get_by_text("Review the game").click()
    expect(board.locator("#review .output h2").first).to_contain_text("Unfinished game")
    expect(board.locator("#review .move-list button")).to_have_count(4)
    expect(board.locator("[data-key=whose] option")).to_have_text(
        [re.compile("Everyone"), re.compile("You")]
    )


def test_a_review_opens_on_the_board_without_touching_ones_own_game(board, url, thrown_game):
    enter(board, "44")
    expect(board.locator(MOVES)).to_have_count(1)
    board.set_viewport_size({"width": 640, "height": 360})
    board.goto(f"{url}#review?game={thrown_game}&turn=13")
    board.get_by_text("Try another line").click()
    expect(board.locator(STATUS)).to_have_text("Landlord · To beat, from the up peasant: 2222")
    expect(board.locator("#advice .seats")).to_be_in_viewport(ratio=1)
    board.click("[data-key='try SB']")
    expect(board.locator(STATUS)).to_have_text("The landlord won")
    board.reload()
    press(board, "Undo")
    expect(board.locator(MOVES)).to_have_count(15)
    board.get_by_text("Back to the review").click()
    expect(board.locator("#review .verdict h2")).to_contain_text("Turn 13")
    board.click("[data-page=advice]")
    expect(board.locator(MOVES)).to_have_text(["44"])


def test_a_bid_is_advised_before_the_seat_is_known(page, url):
    page.goto(f"{url}#advice")
    page.fill("#advice [name=hand]", "34678TJJQKAAA22SB")
    page.click("#advice .auction summary")
    page.select_option("#advice [name=auction]", "rob")
    press(page, "Call")
    press(page, "What should I bid?")
    expect(page.locator("#advice .choices tbody tr").first).to_contain_text("Rob Best")
    press(page, "Rob")
    expect(page.locator("#advice .choices")).to_have_count(0)


def test_a_refusal_opens_the_fields_that_say_how_cards_are_written(page, url):
    page.goto(f"{url}#advice")
    jokers = page.locator("#advice [name=jokers]")
    expect(jokers).to_be_hidden()
    page.fill("#advice [name=hand]", "3 3 4 4 5 5 6 6 7 8 9 10 J Q K K A 2 2 BJ")
    page.keyboard.press("Enter")
    expect(page.locator("#advice .start > .problem")).to_contain_text("--jokers SJ,BJ")
    jokers.fill("SJ,BJ")
    jokers.press("Enter")
    expect(page.locator("#advice .held .tiles")).to_contain_text("★")
