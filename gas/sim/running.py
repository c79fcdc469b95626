"""Playing the runs of one or more variants, until there are enough."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Final, TextIO, TypeVar

from attrs import Factory, field, frozen

from gas import limits
from gas.api.checks import check_hooks
from gas.engine.core.values import as_int, number
from gas.errors import GasError, shown
from gas.sim import executors
from gas.sim.batches import Batch, Job, run_seed, setups_of
from gas.sim.collecting import Collector
from gas.sim.metrics import find_metric, metric_name
from gas.sim.policies import Policy
from gas.sim.rows import Rows
from gas.sim.variants import Host, Variant

T = TypeVar("T")

_RUNS: Final = 1_000
_RUNS_FOR_PRECISION: Final = 100_000
_PRECISION_EVERY: Final = 100  # runs; fewer would judge the spread on too little
_MOST_JOBS: Final = 1_024


def _whole(value: T) -> T | int:
    """Any integer, such as NumPy's, as an `int`. Anything else is left to be refused."""
    whole = as_int(value)
    return value if whole is None else whole


@frozen(kw_only=True)
class Options:
    """The keywords that `simulate`, `compare`, `sweep` and `weights` share."""

    runs: int | None = field(default=None, converter=_whole)
    seed: int = field(default=0, converter=_whole)
    metric: str | None = None
    precision: float | None = None
    jobs: int = field(default=1, converter=_whole)
    cluster: str | None = None
    executor: Executor | None = None
    policies: Mapping[str, Policy] = Factory(dict)
    host: Host = Factory(dict)
    keep_rows: bool = False
    csv: TextIO | None = None
    progress: Callable[[int, int], object] | None = None

    def __attrs_post_init__(self) -> None:
        for name, count, most in (
            ("runs", self.runs, limits.SIM_RUNS),
            ("jobs", self.jobs, _MOST_JOBS),
        ):
            if count is not None and not (type(count) is int and 1 <= count <= most):
                raise GasError(f"{name} is a whole number from 1 to {most:,}, not {shown(count)}")
        if type(self.seed) is not int:
            raise GasError(f"a seed must be a whole number, not {shown(self.seed)}")
        if self.precision is not None and number(self.precision, "the precision") <= 0:
            raise GasError(f"the precision must be above 0, not {self.precision:g}")
        if self.cluster is not None and self.executor is not None:
            raise GasError("give a cluster or an executor, not both")
        check_hooks(progress=self.progress)
        if self.csv is not None and not hasattr(self.csv, "write"):
            raise GasError(f"csv takes an open text file, not {shown(self.csv)}")


class Series:
    """Every variant is played on every seed. The first is the baseline of the others."""

    def __init__(self, name: str, variants: Sequence[Variant], options: Options) -> None:
        self._options, self._done = options, 0
        self._runs = options.runs or (_RUNS_FOR_PRECISION if options.precision else _RUNS)
        self._job = Job(name, variants, options.policies, options.host, options.seed)
        plans = [setup.plan for setup in setups_of(self._job)]
        self._metric = find_metric(plans[0], options.metric)
        for plan in plans:
            find_metric(plan, metric_name(self._metric))
        self.collectors = [
            Collector(self._job, variant, plan, self._metric)
            for variant, plan in zip(variants, plans, strict=True)
        ]
        self._rows = Rows(self.collectors, options.csv, options.keep_rows)

    def play(self) -> dict[str, Any]:
        """Returns the fields that every `Outcome` has."""
        try:
            stopped = self._play()
        except KeyboardInterrupt:
            stopped = "interrupted"
        except executors.WorkersLost as error:
            if not self._done:
                raise
            stopped = str(error)
        about = {
            "name": self._job.name,
            "seed": self._job.seed,
            "metric": metric_name(self._metric),
        }
        return about | {"stopped": stopped, "rows": self._rows.kept}

    def _play(self) -> str:
        progress = self._options.progress
        with self._workers() as workers:
            for batch in executors.batches(self._job, self._runs, workers):
                with _interruption_held():
                    if self._add(batch):
                        return "precision"
                if progress:
                    progress(self._done, self._runs)
        return "runs"

    def _workers(self) -> AbstractContextManager[executors.Workers]:
        options = self._options
        if options.executor is not None:
            return nullcontext(executors.Workers(options.executor, options.jobs))
        if options.cluster is not None:
            return executors.cluster(options.cluster)
        return executors.local(self._job, min(options.jobs, self._runs))

    def _add(self, batch: Batch) -> bool:
        """True once the precision is reached. The rest of the batch is then left out."""
        for results in batch.rounds:
            seed = run_seed(self._job.seed, self._done)
            for collector, result in zip(self.collectors, results, strict=True):
                collector.add(result)
                if collector is not self.collectors[0]:
                    collector.pair(results[0], result)
                self._rows.add(collector.label, self._done, seed, result)
            self._done += 1
            if self._done % _PRECISION_EVERY == 0 and self._is_precise():
                return True
        return False

    def _is_precise(self) -> bool:
        precision, (baseline, *others) = self._options.precision, self.collectors
        if precision is None:
            return False
        gaps: list[Any] = [each.difference(self._metric) for each in others]
        return all(
            each is not None
            and each.n >= _PRECISION_EVERY
            and (each.high or 0.0) - (each.low or 0.0) <= 2 * precision
            for each in gaps or [baseline.summary(self._metric)]
        )


@contextmanager
def _interruption_held() -> Iterator[None]:
    """Ctrl-C waits for the block to end, so that no run is half counted."""
    in_charge = threading.current_thread() is threading.main_thread()
    if not in_charge or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    heard = []
    signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if heard:
        raise KeyboardInterrupt
