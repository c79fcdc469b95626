"""One row for each run, and writing them as CSV."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from typing import Any, TextIO

from gas.errors import printable
from gas.sim.batches import Failure
from gas.sim.collecting import Collector
from gas.sim.fight import Result
from gas.sim.metrics import is_optional, metric_name


class Rows:
    """A failed run has a row too, with its error and no figures."""

    def __init__(self, collectors: Sequence[Collector], file: TextIO | None, keep: bool) -> None:
        self.kept: list[dict[str, Any]] = []
        self._keep = keep
        self._metrics = {metric_name(key): key for each in collectors for key in each.headlines}
        variant = ["variant"] if len(collectors) > 1 else []
        self._columns = [*variant, "run", "seed", "outcome", "winner", *self._metrics, "error"]
        self._writer = csv.writer(file) if file else None
        if self._writer:
            self._writer.writerow(map(_cell, self._columns))

    def add(self, label: str, run: int, seed: int, result: Result | Failure) -> None:
        if not (self._keep or self._writer):
            return
        known: dict[str, Any] = {"variant": label, "run": run, "seed": seed}
        if isinstance(result, Failure):
            known |= {"outcome": "error", "error": result.error}
        else:
            known |= {"outcome": result.outcome, "winner": result.winner}
            for name, key in self._metrics.items():
                known[name] = result.figures.get(key, None if is_optional(key) else 0.0)
        row = {column: known.get(column) for column in self._columns}
        if self._keep:
            self.kept.append(row)
        if self._writer:
            self._writer.writerow(map(_cell, row.values()))


def _cell(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
