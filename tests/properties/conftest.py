import pytest

from tests.properties.games import LOW_LIMITS


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for name, limit in LOW_LIMITS.items():
        monkeypatch.setattr(f"gas.limits.{name}", limit)
