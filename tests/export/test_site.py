"""The static site, in Chromium. Each game is played with the server gone and the network cut."""

import functools
import json
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from doudizhu import Deal, Hand, Move, State, load_agent

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SEEDED_AND_QUICK = """{
  let seed = 3;  // with which you bid first, so the game waits for you
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const wait = setTimeout;
  window.setTimeout = (then) => wait(then);
}"""

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and (ROOT / "node_modules" / "onnxruntime-web").exists()),
    reason="needs Chromium on the PATH, and npm install",
)


def build(player, folder):
    command = [sys.executable, ROOT / "scripts" / "build_site.py", player, folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@contextmanager
def web_host(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def visited(exported, tmp_path_factory):
    """A phone that has been to the site once, and the site's address."""
    folder = tmp_path_factory.mktemp("host")
    assert build(exported, folder / "game").returncode == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        phone = browser.new_context(viewport={"width": 360, "height": 640}, locale="en-US")
        phone.add_init_script(SEEDED_AND_QUICK)
        with web_host(folder) as url, phone.new_page() as page:
            page.goto(f"{url}game/")
            expect(page.get_by_text("Works offline")).to_be_visible(timeout=120_000)
        phone.set_offline(True)
        yield phone, f"{url}game/"


def saved(page):
    return json.loads(page.evaluate("localStorage['doudizhu-site-1']"))


def ranks(cards):
    return Hand.parse("".join(card[0] for card in cards))


def replayed(game):
    """By the engine, which refuses an illegal move."""
    seats = [ranks(game["hands"][(game["landlord"] + seat) % 3]) for seat in range(3)]
    dealt = [sum(map(ranks, game["moves"][seat::3]), seats[seat]) for seat in range(3)]
    deal = Deal((dealt[0] - ranks(game["public"]), *dealt[1:]), ranks(game["public"]))
    return State(deal, tuple(Move(ranks(cards)) for cards in game["moves"]))


def follow_hint(page):
    page.get_by_role("button", name="Hint").click()
    advice = page.locator("#status").inner_text().removeprefix("Hint: ")
    page.get_by_role("button", name="Play" if "raised" in advice else advice).click()


def is_your_turn(page):
    """Waits for that, or for the game's end."""
    page.locator("#buttons .primary").wait_for()
    return page.locator("#buttons .primary").inner_text() != "Next game"


def test_a_whole_game_by_the_hints_is_the_agents_and_is_scored(visited):
    phone, url = visited
    page, errors = phone.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"{url}index.html?from=a-friend")
    page.get_by_label("Strength").select_option("hard")
    has_tried_all_cards = False
    while is_your_turn(page):
        before = saved(page)["game"]
        if before["landlord"] is not None and not has_tried_all_cards:
            for card in page.locator("#hand button").all():
                card.press("Space")
            page.get_by_role("button", name="Play").click()
            expect(page.locator("#status")).to_contain_text("Those cards")
            page.reload()
            assert (is_your_turn(page), saved(page)["game"]) == (True, before)
            has_tried_all_cards = True
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        follow_hint(page)
        page.wait_for_function(
            "old => JSON.stringify(JSON.parse(localStorage['doudizhu-site-1']).game) !== old",
            arg=json.dumps(before, separators=(",", ":")),
        )

    game, scores = saved(page)["game"], saved(page)["scores"]
    end, agent = replayed(game), load_agent("deeprocket")
    views = (State(end.deal, end.moves[:turn]).view() for turn in range(len(end.moves)))
    assert tuple(map(agent.act, views)) == end.moves
    by_seat = [max(game["bids"]) * points for points in end.scores()]
    assert scores == [by_seat[(player - game["landlord"]) % 3] for player in range(3)]

    page.get_by_role("button", name="中文").click()
    expect(page.locator("#player-0")).to_contain_text(f"积分 {scores[0]}")
    page.get_by_role("button", name="再来一局").click()
    expect(page.get_by_role("button", name="提示")).to_be_visible()
    assert (saved(page)["scores"], errors) == (scores, [])


def test_bombs_double_the_stake_and_a_deal_that_all_pass_is_dealt_again(visited):
    phone, url = visited
    page = phone.new_page()
    page.goto(url)
    stake, bids = page.evaluate(
        """async () => {
          const Game = await import("doudizhu/game.js");
          const moves = [["B", "S"], ["9s", "9h", "9c", "9d"], ["9s", "9h", "9c", "3d"], ["B"], []];
          const redealt = Game.afterAuction({ ...Game.deal(), bids: [0, 0, 0] });
          return [Game.stakeOf({ bids: [1, 3], moves }), redealt.bids];
        }"""
    )
    assert (stake, bids) == (12, [])


@pytest.mark.parametrize(("width", "height"), [(640, 360), (844, 390)])
def test_twenty_cards_fit_a_phone_on_its_side_and_a_new_deal_has_none_selected(
    visited, width, height
):
    phone, url = visited
    page = phone.new_page()
    page.set_viewport_size({"width": width, "height": height})
    page.goto(f"{url}icon.svg")
    hand = [rank + suit for rank in "2AKQJ" for suit in "shcd"]
    lost = {"hands": [hand, [], ["3s"]], "public": hand[:3], "landlord": 0, "moves": [[], []]}
    state = {"game": lost | {"bids": [3], "firstBidder": 0}, "scores": [0] * 3, "strength": "hard"}
    page.evaluate("state => localStorage['doudizhu-site-1'] = state", json.dumps(state))
    page.goto(url)
    page.locator("#buttons .primary").wait_for()
    for card in page.locator("#hand button").first, page.locator("#hand button").last:
        expect(card).to_be_in_viewport(ratio=0.99)
    page.locator("#hand button").evaluate_all("cards => cards.forEach((card) => card.click())")
    expect(page.locator("#hand [aria-pressed=true]")).to_have_count(20)
    page.locator("#buttons .primary").click()
    expect(page.locator("#hand button")).to_have_count(17)
    assert page.locator("#hand [aria-pressed=true]").count() == 0
    page.evaluate("localStorage.clear()")
    page.close()


def test_a_file_that_is_no_player_builds_no_site(tmp_path):
    done = build(ROOT / "README.md", tmp_path / "site")
    assert ("is not a player" in done.stderr, (tmp_path / "site").exists()) == (True, False)
