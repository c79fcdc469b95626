import pytest

from tests.browser import browser  # noqa: F401
from tests.view.reader import Reader


@pytest.fixture
def reader(browser):  # noqa: F811
    return Reader(browser)
