"""The counted tags of an actor."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from gas.engine.actors.actor import Actor
from gas.engine.core.instance import notify
from gas.engine.core.journal import EMPTY, drop_item, put, put_item
from gas.engine.core.operations import Arg, operation
from gas.engine.core.values import living, whole_number
from gas.engine.events.emitting import announce
from gas.engine.events.rules import EventRule
from gas.engine.formula.changes import tag_key
from gas.engine.listeners.records import TAGS, TagChange
from gas.tags import GameplayTag, TagMatcher, TagRegistry


class Counts(dict[str, int]):
    """Grants by tag, parents included. A tag not yet asked about is checked and remembered."""

    __slots__ = ("registry",)

    def __init__(self, registry: TagRegistry) -> None:
        self.registry = registry

    def __missing__(self, name: str) -> int:
        return self.setdefault(self.registry.canonical(name), 0)


class OwnedTags(TagMatcher):
    """The tags that an actor holds, from effects, abilities and `add`."""

    # `in` goes straight to the table's own lookup: a Python method would cost twice as much.
    __slots__ = ("_actor", "__contains__")
    if TYPE_CHECKING:

        def __contains__(self, tag: object) -> bool:
            ...

    def __init__(self, actor: Actor, lookup: Callable[[str], int]) -> None:
        self._actor = actor
        self.__contains__ = lookup  # type: ignore[assignment, method-assign]

    def count(self, tag: str, exact: bool = False) -> int:
        """How many grants there are of `tag` and, unless `exact`, of the tags below it."""
        counts = self._actor._counts
        tag = counts.registry.canonical(tag)
        total = counts[tag]
        if exact and total:
            for child in counts.registry.children[tag]:
                total -= counts.get(child, 0)
        return total

    def has(self, tag: str, exact: bool = False) -> bool:
        """Whether `tag` is held or, unless `exact`, a tag below it is."""
        return self.count(tag, exact) > 0

    def add(self, tag: str, count: int = 1) -> None:
        """Grant a tag by hand."""
        self._shift(tag, count, 1)

    def remove(self, tag: str, count: int = 1) -> bool:
        """Take back grants made by hand, if there are any. Those of effects stay."""
        return self._shift(tag, count, -1)

    def _shift(self, tag: str, count: int, sign: int) -> bool:
        actor = living(self._actor)
        if type(count) is not int or count != 1:
            whole_number(count, "the count", 0)
        tag = actor._counts.registry.canonical(tag)
        return actor._kernel.operate(shift_loose_tag, actor, tag, count * sign)

    def __iter__(self) -> Iterator[GameplayTag]:
        """The tags that were granted, without their implied parents."""
        counts = self._actor._counts
        held = sorted(tag for tag, count in counts.items() if count)
        return (GameplayTag(tag, counts.registry) for tag in held if self.count(tag, exact=True))

    def __reduce__(self) -> tuple[object, ...]:
        return getattr, (self._actor, "tags")

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<tags of {self._actor}: {', '.join(self) or 'none'}>"


@operation("shift_tag", actor=Arg.LIVING, tag=Arg.TAG, by=Arg.CHANGE)
def shift_loose_tag(actor: Actor, tag: str, by: int) -> bool:
    old = actor._loose.get(tag, 0)
    new = max(old + by, 0)
    if new != old:
        kernel = actor._kernel
        if actor._loose is EMPTY:
            put(kernel.log, actor, "_loose", {})
        if new:
            put_item(kernel.log, actor._loose, tag, new)
        else:
            drop_item(kernel.log, actor._loose, tag)
        shift_tags(actor, kernel.rules.tags.lineage[tag], new - old)
    return new != old


def shift_tags(actor: Actor, tags: tuple[str, ...], by: int) -> None:
    """Change the count of each tag. `tags` lists parents too."""
    if not actor._alive:
        return
    kernel = actor._kernel
    counts = actor._counts
    if counts is kernel.no_counts:
        counts = actor._counts = Counts(counts.registry)
        actor.tags.__contains__ = counts.__getitem__  # type: ignore[assignment]
    observed = actor._hooks or actor._subscribed_topics & TAGS or kernel.rules.tag_events
    for tag in tags:
        old = counts[tag]
        kernel.log.append((counts, tag, old))
        counts[tag] = old + by
        if observed:
            _tell(actor, tag, old, old + by)


def _tell(actor: Actor, tag: str, old: int, new: int) -> None:
    kernel = actor._kernel
    if actor._subscribed_topics & TAGS:
        kernel.changes_noted += 1
        kernel.notices.append(TagChange(kernel.seconds, actor, tag, old, new))
    if actor._hooks:
        notify(actor, tag_key(tag))
    if events := kernel.rules.tag_events.get(tag):
        for rule, happened in zip(events, (not old, not new, True), strict=True):
            if rule and happened:
                fields = {"name": tag, "count": float(new)}
                kernel.woken.append(partial(_announce, rule, actor, fields))


def _announce(rule: EventRule, actor: Actor, fields: dict[str, str | float]) -> None:
    job = partial(announce, rule, actor, actor, fields)
    if not actor._kernel.defer(job):
        job()
