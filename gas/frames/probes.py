"""Copies of a moveset's abilities that can start at once, whatever they cost or require."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import attrs

from gas.definitions import AbilityTask, GameplayAbility, Pack
from gas.definitions.tasks import Play
from gas.frames.graph import Entry
from gas.loading import Content, load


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


def _with_plays(tasks: Any, change: Callable[[Play], Play]) -> Any:
    """The tasks, with `change` made to every `play` however deep it is."""
    if isinstance(tasks, Play):
        tasks = change(tasks)
    if isinstance(tasks, list | tuple):
        return tuple(_with_plays(each, change) for each in tasks)
    if isinstance(tasks, AbilityTask):
        inner = attrs.asdict(tasks, recurse=False).items()
        return attrs.evolve(tasks, **{key: _with_plays(each, change) for key, each in inner})
    return tasks
