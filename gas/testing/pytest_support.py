"""What the pytest plugin does once a project turns out to use `gas`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pytest

from gas.errors import ContentError, GasError
from gas.loading import Content, load
from gas.loading.files import read_file, read_text
from gas.loading.sources import SECTIONS
from gas.testing.discovery import PackFinder, files_under
from gas.testing.importing import import_tasks
from gas.testing.postmortem import postmortem
from gas.testing.report import RECENT
from gas.testing.scenarios import Case, scenario_cases

_FINDER = pytest.StashKey[PackFinder]()
_MARKS = re.compile(r"\battribute_sets\b|gas\.schema\.json|A file of a gas pack")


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
    """None for a file of some other tool, which may well have a `scenarios` key too."""
    if file.name.startswith(".") or file.name == "pyproject.toml":
        return None
    configured = parent.config.getini("gas_content")
    try:
        data = read_file(file, file.parent)[0].data
        if not isinstance(data.get("scenarios"), Mapping):
            return None
        is_ours = _is_marked(file) or _is_beside_rules(file) and file.suffix.lower() == ".toml"
        is_ours = is_ours or data.keys() <= {*SECTIONS} and _has_rules(file, parent.config)
    except ContentError:
        is_ours = bool(configured) or _is_beside_rules(file)  # Collecting it reports the mistake.
    if not (is_ours or any(map(file.is_relative_to, configured))):
        return None
    collector: pytest.Collector = ScenarioFile.from_parent(parent, path=file)
    return collector


def _is_beside_rules(file: Path) -> bool:
    """Whether it, or a file in its folder or the one above, is plainly written for `gas`."""
    around = (each for folder in file.parents[:2] for each in folder.glob("*.toml"))
    return any(map(_is_marked, chain([file], around, file.parent.glob("*.schema.json"))))


def _is_marked(file: Path) -> bool:
    with suppress(ContentError):
        return file.is_file() and bool(_MARKS.search(read_text(file)))
    return False


def _has_rules(file: Path, config: pytest.Config) -> bool:
    """Whether it is part of a pack that has actors, or that is plainly written for `gas`."""
    try:
        return any(
            pack.content.actors if pack.content else any(map(_is_marked, files_under(pack.path)))
            for pack in _finder(config).find(_short(file))
        )
    except GasError:
        return bool(config.getini("gas_tasks"))  # They could not be imported, which is reported.


def _finder(config: pytest.Config) -> PackFinder:
    if _FINDER not in config.stash:
        config.stash[_FINDER] = PackFinder(import_tasks(config.getini("gas_tasks")))
    return config.stash[_FINDER]


def _short(file: Path) -> Path:
    """For messages. On Windows, a file on another drive has no relative path."""
    with suppress(ValueError):
        return Path(os.path.relpath(file))
    return file


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            yield from self._items(_short(self.path))
        except GasError as error:
            yield self._item("content", error)

    def _items(self, file: Path) -> Iterator[pytest.Item]:
        for pack in _finder(self.config).find(file):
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
