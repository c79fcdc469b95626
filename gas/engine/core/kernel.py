"""The kernel of one world: it lets time pass, fires timers and tells listeners.

Its other jobs each have a class of their own, which it inherits so that all are one attribute away:
`WorldState` holds the state, `Budgets` stops runaway rules, and `Transactions` runs operations.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import Counts
from gas.engine.actors.rules import ActorRule
from gas.engine.core import failed_timers
from gas.engine.core.budgets import CROWD as CROWD
from gas.engine.core.causes import Causes, fire_tracked
from gas.engine.core.held_errors import HeldErrors
from gas.engine.core.journal import EMPTY
from gas.engine.core.observer import Observer
from gas.engine.core.pack_rules import Rules
from gas.engine.core.phases import ADVANCING, FOLLOWING_UP, READY, Phase
from gas.engine.core.transactions import Job as Job
from gas.engine.core.transactions import Transactions
from gas.engine.listeners.records import merge_changes
from gas.engine.time.schedule import Listing, rouse
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.core.resimulation import Rollbacks

HostFunction = Callable[..., object]


class Kernel(Transactions):
    __slots__ = (
        *("rules", "redirects", "host", "new_actor", "world", "no_counts", "no_tag_lookup"),
        *("causes", "held_errors", "previewing", "rollbacks", "reached", "may_sleep"),
        "__weakref__",
    )

    def __init__(self, rules: Rules, seed: int | str, host: Mapping[str, HostFunction]):
        super().__init__(seed)
        self.rules = rules
        self.redirects: dict[str, str] = EMPTY  # of every reload so far, by case-folded old name
        self.host = dict(host)
        # Makes the blank actor for a `spawn` task, from its kind and the task's source.
        self.new_actor: Callable[[Kernel, ActorRule, Actor | None], Actor]
        self.world: Callable[[], object]
        self.no_counts = Counts(rules.tags)  # shared by every actor that has never had a tag
        self.no_tag_lookup = self.no_counts.__getitem__
        self.held_errors = HeldErrors()
        self.previewing = False
        self.rollbacks: Rollbacks | None = None  # once it has resimulated
        # While some timers of this instant have yet to fire: the latest in order that has.
        self.reached: Listing | None = None
        self.may_sleep = True  # whether idle periodic effects may leave the schedule
        self.follow_rules()

    def __reduce__(self) -> NoReturn:
        raise GasError("snapshots, traces and subscriptions stay with their world; leave them out")

    def follow_rules(self) -> None:
        self.causes = self.dispatcher.causes = Causes(self.rules.reads_causes)
        self.dispatcher.tune_all()

    # Observers

    def observe(self, observer: Observer) -> None:
        self._set_observers((*self.observers, observer))
        for actor in self.actors.values():
            rouse(actor)

    def stop_observing(self, observer: Observer) -> None:
        self._set_observers(tuple(each for each in self.observers if each is not observer))

    def _set_observers(self, observers: tuple[Observer, ...]) -> None:
        self.require_real("add or remove an observer")
        self.observers = observers
        self.announcing = any(each.follows_operations for each in observers)
        self.dispatcher.serve([each.topics for each in observers])

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """For a tool's own operations, which are no part of the fight."""
        observers = self.observers
        try:
            self.observers = ()
            yield
        finally:
            self.observers = observers

    # Phases

    def require_real(self, doing: str) -> None:
        """Refuse what could not be taken back with the batch or the preview that it is in."""
        if self.batching or self.previewing:
            raise GasError(f"cannot {doing} inside a {'batch' if self.batching else 'preview'}")

    def require_rest(self, doing: str, previews: bool = False) -> None:
        """Refuse unless nothing is in progress. With `previews`, an open preview does not count."""
        if self.damage:
            raise GasError(self.damage)
        if self.batching or (self.previewing and not previews):
            self.require_real(doing)
        if self.busy or self.phase is not READY or self.dispatcher.delivering:
            raise GasError(f"a listener, cue handler, host function or task may not {doing}")

    @contextmanager
    def passing_time(self, doing: str, phase: Phase = ADVANCING) -> Iterator[None]:
        """Hold the errors of timers and listeners back until the block is over."""
        self.require_rest(doing, previews=True)
        try:
            self.phase, self.frame = phase, None
            yield
            self.phase = READY
        except BaseException:
            self._leave_phase()
            raise
        if self.held_errors.count:
            self.held_errors.raise_first()

    def follow_up(self) -> None:
        """Tell listeners, and fire the timers that the operation made due at once."""
        if self.phase is not READY:
            self._post()
            if not self.dispatcher.delivering:
                self.due_now = False
                self.dispatcher.deliver(self.held_errors)
            return
        try:
            self._post()
            if self.dispatcher.delivering:
                return
            self.phase, self.frame = FOLLOWING_UP, None
            self.dispatcher.deliver(self.held_errors)
            if self.due_now:
                self.run_timers(self.now)
            self.phase = READY
        except BaseException:
            self._leave_phase()
            raise
        if self.held_errors.count:
            self.held_errors.raise_first()

    def _post(self) -> None:
        records = self.notices
        if not records:
            return
        if self.changes_noted:
            records = merge_changes(records) if self.changes_noted > 1 else records
            if not self.previewing:  # The operation that it interrupted may have some waiting.
                self.changes_noted = 0
        self.notices = []
        if self.history.recording and not self.previewing:
            self.history.note_posted((records, self.firing))
        if self.rollbacks:
            self.dispatcher.note(records)
            self.dispatcher.queue(self.rollbacks.untold(records, self.firing, self.seconds))
        elif self.dispatcher.silent:
            self.dispatcher.note(records)
        else:
            self.dispatcher.post(records)
        for observer in self.observers:
            observer.records_posted(records)

    # Time

    def advance(self, end: int, carry: float) -> None:
        """Let time pass until the world's clock reads `end`."""
        if self.busy or self.phase is not READY or self.dispatcher.delivering:
            self.require_rest("tick")
        if self.announcing:
            for observer in self.observers:
                observer.time_passing()
        near = self.schedule.near  # This is `soonest`, written out since most frames end here.
        if (near[0][0] if near else self.schedule.horizon) > end:
            self.now, self.carry, self.reached = end, carry, None
            return
        try:
            self.phase, self.frame = ADVANCING, None
            self.run_timers(end)
            self.now, self.carry, self.phase = end, carry, READY
        except BaseException:
            self._leave_phase()
            raise
        if self.held_errors.count:
            self.held_errors.raise_first()

    def run_timers(self, end: int) -> None:
        """Fire each timer that is due by `end`, as an operation of its own."""
        schedule, causes, history, log = self.schedule, self.causes, self.history, self.log
        near = schedule.near
        while near[0][0] <= end if near else schedule.draw_near(end):
            due, phase, _, timer = listing = near.popleft()
            if timer.due != due or timer.phase != phase:
                continue
            timer.due = None
            if due != self.now or (self.reached and self.reached < listing):
                self.now, self.reached = due, listing
            if timer.armed_clock is not timer.owner._clock and timer.world_due() > due:
                timer.reschedule()  # Its clock has slowed since it was armed.
                continue
            self.firing, age = timer, self.age
            if self.announcing:
                self._announce(timer.fire, ())
            try:  # This is `operate`, written out because timers are most of a frame's work.
                self.busy, self.steps = True, 0
                fire_tracked(timer) if causes.tracking else timer.fire()
                if self.woken or self.unsettled:
                    self.settle()
                self.busy = False
                if history.recording:
                    history.keep(log)
                log.clear()
            except BaseException as error:
                self._abort(age, error)
                if not isinstance(error, Exception):
                    raise
                failed_timers.clean_up(self, timer, error)
                continue
            if self.announcing:
                self._announce_end(None)
            if self.notices:
                self._post()
                self.dispatcher.deliver(self.held_errors)
        self.due_now, self.firing, self.reached = False, None, None

    # Interrupts

    def _leave_phase(self) -> None:
        """Something has cut a phase short. Time stays at the instant that it had reached."""
        try:
            self.recover()
        finally:
            self.phase, self.firing = READY, None
            self.held_errors.clear()

    def give_up(self, reason: str) -> None:
        """Refuse all further calls and ticks, since the state cannot be trusted."""
        self.damage, self.busy = f"this world is damaged, because {reason}; load a save", True

    def recover(self) -> None:
        if self.busy:  # The interrupt came while a failed operation was being undone.
            self.schedule.clear()
            self.undo((0, self.age, [], 0, {}, 0))
        self.busy = self.batching = self.asking = self.muted = False
        self.deferred = None
        self.rebuild_schedule()
        self._post()
        if not self.dispatcher.delivering:
            phase = self.phase
            try:
                self.phase = FOLLOWING_UP
                self.dispatcher.deliver(HeldErrors())
                self.dispatcher.match_lasting_cues()
            finally:
                self.phase = phase
