"""One server and one browser for all tests of the pages."""

import random
import shutil
import socket
import threading

import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from doudizhu.hosting.hosts import Hosts
from doudizhu.web.app import create_app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def client(levels):
    app = create_app(levels, Hosts("127.0.0.1"), random.Random(0))
    with TestClient(app, base_url="http://127.0.0.1:8054") as client:
        yield client


@pytest.fixture(scope="session")
def deal_rng():
    return random.Random()


@pytest.fixture(scope="session")
def url(levels, deal_rng):
    levels.warm_up()
    app = create_app(levels, Hosts("127.0.0.1"), deal_rng)
    config = uvicorn.Config(app, log_level="warning")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield address
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", OFFLINE])


@pytest.fixture
def page(browser, url, deal_rng):
    """Any script error, or any request to another place, fails the test."""
    deal_rng.seed(0)  # for each test, so that its deals do not depend on which tests ran before
    context, problems = browser.new_context(locale="en-US", reduced_motion="reduce"), []
    context.add_init_script("if (location.port) localStorage.preferences ??= '{\"quick\": true}'")
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda r: r.url.startswith((url, "file:")) or problems.append(r.url))
    yield context.new_page()
    context.close()
    assert not problems


@pytest.fixture
def sit(page, url, example_deal):
    """Opens a table with the example's deal, and waits for your turn."""

    def open_table(role):
        page.goto(f"{url}#deal={example_deal}&role={role}&player=0&level=rules")
        expect(page.locator("#seat-0.to-move")).to_be_visible()

    return open_table
