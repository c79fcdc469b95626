"""The pytest plugin of `gas`. It is outside the package, so as to import none of it unasked."""

from __future__ import annotations

import re
import sys
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gas import Content
    from gas.testing import Fight

_SCENARIOS = re.compile(rb"""(?m)^[^\w\n]*+scenarios["' ]*+[.\]=]|"scenarios"\s*+:\s*+{""")
_LARGEST = 32 * 2**20  # bytes; gas loads no larger file


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("gas_content", "The folders or files of the `fight` fixture's rules.", "paths")
    parser.addini("gas_tasks", "The modules that hold the game's own tasks.", "args")
    parser.getgroup("gas").addoption(
        "--gas-trace", action="store_true", help="Show a failure's whole trace, not only its end."
    )


@pytest.fixture(scope="session")
def gas_content(pytestconfig: pytest.Config) -> Content:
    """The rules that the `gas_content` setting names, loaded once."""
    from gas.testing.pytest_support import configured_content

    return configured_content(pytestconfig)


@pytest.fixture
def fight(gas_content: Content) -> Fight:
    """A new `gas.testing.Fight` with the rules of `gas_content`."""
    from gas.testing import Fight

    return Fight(gas_content)


def _searchable(file: Path) -> bytes:
    """A file's bytes without their zeros, so that UTF-16 can be searched like UTF-8."""
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= _LARGEST:
            return file.read_bytes().replace(b"\0", b"")
    return b""


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".toml", ".json"):
        return None
    text = _searchable(file_path)
    if b"scenarios" not in text or not _SCENARIOS.search(text):
        return None
    from gas.testing.pytest_support import collect_scenarios

    return collect_scenarios(file_path, parent)


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # This pluggy ships no types.
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and "gas.api" in sys.modules and isinstance(item, pytest.Function):
        from gas.testing.pytest_support import explain_failure

        report.sections += explain_failure(item, call)
