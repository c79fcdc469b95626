"""What the pytest plugin does once a project turns out to use `gas`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pytest

from gas.errors import ContentError, GasError
from gas.loading import Content, load
from gas.loading.files import read_file
from gas.testing.discovery import PackFinder
from gas.testing.importing import import_tasks
from gas.testing.postmortem import postmortem
from gas.testing.report import RECENT
from gas.testing.scenarios import Case, scenario_cases

_FINDER = pytest.StashKey[PackFinder]()


def configured_content(config: pytest.Config) -> Content:
    paths = config.getini("gas_content")
    try:
        if not paths:
            raise GasError('name your rules in pytest\'s settings, such as gas_content = "game"')
        return load(*paths, tasks=import_tasks(config.getini("gas_tasks")))
    except GasError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def _trace_length(config: pytest.Config) -> int | None:
    return None if config.getoption("gas_trace") else RECENT


def explain_failure(item: pytest.Function, call: pytest.CallInfo[None]) -> list[tuple[str, str]]:
    traceback = call.excinfo.tb if call.excinfo else None
    text = postmortem(traceback, item.path, item.funcargs or {}, _trace_length(item.config))
    return [("gas", text)] if text else []


def collect_scenarios(file: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file.name.startswith(".") or file.name == "pyproject.toml":
        return None
    try:
        scenarios = read_file(file, file.parent).data.get("scenarios")
        if not isinstance(scenarios, Mapping):
            return None  # It is some other tool's file.
    except ContentError:
        pass  # Collecting it reports the mistake.
    collector: pytest.Collector = ScenarioFile.from_parent(parent, path=file)
    return collector


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            yield from self._items(Path(os.path.relpath(self.path)))
        except GasError as error:
            yield self._item("content", error)

    def _items(self, file: Path) -> Iterator[pytest.Item]:
        stash = self.config.stash
        if _FINDER not in stash:
            stash[_FINDER] = PackFinder(import_tasks(self.config.getini("gas_tasks")))
        for pack in stash[_FINDER].find(file):
            if pack.content is None:
                raise ContentError(pack.problems)
            for name in pack.scenarios(file):
                try:
                    for case in scenario_cases(pack.content, name):
                        yield self._item(case.title, case)
                except ContentError as error:
                    yield self._item(name, error)

    def _item(self, name: str, case: Case | GasError) -> pytest.Item:
        item: pytest.Item = ScenarioItem.from_parent(self, name=name, case=case)
        return item


class ScenarioItem(pytest.Item):
    """One case. Mistakes in content fail here, since one in collection would stop every test."""

    def __init__(self, *, case: Case | GasError, **node: Any) -> None:
        super().__init__(**node)
        self.case = case

    def runtest(self) -> None:
        if isinstance(self.case, GasError):
            pytest.fail(str(self.case), pytrace=False)
        if not (result := self.case.run()):
            pytest.fail(result.report(_trace_length(self.config)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        line = self.case.line if isinstance(self.case, Case) else None
        return self.path, (line or 1) - 1, self.name
