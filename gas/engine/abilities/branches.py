"""Where a running ability has got to: its branches, and the waits that they are paused at.

A task list with waits is compiled into blocks. A block returns the next one, or None once the
branch is paused or over, so all that a wait must keep is its place in the list.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from attrs import evolve

from gas import limits
from gas.engine.abilities.rules import Block, WaitRule
from gas.engine.actors.actor import Actor
from gas.engine.core.causes import Cause
from gas.engine.core.fields import (
    Reading,
    Ref,
    Values,
    derived,
    parent,
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, ENDED, WAIT, Instance, notify
from gas.engine.core.journal import EMPTY, Transient, put, put_entry, without
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import GameplayEvent
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND, to_flicks
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run


@stateful()
class Branch(Transient):
    """One thread of an ability's tasks."""

    LIFE_FIELD = "state"

    run: Run = parent()
    parent: Ref[Branch] | None = saved(None, visible_to="everyone")
    state: int = derived(ACTIVE)
    locals: Values = saved(EMPTY, visible_to="everyone")  # loop positions, and what waits noted
    pause: Pause | None = saved(None, visible_to="everyone")

    def assign(self, name: str, value: object) -> None:
        put_entry(self.run.owner._kernel.log, self, "locals", name, value)

    def children(self) -> list[Branch]:
        return [branch for branch in self.run.branches if branch.parent is self]

    def stop(self, reason: str) -> None:
        if self.state:
            run = self.run
            log = run.owner._kernel.log
            log += (self, "state", self.state), (run, "branches", run.branches)
            self.state = ENDED
            run.branches = () if len(run.branches) == 1 else without(run.branches, self)
            if run.branches:
                for child in self.children():
                    child.stop(reason)
            if self.pause is not None:
                self.pause.close(reason)

    def finish(self) -> None:
        """Its tasks have run out."""
        self.stop("finished")
        if self.parent is None:
            self.run.complete()
        elif isinstance(self.parent.pause, Join):
            self.parent.pause.child_finished()


@stateful()
class Pause(Instance):
    """A branch that is waiting."""

    rule: WaitRule = saved(key="place", visible_to="everyone")
    branch: Branch = parent()
    started: Reading = saved(visible_to="everyone")

    def settle_in(self, branch: Branch, rule: WaitRule) -> None:
        owner = branch.run.owner
        self.rule, self.branch = rule, branch
        self.started = reading(owner, rule.clock)
        self.begin(owner)
        owner._kernel.log.append((branch, "pause", branch.pause))
        branch.pause = self

    def cause(self) -> Cause:
        return self.branch.run.cause()

    def elapsed(self) -> float:
        return (reading(self.owner, self.rule.clock) - self.started) / SECOND

    def remaining(self) -> float:
        """Seconds until it ends by itself, if nothing else ends it."""
        return math.inf

    def has_due_hooks(self) -> bool:
        """Whether it has tasks for this instant that must run even if its run ends first."""
        return False

    def run_due_hooks(self) -> None:
        """Run those tasks."""

    def close(self, reason: str) -> None:
        """Stop waiting, without going on."""
        self.retire()
        self.owner._kernel.log.append((self.branch, "pause", self.branch.pause))
        self.branch.pause = None

    def resume(self, woke: str, event: GameplayEvent | None = None) -> None:
        if self.state:
            self.close("finished")
            if event is not None or self.branch.run.rule.notes_waits:
                self.note(woke, event)
            drive(self.branch, self.rule.resume)

    def note(self, woke: str, event: GameplayEvent | None = None) -> None:
        """Leave the branch what its later tasks may read about this wait."""
        branch = self.branch
        if branch.run.rule.notes_waits:
            noted = {**branch.locals, "woke": woke, "waited": self.elapsed()}
            put(self.owner._kernel.log, branch, "locals", noted)
        if event is not None:
            branch.assign("event", evolve(event, fields=event.fields.copy()))

    def fail(self) -> None:
        self.branch.run.end("error")

    def can_skip(self) -> bool:
        ability = self.branch.run.rule
        return ability.allowed is not None and ability.name in self.owner._standby

    def skip(self) -> None:
        """A passive whose tasks failed starts again, rather than being gone for good."""
        self.arm(None, None, WAIT)
        self.owner._kernel.woken += self.fail, self.owner._standby[self.branch.run.rule.name].wake

    def __repr__(self) -> str:
        return f"{self.branch.run} at {self.rule.place}"


