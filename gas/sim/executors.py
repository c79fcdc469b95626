"""Where batches run. Every place is a `concurrent.futures.Executor`."""

from __future__ import annotations

import concurrent.futures
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, Final

from attrs import field, frozen

from gas.errors import GasError, missing_extra, shown
from gas.sim.batches import Batch, Job, error_text, play_batch

_BATCH_SECONDS: Final = 0.2  # long enough to hide the sending, short enough to stop promptly
_BATCH_FIGHTS: Final = 250
_BATCHES_AHEAD: Final = 3  # for each worker, so that none waits for its next
_WINDOWS_WORKERS: Final = 61  # A process pool refuses more there.
_CONNECT_SECONDS: Final = 10
_WORKER_SECONDS: Final = 60  # A cluster that scales on demand may still be starting one.


class WorkersLost(GasError):
    """A batch could not be played at all."""


@frozen
class Workers:
    executor: Executor
    count: int  # besides this process
    reachable: Callable[[], bool] = field(default=lambda: True)


class _InProcess(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


def all_cores() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local(job: Job, jobs: int) -> Iterator[Workers]:
    if jobs == 1:
        yield Workers(_InProcess(), 0)
        return
    try:
        pickle.dumps((job.policies, job.host, job.variants[0].tasks))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        advice = "define policies, host functions and tasks at the top of a module, or use one job"
        raise GasError(f"other processes cannot be sent this: {error}; {advice}") from None
    if sys.platform == "win32":
        jobs = min(jobs, _WINDOWS_WORKERS)
    # On Ctrl-C the workers end at once, with no traceback, and this process reports.
    with concurrent.futures.ProcessPoolExecutor(
        jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)
    ) as pool:
        yield Workers(pool, jobs)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """Those of the dask scheduler at `address`."""
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise missing_extra("a cluster", "cluster") from None
    try:
        get_address_host_port(address, strict=False)  # A client with a bad one hangs as it closes.
    except (TypeError, ValueError):
        example = "tcp://127.0.0.1:8786"
        raise GasError(f"expected an address such as {example}, got {shown(address)}") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GasError(f"no dask scheduler answers at {shown(address)}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise GasError(f"the scheduler at {shown(address)} has no workers") from None
        threads = sum(client.nthreads().values())
        # A client that has lost its scheduler closes, and may leave its futures pending for ever.
        yield Workers(client.get_executor(pure=False), threads, lambda: client.status != "closed")


def batches(job: Job, runs: int, workers: Workers) -> Iterator[Batch]:
    """The runs in order. How they are split into batches never affects a result."""
    width = max(_BATCHES_AHEAD * workers.count, 1)
    waiting: deque[Future[Batch]] = deque()
    sent, size, most = 0, 1, max(_BATCH_FIGHTS // len(job.variants), 1)
    while sent < runs or waiting:
        try:
            while sent < runs and len(waiting) < width:
                count = max(min(size, (runs - sent) // width), 1)
                waiting.append(workers.executor.submit(play_batch, job, sent, count))
                sent += count
            while not concurrent.futures.wait([waiting[0]], timeout=0.5).done:
                if not workers.reachable():
                    raise GasError("the scheduler has gone")
            batch = waiting.popleft().result()
        except concurrent.futures.CancelledError:
            raise WorkersLost("the scheduler has gone, or cancelled the work") from None
        except Exception as error:
            raise WorkersLost(f"the workers failed: {error_text(error)}") from error
        fitting = _BATCH_SECONDS * len(batch.rounds) / max(batch.seconds, 1e-6)
        size = max(min(int(fitting), 4 * size, most), 1)
        yield batch
