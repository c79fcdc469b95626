"""Rewriting each declared field of encoded state for other content, or for another world's time."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Final

from gas.engine.time.clocks import WORLD
from gas.loading import Content
from gas.state.declarations import class_in, defaults_of, record_of
from gas.state.decode_instances import InstanceDecoder
from gas.state.kinds import Gone, Kind
from gas.state.renaming import Renamer
from gas.state.shapes import Plain

# These only remember what was pressed or what led to an effect, so a name that is gone is no loss.
_UNREPORTED: Final = ("buttons", "recent", "recent_world", "held", "ability")
_OF_SOURCE: Final = "source."


def completed(base: type, plain: Plain) -> Plain:
    """A copy that has the keys which were left out for being at their defaults."""
    return defaults_of(class_in(base, plain)) | plain


@cache
def _rewritten_keys(cls: type) -> tuple[bool, tuple[tuple[str, Kind], ...]]:
    """Whether a class is saved with its rule's clock, and the keys whose values may change."""
    keys = record_of(cls).keys
    has_clock = any(key.name == "clock" and key.field is None for key in keys)
    changing = (key for key in keys if key.field and type(key.kind).rewrite is not Kind.rewrite)
    return has_clock, tuple((key.name, key.kind) for key in changing)


class Clocks:
    """Reads the clocks of an encoded world. `actors` holds the encoded actors by id."""

    def __init__(self, world: Plain, actors: dict[int, Plain]) -> None:
        self.world, self.actors = world, actors

    def reading(self, actor_id: int, clock: str | None, source: int | None = None) -> int:
        """What a clock shows. None names the actor's own."""
        if clock and clock.startswith(_OF_SOURCE):
            return self.reading(source or actor_id, clock.removeprefix(_OF_SOURCE))
        now: int = self.world["now"]
        actor = self.actors.get(actor_id, {})
        if clock is None and actor.get("clock"):
            own = InstanceDecoder.clock(actor["clock"])
            return own.local + own.shown_after(now - own.anchor)
        if clock is None or clock == WORLD:
            return now
        return int(actor.get("turns", {}).get(clock) or self.world["turns"].get(clock, 0))


class FieldRewriter(Renamer):
    """Rewrites the fields of one actor at a time, which `actor_id` names."""

    before: Clocks  # as the state was saved
    after: Clocks  # where it is going
    attributes: Container[str]  # of the actor, under the new rules

    def __init__(self, content: Content, followed: Mapping[str, str]) -> None:
        super().__init__(content, followed)
        self._is_quiet = False
        self._shift = 0

    @property
    def owner(self) -> int:
        assert self.actor_id is not None
        return self.actor_id

    @contextmanager
    def quietly(self, is_quiet: bool = True) -> Iterator[None]:
        """Names that lead nowhere are dropped without a note."""
        was_quiet, self._is_quiet = self._is_quiet, self._is_quiet or is_quiet
        try:
            yield
        finally:
            self._is_quiet = was_quiet

    def fields(
        self, cls: type, plain: Plain, clock: str | None = None, skip: Container[str] = ()
    ) -> Plain:
        """A copy of an object that has as long to go on `clock` as it had on its own."""
        new, outer = dict(plain), self._shift
        has_clock, kinds = _rewritten_keys(cls)
        if has_clock:
            source, new["clock"] = plain.get("source"), clock
            was = self.before.reading(self.owner, plain.get("clock"), source)
            self._shift = self.after.reading(self.owner, clock, source) - was
        else:
            self._shift = 0
        try:
            for name, kind in kinds:
                value = plain.get(name)
                if value is None or name in skip:
                    continue
                if value and name in _UNREPORTED:
                    with self.quietly():
                        new[name] = kind.rewrite(value, self)
                else:
                    new[name] = kind.rewrite(value, self)
        finally:
            self._shift = outer
        return new

    def _table(self, table: str) -> tuple[str, Container[str]]:
        if table == "attributes":
            return "attribute", self.attributes
        known = getattr(self.rules, table)
        return "tag" if table == "tags" else known.kind, known

    def name(self, table: str, name: str) -> str:
        kind, known = self._table(table)
        found = self.find(name, known) if self._is_quiet else self.need(kind, name, known)
        if found is None:
            raise Gone
        return found

    def merge(self, table: str, entries: Plain) -> Plain:
        """Counts of tags add up, and so do grants. Of other entries only one can keep a name."""
        kind, known = self._table(table)
        if table not in ("tags", "abilities"):
            return self.renamed(kind, entries, known, None if self._is_quiet else "missing")
        merged: Plain = {}
        for name, each in sorted(entries.items()):
            try:
                new = self.name(table, name)
            except Gone:
                continue
            adds_up = new in merged and isinstance(each, int if table == "tags" else list)
            merged[new] = merged[new] + each if adds_up else merged.get(new, each)
        return merged

    def reading(self, clock: str, reading: int) -> int:
        if clock == "world":
            return int(reading + self.after.world["now"] - self.before.world["now"])
        return reading + self._shift if clock == "rule" else reading

    def owned(self, base: type, plain: Plain) -> Plain:
        raise NotImplementedError
