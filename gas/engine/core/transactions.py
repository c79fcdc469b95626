"""Running operations, so that each one settles whole or is undone whole."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

from gas import limits
from gas.engine.core.budgets import ROUTINE, Budgets
from gas.engine.core.dice import Dice
from gas.engine.core.error_locations import RunawayError, explained
from gas.engine.core.history import History
from gas.engine.core.instance import Instance
from gas.engine.core.journal import JournalledDict, Log, put, revert
from gas.engine.core.observer import Action, Observer
from gas.engine.listeners.dispatcher import Dispatcher
from gas.engine.listeners.records import Record
from gas.engine.time.schedule import Schedule
from gas.errors import GasError

T = TypeVar("T")
Job = Callable[[], object]
Savepoint = tuple[int, int, list[Job], int, dict[Hashable, Job], int]


class Note:
    """Waits among the jobs for the end of the operation, only so as to be dropped after the last.

    A savepoint may hold one, so it is replaced and never written.
    """

    __slots__ = ()

    def __call__(self) -> None:
        pass


class Transactions(Budgets):
    __slots__ = (
        *("log", "history", "schedule", "dispatcher", "observers", "dice", "damage"),
        *("batching", "asking", "firing", "woken", "deferred", "held", "unsettled", "notices"),
        *("changes_noted", "announcing"),
    )

    def __init__(self, seed: int | str) -> None:
        super().__init__(seed)
        self.history = History()
        self.schedule = Schedule()
        self.dispatcher = Dispatcher(self.actors)
        self.observers: tuple[Observer, ...] = ()
        self.announcing = False  # whether any of them follows operations
        self.dice = Dice()
        self.damage = ""  # why it refuses every call, if it does

        # The operation in progress.
        self.log: Log = []
        self.batching = False  # a batch is open, and the game has control
        self.asking = False  # a host function is running
        self.firing: Instance | None = None  # the timer, until listeners have heard of it
        self.woken: list[Job] = []  # reactions, due after the current task
        self.deferred: list[Job] | None = None  # while live values are catching up
        # Reactions that wait for a change of several steps to be complete. Writes are journalled.
        self.held: tuple[Job, ...] | None = None
        self.unsettled: dict[Hashable, Job] = {}  # due at the end of the operation
        self.notices: list[Record] = []
        self.changes_noted = 0  # At most this many of them are about attributes and tags.

    def follow_up(self) -> None:
        """Do what comes after an operation that has settled."""
        raise NotImplementedError

    def follow_rules(self) -> None:
        """Call this after replacing `rules`."""
        raise NotImplementedError

    def recover(self) -> None:
        """Make the world whole again after an interrupt, such as `KeyboardInterrupt`."""
        raise NotImplementedError

    # Operations

    def operate(self, action: Callable[..., T], *arguments: object) -> T:
        """Run `action` as one operation, then tell listeners."""
        if self.busy:
            return self._operate_within(action, arguments)
        if self.announcing:
            self._announce(action, arguments)
        age = self.age
        try:
            self.busy = True
            self.steps = 0
            result = action(*arguments)
            self.commit()
            if self.announcing:
                self._announce_end(None)
        except BaseException as error:
            self.fail(age, error)
        if self.notices or self.due_now:
            self.follow_up()
        return result

    def commit(self) -> None:
        """Settle the operation in progress. From then on it cannot fail."""
        if self.woken or self.unsettled:
            self.settle()
        self.busy = False
        if self.history.recording:
            self.history.keep(self.log)
        self.log.clear()

    def fail(self, age: int, error: BaseException) -> NoReturn:
        """Undo the operation in progress, which began at `age`, and raise its error."""
        self._abort(age, error)
        raise explained(error) from error.__cause__

    def _operate_within(self, action: Callable[..., T], arguments: tuple[object, ...]) -> T:
        """A call from a batch or from a game's own task. Its caller may catch an error."""
        if self.damage:
            raise GasError(self.damage)
        if self.asking:
            raise GasError("a host function may read the world but not change it")
        if self.batching:
            return self._operate_in_batch(action, arguments)
        savepoint = self.savepoint()
        try:
            with self.nested:
                result = action(*arguments)
                self.react()
        except BaseException as error:
            self._undo_after(error, savepoint)
            raise
        return result

    def _operate_in_batch(self, action: Callable[..., T], arguments: tuple[object, ...]) -> T:
        self._announce(action, arguments)
        savepoint = self.savepoint()
        try:
            self.batching, self.steps = False, 0
            result = action(*arguments)
            self.react()
        except BaseException as error:
            self._undo_after(error, savepoint)
            self._announce_end(error)
            raise explained(error) from error.__cause__
        finally:
            self.batching = True
        self._announce_end(None)
        return result

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Make the calls inside one operation. An inner batch can be undone on its own."""
        observers = self.observers if self.batching or not self.busy else ()
        for observer in observers:
            observer.batch_starting()
        if not self.busy:
            yield from self._outermost_batch()
            return
        savepoint = self.savepoint()
        try:
            yield
        except BaseException as error:
            self._undo_after(error, savepoint)
            for observer in observers:
                observer.finished(error)
            raise
        for observer in observers:
            observer.finished(None)

    def _outermost_batch(self) -> Iterator[None]:
        age, dispatcher = self.age, self.dispatcher
        was_silent, handlers = dispatcher.silent, dispatcher.cues.lasting.added
        try:
            self.busy = self.batching = dispatcher.silent = True
            # It grows with the batch, so copying it for each call's savepoint would be quadratic.
            self.unsettled = JournalledDict(self.log)
            yield
            self.log[:] = [each for each in self.log if type(each[0]) is not JournalledDict]
            self.batching, self.steps, self.unsettled = False, 0, dict(self.unsettled)
            self.settle()
            dispatcher.silent = was_silent
            self.commit()
        except BaseException as error:
            dispatcher.silent = was_silent
            self.fail(age, error)
        else:
            self._announce_end(None)
            self.follow_up()
        finally:
            dispatcher.catch_up_handlers(handlers)

    def _abort(self, age: int, error: BaseException) -> None:
        """Undo the whole operation, unless an interrupt came only after it had settled."""
        if self.busy:
            try:
                self._undo_after(error, (0, age, [], 0, {}, 0))
            except BaseException:
                self.recover()
                raise
            self.busy = self.batching = False
            self._announce_end(error)
        else:
            self.commit()
            self._announce_end(None)
        if not isinstance(error, Exception):
            self.recover()

    def _announce(self, action: Action, arguments: tuple[object, ...]) -> None:
        timer = None if self.dispatcher.delivering else self.firing
        for observer in self.observers:
            if timer is None:
                observer.call_starting(action, arguments)
            else:
                observer.timer_firing(timer)

    def _announce_end(self, error: BaseException | None) -> None:
        for observer in self.observers:
            observer.finished(error)

    # Questions

    def probe(self, action: Callable[..., T], *arguments: object) -> T:
        """The result of `action`, with nothing changed. It may be used at any moment."""
        savepoint, was_busy, observers = self.savepoint(), self.busy, self.observers
        try:
            if not was_busy or self.batching:
                self.busy, self.steps, self.observers = True, 0, ()
            result = action(*arguments)
            self.undo(savepoint)
        except BaseException as error:
            self._undo_after(error, savepoint)
            raise explained(error) from error.__cause__
        finally:
            self.busy, self.observers = was_busy, observers
        return result

    def probe_with(self, dice: Dice, action: Callable[..., T], *arguments: object) -> T:
        """As `probe`, with other dice in place of the world's."""
        own = self.dice
        try:
            self.dice = dice
            return self.probe(action, *arguments)
        finally:
            self.dice = own

    # Undoing

    def savepoint(self) -> Savepoint:
        woken, unsettled = self.woken.copy(), self.unsettled
        if type(unsettled) is dict:
            unsettled = unsettled.copy()
        return len(self.log), self.age, woken, len(self.notices), unsettled, self.depth

    def undo(self, savepoint: Savepoint) -> None:
        written, self.age, self.woken, noticed, self.unsettled, self.depth = savepoint
        del self.notices[noticed:]
        if len(self.log) > written:
            fields = revert(self.log[written:])
            del self.log[written:]
            self.rederive(fields)

    def _undo_after(self, error: BaseException, savepoint: Savepoint) -> None:
        if isinstance(error, Exception):
            self.undo(savepoint)
        else:  # An interrupt may have come part-way through a change to the schedule.
            self.schedule.clear()
            self.undo(savepoint)
            self.rebuild_schedule()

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
            elif key == "rules" and target is self:
                self.follow_rules()
        if touched:
            self._reschedule(touched)
        return touched

    def rebuild_schedule(self) -> None:
        self.schedule.clear()
        timers = [timer for actor in self.actors.values() for timer in actor._timers()]
        for timer in timers:
            timer.due = None  # An interrupt may have left one armed but not listed.
        self._reschedule(timers)

    def _reschedule(self, timers: Iterable[Instance]) -> None:
        was_busy = self.busy
        try:
            self.busy = False  # Only an operation's own timers count against its budget.
            for timer in timers:
                timer.reschedule()
        finally:
            self.busy = was_busy

    # Reactions

    def react(self) -> None:
        """Run the reactions that are queued, and those that they cause."""
        if self.held is not None:
            waiting = self.catch_up()
            put(self.log, self, "held", (*self.held, *waiting))
            return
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
                if self.steps > ROUTINE:
                    self.charge_frame(len(jobs))
                for job in jobs:
                    job()
        finally:
            self.deferred = outer

    def catch_up(self) -> list[Job]:
        """Bring live values up to date. Returns the reactions that were held back, not yet run."""
        outer = self.deferred
        deferred: list[Job] = []
        self.deferred = deferred
        try:
            while self.woken:
                jobs, self.woken = self.woken, []
                self.spend(len(jobs))
                for job in jobs:
                    job()
        finally:
            self.deferred = outer
        return deferred

    def defer(self, job: Job) -> bool:
        """Hold back a reaction that may run tasks until live values are current. False: go on."""
        if self.deferred is not None:
            self.deferred.append(job)
        return self.deferred is not None

    def settle(self) -> None:
        """Run all that waits for the end of the operation."""
        self.react()
        while self.unsettled:
            jobs = self.unsettled
            notes: dict[Hashable, Job] = {k: it for k, it in jobs.items() if isinstance(it, Note)}
            self.unsettled = notes if len(notes) < len(jobs) else {}
            self.spend(len(jobs))
            for job in jobs.values():
                job()
            self.react()
