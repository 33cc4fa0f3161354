"""One server and one browser for all tests of the pages."""

import random
import shutil
import threading
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from doudizhu.server.hosts import Hosts
from doudizhu.server.launch import listen, server_of, url_of
from doudizhu.server.table.app import create_app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
QUICK_REPLIES = """if (location.port) localStorage.preferences ??= '{"quick": true}'"""


@pytest.fixture
def start_server(levels):
    """Each call is a new run of the server on the same data folder. Returns the owner's client."""
    with ExitStack() as running:

        def start(address="127.0.0.1", allowed=(), peer="127.0.0.1"):
            running.close()
            app = create_app(levels, Hosts(address, allowed), random.Random(0))
            client = TestClient(app, base_url="http://127.0.0.1:8054", client=(peer, 50000))
            client.headers["Player-Key"] = app.state.visitors.owner_key
            return running.enter_context(client)

        yield start


@pytest.fixture
def client(start_server):
    return start_server()


@pytest.fixture(scope="session")
def deal_rng():
    return random.Random()


@pytest.fixture(scope="session")
def app(levels, deal_rng, tmp_path_factory):
    levels.warm_up()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOUDIZHU_DATA", str(tmp_path_factory.mktemp("data")))
        return create_app(levels, Hosts("127.0.0.1"), deal_rng)


@pytest.fixture(scope="session")
def url(app):
    server = server_of(app, app.state.lobby.close)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield url_of(listener)
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    """Not kept for the session: while Playwright's event loop runs, `asyncio.run` cannot."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", OFFLINE])


@pytest.fixture(scope="module")
def problems():
    """Script errors and foreign requests, in any browser."""
    return []


@pytest.fixture(scope="module")
def new_profile(browser, url, problems):
    def check_request(request):
        if not request.url.startswith((url, "file:", "blob:")):
            problems.append(request.url)

    def create(key=None):
        context = browser.new_context(locale="en-US", reduced_motion="reduce")
        context.add_init_script(QUICK_REPLIES)
        if key:
            context.add_init_script(f"if (location.port) localStorage.playerKey ??= '{key}'")
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("request", check_request)
        return context

    return create


@pytest.fixture
def open_browser(new_profile, app, problems):
    """Each call is another person's browser. Any of `problems` fails the test."""
    app.state.lobby._tables.clear()  # their files were in another test's data folder
    problems.clear()
    with ExitStack() as contexts:
        yield lambda key=None: contexts.enter_context(new_profile(key)).new_page()
    assert not problems


@pytest.fixture(scope="module")
def owners_window(new_profile, app):
    """A blank tab that keeps it open, since a new window costs more than most tests."""
    return new_profile(app.state.visitors.owner_key).new_page()


@pytest.fixture
def page(open_browser, owners_window, url, deal_rng):
    """A new tab of the owner's browser, which has stored nothing yet."""
    deal_rng.seed(0)  # for each test, so that its deals do not depend on which tests ran before
    context = owners_window.context
    yield context.new_page()
    for tab in context.pages:
        if tab is not owners_window:
            tab.close()
    stored = {"origin": url.rstrip("/"), "storageTypes": "all"}
    context.new_cdp_session(owners_window).send("Storage.clearDataForOrigin", stored)


@pytest.fixture
def sit(page, url, example_deal):
    """Opens a table with the example's deal, and waits for your turn."""

    def open_table(role):
        page.goto(f"{url}#deal={example_deal}&role={role}&player=0&level=rules")
        expect(page.locator("#seat-0.to-move")).to_be_visible()

    return open_table
