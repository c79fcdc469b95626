"""Going through a pack's definitions, to list what each formula and task makes depend on what."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

import attrs

from gas.definitions import AbilityTask, Attribute, GameplayAbility, GameplayEffect, Modifier, tasks
from gas.definitions.abilities import Cooldown
from gas.definitions.keys import file_key
from gas.definitions.pack import StartingEffect
from gas.definitions.parts import parts
from gas.definitions.tasks import EffectEntry
from gas.engine.formula.usage import COMPUTED, Ref
from gas.errors import Path
from gas.net.flows import LOOPS, OWN_TASKS, Flow, Place, Reads, Scope, Secret, Shown, Source
from gas.net.levels import EVERYONE, OWNER, Level
from gas.net.secrecy import Secrecy, montages_of

Sources = tuple[Source, ...]

_NESTED: Final = ("do", "else", "parallel", "race")
_CONTROL: Final = ("if", "on", "each", "repeat", "while")
_HOOKS: Final = ("tasks", "on_apply", "on_tick", "on_end")
_OWN_FLOWS: Final = (
    *_HOOKS,
    "vars",
    "triggers",
    "cues",
    "modifiers",
    "tick_modifiers",
    "cost",
    "aura",
)
_GATES: Final = ("requires", "blocked_by", "if")
_ACTS_ON_OTHERS: Final = ("clock_rate", "removes", "cancels", "blocks", "immune_to", "suppresses")
_STEERING: Final = (tasks.Wait, tasks.Play, tasks.Finish, tasks.Commit, tasks.Jump, tasks.PlayRate)
_GROUPING: Final = (tasks.Group, tasks.Each, tasks.Repeat, tasks.Parallel, tasks.Race)


def _tags(written: str | Sequence[str] | None) -> tuple[str, ...]:
    return (written,) if isinstance(written, str) else tuple(written or ())


def _is_chosen(ability: GameplayAbility) -> bool:
    """That a player could use an ability is no secret once it has chosen to."""
    return not (ability.passive or ability.activated_by)


def find_flows(secrecy: Secrecy) -> list[Flow]:
    finder, pack = _Finder(secrecy), secrecy.content.pack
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


class _Finder:
    """`control` is what decides whether a task runs at all."""

    def __init__(self, secrecy: Secrecy) -> None:
        self.flows: list[Flow] = []
        self._secrecy, self._content = secrecy, secrecy.content
        self._reads = Reads(secrecy)
        self._meta = {
            name: self._content.tags.canonical(attribute.meta)
            for each in self._content.pack.attribute_sets.values()
            for name, attribute in each.attributes.items()
            if isinstance(attribute, Attribute) and attribute.meta
        }

    def _add(
        self, path: Path, sources: Sources, sink: Place | Shown, crosses: bool = False
    ) -> None:
        if sources:
            self.flows.append(Flow(path, sources, sink, crosses))

    def presence(self, scope: Scope) -> Sources:
        """All that a hidden definition does shows that it is there."""
        return (Secret(scope.level, scope.name, "owner", "presence"),) if scope.level else ()

    # Definitions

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
        if aura := effect.aura:
            at = (*path, "aura")
            sources = self._reads.sources(scope, at, ("params",)) + self.presence(scope)
            self._add(at, sources, Shown(self._secrecy.effects[aura.apply], aura.apply))
            self._pass(scope, at, aura.params, "effect", aura.apply, crosses=True)

    def _modifier(self, scope: Scope, path: Path, modifier: Modifier) -> None:
        sources = self._reads.sources(scope, path) + self.presence(scope)
        if modifier.attribute:
            self._attribute(path, sources, modifier.attribute, "owner")
        else:
            self._add(path, sources, Shown(EVERYONE, "the numbers that it modifies"))

    def ability(self, name: str, ability: GameplayAbility) -> None:
        path, inside = ("abilities", name), list(parts(ability))
        awaited = [
            tag for each in inside if isinstance(each, tasks.WaitFor) for tag in _tags(each.event)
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
            self._attribute(
                at, self._reads.sources(scope, at) + self.presence(scope), attribute, "owner"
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
            if key in _ACTS_ON_OTHERS and value is not None:
                self._add(at, control, Shown(EVERYONE, f"what `{key}` does"))
        for index in range(len(written.cues)):
            at = (*path, "cues", index)
            self._add(at, reads.sources(scope, at), self._cue(scope, at))
        for index, trigger in enumerate(written.triggers):
            at, events = (*path, "triggers", index), _tags(trigger.before or trigger.after)
            inner = scope._replace(events=events)
            heard = reads.hearing(events, "owner" if trigger.as_ == "target" else "other")
            self.tasks(
                inner, (*at, "do"), trigger.do, control + heard + reads.sources(inner, at, ("do",))
            )

    def vars(self, scope: Scope, path: Path, names: Iterable[str]) -> None:
        for name in names:
            at = (*path, name)
            self._add(at, self._reads.sources(scope, at), scope.place(name))

    # Tasks

    def tasks(self, scope: Scope, path: Path, listed: tasks.Tasks, control: Sources) -> None:
        for index, task in enumerate(listed):
            at = (*path, index)
            if isinstance(task, str):
                for ref in self._reads.written(at):
                    self._assignment(scope, at, ref, control + self._reads.sources(scope, at))
            else:
                self._task(scope, at, task, control)

    def _assignment(self, scope: Scope, path: Path, ref: Ref, sources: Sources) -> None:
        if ref.kind == "attribute":
            self._attribute(path, sources, ref.name, ref.whose or "other")
        elif ref.kind == "event field":
            for tag in self._reads.events(scope.events):
                self._add(path, sources, Place("event", tag, ref.name))
            # A built-in event's fields become state, and any event's are acted on in plain view.
            built_in = any(tag.startswith("Gas.") for tag in scope.events)
            shown = sources if built_in else self.presence(scope)
            self._add(path, shown, Shown(EVERYONE, f"the event's {ref.name}"))
        else:
            self._add(path, sources, scope.place(ref.name))

    def _attribute(self, path: Path, sources: Sources, name: str, whose: str) -> None:
        if tag := self._meta.get(name):
            self._add(path, sources, Place("event", tag, "amount"))
            presence = tuple(each for each in sources if getattr(each, "kind", "") == "presence")
            self._add(path, presence, Shown(self._secrecy.tags[tag], f"what {tag} does", whose))
        else:
            self._add(path, sources, Shown(self._secrecy.attributes[name], name, whose, name))

    def _task(self, scope: Scope, path: Path, task: AbilityTask, control: Sources) -> None:
        reads, key = self._reads, task.task_key()
        for each in _CONTROL:
            control += reads.sources(scope, (*path, each))
        sources = control + reads.sources(scope, path, (*_NESTED, *_CONTROL, "params", "effects"))
        for at in reads.paths(path, (*_NESTED, "params")):
            for ref in reads.written(at):
                if ref.kind == "variable":  # `as` and `into`
                    self._add(at, sources, scope.place(ref.name))
        if isinstance(task, tasks.Each | tasks.Repeat):
            self._add(path, reads.sources(scope, (*path, key)), scope.place(LOOPS))
        if isinstance(task, tasks.Wait) and isinstance(task.wait, tasks.WaitFor):
            sources += reads.hearing(_tags(task.wait.event), "other" if task.on else "owner")
        if type(task) not in tasks.BUILT_IN_TASKS:
            self._add(path, sources, scope.place(OWN_TASKS))
        elif not isinstance(task, _GROUPING):
            shown = self._result(scope, path, task)
            self._add(path, sources, shown)
            self._params(scope, path, task, shown)
        self.tasks(scope, (*path, "else"), task.else_, control)
        self.tasks(scope, (*path, "do"), getattr(task, "do", ()), control)
        if isinstance(task, tasks.Parallel | tasks.Race):
            for index, branch in enumerate(getattr(task, key)):
                self.tasks(scope, (*path, key, index), branch, control)

    def _cue(self, scope: Scope, path: Path) -> Shown:
        tags = [ref.name for ref in self._reads.named(path, "tag")] or [COMPUTED]
        level = max(scope.level, min(self._secrecy.tags[tag] for tag in tags))
        return Shown(level, "the cue", "owner")

    def _result(self, scope: Scope, path: Path, task: AbilityTask) -> Shown:
        """Who can see that a task has run."""
        key = task.task_key()
        by_default = scope.kind == "effect" and not scope.events and not task.on
        whose = "owner" if task.on == "owner" or by_default else "other"
        if isinstance(task, _STEERING):
            return Shown(scope.level, f"the course of {scope.name}", "owner")
        if isinstance(task, tasks.PlayCue):
            cue = self._cue(scope, (*path, key))
            return cue if cue.level == scope.level else cue._replace(whose=whose)
        at = (*path, "effects" if isinstance(task, tasks.Equip) else key)
        named = self._reads.named(at, "effect", "ability", "event", "tag")
        levels = [self._seen_level(ref) for ref in named] or [EVERYONE]
        if getattr(task, key) == "this":
            return Shown(scope.level, scope.name, "owner")
        return Shown(min(levels), f"what `{key}` does", whose)

    def _seen_level(self, ref: Ref) -> Level:
        """An instant effect that only changes hidden attributes is as hidden as they are."""
        level = self._secrecy.of(ref.kind, ref.name)
        effect = self._content.pack.effects.get(ref.name) if ref.kind == "effect" else None
        if effect and effect.duration is None and not (effect.cues or effect.on_apply):
            changed = [self._secrecy.attributes[each.attribute or ""] for each in effect.modifiers]
            return max(level, min(changed, default=EVERYONE))
        return level

    def _params(self, scope: Scope, path: Path, task: AbilityTask, shown: Shown) -> None:
        """An actor's secret stays its own only if that actor is the source of what starts."""
        own = scope.kind == "ability"
        match task:
            case tasks.Apply():
                self._pass(
                    scope, path, task.params, "effect", task.apply, not own or bool(task.source)
                )
            case tasks.Activate():
                self._pass(
                    scope,
                    path,
                    task.params,
                    "ability",
                    task.activate,
                    not own or task.on != "owner",
                )
            case tasks.Emit():
                self._pass(scope, path, task.params, "event", task.emit, crosses=True)
            case tasks.Equip():
                self._entries(
                    scope, (*path, "effects"), task.effects, not own or task.on != "owner"
                )
            case tasks.Copy() | tasks.Move() if task.source:
                for name, effect in self._content.effects.items():
                    for place in (
                        Place("effect", name, each) for each in (*effect.params, *effect.vars)
                    ):
                        self._add(path, (place,), place, crosses=True)
            case _:
                self._add((*path, "params"), self._reads.sources(scope, (*path, "params")), shown)

    def _entries(
        self,
        scope: Scope,
        path: Path,
        entries: Sequence[str | StartingEffect | EffectEntry],
        crosses: bool,
    ) -> None:
        for index, entry in enumerate(entries):
            if not isinstance(entry, str):
                at, shown = (*path, index), Shown(
                    self._secrecy.effects[entry.effect], entry.effect, "owner"
                )
                self._add(at, self._reads.sources(scope, at, ("params",)), shown, crosses)
                self._pass(scope, at, entry.params, "effect", entry.effect, crosses)

    def _pass(
        self, scope: Scope, path: Path, params: Iterable[str], kind: str, taker: str, crosses: bool
    ) -> None:
        """If a formula or a tag chooses the `taker`, it may be any definition of that kind."""
        pack, tags = self._content.pack, self._content.tags
        every = {"effect": pack.effects, "ability": pack.abilities, "event": pack.events}[kind]
        for name in params:
            at = (*path, "params", name)
            sources = self._reads.sources(scope, at)
            for each in ([taker] if taker in every else every) if sources else ():
                place = Place(kind, tags.canonical(each) if kind == "event" else each, name)
                self._add(at, sources, place, crosses)
