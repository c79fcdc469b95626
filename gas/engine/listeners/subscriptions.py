"""A listener's registration, and the table in which an actor or a world keeps them."""

from __future__ import annotations

import inspect
import weakref
from collections import Counter
from collections.abc import Callable
from functools import partial, reduce
from operator import itemgetter, or_
from types import MethodType

from gas.engine.core.journal import EMPTY
from gas.engine.listeners.records import EVENTS
from gas.errors import GasError, shown

Handler = Callable[..., object]


class Subscription:
    """A listener's registration. One to a bound method does not keep its object alive."""

    __slots__ = ("accepts", "plain", "_object", "_method", "_detach")

    def __init__(
        self,
        function: Handler,
        detach: Callable[[Subscription], None],
        accepts: Handler | None = None,
    ) -> None:
        if not callable(function):
            raise GasError(f"a listener must be callable, not {shown(function)}")
        if inspect.iscoroutinefunction(function):
            raise GasError("nothing awaits a listener, so it cannot be `async`; start a task in it")
        self.accepts = accepts  # tests each record
        self._detach: Callable[[Subscription], None] | None = detach
        # Reading it saves a call to `function`. An object is wrapped, since it may test as false.
        self.plain: Handler | None = function if inspect.isroutine(function) else partial(function)
        self._object: weakref.ref[object] | None = None
        if inspect.ismethod(function) and hasattr(type(function.__self__), "__weakref__"):
            self.plain, self._object = None, weakref.ref(function.__self__)
            self._method = function.__func__

    @property
    def active(self) -> bool:
        """Whether it still listens."""
        return self.function() is not None

    def function(self) -> Handler | None:
        """What to call, or None once it is cancelled or its object is gone."""
        if self._object is None:
            return self.plain
        if (owner := self._object()) is not None:
            return MethodType(self._method, owner)
        self.cancel()
        return None

    def cancel(self) -> None:
        """Stop listening. Cancelling twice does nothing."""
        detach, self._detach = self._detach, None
        self.plain = self._object = None
        if detach:
            detach(self)

    def __enter__(self) -> Subscription:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()


def tag_and_parents(tag: str) -> list[str]:
    """`A.B.C`, `A.B` and `A`."""
    parts = tag.split(".")
    return [".".join(parts[:length]) for length in range(len(parts), 0, -1)]


class Listeners(dict[tuple[int, str], tuple[Subscription, ...]]):
    """The listeners of an actor or a world. Look up a topic and a subject to get who hears them."""

    __slots__ = ("topics", "_groups", "_masks", "_added", "_renamed")

    def __init__(self) -> None:
        self.topics = 0
        # By their topics and subject. Each subscription has its place in the order of adding.
        self._groups: dict[tuple[int, str | None], dict[Subscription, int]] = {}
        self._masks: Counter[int] = Counter()  # how many listen to each mix of topics
        self._added = 0
        self._renamed: dict[tuple[int, str | None], str] = EMPTY  # what groups now listen to

    def add(self, subscription: Subscription, topics: int, subject: str | None) -> None:
        self._added += 1
        self._groups.setdefault((topics, subject), {})[subscription] = self._added
        self._count(topics, 1)

    def remove(self, subscription: Subscription, topics: int, subject: str | None) -> None:
        group = self._groups[topics, subject]
        del group[subscription]
        if not group:
            del self._groups[topics, subject]
        self._count(topics, -1)

    def follow_renames(self, current: Callable[[int, str], str]) -> None:
        """`current` gives the name that a subject of some topics has under new rules."""
        named = {(mask, old): current(mask, old) for mask, old in self._groups if old}
        self._renamed = {group: new for group, new in named.items() if new != group[1]}
        self.clear()

    def _count(self, topics: int, change: int) -> None:
        self._masks[topics] += change
        if not self._masks[topics]:
            del self._masks[topics]
        self.topics = reduce(or_, self._masks, 0)
        self.clear()

    def __missing__(self, key: tuple[int, str]) -> tuple[Subscription, ...]:
        topic, subject = key
        subjects = [None, *(tag_and_parents(subject) if topic == EVENTS else [subject])]
        groups = [(mask, each) for mask in self._masks if mask & topic for each in subjects]
        groups += [old for old, new in self._renamed.items() if old[0] & topic and new in subjects]
        placed = [pair for group in groups for pair in self._groups.get(group, {}).items()]
        found = self[key] = tuple(each for each, _ in sorted(placed, key=itemgetter(1)))
        return found
