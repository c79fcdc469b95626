"""Adding up runs. They are always added in order, so sums do not depend on who played them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Final
from uuid import uuid4

from attrs import evolve

from gas.sim.batches import Failure, Job, run_seed
from gas.sim.examples import Example, Examples
from gas.sim.fight import Result, Timeline
from gas.sim.fight_stats import Key
from gas.sim.metrics import RATES, headlines, is_optional, metric_name
from gas.sim.plan import Plan
from gas.sim.results import Report
from gas.sim.statistics import Difference, Moments, Summary, Tally
from gas.sim.variants import Variant

_DURATION: Final = ("duration",)
_FAILURES_KEPT: Final = 20
_TIMELINE_POINTS: Final = 300
_ROUNDING: Final = 1e-9


class Collector:
    """The runs of one variant, and how they differ from the same runs of the baseline."""

    def __init__(self, job: Job, variant: Variant, plan: Plan, metric: Key) -> None:
        self.label, self.plan, self.metric = variant.label, plan, metric
        self._job = evolve(job, variants=[variant], token=uuid4().hex)
        self._examples = Examples()
        self.headlines = list(dict.fromkeys([*headlines(plan), metric]))
        self.runs = self.failed = 0
        self._failures: list[Failure] = []
        self._timelines: list[Timeline] = []
        self._tallies: defaultdict[Key, Tally] = defaultdict(Tally)
        self._pairs = 0
        self._gaps: defaultdict[Key, Moments] = defaultdict(Moments)

    def add(self, result: Result | Failure) -> None:
        if isinstance(result, Failure):
            self.failed += 1
            if len(self._failures) < _FAILURES_KEPT:
                self._failures.append(result)
            return
        run, duration = self.runs + self.failed, result.figures[_DURATION]
        if self._examples.wants(duration):
            self._examples.add(Example(run, run_seed(self._job.seed, run), duration))
        self.runs += 1
        tallies = self._tallies
        for key, value in result.figures.items():
            tallies[key].add(value)
        if timeline := result.timeline:
            stride = len(timeline) // _TIMELINE_POINTS + 1
            self._timelines.append([*timeline[:-1:stride], timeline[-1]])

    def pair(self, baseline: Result | Failure, result: Result | Failure) -> None:
        if isinstance(baseline, Result) and isinstance(result, Result):
            self._pairs += 1
            old, new = baseline.figures, result.figures
            for key in old | new:
                if not is_optional(key) or (key in old and key in new):
                    was = old.get(key, 0.0)
                    gap = new.get(key, 0.0) - was
                    self._gaps[key].add(gap if abs(gap) > _ROUNDING * abs(was) else 0.0)

    def summary(self, key: Key) -> Summary | None:
        tally = self._tallies[key]
        tally.pad(0 if is_optional(key) else self.runs)
        if not tally.n:
            return None
        found = tally.summary(key[0] in RATES)
        signed = key[0] == "health" or key[0] in self.plan.measures
        return found if signed or found.low is None else evolve(found, low=max(found.low, 0.0))

    def difference(self, key: Key) -> Difference | None:
        gaps = self._gaps[key]
        gaps.pad(0 if is_optional(key) else self._pairs)
        return gaps.difference(key[0] in RATES) if gaps.n else None

    def _keys(self, seen: Iterable[Key]) -> list[Key]:
        return list(dict.fromkeys([*self.headlines, *sorted(seen)]))

    def differences(self) -> dict[str, Difference]:
        return {
            metric_name(key): gap for key in self._keys(self._gaps) if (gap := self.difference(key))
        }

    def report(self, **shared: Any) -> Report:
        cast = self.plan.cast
        summaries = {key: each for key in self._keys(self._tallies) if (each := self.summary(key))}
        return Report(
            label=self.label,
            runs=self.runs,
            failed=self.failed,
            failures=tuple(self._failures),
            teams={team: [r.name for r in cast if r.team == team] for team in self.plan.teams},
            cast=[role.name for role in cast],
            summaries=summaries,
            counts={key: self._tallies[key].counts for key in self.headlines},
            timelines=self._timelines,
            examples=self._examples.chosen(summaries[_DURATION].p50) if self.runs else {},
            job=self._job,
            **shared,
        )
