"""Checking a pack: its errors, then its likely mistakes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import cast

from attrs import evolve, frozen

from gas import limits
from gas.authoring.mistakes import CODES as MISTAKES
from gas.authoring.mistakes import likely_mistakes
from gas.authoring.names_file import stale_modules
from gas.errors import (
    ContentError,
    GasError,
    Problem,
    counted,
    dotted,
    printable_lines,
    unknown,
)
from gas.loading import Content, load
from gas.loading.content import OwnTasks, Source
from gas.loading.documents import REPAIRED_TAG, SKIPPED_FILE, UNDECLARED_TAG
from gas.loading.files import read_text
from gas.loading.structure import checked_tasks
from gas.outputs import as_path
from gas.testing import check_scenarios, find_packs
from gas.testing.discovery import FoundPack

ERROR = "error"
_EXPOSED = "exposed-secret"
_STALE = "stale-names"
CODES = MISTAKES | {
    _STALE: "A module from `gas names` that no longer matches the pack.",
    _EXPOSED: "A rule that lets players work out a value that is hidden from them.",
    REPAIRED_TAG: "A tag of Unreal's whose name had to be repaired.",
    UNDECLARED_TAG: "A tag that only a table's cell names.",
    SKIPPED_FILE: "A workbook that is in the pack's folder, but is not read.",
}
_QUOTED_LENGTH = 200


@frozen
class Finding:
    """An error, or with another `code` a likely mistake. `source` is the line that it is on."""

    code: str
    problem: Problem
    source: str | None

    @property
    def severity(self) -> str:
        return ERROR if self.code == ERROR else "warning"

    def as_json(self) -> dict[str, object]:
        problem = self.problem
        return {
            "severity": self.severity,
            "code": self.code,
            "file": problem.file,
            "line": problem.line,
            "path": dotted(problem.path),
            "message": problem.message,
            "source": self.source,
        }

    def __str__(self) -> str:
        problem = self.problem
        place = problem.file if problem.line is None else f"{problem.file}:{problem.line}"
        parts = (place, self.severity, dotted(problem.path), problem.message)
        code = "" if self.code == ERROR else f" [{self.code}]"
        lines = [": ".join(filter(None, parts)) + code]
        if self.source:
            lines.append(f"{problem.line:>6} | {self.source.expandtabs(4)}")
        return printable_lines(lines)


@frozen
class CheckReport:
    """Truthy if there is no error. Likely mistakes are looked for only in a pack that loads."""

    errors: tuple[Finding, ...] = ()
    warnings: tuple[Finding, ...] = ()
    packs: int = 1

    def __bool__(self) -> bool:
        return not self.errors

    @property
    def summary(self) -> str:
        counts = {"error": len(self.errors), "warning": len(self.warnings)}
        parts = [counted(count, word) for word, count in counts.items() if count]
        where = f" in {self.packs} packs" if self.packs > 1 else ""
        return (", ".join(parts) or "no problems") + where

    def as_json(self) -> dict[str, object]:
        findings = [each.as_json() for each in (*self.errors, *self.warnings)]
        return {"errors": len(self.errors), "warnings": len(self.warnings), "findings": findings}

    def __str__(self) -> str:
        return "\n".join([*map(str, self.errors + self.warnings), self.summary])


def check(
    *sources: Source | Content, tasks: OwnTasks = (), ignore: Iterable[str] = ()
) -> CheckReport:
    """Check what `gas.load` would load, or one `Content`. `ignore` lists codes of warnings."""
    codes = _codes_except(ignore)
    try:
        if len(sources) == 1 and isinstance(sources[0], Content):
            content = sources[0]
        else:
            content = load(*cast(tuple[Source, ...], sources), tasks=tasks)
    except ContentError as error:
        return _failed(error.problems)
    errors = check_scenarios(content)
    if content.pack.simulations:
        from gas.sim import check_simulations

        errors += check_simulations(content)
    return CheckReport(_failed(errors).errors, _findings(_warnings(content, codes)))


def _warnings(content: Content, codes: list[str]) -> Iterator[tuple[str, Problem]]:
    yield from (each for each in content.warnings if each[0] in codes)
    for code, path, message in likely_mistakes(content, filter(MISTAKES.get, codes)):
        yield code, content.problem(path, message)
    if _EXPOSED in codes:
        from gas.net.secrets.taint import exposures

        yield from ((_EXPOSED, content.problem(*each)) for each in exposures(content))


def check_packs(
    *paths: str | os.PathLike[str], tasks: OwnTasks = (), ignore: Iterable[str] = ()
) -> CheckReport:
    """Check each pack at or under these paths on its own. They are found as by `gas test`."""
    tasks, ignored = checked_tasks(tasks), CODES.keys() - _codes_except(ignore)
    reports: dict[Path, CheckReport] = {}
    for path in map(as_path, paths):
        try:
            found = find_packs(path, tasks) if path.exists() else []
        except ContentError:
            found = []
        for pack in found or [FoundPack(path, tasks)]:  # Loading says what is wrong with the path.
            report = check(pack.content, ignore=ignored) if pack.content else _failed(pack.problems)
            if pack.content and _STALE not in ignored:
                stale = _findings((_STALE, each) for each in stale_modules(pack.path, pack.content))
                report = evolve(report, warnings=report.warnings + stale)
            reports[pack.path.resolve()] = report
    errors = tuple(each for report in reports.values() for each in report.errors)
    warnings = tuple(each for report in reports.values() for each in report.warnings)
    return CheckReport(errors, warnings, len(reports))


def _codes_except(ignore: Iterable[str]) -> list[str]:
    ignored = (
        [*ignore] if isinstance(ignore, Iterable) and not isinstance(ignore, str) else [ignore]
    )
    for code in ignored:
        if not isinstance(code, str) or code not in CODES:
            raise GasError(unknown("warning", code, CODES))
    return [code for code in CODES if code not in ignored]


def _failed(problems: Iterable[Problem]) -> CheckReport:
    return CheckReport(_findings((ERROR, each) for each in problems))


def _findings(found: Iterable[tuple[str, Problem]]) -> tuple[Finding, ...]:
    lines_of = cache(_lines_of)
    first = islice(dict.fromkeys(found), limits.PROBLEMS)
    return tuple(
        Finding(code, each, _quote(lines_of(each.file), each.line) if each.line else None)
        for code, each in sorted(first, key=lambda pair: (pair[1].file, pair[1].line or 0))
    )


def _lines_of(file: str) -> list[str]:
    try:
        return read_text(Path(file)).split("\n")
    except ContentError:  # It was never a file, is not text, or has gone since it was loaded.
        return []


def _quote(lines: list[str], number: int) -> str | None:
    if number > len(lines):
        return None
    line = lines[number - 1].rstrip()
    return line if len(line) <= _QUOTED_LENGTH else f"{line[:_QUOTED_LENGTH]}..."
