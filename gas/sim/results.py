"""What the simulator answers with."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from attrs import asdict, field, frozen

from gas.errors import GasError, unknown
from gas.outputs import FilePath
from gas.sim.batches import Failure, Job, setups_of
from gas.sim.examples import Example
from gas.sim.fight import Timeline
from gas.sim.fight_stats import Key
from gas.sim.metrics import metric_name
from gas.sim.statistics import Difference, Summary

StudyKind = Literal["comparison", "sweep", "weights", "builds"]


@frozen(kw_only=True, repr=False)
class Outcome:
    """What a report and a study share.

    `stopped` says why it ended: runs, precision, interrupted, or what went wrong with the workers.
    """

    name: str
    seed: int
    metric: str
    stopped: str
    rows: Sequence[Mapping[str, Any]] = ()

    @property
    def reports(self) -> list[Report]:
        """The report of each version that was played."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The results as plain data. They hold no timings, so equal seeds give equal data."""
        head = {"simulation": self.name, "seed": self.seed}
        return head | {"metric": self.metric, "stopped": self.stopped}

    def to_json(self) -> str:
        """`to_dict` as JSON text."""
        return json.dumps(self.to_dict(), indent=2)

    def to_html(self) -> str:
        """One page with tables and charts, which needs no other file. Needs the `plots` extra."""
        from gas.sim.page import page

        return page(self)

    def write_html(self, path: FilePath) -> None:
        """Write `to_html`, with links to the viewer's pages of the `examples`, put beside it."""
        from gas.sim.page import write_pages

        write_pages(self, path)

    def __repr__(self) -> str:
        from gas.sim.terminal import text

        return text(self)


@frozen(kw_only=True, repr=False)
class Report(Outcome):
    """The runs of one version of a fight. `report["win.mage"]` is a metric's `Summary`.

    `runs` counts results only. `failed` counts the runs that raised, and `failures` has the first.
    """

    label: str
    runs: int
    failed: int
    failures: Sequence[Failure]
    teams: Mapping[str, Sequence[str]]  # with their fighters
    cast: Sequence[str]
    summaries: Mapping[Key, Summary]
    counts: Mapping[Key, Mapping[float, int]] = field(eq=False)  # of each value, for histograms
    timelines: Sequence[Timeline]
    examples: Mapping[str, Example]  # the shortest, a typical and the longest run
    _job: Job = field(eq=False)  # to play those again

    @property
    def reports(self) -> list[Report]:
        """Only itself."""
        return [self]

    @property
    def metrics(self) -> dict[str, Summary]:
        """Every metric that had a value, by name."""
        return {metric_name(key): summary for key, summary in self.summaries.items()}

    def __getitem__(self, metric: str) -> Summary:
        metrics = self.metrics
        if not isinstance(metric, str) or metric not in metrics:
            raise GasError(unknown("metric", metric, metrics, "no run had a value for it"))
        return metrics[metric]

    def run_html(self, seed: int) -> str:
        """The viewer's page of the run that has this seed, which needs no other file."""
        from gas.sim.replaying import run_feed
        from gas.view.page import page

        return page(run_feed(setups_of(self._job)[0], self.name, seed))

    def to_dict(self) -> dict[str, Any]:
        """The results as plain data. They hold no timings, so equal seeds give equal data."""
        return super().to_dict() | self._own_data()

    def _own_data(self) -> dict[str, Any]:
        return {
            "runs": self.runs,
            "failed": self.failed,
            "failures": [asdict(failure) for failure in self.failures],
            "teams": {team: list(fighters) for team, fighters in self.teams.items()},
            "metrics": {name: asdict(summary) for name, summary in self.metrics.items()},
        }


@frozen(kw_only=True)
class Change:
    """One version in a study. `differences` are from the baseline, by metric.

    `values` are the numbers that a sweep set, or the step by which an attribute was raised.
    """

    label: str
    values: Mapping[str, float]
    report: Report
    differences: Mapping[str, Difference]


@frozen(kw_only=True, repr=False)
class Study(Outcome):
    """Versions of a fight, played on the same seeds. `kind` says what made the versions."""

    kind: StudyKind
    baseline: Report
    changes: Sequence[Change]

    @property
    def reports(self) -> list[Report]:
        """The baseline's report, then that of each change."""
        return [self.baseline, *(change.report for change in self.changes)]

    @property
    def weights(self) -> dict[str, Difference]:
        """For a study of weights: what one point of each attribute adds to `metric`."""
        weights = {}
        for change in self.changes if self.kind == "weights" else ():
            ((attribute, step),) = change.values.items()
            if whole := change.differences.get(self.metric):
                ends = [end / step for end in (whole.low, whole.high) if end is not None]
                low, high = min(ends, default=None), max(ends, default=None)
                weights[attribute] = Difference(whole.n, whole.mean / step, low, high)
        return weights

    def to_dict(self) -> dict[str, Any]:
        """The results as plain data. They hold no timings, so equal seeds give equal data."""
        changes = [
            {"label": each.label, "values": dict(each.values), **each.report._own_data()}
            | {"differences": _plain(each.differences)}
            for each in self.changes
        ]
        baseline = {"label": self.baseline.label, **self.baseline._own_data()}
        data = super().to_dict() | {"kind": self.kind, "baseline": baseline, "changes": changes}
        return data | ({"weights": _plain(self.weights)} if self.kind == "weights" else {})


def _plain(differences: Mapping[str, Difference]) -> dict[str, Any]:
    return {
        name: asdict(each) | {"within_noise": each.within_noise}
        for name, each in differences.items()
    }
