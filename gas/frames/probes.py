"""Copies of a moveset's abilities that can start at once, whatever they cost or require."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar, cast

import attrs

from gas.definitions import AbilityTask, GameplayAbility, GameplayEffect, Modifier
from gas.definitions.tasks import Play
from gas.engine.attributes.stat_table import selectors
from gas.engine.compiler.montages import montages_of
from gas.engine.tooling import rules_of
from gas.frames.graph import Entry
from gas.loading import Content, load

T = TypeVar("T")


def with_probes(content: Content, wanted: Iterable[Entry]) -> tuple[Content, dict[Entry, str]]:
    """The content with one more ability for each entry, and the names of those."""
    pack = content.pack
    abilities, names = dict(pack.abilities), {}
    for entry in wanted:
        name = f"{entry.ability}_"
        while name in abilities:
            name += "_"
        abilities[name], names[entry] = _probe(content, entry), name
    effects = {name: _reaching_probes(effect, names) for name, effect in pack.effects.items()}
    whole = attrs.evolve(pack, abilities=abilities, effects=effects, scenarios={}, simulations={})
    return load(whole, tasks=content.tasks), names


def _reaching_probes(effect: GameplayEffect, probes: dict[Entry, str]) -> GameplayEffect:
    """The effect, with each modifier that names an ability naming its probes too."""

    def widened(modifier: Modifier) -> Modifier:
        named = selectors(modifier) if modifier.attribute is None else ()
        more = [probe for entry, probe in probes.items() if entry.ability in named]
        return attrs.evolve(modifier, of=(*named, *more)) if more else modifier

    return attrs.evolve(effect, modifiers=tuple(map(widened, effect.modifiers)))


def _probe(content: Content, entry: Entry) -> GameplayAbility:
    pack, played = content.pack, montages_of(rules_of(content).abilities[entry.ability])

    def enter(play: Play) -> Play:
        possible = [each for each in played if each.name == play.play] or played
        if entry.section and all(entry.section in each.sections for each in possible):
            return attrs.evolve(play, section=entry.section)
        return play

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


def _with_plays(part: T, change: Callable[[Play], Play]) -> T:
    """Tasks or a part of them, with `change` made to every `play` however deep it is."""
    changed: object = change(part) if isinstance(part, Play) else part
    if isinstance(changed, list | tuple):
        changed = tuple(_with_plays(each, change) for each in changed)
    elif isinstance(changed, AbilityTask):
        inner = attrs.asdict(changed, recurse=False).items()
        changed = attrs.evolve(changed, **{key: _with_plays(each, change) for key, each in inner})
    return cast(T, changed)
