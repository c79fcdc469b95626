"""Listeners and traces: who is told what, after each operation."""

from __future__ import annotations

import inspect
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import UnionType
from typing import Any, TypeVar, overload

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.error_locations import RunawayError
from gas.engine.listeners.cues import CuePlayer
from gas.engine.listeners.records import CUES, EVERYTHING, LASTING_CUES, Record, merge_changes
from gas.errors import GasError, shown

R = TypeVar("R", bound=Record)
Filter = Callable[[Any], object]


class Subscription:
    """A listener's registration. One to a bound method does not keep its object alive."""

    __slots__ = ("topics", "about", "accepts", "plain", "_method", "_detach")

    def __init__(
        self,
        function: Callable[..., object],
        detach: Callable[[Subscription], None],
        topics: int = 0,
        about: Filter | None = None,
        accepts: Filter | None = None,
    ) -> None:
        if not callable(function):
            raise GasError(f"a listener must be callable, not {shown(function)}")
        if inspect.iscoroutinefunction(function):
            raise GasError("nothing awaits a listener, so it cannot be `async`; start a task in it")
        self.topics = topics
        self.about = about  # tests a record's subject
        self.accepts = accepts  # tests the record
        self._detach: Callable[[Subscription], None] | None = detach
        # Reading it saves a call to `function`. An object is wrapped, since it may test as false.
        self.plain: Callable[..., object] | None
        self.plain = function if inspect.isroutine(function) else partial(function)
        self._method: weakref.WeakMethod[Any] | None = None
        if inspect.ismethod(function) and hasattr(type(function.__self__), "__weakref__"):
            self.plain, self._method = None, weakref.WeakMethod(function)

    @property
    def active(self) -> bool:
        """Whether it still listens."""
        return self.function() is not None

    def function(self) -> Callable[..., object] | None:
        """What to call, or None once it is cancelled or its object is gone."""
        if self._method is None:
            return self.plain
        method: Callable[..., object] | None = self._method()
        if method is None:
            self.cancel()
        return method

    def cancel(self) -> None:
        """Stop listening. Cancelling twice does nothing."""
        detach, self._detach = self._detach, None
        self.plain = self._method = None
        if detach:
            detach(self)

    def __enter__(self) -> Subscription:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()


class Listeners(dict[tuple[int, str], tuple[Subscription, ...]]):
    """The listeners of an actor or a world, looked up by topic and subject. Made anew on change."""

    __slots__ = ("all", "topics")

    def __init__(self, subscriptions: tuple[Subscription, ...]) -> None:
        self.all = subscriptions
        self.topics = 0
        for each in subscriptions:
            self.topics |= each.topics

    def __missing__(self, key: tuple[int, str]) -> tuple[Subscription, ...]:
        topic, subject = key
        wanting = (each for each in self.all if each.topics & topic)
        found = self[key] = tuple(each for each in wanting if not each.about or each.about(subject))
        return found


class Trace(Sequence[Record]):
    """The newest records of a world, oldest first. Restoring drops those that were undone."""

    def __init__(self, dispatcher: Dispatcher, limit: int) -> None:
        self._dispatcher = dispatcher
        self._records: deque[Record] = deque(maxlen=limit)

    def stop(self) -> None:
        """Record nothing more."""
        self._dispatcher.traces = tuple(
            each for each in self._dispatcher.traces if each is not self
        )
        self._dispatcher.tune_all()

    def clear(self) -> None:
        """Drop the records so far."""
        self._records.clear()

    def of(self, kind: type[R]) -> list[R]:
        """The records of one class."""
        if not isinstance(kind, type | UnionType | tuple):
            raise GasError(f"expected a class of records, such as gas.TagChange, got {shown(kind)}")
        return [record for record in self._records if isinstance(record, kind)]

    @overload
    def __getitem__(self, index: int) -> Record:
        ...

    @overload
    def __getitem__(self, index: slice) -> list[Record]:
        ...

    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        return list(self._records)[index] if isinstance(index, slice) else self._records[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(tuple(self._records))

    def __len__(self) -> int:
        return len(self._records)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self._records)) or "<empty trace>"


