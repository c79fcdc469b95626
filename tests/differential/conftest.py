import logging

import pytest

from tests.properties.games import LOW_LIMITS


@pytest.fixture(autouse=True)
def small_and_quiet(monkeypatch):
    """Short games must reach the limits and the tidying of the journal too."""
    for name, limit in (LOW_LIMITS | {"SPAWNED_ACTORS": 8}).items():
        monkeypatch.setattr(f"gas.limits.{name}", limit)
    monkeypatch.setattr("gas.engine.core.history._TIDY_ABOVE", 32)
    monkeypatch.setattr("gas.state.checksums._FEW", 0)
    logging.disable()
    yield
    logging.disable(logging.NOTSET)
