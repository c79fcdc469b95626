"""Running every scenario under a path."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from gas.errors import ContentError, GasError, shown
from gas.loading.content import OwnTasks
from gas.testing.discovery import find_packs
from gas.testing.results import Result
from gas.testing.scenarios import run_scenario


def run_scenarios(
    path: str | os.PathLike[str], match: str = "", tasks: OwnTasks = ()
) -> Iterator[tuple[Path, Result | ContentError]]:
    """Run the scenarios under `path` whose names contain `match`, giving each with its pack.

    A pack or a scenario with mistakes gives a `ContentError`, and the rest still run.
    Raises `GasError` if there is no scenario.
    """
    if not isinstance(match, str):
        raise GasError(f"`match` is text, not {shown(match)}")
    found = False
    for pack in find_packs(path, tasks):
        if pack.content is None:
            found = True
            yield pack.path, ContentError(pack.problems)
            continue
        for name in pack.scenarios(path):
            if match.casefold() in name.casefold():
                found = True
                try:
                    for result in run_scenario(pack.content, name):
                        yield pack.path, result
                except ContentError as error:
                    yield pack.path, error
    if not found:
        advice = f" matches {shown(match)}" if match else "; write one as [scenarios.NAME]"
        raise GasError(f"no scenario under {shown(str(path))}{advice}")
