"""The HTML page, in a real browser, and names that try to be more than text."""

import csv
import io
import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from matplotlib.image import imread

from gas import sim
from tests.sim.packs import brawl

MARKUP = "</text><script>alert(1)</script>$x^$"
FORMULA = "=1+1"
NAMES = f"""
[simulations."<i>odd</i>".fighters]
'{MARKUP}' = {{ actor = "red", priorities = ["punch"] }}
"_\\u001b[2J剣" = {{ actor = "red", team = "{FORMULA}", priorities = ["punch"] }}
"""
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --window-size=1280,1400"
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, text):
        if text.strip():
            self.texts.setdefault(self.tags[-1], []).append(text.strip())


@pytest.fixture(scope="module")
def odd():
    file = io.StringIO()
    return sim.simulate(brawl(NAMES), "<i>odd</i>", runs=40, csv=file), file.getvalue()


def test_a_browser_draws_the_page_and_names_stay_text(odd, tmp_path):
    browser = shutil.which("chromium")
    if browser is None:
        pytest.skip("chromium is not on PATH")
    file, picture = tmp_path / "page.html", tmp_path / "page.png"
    file.write_text(odd[0].to_html(), encoding="utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    own = [f"--user-data-dir={tmp_path / 'profile'}", f"--screenshot={picture}", "--dump-dom"]
    command = [browser, *FLAGS.split(), *as_root, *own, file.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)

    page = Page(done.stdout)
    assert page.tags.count("svg") == page.tags.count("figcaption") == 5
    assert "script" not in page.tags and "i" not in page.tags
    assert all(link.startswith("#") for link in page.links)
    assert page.texts["h1"] == ["<i>odd</i>: 40 runs, seed 0"]
    assert MARKUP in page.texts["td"] and {MARKUP, "_\\x1b[2J剣"} <= set(page.texts["text"])
    red, _, blue = imread(picture)[:, :, :3].transpose(2, 0, 1)
    assert (blue - red > 0.3).sum() > 5_000 and (red - blue > 0.3).sum() > 5_000  # both fighters


def test_names_stay_text_in_a_spreadsheet_and_a_terminal(odd):
    report, written = odd
    rows = list(csv.reader(io.StringIO(written)))
    assert {row[3] for row in rows[1:]} == {MARKUP, f"'{FORMULA}"}
    assert "\x1b" not in written + str(report)


@pytest.mark.parametrize(
    "ask, caption",
    [
        (lambda c: sim.sweep(c, "bag", {"abilities.punch.cooldown": [1, 2]}, runs=2), "duration, "),
        (lambda c: sim.weights(c, "bag", "red", runs=1), "Change in damage.red"),
        (lambda c: sim.compare(c, c, "brawl", runs=2), "win.red, with its 95% interval"),
    ],
)
def test_studies_have_their_own_charts(ask, caption, monkeypatch):
    monkeypatch.setattr("gas.sim.charts._report_charts", lambda report: [])
    page = Page(ask(brawl()).to_html())
    assert any(each.startswith(caption) for each in page.texts["figcaption"])
    assert "within the noise" in page.texts["td"]


def test_a_page_of_failed_runs_has_only_the_errors():
    page = Page(sim.simulate(brawl(), "brawl", runs=2, policies={"red": abs}).to_html())
    assert "svg" not in page.tags and "TypeError" in page.texts["p"][1]
