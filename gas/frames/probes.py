"""Copies of a moveset's abilities that can start at once, whatever they cost or require."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import attrs

from gas.definitions import AbilityTask, GameplayAbility, Pack
from gas.definitions.actions import Montage, Moveset, Route
from gas.definitions.tasks import Play
from gas.loading import Content, load

IDLE, ANY = "idle", "any"


@attrs.frozen
class Entry:
    """Where a move begins."""

    ability: str
    section: str | None = None

    @property
    def name(self) -> str:
        return f"{self.ability}:{self.section}" if self.section else self.ability


def origins(route: Route) -> tuple[str, ...]:
    return (route.from_,) if isinstance(route.from_, str) else tuple(route.from_)


def montages_of(pack: Pack, ability: str) -> list[Montage]:
    plays: list[Play] = []
    _with_plays(pack.abilities[ability].tasks, plays.append)
    return [pack.montages[each.play] for each in plays]


def destination(pack: Pack, route: Route, ability: str) -> Entry | None:
    """Where a route leads from an ability, or None if it does not leave that ability."""
    if not {ability, ANY} & {*origins(route)}:
        return None
    montages = montages_of(pack, ability)
    if route.window and all(w.name != route.window for each in montages for w in each.windows):
        return None
    if route.to:
        return Entry(route.to)
    has_section = any(s.name == route.section for each in montages for s in each.sections)
    return Entry(ability, route.section) if has_section else None


def entries(pack: Pack, moveset: Moveset) -> list[Entry]:
    """Each ability that a route names, followed by the sections that routes enter it at."""
    named = [each.to for each in moveset.routes]
    named += [name for each in moveset.routes for name in origins(each) if name not in (IDLE, ANY)]
    found: list[Entry | None] = []
    for ability in filter(None, dict.fromkeys(named)):
        found.append(Entry(ability))
        found += [destination(pack, each, ability) for each in moveset.routes if each.section]
    return list(filter(None, dict.fromkeys(found)))


def with_probes(content: Content, wanted: Iterable[Entry]) -> tuple[Content, dict[Entry, str]]:
    """The content with one more ability for each entry, and the names of those."""
    pack = content.pack
    abilities, names = dict(pack.abilities), {}
    for entry in wanted:
        name = f"{entry.ability}_"
        while name in abilities:
            name += "_"
        abilities[name], names[entry] = _probe(pack, entry), name
    whole = attrs.evolve(pack, abilities=abilities, scenarios={}, simulations={})
    return load(whole, tasks=content._tasks), names


def _probe(pack: Pack, entry: Entry) -> GameplayAbility:
    def enter(play: Play) -> Play:
        has_it = any(each.name == entry.section for each in pack.montages[play.play].sections)
        return attrs.evolve(play, section=entry.section) if has_it else play

    ability = pack.abilities[entry.ability]
    return attrs.evolve(
        ability,
        extends=None,
        requires=None,
        blocked_by=None,
        target_requires=None,
        target_blocked_by=None,
        if_=None,
        cost=dict.fromkeys(ability.cost, 0),
        passive=False,
        activated_by=(),
        tasks=_with_plays(ability.tasks, enter),
    )


def _with_plays(tasks: Any, change: Callable[[Play], Play | None]) -> Any:
    """The tasks, with `change` made to every `play` however deep it is."""
    if isinstance(tasks, Play):
        tasks = change(tasks) or tasks
    if isinstance(tasks, list | tuple):
        return tuple(_with_plays(each, change) for each in tasks)
    if isinstance(tasks, AbilityTask):
        inner = attrs.asdict(tasks, recurse=False).items()
        return attrs.evolve(tasks, **{key: _with_plays(each, change) for key, each in inner})
    return tasks