class Dispatcher:
    """Everyone who observes one world."""

    def __init__(self, actors: dict[int, Actor]) -> None:
        self._actors = actors
        self._queue: deque[list[Record]] = deque()
        self._listeners: Listeners | None = None
        self.traces: tuple[Trace, ...] = ()
        self.traced = 0
        self.cues = CuePlayer()
        self.topics = 0  # those heard on every actor
        self.delivering = False

    def listen(
        self,
        actor: Actor | None,
        topics: int,
        function: Callable[[Any], object],
        about: Filter | None = None,
        accepts: Filter | None = None,
    ) -> Subscription:
        """Call `function` with the records about one actor, or about all."""
        host = actor or self

        def standing() -> tuple[Subscription, ...]:
            return () if host._listeners is None else host._listeners.all

        def attach(listeners: tuple[Subscription, ...]) -> None:
            host._listeners = Listeners(listeners) if listeners else None
            self.tune(actor) if actor else self.tune_all()

        def detach(gone: Subscription) -> None:
            attach(tuple(each for each in standing() if each is not gone))

        subscription = Subscription(function, detach, topics, about, accepts)
        attach((*standing(), subscription))
        return subscription

    def handle_cue(self, tag: str, handler: Callable[..., object], lasting: bool) -> Subscription:
        def detach(gone: Subscription) -> None:
            self.cues.remove(tag, gone, lasting)
            self.tune_all()

        subscription = Subscription(handler, detach)
        self.cues.add(tag, subscription, lasting)
        self.tune_all()
        return subscription

    def trace(self, limit: int) -> Trace:
        trace = Trace(self, limit)
        self.traces += (trace,)
        self.tune_all()
        return trace

    def rewind_traces(self, traced: int) -> None:
        for trace in self.traces:
            for _ in range(min(self.traced - traced, len(trace))):
                trace._records.pop()
        self.traced = traced

    def tune(self, actor: Actor) -> None:
        """Work out which records about the actor anyone wants."""
        # The world does not list the despawned, so it could not tune them for a later listener.
        actor._subscribed_topics = EVERYTHING if actor._alive is False else self.topics
        if actor._listeners is not None:
            actor._subscribed_topics |= actor._listeners.topics

    def tune_all(self) -> None:
        topics = EVERYTHING if self.traces else 0
        topics |= (CUES if self.cues.one_shot else 0) | (LASTING_CUES if self.cues.lasting else 0)
        if self._listeners is not None:
            topics |= self._listeners.topics
        if topics != self.topics:
            self.topics = topics
            for actor in self._actors.values():
                self.tune(actor)

    def post(self, records: list[Record]) -> None:
        """Queue the records of one operation."""
        if len(records) > 1:
            records = merge_changes(records)
        if self.traces:
            self.traced += len(records)
            for trace in self.traces:
                trace._records.extend(records)
        self._queue.append(records)

    def deliver(self, errors: list[Exception]) -> None:
        """Tell everyone, in order. One listener's failure costs the others nothing."""
        queue = self._queue
        self.delivering = True
        try:
            for _ in range(limits.LISTENER_CALLBACKS):
                if not queue:
                    return
                for record in queue.popleft():
                    topic, actor = record.topic, record.actor
                    if topic == CUES:
                        self.cues.play(record)  # type: ignore[arg-type]
                    listeners: tuple[Subscription, ...] = ()
                    if actor is not None and actor._listeners is not None:
                        listeners = actor._listeners[topic, record.subject()]
                    if self._listeners is not None:
                        listeners += self._listeners[topic, record.subject()]
                    for listener in listeners:
                        if function := listener.plain or listener.function():
                            try:
                                if listener.accepts is None or listener.accepts(record):
                                    function(record)
                            except Exception as error:
                                errors.append(error)
            errors.append(RunawayError("listeners keep answering their own changes"))
        finally:
            queue.clear()
            self.delivering = False