@stateful("wait")
class Wait(Pause):
    """Waits for whichever comes first: a time, an event, a condition, release or a target."""

    ends: Reading | None = saved(None, visible_to="everyone")
    subject: Actor = saved(visible_to="everyone")  # whose events it hears

    def name(self) -> str | None:
        rule = self.rule
        return self.branch.locals.get(rule.name_key, rule.name) if rule.name_key else rule.name

    def read_conditions(self) -> None:
        self.holds()

    def remaining(self) -> float:
        if self.ends is None:
            return math.inf
        return max(self.ends - reading(self.owner, self.rule.clock), 0) / SECOND

    def next_due(self) -> tuple[str | None, int | None, int]:
        return self.rule.clock, self.ends, WAIT

    def hook_up(self) -> None:
        for key in self.rule.keys:
            self.link(
                self.owner._kernel if self.rule.worldwide else self.subject, key, (self.rule,)
            )

    def fire(self) -> None:
        self.resume("time")

    def wake(self) -> None:
        owner = self.owner
        if self.state and owner._alive and self.holds() and not owner._kernel.defer(self.wake):
            run = self.branch.run
            if run.rule.interrupted and run.rule.interrupted(run):
                run.end("interrupted")  # The same change may have done both.
            else:
                self.resume("until")

    def holds(self) -> bool:
        return bool(self.rule.until and self.rule.until(self.branch.run, self.branch, self))

    def hear(self, event: GameplayEvent, payload: object) -> None:
        if not self.rule.where or self.rule.where(self.branch.run, self.branch, event):
            self.resume("event", event)

    def retime(self, remaining: float) -> None:
        if self.state and self.ends is not None:
            ends = reading(self.owner, self.rule.clock) + max(to_flicks(remaining), 0)
            put(self.owner._kernel.log, self, "ends", ends)
            self.reschedule()


@stateful("join")
class Join(Pause):
    """Waits for the branches of a `parallel` or `race`."""

    starting: bool = derived(False)  # true only within an operation

    def child_finished(self) -> None:
        if self.rule.race:
            for child in self.branch.children():
                child.stop("cancelled")
        if not self.starting and self.state and not self.branch.children():
            self.close("finished")
            drive(self.branch, self.rule.resume)


def sprout(run: Run, forked_from: Branch | None) -> Branch:
    if len(run.branches) >= limits.RUN_BRANCHES:
        raise GasError(f"{run} has {limits.RUN_BRANCHES:,} branches, which is the limit")
    log = run.owner._kernel.log
    branch = Branch()
    branch.run, branch.parent, branch.state, branch.pause = run, forked_from, ACTIVE, None
    if forked_from:
        branch.locals = forked_from.locals
    else:
        branch.locals = {"event": run.event} if run.event else EMPTY
    log += (branch, "state", None), (run, "branches", run.branches)
    run.branches += (branch,)
    return branch


def drive(branch: Branch, block: Block | None) -> None:
    """Run a branch until it is paused or over."""
    run = branch.run
    kernel = run.owner._kernel
    kernel.descend()
    try:
        if kernel.muted and branch.state:
            run.end("error")  # It can neither go on now nor be woken again.
        while block is not None and branch.state:
            block = block(run, branch)
    finally:
        kernel.depth -= 1


@helper
def wait(
    branch: Branch, rule: WaitRule, subject: Actor, seconds: float | None, kind: type[Wait] = Wait
) -> Block | None:
    """Pause a branch. If there is nothing to wait for, returns the block to go on with."""
    run, pause = branch.run, kind()
    pause.subject, pause.ends = subject, None
    pause.settle_in(branch, rule)
    if rule.until and pause.holds():
        woke = "until"
    elif rule.release and run.released:
        woke = "release"
    elif seconds is not None and seconds <= 0:
        woke = "time"
    else:
        if seconds is not None:
            pause.ends = pause.started + to_flicks(seconds)
            pause.arm(rule.clock, pause.ends, WAIT)
        if rule.keys:
            pause.hook_up()
        if rule.target:
            run.report("targeting")
            notify(run.owner, ABILITIES_CHANGE)
        return None
    pause.close("finished")
    pause.note(woke)
    return rule.resume


@helper
def fork(branch: Branch, rule: WaitRule, blocks: tuple[Block, ...]) -> Block | None:
    """Start branches side by side. If they end at once, returns the block to go on with."""
    join = Join()
    join.starting = True
    join.settle_in(branch, rule)
    children = [sprout(branch.run, branch) for _ in blocks]
    for child, block in zip(children, blocks, strict=True):
        drive(child, block)
    join.starting = False
    if not join.state or branch.children():
        return None
    join.close("finished")
    return rule.resume


@helper
def select_waits(actor: Actor, name: str) -> list[Wait]:
    pauses = [pause for run in actor._runs for pause in run.waits()]
    return [pause for pause in pauses if isinstance(pause, Wait) and pause.name() == name]


@helper
def name_or(value: object, otherwise: str) -> str:
    return value if isinstance(value, str) else otherwise
