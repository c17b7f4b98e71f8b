import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("MEEPLEGYM_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 60_000
# Each window would load its address bar's two pop-ups, which costs more than most tests. This flag replaces
# Playwright's own, of which PaintHolding matters here: it drops a click that comes soon after a page has loaded.
UNUSED_FEATURES = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,Translate,OptimizationHints,MediaRouter"
)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no browser: install Chromium, or set MEEPLEGYM_CHROMIUM")
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    flags.append(UNUSED_FEATURES)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """Fails the test on any console error, or any request that leaves the page's own server."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.faults = []
        page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        local = ("http://127.0.0.1:", "file:", "data:")
        page.on("request", lambda request: request.url.startswith(local) or page.faults.append(request.url))
        yield page
        assert page.faults == []


@pytest.fixture
def brief_advice(monkeypatch):
    """A named agent's estimates end after a count of games, however slow the computer."""
    monkeypatch.setattr("meeplegym.evaluation.coaching.race._MOST_GAMES", 100)
    monkeypatch.setattr("meeplegym.play.advice.HINT_SECONDS", 3000)
    monkeypatch.setattr("meeplegym.play.advice.REVIEW_SECONDS", 300_000)
