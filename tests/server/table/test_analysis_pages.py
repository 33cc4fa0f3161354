"""The pages of reviews and puzzles, in Chromium."""

from dataclasses import replace

from playwright.sync_api import expect

from doudizhu import write_records
from doudizhu.records.formats.jsonl import format_json
from doudizhu.table.history import History

MARKUP = "</script><img src=x onerror=alert(1)>"
NOTICE = "#board .notice"
PHONE = {"width": 390, "height": 720}


def hold_first_request(page, path):
    """Returns a function that lets it through, and waits for the answer."""
    held = []
    page.route(f"**/api/{path}", lambda route: route.continue_() if held else held.append(route))

    def release():
        with page.expect_response(lambda response: response.request == held[0].request):
            held[0].continue_()
        page.evaluate("fetch('icon.svg')")  # by then the page has read the answer

    return release


def test_a_new_review_replaces_a_running_one_and_names_the_game(page, url, quick_games):
    won, lost = (format_json(replace(game, agents=(MARKUP,) * 3)) for game in quick_games)
    release = hold_first_request(page, "review")
    page.goto(f"{url}#review")
    page.fill("[name=record]", won)
    with page.expect_request("**/api/review"):
        page.click("#review form .primary")
    expect(page.locator("#reviewing")).to_be_visible()
    page.fill("[name=record]", won + lost)
    page.click("#review form .primary")
    result = page.locator("#review .output h2").first
    expect(result).to_contain_text("The peasants won")
    release()
    page.reload()
    expect(result).to_contain_text("The peasants won")
    expect(page.locator("#several")).to_contain_text("The text holds 2 games")
    expect(page.locator("#review .holding").first).to_contain_text(MARKUP)
    page.select_option("#several select", "1")
    expect(result).to_contain_text("The landlord won")


def test_on_a_phone_your_own_mistake_is_a_tap_away_and_on_the_screen(page, url, thrown_game):
    page.set_viewport_size(PHONE)
    page.goto(f"{url}#review?game={thrown_game}")
    expect(page.locator("#review .output h2").first).to_contain_text("You lost")
    expect(page.get_by_label("Whose mistakes")).to_have_value("landlord")
    page.keyboard.press("Shift+ArrowLeft")
    expect(page.locator(".verdict h2")).to_contain_text("Turn 13: Landlord (You)")
    page.get_by_role("button", name="Next mistake").click()
    expect(page.locator(".verdict h2")).to_contain_text("Landlord (You)")
    page.click("[data-key=turn12]")
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    expect(page.locator(".verdict")).to_contain_text("from the up peasant: 2222It misses going out")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_review_file_stands_alone_in_both_languages(page, cli, tmp_path, quick_games):
    write_records([replace(quick_games[1], agents=(MARKUP,) * 3)], tmp_path / "game.jsonl")
    assert cli("review", "game.jsonl", "--html", "review.html", "--agent", "search:16").code == 0
    page.goto((tmp_path / "review.html").as_uri())
    page.click("[data-key=turn12]")
    expect(page.locator("main")).to_contain_text("In order of win chance.")
    page.click("summary")
    expect(page.locator("details .tiles")).to_have_text("★☆")
    expect(page.locator(".holding").first).to_contain_text(MARKUP)
    page.click("#language")
    expect(page.locator(".verdict h2")).to_contain_text("第 13 手：地主不出严重失误")
    expect(page.locator(".verdict .reasons")).to_contain_text("错过了走完的机会")


def test_the_review_tab_shows_the_latest_game_with_its_date(page, url, quick_games):
    def save(game, time):
        return History().add(replace(game, agents=("you", "level2", "level2"), time=time))

    older = save(quick_games[0], "2026-03-04T12:00:00")
    page.goto(f"{url}#review")
    heading = page.locator("#review .output h2").first
    expect(heading).to_contain_text("You wonMar 4, 2026")
    page.click("[data-page=puzzles]")
    save(quick_games[1], "2026-03-05T12:00:00")
    page.click("[data-page=review]")
    expect(heading).to_contain_text("You lostMar 5, 2026")
    page.goto(f"{url}#review?game={older}")
    expect(heading).to_contain_text("Mar 4")
    expect(page.get_by_text("Review your latest game")).to_be_visible()
    with page.expect_request("**/api/tables") as opened:
        page.get_by_text("Try it again from here").click()
    assert opened.value.post_data_json["level"] == "level2"


def play(page, keys, cards_left):
    page.keyboard.type(keys)
    page.keyboard.press("Enter")
    expect(page.locator("#board .hand button")).to_have_count(cards_left)


def test_a_typed_puzzle_is_lost_taken_back_and_solved(page, url):
    page.set_viewport_size(PHONE)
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


def test_on_a_phones_side_a_puzzles_hand_is_on_the_screen(page, url, example_record):
    page.set_viewport_size({"width": 640, "height": 360})
    hands = ",".join(hand[-7:] for hand in map(str, example_record.state(0).hands))
    page.goto(f"{url}#puzzles?hands={hands}")
    for card in page.locator("#board .hand button").first, page.locator("#board .hand button").last:
        expect(card).to_be_in_viewport(ratio=1)


def test_a_mistake_comes_back_until_you_find_a_good_move(page, url, thrown_game):
    page.goto(f"{url}#puzzles?tab=mistakes")
    page.locator("#board").get_by_text("Review more games (1)").click()
    expect(page.locator(NOTICE)).to_contain_text("Find a better move. To beat, from the")
    page.keyboard.press("p")
    expect(page.locator(NOTICE)).to_contain_text("no better")
    expect(page.locator("#board .reasons")).to_contain_text("It misses going out")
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
