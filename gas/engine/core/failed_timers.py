"""What becomes of a timer whose operation failed and was undone.

It must not fire again at the same instant, and as little as possible should be lost. So it is
first asked to move on without running any content. Only if it cannot does its owner end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from gas import limits
from gas.engine.core.error_locations import RunawayError, explained
from gas.engine.core.instance import Instance

if TYPE_CHECKING:
    from gas.engine.core.kernel import Kernel

Step = Callable[[], object]


def clean_up(kernel: Kernel, timer: Instance, error: Exception) -> None:
    error = explained(error)
    kernel.held_errors.append(error)
    for attempt in _attempts(kernel, timer, error):
        try:
            kernel.operate(attempt)
            return
        except Exception as further:
            kernel.held_errors.append(further)
    timer.arm(None, None, 0)


def _attempts(kernel: Kernel, timer: Instance, error: Exception) -> Iterator[Step]:
    """From the one that loses least to the one that is surest to work."""
    # Rules that ran away would only do so again, and take a whole budget of steps each time.
    if not isinstance(error, RunawayError) and timer.can_skip():
        yield partial(_muted, kernel, timer.skip)
    yield timer.fail
    yield partial(_muted, kernel, timer.fail)
    yield partial(_muted, kernel, timer.fail, kernel.settle)
    yield partial(_muted, kernel, timer.fail, partial(_settle_what_can, kernel))


def _muted(kernel: Kernel, *steps: Step) -> None:
    kernel.muted = True
    try:
        for step in steps:
            step()
    finally:
        kernel.muted = False


def _settle_what_can(kernel: Kernel) -> None:
    """Skip the reactions that fail. Each has an equal share of an operation's steps."""
    jobs = [*kernel.woken, *kernel.unsettled.values()]
    kernel.woken, kernel.unsettled = [], {}
    for job in jobs:
        kernel.steps = limits.STEPS - limits.STEPS // len(jobs)
        kernel.woken.append(job)
        try:
            kernel.operate(kernel.settle)
        except Exception:
            kernel.woken.clear()
