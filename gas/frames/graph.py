"""A moveset's moves and the links between them, read from its compiled routes."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from gas.definitions.actions import Route
from gas.engine.compiler.montages import montages_of
from gas.engine.compiler.movesets import ANYTHING
from gas.engine.tooling import rules_of
from gas.frames.data import Link
from gas.loading import Content


@frozen
class Entry:
    """Where a move begins."""

    ability: str
    section: str | None = None

    @property
    def name(self) -> str:
        return f"{self.ability}:{self.section}" if self.section else self.ability


class Graph:
    def __init__(self, content: Content, moveset: str) -> None:
        self._abilities = rules_of(content).abilities
        compiled = rules_of(content).movesets[moveset].routes
        self._routes = list(zip(content.pack.movesets[moveset].routes, compiled, strict=True))

    @property
    def entries(self) -> list[Entry]:
        """Each ability that a route names, followed by the sections that routes enter it at."""
        rules = [rule for _, rule in self._routes]
        names = [each.ability.name for each in rules if each.ability]
        names += sorted(source.name for each in rules for source in each.sources if source)
        found = []
        for name in dict.fromkeys(names):
            found += [Entry(name), *(to for _, to in self._leaving(name) if to.section)]
        return list(dict.fromkeys(found))

    @property
    def fps(self) -> float:
        """That of the first montage."""
        rules = (self._abilities[each.ability] for each in self.entries)
        return next((montage.fps for rule in rules for montage in montages_of(rule)), 60)

    def links(self, ability: str | None) -> tuple[Link, ...]:
        """Those that leave an ability, or with None those that leave idle."""
        return tuple(_link(written, to) for written, to in self._leaving(ability))

    @property
    def links_from_any(self) -> tuple[Link, ...]:
        return tuple(
            _link(written, Entry(rule.ability.name))
            for written, rule in self._routes
            if rule.ability and written.from_ in (ANYTHING, (ANYTHING,))
        )

    def _leaving(self, ability: str | None) -> Iterator[tuple[Route, Entry]]:
        source = self._abilities[ability] if ability else None
        for written, rule in self._routes:
            if source not in rule.sources:
                continue
            if rule.ability:
                yield written, Entry(rule.ability.name)
            elif source and any(rule.section in each.sections for each in montages_of(source)):
                yield written, Entry(source.name, rule.section)


def _link(route: Route, to: Entry) -> Link:
    condition = route.if_
    if isinstance(condition, tuple):
        condition = ", ".join(map(str, condition))
    text = None if condition is None else str(condition)
    return Link(route.command, to.name, route.window, text, route.beside)
