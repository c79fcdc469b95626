"""The real client under Pyodide, and the manual's thin client, in Chromium."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from examples.browser_game.site import PYODIDE
from tests import browser as chromium
from tests.browser import wait_for
from tests.net.table import CONTENT, RULES
from tests.test_docs import fences

ROOT = Path(__file__).parents[2]
browser = chromium.browser

# It notes each state of the newest cast as it is drawn, since polling could miss a short one.
WATCH = """
window.casts = [];
window.hits = [];
const plainDraw = draw;
draw = (scene) => {
  plainDraw(scene);
  hits.push(...scene.hits);
  const row = [...document.querySelectorAll("tbody tr:first-child td")].map((e) => e.textContent);
  const mana = Number(document.querySelector(".mine .mana").textContent);
  if (row.length && row[2] !== casts.at(-1)?.[2]) casts.push([...row, mana]);
};
"""


@contextmanager
def serving(*arguments):
    """Run a Python module, and give the address that it prints."""
    command = [sys.executable, "-m", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


@pytest.fixture(scope="module")
def address():
    if not PYODIDE.is_dir():
        pytest.skip("needs Pyodide: npm ci --prefix examples/browser_game")
    with serving("examples.browser_game") as url:
        yield url


def test_the_page_predicts_casts_and_takes_back_one_that_the_server_refuses(browser, address):
    def shown(selector):
        script = "return document.querySelector(arguments[0])?.textContent"
        return browser.execute_script(script, selector)

    def cast(button, count):
        browser.find_element("css selector", button).click()
        wait_for(lambda: browser.execute_script("return casts.length") == count)
        return browser.execute_script("return casts.slice(-2)")

    browser.get(address)
    wait_for(lambda: shown(".mine .mana") == "100", seconds=120)
    browser.execute_script(WATCH)

    predicted, answered = cast("#trap", 2)
    # A tick of recovery, worth 2 mana, may fall before the page is drawn.
    assert predicted[:3] == ["fireball", "started", "..."] and predicted[3] in (75, 77)
    assert answered[2].startswith("refused: interrupted_by") and answered[3] == 100

    wait_for(lambda: shown(".mine small") == "")  # The stun is over.
    predicted, answered = cast("[data-ability=frostbolt]", 4)
    assert predicted[:3] == ["frostbolt", "started", "..."] and predicted[3] in (94, 96)
    assert answered[2] == "started"
    wait_for(lambda: shown("#actor-1 small") == "chill")
    wait_for(lambda: shown("[data-ability=frostbolt] small") == "ready")
    assert shown("#actor-1 .health") == "385"
    assert browser.execute_script("return hits") == [[1, 15]]


def test_the_site_serves_only_its_own_files(address):
    assert urlopen(f"{address}/page.js").headers["Content-Type"] == "text/javascript"
    with pytest.raises(HTTPError, match="404"):
        urlopen(f"{address}/site.py")


@pytest.fixture
def thin_page(tmp_path):
    """The address of a page that holds the script from the manual."""
    manual = (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8")
    (script,) = (each.text for each in fences(manual) if "file=thin.js" in each.words)
    (tmp_path / "index.html").write_text(f"<script>{script}</script>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_the_manuals_thin_client_plays_on_gas_serve_from_an_allowed_origin(browser, thin_page):
    def join(page):
        browser.get(page)
        script = "window.game = join(...arguments, 'ann', () => {})"
        browser.execute_script(script, url, CONTENT.digest)

    with serving("gas", "serve", RULES, "--spawn", "mage", "--origin", thin_page) as url:
        join(thin_page)
        assert wait_for(lambda: browser.execute_script("return game.owned")) == [2]
        browser.execute_script("game.activate('fireball', 1)")
        wait_for(lambda: browser.execute_script("return game.actors[1].values.Health") == 985)
        effects = browser.execute_script("return Object.values(game.actors[1].effects)")
        assert [each["source"] for each in effects] == [2]

        join(thin_page.replace("127.0.0.1", "localhost"))
        wait_for(lambda: browser.execute_script("return game.socket.readyState") == 3)
        assert browser.execute_script("return game.owned") == []
