import pytest


@pytest.fixture
def tmp_path(tmp_path):
    """Inside a project of its own, so that a search for a pack never meets another test's files."""
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "work").mkdir()
    return tmp_path / "work"
