import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.play.browsing import PATIENCE_MS, refresh, sit_down
from tests.app.play.tables import new_table, serving

CHROMIUM = os.environ.get("MEEPLEGYM_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"width": 1366, "height": 768}
# This flag replaces Playwright's own, of which PaintHolding matters here: it drops a click that comes soon after a page
# has loaded. The others load an address bar's pop-ups, or start a process or a frame for each page.
UNUSED_FEATURES = (
    "--disable-features=PaintHolding,Translate,OptimizationHints,MediaRouter,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "SpareRendererForSitePerProcess,BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,"
    "OriginKeyedProcessesByDefault"
)
# A later test's server may be given the same port, and so the same storage.
FORGET_ON_LEAVING = "addEventListener('pagehide', () => [localStorage, sessionStorage].forEach((one) => one.clear()))"


@pytest.fixture(scope="package")
def tab():
    """A new window costs more than most tests, so they take turns in one. Its event loop would hinder other tests."""
    if not CHROMIUM:
        pytest.skip("no browser: install Chromium, or set MEEPLEGYM_CHROMIUM")
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    flags += [UNUSED_FEATURES, "--disable-site-isolation-trials"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as chromium:
        tab = chromium.new_page(viewport=LAPTOP)
        tab.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        tab.faults = []
        tab.on("console", lambda message: message.type == "error" and tab.faults.append(message.text))
        tab.on("pageerror", lambda error: tab.faults.append(str(error)))
        local = ("http://127.0.0.1:", "file:", "data:")
        tab.on("request", lambda request: request.url.startswith(local) or tab.faults.append(request.url))
        yield tab


def leave(tab):
    if tab.url != "about:blank":
        tab.evaluate(FORGET_ON_LEAVING)
        tab.goto("about:blank")
        tab.mouse.move(0, 0)
    tab.set_viewport_size(LAPTOP)


@pytest.fixture
def page(tab):
    """A blank page. Fails the test on any console error, or any request that leaves the page's own server."""
    leave(tab)
    tab.faults = []
    yield tab
    faults = [*tab.faults]
    leave(tab)
    assert faults == []


@pytest.fixture(scope="module")
def shared_server(tab):
    with serving(new_table("Pig")) as served:
        yield served
        leave(tab)


@pytest.fixture
def page_at(tab, shared_server, request):
    """Shows a table on a page that stays loaded, as "New game" does. For tests that only look and make moves."""

    def show(table):
        shared_server.room.table = table
        (refresh if tab.url == shared_server.url else sit_down)(tab, shared_server)
        return tab

    tab.faults, failed = [], request.session.testsfailed
    yield show
    faults = [*tab.faults]
    if faults or request.session.testsfailed > failed:  # an error pauses the page
        leave(tab)
    assert faults == []


@pytest.fixture
def brief_advice(monkeypatch):
    """A named agent's estimates end after a count of games, however slow the computer."""
    monkeypatch.setattr("meeplegym.evaluation.coaching.race._MOST_GAMES", 100)
    monkeypatch.setattr("meeplegym.play.advice.HINT_SECONDS", 3000)
    monkeypatch.setattr("meeplegym.play.advice.REVIEW_SECONDS", 300_000)
