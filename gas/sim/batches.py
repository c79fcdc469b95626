"""The work that is handed to an executor: some runs, in every variant."""

from __future__ import annotations

import time
import traceback
from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Final
from uuid import uuid4

from attrs import field, frozen

from gas.errors import GasError
from gas.sim.fight import Fight, Result
from gas.sim.policies import Policy
from gas.sim.variants import Host, Setup, Variant

CHARTED_RUNS: Final = 100


@frozen
class Failure:
    """A run that raised an error. `replay` takes its `seed`."""

    run: int
    seed: int
    error: str


@frozen
class Job:
    """Jobs are equal by `token` alone, so a worker compiles each once, however often it is sent."""

    name: str = field(eq=False)
    variants: Sequence[Variant] = field(eq=False)
    policies: Mapping[str, Policy] = field(eq=False)
    host: Host = field(eq=False)
    seed: int = field(eq=False)
    token: str = field(factory=lambda: uuid4().hex)


@frozen
class Batch:
    """`rounds` has, for each run, what came of it in each variant."""

    rounds: list[list[Result | Failure]]
    seconds: float


def run_seed(seed: int, run: int) -> int:
    """Of at most 15 digits, which is what a spreadsheet keeps."""
    return int.from_bytes(blake2b(f"{seed}/{run}".encode(), digest_size=6).digest(), "little")


@lru_cache(maxsize=2)
def setups_of(job: Job) -> list[Setup]:
    return [each.set_up(job.name, job.policies, job.host) for each in job.variants]


def play_batch(job: Job, first: int, count: int) -> Batch:
    setups, started = setups_of(job), time.perf_counter()
    runs = range(first, first + count)
    rounds = [[_play(setup, run, run_seed(job.seed, run)) for setup in setups] for run in runs]
    return Batch(rounds, time.perf_counter() - started)


def _play(setup: Setup, run: int, seed: int) -> Result | Failure:
    try:
        return Fight(setup, seed, charted=run < CHARTED_RUNS).play()
    except Exception as error:
        return Failure(run, seed, error_text(error))


def error_text(error: BaseException) -> str:
    if isinstance(error, GasError):
        return str(error)
    return " ".join("".join(traceback.format_exception_only(type(error), error)).split())
