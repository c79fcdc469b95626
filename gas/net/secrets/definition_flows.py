"""Going through a pack's definitions, to list what each formula and task makes depend on what."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

import attrs

from gas.definitions import GameplayAbility, GameplayEffect, Modifier, tasks
from gas.definitions.abilities import Cooldown
from gas.definitions.keys import file_key
from gas.definitions.parts import parts
from gas.errors import Path
from gas.net.secrets.flows import TRIGGER_COOLDOWN, Flow, Scope, Secret, Shown
from gas.net.secrets.levels import EVERYONE, OWNER
from gas.net.secrets.secrecy import Secrecy, montages_of
from gas.net.secrets.task_flows import Sources, TaskFlows, listed_tags

_HOOKS: Final = ("tasks", "on_apply", "on_tick", "on_end")
_OWN_FLOWS: Final = ("vars", "triggers", "cues", "modifiers", "tick_modifiers", "cost", "aura")
_GATES: Final = ("requires", "blocked_by", "if")
_ACTS_ON_OTHERS: Final = (
    "clock_rate",
    "removes",
    "cancels",
    "blocks",
    "immune_to",
    "suppresses",
    "effect_rates",
)


def _is_chosen(ability: GameplayAbility) -> bool:
    """That a player could use an ability is no secret once it has chosen to."""
    return not (ability.passive or ability.activated_by)


def find_flows(secrecy: Secrecy) -> list[Flow]:
    finder, pack = _DefinitionFlows(secrecy), secrecy.content.pack
    for name, effect in pack.effects.items():
        finder.effect(name, effect)
    for name, ability in pack.abilities.items():
        finder.ability(name, ability)
    for name, event in pack.events.items():
        tag = secrecy.content.tags.canonical(name)
        scope = Scope("event", tag, secrecy.tags[tag], (tag,))
        finder.vars(scope, ("events", name, "vars"), event.vars)
        finder.tasks(scope, ("events", name, "do"), event.do, finder.presence(scope))
    finder.actors()
    return finder.flows


class _DefinitionFlows(TaskFlows):
    def actors(self) -> None:
        pack, scope = self._content.pack, Scope("actor", "")
        for name, attribute_set in pack.attribute_sets.items():
            for attribute in attribute_set.attributes:
                at: Path = ("attribute_sets", name, attribute)
                self._attribute(at, self._reads.sources(scope, at), attribute, "owner")
        for name, actor in pack.actors.items():
            for attribute in actor.attributes:
                at = ("actors", name, "attributes", attribute)
                self._attribute(at, self._reads.sources(scope, at), attribute, "owner")
            self._entries(scope, ("actors", name, "effects"), actor.effects, crosses=False)
            for slot, entries in actor.equipped.items():
                self._entries(scope, ("actors", name, "equipped", slot), entries, crosses=False)
        for section in ("movesets", "priority_lists"):
            for name in getattr(pack, section):
                sources = self._reads.sources(scope, (section, name))
                self._add((section, name), sources, Shown(EVERYONE, "which ability starts"))

    def effect(self, name: str, effect: GameplayEffect) -> None:
        scope = Scope("effect", name, self._secrecy.effects[name])
        path: Path = ("effects", name)
        self._lasting(scope, path, effect, ())
        for key in ("modifiers", "tick_modifiers"):
            for index, modifier in enumerate(getattr(effect, key)):
                self._modifier(scope, (*path, key, index), modifier)
        for index, grant in enumerate(effect.abilities):
            given = grant if isinstance(grant, str) else grant.ability
            level = max(
                self._secrecy.abilities[given],
                OWNER if _is_chosen(self._content.abilities[given]) else EVERYONE,
            )
            self._add(
                (*path, "abilities", index), self.presence(scope), Shown(level, given, "owner")
            )
        if effect.stacking:
            at = (*path, "stacking", "on_overflow")
            self.tasks(scope, at, effect.stacking.on_overflow, self.presence(scope))
            self.vars(scope, (*path, "stacking", "merge"), effect.stacking.merge)
        if scope.level and effect.strongest and effect.strongest.group:
            for other, written in self._content.pack.effects.items():
                if written.strongest and written.strongest.group == effect.strongest.group:
                    rival = Shown(
                        self._secrecy.effects[other], f"whether {other} is active", "owner"
                    )
                    self._add((*path, "strongest"), self.presence(scope), rival)
        if aura := effect.aura:
            at = (*path, "aura")
            sources = self._reads.sources(scope, at, ("params",)) + self.presence(scope)
            self._add(at, sources, Shown(self._secrecy.effects[aura.apply], aura.apply))
            self._pass(scope, at, aura.params, "effect", aura.apply, crosses=True)

    def _modifier(self, scope: Scope, path: Path, modifier: Modifier) -> None:
        control = self._reads.sources(scope, (*path, "if")) + self.presence(scope)
        for switch in ("active_while", "ends_when"):
            control += self._reads.sources(scope, (*path[:2], switch))
        sources = self._reads.sources(scope, path, ("if",)) + control
        if modifier.attribute:
            self._attribute(path, sources, modifier.attribute, "owner", control)
        else:
            self._add(path, sources, Shown(EVERYONE, "the number that it modifies"))

    def ability(self, name: str, ability: GameplayAbility) -> None:
        path, inside = ("abilities", name), list(parts(ability))
        awaited = [
            tag
            for each in inside
            if isinstance(each, tasks.WaitFor)
            for tag in listed_tags(each.event)
        ]
        scope = Scope(
            "ability", name, self._secrecy.abilities[name], (*ability.activated_by, *awaited)
        )
        chosen = _is_chosen(ability)
        own_keys = ("cooldown", *(_GATES if chosen else ()))
        self._lasting(scope, path, ability, own_keys)
        to_owner = Shown(max(scope.level, OWNER), f"whether {name} can start", "owner")
        for key in own_keys:
            self._add((*path, key), self._reads.sources(scope, (*path, key)), to_owner)
        heard = self._reads.hearing(ability.activated_by, "owner")
        self._add((*path, "activated_by"), heard, Shown(scope.level, name, "owner"))
        shared = [each.tag for each in inside if isinstance(each, Cooldown) and each.tag]
        self._gives((*path, "cooldown"), self.presence(scope), "tag", shared)
        for attribute in ability.cost:
            at = (*path, "cost", attribute)
            control = self.presence(scope)
            self._attribute(
                at, self._reads.sources(scope, at) + control, attribute, "owner", control
            )
            held = Secret(self._secrecy.attributes[attribute], attribute, "owner")
            self._add(at, (held,), to_owner if chosen else Shown(scope.level, name, "owner"))
        for montage in montages_of(self._content, name):
            self._montage(scope, montage)

    def _montage(self, scope: Scope, name: str) -> None:
        montage, control = self._content.pack.montages[name], self.presence(scope)
        timing = Shown(scope.level, f"the timing of {scope.name}", "owner")
        for section, hooks in (
            ("windows", ("on_open", "on_close", "on_hit")),
            ("notifies", ("do",)),
        ):
            for index, part in enumerate(getattr(montage, section)):
                at = ("montages", name, section, index)
                self._add(at, self._reads.sources(scope, at, hooks), timing)
                for hook in hooks:
                    self.tasks(scope, (*at, hook), getattr(part, hook), control)
                for key, kind in (("grants", "tag"), ("effects", "effect")):
                    self._gives((*at, key), control, kind, getattr(part, key, ()))

    def _gives(self, path: Path, control: Sources, kind: str, names: Iterable[str]) -> None:
        for name in names:
            name = self._content.tags.canonical(name) if kind == "tag" else name
            self._add(path, control, Shown(self._secrecy.of(kind, name), name, "owner"))

    def _lasting(
        self,
        scope: Scope,
        path: Path,
        written: GameplayEffect | GameplayAbility,
        skip: Sequence[str],
    ) -> None:
        reads, control = self._reads, self.presence(scope)
        self.vars(scope, (*path, "vars"), written.vars)
        self._gives((*path, "grants"), control, "tag", written.grants)
        for field in attrs.fields(type(written)):
            key, value = file_key(field), getattr(written, field.name)
            at = (*path, key)
            if key in _HOOKS:
                self.tasks(scope, at, value, control)
            elif key not in (*_OWN_FLOWS, *skip):
                sources = reads.sources(scope, at, ("on_overflow",))
                self._add(at, sources, Shown(scope.level, scope.name, "owner"))
            if key in _ACTS_ON_OTHERS and value not in (None, ()):
                self._add(at, control, Shown(EVERYONE, f"what `{key}` does"))
        for index in range(len(written.cues)):
            at = (*path, "cues", index)
            self._add(at, reads.sources(scope, at), self._cue(scope, at))
        for index, trigger in enumerate(written.triggers):
            at, events = (*path, "triggers", index), listed_tags(trigger.before or trigger.after)
            inner = scope._replace(events=events)
            heard = reads.hearing(events, "owner" if trigger.as_ == "target" else "other")
            firing = heard + reads.sources(inner, at, ("do",))
            self.tasks(inner, (*at, "do"), trigger.do, control + firing)
            if trigger.cooldown is not None:
                self._add(at, firing, scope.place(TRIGGER_COOLDOWN.format(index)))

    def vars(self, scope: Scope, path: Path, names: Iterable[str]) -> None:
        for name in names:
            at = (*path, name)
            self._add(at, self._reads.sources(scope, at), scope.place(name))
