"""The state of a world, its operations and its schedule."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import Counts
from gas.engine.actors.rules import ActorRule
from gas.engine.core.dice import Dice
from gas.engine.core.error_locations import RunawayError, explained
from gas.engine.core.instance import Hooks, Instance
from gas.engine.core.journal import EMPTY, History, Log, revert
from gas.engine.core.pack_rules import Rules
from gas.engine.listeners.dispatcher import Dispatcher
from gas.engine.listeners.records import Record
from gas.engine.time.flicks import FRAME, SECOND
from gas.engine.time.schedule import Schedule
from gas.errors import GasError

T = TypeVar("T")
Job = Callable[[], object]
Savepoint = tuple[int, int, list[Job], int, dict[Any, Job], int]

logger = logging.getLogger("gas")

CROWD = 16  # tasks or effects that cost about as much as one step
_ERRORS_LOGGED = 20
_ROUTINE = 100  # steps that an operation may take before any limit is looked at


class Kernel:
    """Runs operations so that each settles whole or is undone whole."""

    __slots__ = (
        *("rules", "seed", "now", "carry", "age", "spawned", "actors", "_turns", "_hooks"),
        *("host", "dice", "dispatcher", "no_counts", "history", "schedule"),
        *("log", "busy", "asking", "muted", "depth", "steps", "woken", "unsettled", "notices"),
        *(
            "errors",
            "due_now",
            "short_timers",
            "short_timers_since",
            "no_tag_lookup",
            "tape",
            "deferred",
        ),
        *("new_actor", "frame_steps", "frame_steps_in", "world", "redirects", "__weakref__"),
    )

    def __init__(self, rules: Rules, seed: int | str, host: Mapping[str, Callable[..., Any]]):
        self.rules = rules
        self.seed = seed
        self.now = 0
        self.carry = 0.0  # the part of a flick that steps of time have left over
        self.age = 0
        self.spawned = 0
        self.actors: dict[int, Actor] = {}
        self._turns: dict[str, int] = EMPTY
        self._hooks: Hooks = EMPTY

        self.host = dict(host)
        # Makes the blank actor for a `spawn` task, from its kind and the task's source.
        self.new_actor: Callable[[Kernel, ActorRule, Actor | None], Actor]
        self.world: Callable[[], object]  # a weak reference
        self.redirects: dict[str, str] = EMPTY  # of every reload so far, by case-folded old name
        self.dice = Dice()
        self.dispatcher = Dispatcher(self.actors)
        self.no_counts = Counts(rules.tags)  # shared by every actor that has never had a tag
        self.no_tag_lookup = self.no_counts.__getitem__
        self.history = History()
        self.tape: Any = None  # set while a replay is recorded
        self.schedule = Schedule()

        # The operation in progress.
        self.log: Log = []
        self.busy = False
        self.asking = False  # a host function is running
        self.muted = False  # cleaning up after an error: no more content may run
        self.depth = 0
        self.steps = 0
        self.woken: list[Job] = []  # reactions, due after the current task
        self.deferred: list[Job] | None = None  # while live values are catching up
        self.unsettled: dict[Any, Job] = {}  # due at the end of the operation
        self.notices: list[Record] = []

        self.errors: list[Exception] | None = None  # a list while time is passing
        self.due_now = False
        self.short_timers = 0
        self.short_timers_since = 0
        self.frame_steps = 0
        self.frame_steps_in: tuple[object, int] = (None, 0)  # a call, by its `errors`, and a frame

    def __reduce__(self) -> NoReturn:
        raise GasError("snapshots, traces and subscriptions stay with their world; leave them out")

    @property
    def seconds(self) -> float:
        return self.now / SECOND

    def operate(self, action: Callable[..., T], *arguments: Any) -> T:
        """Run `action` as one operation, then tell listeners."""
        if self.busy:
            return self._operate_within(action, arguments)
        self.busy = True
        self.steps = 0
        age = self.age
        try:
            result = action(*arguments) if arguments else action()  # The second form is cheaper.
            if self.woken or self.unsettled:
                self._settle()
        except BaseException as error:
            self.busy = False
            self.undo((0, age, [], 0, {}, 0))
            raise explained(error) from error.__cause__
        self.busy = False
        if self.history.recording:
            self.history.keep(self.log)
        self.log.clear()
        if self.notices or self.due_now:
            self._follow_up()
        return result

    def _operate_within(self, action: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        """A game's own task has called in. It may catch an error, so that too is undone whole."""
        if self.asking:
            raise GasError("a host function may read the world but not change it")
        savepoint = self.savepoint()
        try:
            self.enter()
            result = action(*arguments)
            self.react()
            self.depth -= 1
        except BaseException:
            self.undo(savepoint)
            raise
        return result

    def probe(self, action: Callable[..., T], *arguments: Any) -> T:
        """The result of `action`, with nothing changed."""
        savepoint, was_busy = self.savepoint(), self.busy
        self.busy, self.steps = True, self.steps * was_busy
        try:
            return action(*arguments)
        except Exception as error:
            raise explained(error) from error.__cause__
        finally:
            self.busy = was_busy
            self.undo(savepoint)

    def savepoint(self) -> Savepoint:
        woken, unsettled = self.woken.copy(), self.unsettled.copy()
        return len(self.log), self.age, woken, len(self.notices), unsettled, self.depth

    def undo(self, savepoint: Savepoint) -> None:
        written, self.age, self.woken, noticed, self.unsettled, self.depth = savepoint
        del self.notices[noticed:]
        if len(self.log) > written:
            entries = self.log[written:]
            del self.log[written:]
            self.rederive(revert(entries))

    def rederive(self, written: Log) -> Iterable[Instance]:
        """Bring the schedule into line with state that was put back. Returns what was touched."""
        touched: dict[Instance, None] = {}
        for target, key, _ in written:
            if key == "_clock":
                touched.update(dict.fromkeys(target._timers()))
            elif key == "_alive":
                self.dispatcher.tune(target)
            elif isinstance(target, Instance):
                touched[target] = None
        if touched:
            was_busy, self.busy = self.busy, False
            for instance in touched:
                instance.reschedule()
            self.busy = was_busy
        return touched

    def enter(self) -> None:
        """Go one level deeper into rules causing rules. The caller takes one off `depth` after."""
        self.depth += 1
        self.steps += 1
        if self.depth > limits.NESTING:
            raise RunawayError(f"rules are nested more than {limits.NESTING} deep")
        if self.steps > _ROUTINE:
            self._charge_frame(1)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _ROUTINE:
            self._charge_frame(steps)

    def spend_on_crowd(self, effects: int) -> None:
        """Pay for going through an actor's effects. The game's own queries are free."""
        if self.busy:
            self.spend(effects // CROWD)

    def _charge_frame(self, steps: int) -> None:
        """A frame's timers share a budget too, or many of them could each take all of theirs."""
        if self.steps > limits.STEPS:
            raise RunawayError(f"more than {limits.STEPS:,} steps were taken at one instant")
        if self.errors is None or self.muted:
            return
        call, frame = self.frame_steps_in
        if call is not self.errors or frame != self.now // FRAME:
            self.frame_steps, self.frame_steps_in = 0, (self.errors, self.now // FRAME)
        self.frame_steps += steps
        if self.frame_steps > (most := limits.FRAME_STEPS + 5000 * len(self.actors)):
            raise RunawayError(f"timers took more than {most:,} steps in one frame")

    def react(self) -> None:
        """Run the reactions that are queued, and those that they cause."""
        outer = self.deferred
        deferred: list[Job] = []
        try:
            while self.woken or deferred:
                if self.woken:
                    jobs, self.woken, self.deferred = self.woken, [], deferred
                else:
                    jobs, self.deferred = [deferred.pop(0)], None
                self.steps += len(jobs)
                if self.steps > limits.STEPS:
                    names = dict.fromkeys(repr(getattr(job, "__self__", job)) for job in jobs[:8])
                    raise RunawayError(f"conditions keep switching one another: {', '.join(names)}")
                if self.steps > _ROUTINE:
                    self._charge_frame(len(jobs))
                for job in jobs:
                    job()
        finally:
            self.deferred = outer

    def defer(self, job: Job) -> bool:
        """Hold back a reaction that may run tasks until live values are current. False: go on."""
        if self.deferred is not None:
            self.deferred.append(job)
        return self.deferred is not None

    def _settle(self) -> None:
        self.react()
        while self.unsettled:
            jobs, self.unsettled = self.unsettled, {}
            self.spend(len(jobs))
            for job in jobs.values():
                job()
            self.react()

    def _follow_up(self) -> None:
        """Tell listeners, and fire the timers that the operation made due at once."""
        if self.notices:
            notices, self.notices = self.notices, []
            self.dispatcher.post(notices)
        if self.dispatcher.delivering:
            return
        if self.errors is not None:
            self.due_now = False
            self.dispatcher.deliver(self.errors)
            return
        errors = self.errors = []
        try:
            self.dispatcher.deliver(errors)
            if self.due_now:
                self.run_timers(self.now)
        finally:
            self.errors = None
        _raise_first(errors)

    def require_rest(self, doing: str) -> None:
        if self.busy or self.errors is not None or self.dispatcher.delivering:
            raise GasError(f"a listener, cue handler, host function or task may not {doing}")

    @contextmanager
    def passing_time(self, doing: str) -> Iterator[None]:
        """Hold errors back until time has finished passing."""
        self.require_rest(doing)
        errors = self.errors = []
        try:
            yield
        finally:
            self.errors = None
        _raise_first(errors)

    def advance(self, end: int, carry: float) -> None:
        if self.busy or self.errors is not None or self.dispatcher.delivering:
            self.require_rest("tick")
        self.carry = carry
        if self.schedule.soonest() > end:
            self.now = end
            return
        errors = self.errors = []
        try:
            self.run_timers(end)
        finally:
            self.errors = None
        self.now = end
        if errors:
            _raise_first(errors)

    def run_timers(self, end: int) -> None:
        schedule = self.schedule
        near = schedule.near
        while near[0][0] <= end if near else schedule.draw_near(end):
            due, phase, _, timer = near.popleft()
            if timer.due != due or timer.phase != phase:
                continue
            timer.due = None
            self.now = due
            if timer.armed_clock is not timer.owner._clock and timer.world_due() > due:
                timer.reschedule()  # Its clock has slowed since it was armed.
                continue
            try:
                self.operate(timer.fire)
            except Exception as error:
                self._abandon(timer, error)
            except BaseException:
                timer.reschedule()
                raise
        self.due_now = False

    def _abandon(self, timer: Instance, error: Exception) -> None:
        """End the owner of a failed timer: with its hooks if they work, or else without."""
        assert self.errors is not None
        self.errors.append(error)
        quietly = self._fail_quietly
        endings = (None, self._settle, self._settle_what_can)
        attempts: Any = (timer.fail,), *((quietly, timer, each) for each in endings)
        for attempt in attempts:
            try:
                self.operate(*attempt)
                return
            except Exception as further:
                self.errors.append(further)
        timer.arm(None, None, 0)

    def _fail_quietly(self, timer: Instance, settle: Job | None) -> None:
        self.muted = True
        try:
            timer.fail()
            if settle:
                settle()
        finally:
            self.muted = False

    def _settle_what_can(self) -> None:
        """Skip the reactions that fail. Each has an equal share of an operation's steps."""
        jobs = [*self.woken, *self.unsettled.values()]
        self.woken, self.unsettled = [], {}
        for job in jobs:
            self.steps = limits.STEPS - limits.STEPS // len(jobs)
            self.woken.append(job)
            try:
                self.operate(self._settle)
            except Exception:
                self.woken.clear()

    def count_short_timer(self, due: int) -> int:
        """Count a very short timer: an endless run of them would stop time from passing."""
        if not 0 <= self.now - self.short_timers_since < FRAME:
            self.short_timers, self.short_timers_since = 0, self.now
        if self.errors is None:
            self.short_timers = 0  # The game's own calls are not a loop in the rules.
        self.short_timers += self.busy
        if self.short_timers > limits.SHORT_TIMERS + 10 * len(self.actors):
            self.short_timers = 0
            raise RunawayError("timers keep starting one another with almost no time between")
        if due > self.now:
            return due
        self.due_now = True
        return self.now


def _raise_first(errors: list[Exception]) -> None:
    if not errors:
        return
    for further in errors[1:_ERRORS_LOGGED]:
        logger.error("a further error in the same call: %s", further)
    if len(errors) > _ERRORS_LOGGED:
        logger.error("and %d more errors in the same call", len(errors) - _ERRORS_LOGGED)
    raise errors[0]
