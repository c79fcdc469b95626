"""What a formula can see where it is written."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from attrs import Factory, define, evolve

from gas.definitions import Formula, HostFunction
from gas.engine.formula.lookups import CurveFunction, Table
from gas.engine.formula.usage import Noted
from gas.tags import TagRegistry

if TYPE_CHECKING:
    from gas.engine.attributes.stat_table import Stat
    from gas.engine.core.pack_rules import Rules
    from gas.engine.formula.functions import Function

# Kinds of value. ANY is one that is not known until the formula runs.
NUMBER, BOOLEAN, TAG, ACTOR, LIST = "number", "boolean", "tag", "actor", "list"
TAGS, EVENT, ANY = "tags", "event", "any"

# What a formula can depend on that no watcher would notice changing.
RANDOM, TIME, HOST = "random draws", "time", "host functions"

STANDARD_NAMES = (
    *("owner", "source", "target", "event", "level", "now"),
    *("stacks", "remaining", "elapsed", "tick_fraction"),
)
"""Names that content cannot redefine. A named formula sees those of its caller."""


class FormulaError(Exception):
    """A mistake in a formula. With no message, it follows from one reported elsewhere."""


@define
class Term:
    """A piece of generated code, and what is known about its value."""

    code: str
    kind: str
    constant: object = None
    stored: bool = False  # read from a place that holds only checked values
    claim: tuple[dict[str, str], str] | None = None  # where to note the kind that it is used as
    assign: Callable[[str], str] | None = None  # the statement that sets it
    impurity: str | None = None
    is_float: bool = False  # a local of kind ANY that has only been given numbers so far
    parts: Mapping[str, str] | None = None  # of an event that has no record: code for each
    shadowable: bool = False  # a built-in name that gives way to a pack's own


def shadowable(term: Term) -> Term:
    """A built-in name, such as `paid`, that a pack's own param, var, local or tag hides."""
    return term if term.shadowable else evolve(term, shadowable=True)


class Vocabulary(Protocol):
    """The names that a pack declares. Each look-up raises `FormulaError` for an unknown one."""

    rules: Rules
    reads: list[Noted]  # of the formula being translated; each look-up adds what it finds
    attributes: Collection[str]
    tags: TagRegistry
    formulas: Mapping[str, Formula | None]  # None if its definition is broken
    host: Mapping[str, HostFunction | None]

    def named(self, kind: str, name: str) -> str:
        ...

    def tag(self, name: str) -> str:
        ...

    def word(self, text: str) -> str:
        ...

    def attribute(self, name: str) -> str:
        ...

    def effect_var(self, name: str) -> str:
        ...

    def curve(self, name: str) -> CurveFunction:
        ...

    def table(self, name: str) -> Table:
        ...

    def clock(self, name: str) -> str:
        ...

    def picker(self, kind: str, name: str) -> object:
        ...

    def unknown(self, kind: str, name: str, known: Collection[str], advice: str = "") -> str:
        ...


@define
class Scope:
    names: dict[str, Term]
    roller: str  # code for the actor whose random stream is drawn on
    event_fields: dict[str, Term] = Factory(dict)  # their code is filled in from `event`
    live: bool = False
    watcher: str | None = None  # code for the instance to wake when something read changes
    feeds: str | None = None  # the owner's attribute or modifier that the formula helps to make
    reads: list[str] | None = None  # instead of a watcher: collects the hook keys of `owner`
    functions: Mapping[str, Function] | None = None  # that a tool adds to the built-in ones
    stats_read: list[Stat] | None = None  # beside `reads`: collects the stats with modifiers

    def watching(self, watcher: str, feeds: str | None = None) -> Scope:
        return Scope(dict(self.names), self.roller, self.event_fields, True, watcher, feeds)

    def plus(self, **names: Term) -> Scope:
        names = self.names | self._unshadowed(names) if names else self.names.copy()
        return Scope(names, self.roller, self.event_fields)

    def defines(self, name: str) -> bool:
        """Whether the name has a meaning here that a pack's own name cannot hide."""
        return name in self.names and not self.names[name].shadowable

    def offer(self, **names: Term) -> None:
        """Add built-in names, but for those that the pack has defined itself."""
        self.names |= self._unshadowed({name: shadowable(term) for name, term in names.items()})

    def _unshadowed(self, names: Mapping[str, Term]) -> dict[str, Term]:
        return {
            name: term
            for name, term in names.items()
            if not (term.shadowable and self.defines(name))
        }

    @contextmanager
    def rebound(self, names: Mapping[str, Term]) -> Iterator[None]:
        names = self._unshadowed(names)
        hidden = {name: self.names[name] for name in names if name in self.names}
        self.names.update(names)
        try:
            yield
        finally:
            for name in names:
                del self.names[name]
            self.names.update(hidden)
