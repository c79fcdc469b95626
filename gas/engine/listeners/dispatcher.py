"""Who is told what after each operation, and so which records are made at all."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial, reduce
from operator import or_
from typing import Final

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.causes import Causes
from gas.engine.core.error_locations import RunawayError
from gas.engine.core.held_errors import HeldErrors
from gas.engine.listeners.cues import CuePlayer, log_failure
from gas.engine.listeners.records import (
    CAUSES,
    CUES,
    EDITS,
    EVERYTHING,
    LASTING_CUES,
    WRITES,
    GameplayCue,
    Record,
)
from gas.engine.listeners.subscriptions import Handler, Listeners, Subscription
from gas.engine.listeners.trace import Trace
from gas.engine.time.schedule import SLEEPERS, rouse

_NEED_CAUSES: Final = CAUSES | WRITES | EDITS
_ACTORS_PER_RECORD: Final = 16  # Making a record costs about as much as tuning this many actors.


class Dispatcher:
    """The listeners, cue handlers and traces of one world."""

    def __init__(self, actors: dict[int, Actor]) -> None:
        self._actors = actors
        self._queue: deque[Iterator[Record]] = deque()
        self._listeners: Listeners | None = None
        self._served = 0  # the topics of the kernel's observers
        self._audience = 0  # listeners and cue handlers
        self._asking_for_causes = 0  # listeners
        self._hearing_cues = 0  # listeners, as against handlers
        self._surplus = 0  # records to go before `topics` is narrowed to those that are wanted
        # For each open preview, the outer `traces`, `traced`, `delivering`, `silent` and queue.
        self._diversions: list[tuple[list[Trace], int, bool, bool, deque[Iterator[Record]]]] = []
        self.causes = Causes(False)
        self.traces: tuple[Trace, ...] = ()
        self.traced = 0  # records so far
        self.cues = CuePlayer()
        self.topics = 0  # those in which records are made about every actor
        self.delivering = False
        self.silent = False  # records reach traces, but no listener or cue handler

    def check_reload(self) -> None:
        """A client's dispatcher raises here, since its world takes its rules from the server."""

    # Subscribing

    def listen(
        self,
        actor: Actor | None,
        topics: int,
        function: Handler,
        subject: str | None = None,
        accepts: Handler | None = None,
    ) -> Subscription:
        """Call `function` with the records about one actor, or about all.

        `subject` is an attribute, a tag or an event, and `accepts` tests each record.
        """
        host = actor or self
        table = Listeners() if host._listeners is None else host._listeners

        def retune(change: int) -> None:
            self._audience += change
            self._asking_for_causes += change * bool(topics & _NEED_CAUSES)
            self._hearing_cues += change * bool(topics & (CUES | LASTING_CUES))
            if actor:
                self.tune(actor)
            self.tune_all()

        def detach(gone: Subscription) -> None:
            table.remove(gone, topics, subject)
            if not table.topics:
                host._listeners = None
            retune(-1)

        subscription = Subscription(function, detach, accepts)
        table.add(subscription, topics, subject)
        host._listeners = table
        retune(1)
        return subscription

    def handle_cue(self, tag: str, handler: Handler, lasting: bool) -> Subscription:
        subscription = Subscription(handler, partial(self._drop_handler, tag, lasting))
        (self.cues.lasting if lasting else self.cues.one_shot).add(tag, subscription)
        self._audience += 1
        self.tune_all()
        if lasting:
            self.match_lasting_cues()
        return subscription

    def _drop_handler(self, tag: str, lasting: bool, subscription: Subscription) -> None:
        (self.cues.lasting if lasting else self.cues.one_shot).remove(tag, subscription)
        self._audience -= 1
        if lasting:
            self.cues.stop_all_of(subscription)
        self.tune_all()

    def serve(self, topics: Iterable[int]) -> None:
        """Have records made in these topics too, for the kernel's observers."""
        self._served = reduce(or_, topics, 0)
        self.tune_all()

    def match_lasting_cues(self) -> None:
        """Start and stop lasting cues until they agree with the whole world's state."""
        if self.cues.lasting and not self.silent:
            holders = (
                holder
                for _, actor in sorted(self._actors.items())
                for holder in (*actor._effects, *actor._runs)
                if holder.rule.cues
            )
            self.cues.match([cue for holder in holders for cue in holder.standing_cues()])

    def catch_up_handlers(self, added_before: int) -> None:
        """Start the cues of the handlers that were added while it was silent."""
        if self.cues.lasting.added != added_before:
            self.match_lasting_cues()

    # Traces

    def trace(self, limit: int) -> Trace:
        trace = Trace(self, limit)
        self.traces += (trace,)
        self.tune_all()
        return trace

    def stop_trace(self, trace: Trace) -> None:
        self.traces = tuple(each for each in self.traces if each is not trace)
        for outer, *_ in self._diversions:
            outer[:] = [each for each in outer if each is not trace]
        self.tune_all()

    def rewind_traces(self, traced: int) -> None:
        for trace in self.traces:
            for _ in range(min(self.traced - traced, len(trace))):
                trace._records.pop()
        self.traced = traced

    def divert(self, limit: int) -> Trace:
        """Send records to a trace of their own, and to nobody else, until `end_diversion`."""
        outside = [*self.traces], self.traced, self.delivering, self.silent, self._queue
        self._diversions.append(outside)
        self.traces, self.delivering, self.silent, self._queue = (), False, True, deque()
        return self.trace(limit)

    def end_diversion(self, trace: Trace) -> None:
        traces, self.traced, self.delivering, self.silent, self._queue = self._diversions.pop()
        for each in self.traces:
            if each is not trace:  # It began inside, and goes on.
                each.clear()
                traces.append(each)
        self.traces = tuple(traces)
        self.tune_all()

    # Which records are made

    def tune(self, actor: Actor) -> None:
        """Work out which records about the actor anyone wants."""
        topics = self.topics
        if actor._alive is False:  # The world no longer lists it, so it could not be tuned later.
            topics |= EVERYTHING
        if actor._listeners is not None:
            topics |= actor._listeners.topics
        if topics & ~actor._subscribed_topics and SLEEPERS in actor._hooks:
            rouse(actor)
        actor._subscribed_topics = topics

    def wants_lasting(self, tags: tuple[str, ...]) -> bool:
        """Whether anyone would hear of these lasting cues, given that someone hears of some."""
        if self.traces or self._hearing_cues or self._served & LASTING_CUES:
            return True
        return self.cues.lasting.play_any(tags)

    def tune_all(self, at_once: bool = False) -> None:
        """Work out which records are wanted about every actor.

        Going through a large world is slow, and what is dropped is often wanted again soon, as
        when a tooltip previews on each frame. So topics are dropped only once they have been
        wasted for as long as dropping them takes.
        """
        topics = self._served | (EVERYTHING | CAUSES if self.traces else 0)
        topics |= (CUES if self.cues.one_shot else 0) | (LASTING_CUES if self.cues.lasting else 0)
        if self._listeners is not None:
            topics |= self._listeners.topics
        self.causes.want(bool(topics & _NEED_CAUSES or self._asking_for_causes))
        if topics == self.topics:
            self._surplus = 0
        elif at_once or topics & ~self.topics or len(self._actors) < 4 * _ACTORS_PER_RECORD:
            self.topics, self._surplus = topics, 0
            for actor in self._actors.values():
                self.tune(actor)
        elif not self._surplus:
            self._surplus = len(self._actors) // _ACTORS_PER_RECORD

    # Delivering

    def note(self, records: list[Record]) -> None:
        """Add the records of one operation to the traces."""
        if self.traces:
            if self.topics & (WRITES | EDITS) or self._asking_for_causes:
                records = [each for each in records if each.topic & EVERYTHING]
            self.traced += len(records)
            for trace in self.traces:
                trace._records.extend(records)
        if self._surplus:
            self._surplus = max(self._surplus - len(records), 0)
            if not self._surplus:
                self.tune_all(at_once=True)

    def post(self, records: list[Record]) -> None:
        """Trace the records of one operation, and queue them for listeners."""
        if self.traces or self._surplus:
            self.note(records)
        if self._audience or self.delivering:  # A listener may cancel itself, and add another.
            self._queue.append(iter(records))

    def queue(self, records: list[Record]) -> None:
        """Queue records for listeners, without tracing them."""
        self._queue.append(iter(records))

    def deliver(self, errors: HeldErrors) -> None:
        """Tell everyone, in order. One listener's failure costs the others nothing.

        After an interrupt, another call goes on from the next record.
        """
        queue = self._queue
        if not queue:
            return
        one_shot, left = self.cues.one_shot, limits.LISTENER_CALLBACKS
        try:
            self.delivering = True
            while queue:
                for record in queue[0]:
                    if type(record) is GameplayCue:
                        if record.instance is None:
                            tag = record.tag
                            for each in one_shot.certain.get(tag) or one_shot.alive(tag):
                                try:
                                    if handler := each.plain or each.function():
                                        handler(record)
                                except Exception:
                                    log_failure(record)
                        else:
                            self.cues.play(record)
                        if not self._hearing_cues:
                            continue
                    actor = record.actor
                    if self._listeners is not None or (actor and actor._listeners is not None):
                        self._tell_listeners(record, errors)
                queue.popleft()
                if queue and not (left := left - 1):
                    queue.clear()
                    errors.append(RunawayError("listeners keep answering their own changes"))
        finally:
            self.delivering = False

    def _tell_listeners(self, record: Record, errors: HeldErrors) -> None:
        actor, topic, interrupt = record.actor, record.topic, None
        listeners: tuple[Subscription, ...] = ()
        if actor is not None and actor._listeners is not None:
            listeners = actor._listeners[topic, record.subject()]
        if self._listeners is not None:
            listeners += self._listeners[topic, record.subject()]
        for listener in listeners:
            try:
                function = listener.plain or listener.function()
                if function and (listener.accepts is None or listener.accepts(record)):
                    function(record)
            except Exception as error:
                errors.append(error)
            except BaseException as error:
                interrupt = interrupt or error
        if interrupt:
            raise interrupt
