"""A headless Chromium for tests of pages. Import `browser` into a test module or a conftest."""

import atexit
import functools
import os
import shutil

import pytest

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1366,800",
)


@functools.cache
def chromium():
    """The one browser of this process. It starts on first use, and quits with the process."""
    webdriver = pytest.importorskip("selenium.webdriver")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    driver_program = shutil.which("chromedriver")
    if not (program and driver_program):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in _FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it.
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    service = webdriver.chrome.service.Service(driver_program)
    driver = webdriver.Chrome(options=options, service=service)
    atexit.register(driver.quit)
    return driver


@pytest.fixture
def browser():
    """A Selenium driver. The test fails if a script on its page raised an error."""
    driver = chromium()
    yield driver
    driver.get("about:blank")
    errors = [each for each in driver.get_log("browser") if each["source"] != "network"]
    assert not errors


def wait_for(condition, seconds=10):
    """The first true result of `condition()`."""
    from selenium.webdriver.support.wait import WebDriverWait

    return WebDriverWait(None, seconds, poll_frequency=0.02).until(lambda _: condition())
