"""Decoding formula values, and what an actor has running: effects, runs, waits and cooldowns.

The generated readers call the methods here.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gas.engine.abilities.branches import Branch, Pause
from gas.engine.abilities.cooldowns import Cooldown
from gas.engine.abilities.rules import CooldownRule, WaitRule
from gas.engine.actions.playback import Playback
from gas.engine.actions.press import Press
from gas.engine.actions.rules import CommandRule, SectionRule, WindowRule
from gas.engine.actions.windows import Window
from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.fields import declarations
from gas.engine.core.instance import Instance
from gas.engine.core.journal import EMPTY
from gas.engine.core.kernel import Kernel
from gas.engine.core.results import Reason
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.classes import effect_class
from gas.engine.effects.references import EffectRef
from gas.engine.listeners.records import GameplayEvent
from gas.engine.time.clocks import Clock
from gas.errors import shown
from gas.state.declarations import class_of, record_of
from gas.state.generate import Reader, fields_read, reader_of
from gas.state.instances import instances_of
from gas.state.shapes import Item, Plain, damaged
from gas.tags import GameplayTagContainer

_Decoded = list[tuple[Any, Plain]]  # the objects of one class, each with its data
_Sort = tuple[type, Reader, _Decoded]


class InstanceDecoder:
    """The offsets are added to every actor's id and every age, for actors from another world."""

    def __init__(self, kernel: Kernel, known: dict[int, Actor]) -> None:
        self.kernel, self.rules, self.log, self.known = kernel, kernel.rules, kernel.log, known
        self.id_offset = self.age_offset = 0
        self.same_rules = True  # False after a patch, when an id keeps its object under any name
        self.instances: dict[tuple[int, int], Instance] = {}  # by their actor's id and their own
        self.former: dict[tuple[int, int], Instance] = {}  # those that the actors had before
        self.later: list[tuple[object, str, Callable[[], object]]] = []  # fields to read last
        self.decoded: dict[type, _Decoded] = {}
        self._sorts: dict[tuple[type, str | None, object], _Sort] = {}
        # What has bound an effect may be on an actor that is not being decoded.
        self.former_binders: list[tuple[ActiveEffect, tuple[ActiveRule, ...]]] = []
        self._ages: set[int] = set()

    def journal(self, target: object) -> None:
        """Note the fields of an object in use, before its reader sets them."""
        self.log += [(target, name, getattr(target, name)) for name in fields_read(type(target))]

    # Values

    def actor(self, actor_id: int) -> Actor:
        actor_id += self.id_offset
        actor = self.kernel.actors.get(actor_id) or self.known.get(actor_id)
        if actor is None or actor._alive is None:
            raise damaged(f"it refers to actor {actor_id}, which it lacks")
        return actor

    def value(self, plain: Item) -> object:
        if type(plain) is list:
            return tuple(map(self.value, plain))
        if not isinstance(plain, dict):
            return float(plain) if type(plain) is int else plain
        if "actor" in plain:
            actor = self.actor(plain["actor"])
            return EffectRef(actor, plain["effect"]) if "effect" in plain else actor
        target, source = (
            plain[key] and self.actor(plain[key]["actor"]) for key in ("target", "source")
        )
        values = dict(self.values(plain["fields"]))
        tags = GameplayTagContainer(self.rules.tags, plain["tags"])
        return GameplayEvent(float(plain["time"]), target, plain["event"], source, values, tags)

    def values(self, plain: Plain) -> Plain:
        return {name: self.value(each) for name, each in plain.items()} if plain else EMPTY

    def name(self, table: str, name: str, owner: Actor | None) -> str:
        """A despawned actor is only read, so it may keep a name that is no longer defined."""
        if table == "attributes" or (owner is not None and not owner._alive):
            return name
        if table == "tags":
            return self.rules.tags.canonical(name)
        getattr(self.rules, table).named(name)
        return name

    @staticmethod
    def clock(plain: list[int]) -> Clock:
        return Clock(plain[0], plain[1], plain[2], plain[3], Fraction(*plain[4:]))

    def reason(self, plain: list[Item]) -> Reason:
        return Reason(plain[0], plain[1], *map(self.values, plain[2:]))

    # Instances

    def empty(self, actor: Actor) -> None:
        """Stop all that the actor has running, and tell nobody."""
        for instance in instances_of(actor):
            self.former[actor.id, instance.id] = instance
            instance.retire()

    def owned(self, base: type, plain: Plain, owner: Actor, parent: object) -> object:
        sort = base, plain.get("kind"), plain.get("name")
        cls, read, decoded = self._sorts.get(sort) or self._new_sort(*sort)
        if "age" not in plain:
            this = cls()
            read(self, plain, this, owner, parent)
        else:
            key, age = (owner.id, plain["id"]), plain["age"] + self.age_offset
            is_used = key in self.instances or age in self._ages
            if is_used or key[1] > owner._serial or age > self.kernel.age:
                raise damaged(f"{owner} has an id or age that is used twice, or not yet given out")
            self._ages.add(age)
            this = self.instances[key] = (self.former and self._reused(key, cls, plain)) or cls()
            if type(this) is not cls:
                read = reader_of(type(this))
            read(self, plain, this, owner, parent)
            this.age = age
        decoded.append((this, plain))
        return this

    def _new_sort(self, base: type, kind: str | None, name: object) -> _Sort:
        cls = class_of(base, kind) or base
        if base is ActiveEffect:
            cls = effect_class(self.rules.effects.named(name))
            if record_of(cls).kind != kind:
                raise damaged(f"the times of {name} do not fit its definition")
        sort = self._sorts[base, kind, name] = cls, reader_of(cls), self.decoded.setdefault(cls, [])
        return sort

    def _reused(self, key: tuple[int, int], cls: type, plain: Plain) -> Instance | None:
        former = self.former.get(key)
        if former is None or declarations(type(former)) is not declarations(cls):
            return None
        # A client may have predicted something else under the same id.
        name = former.rule.name if isinstance(former, ActiveRule) else None
        if self.same_rules and name is not None and plain.get("name", name) != name:
            return None
        self.journal(former)
        if isinstance(former, ActiveEffect) and former.binders:
            self.former_binders.append((former, former.binders))
        return former

    def finds(self, reference: list[int]) -> bool:
        """An instance may have been dropped by a patch, or be hidden from a client."""
        key = reference[0] + self.id_offset, reference[1]
        if key not in self.instances and key[0] in self.kernel.actors:
            return self._standing(*key) is not None
        return key in self.instances

    def referred(self, reference: list[int], cls: type) -> Instance:
        key = reference[0] + self.id_offset, reference[1]
        instance = self.instances.get(key) or self._standing(*key)
        if instance is None or not issubclass(type(instance), cls):
            raise damaged(f"it refers to something that actor {key[0]} is not running")
        return instance

    def _standing(self, actor_id: int, instance_id: int) -> Instance | None:
        """An instance of an actor that is not being decoded."""
        running = instances_of(self.actor(actor_id - self.id_offset))
        return next((each for each in running if each.id == instance_id), None)

    def earlier_branch(self, branch: Branch, position: int) -> Branch:
        branches = branch.run.branches
        if position >= branches.index(branch):
            raise damaged(f"a branch of {branch.run.rule.name} has no parent")
        return branches[position]

    # Rules that have no name of their own

    def wait_rule(self, pause: Pause, plain: Plain, parent: object) -> WaitRule:
        ability, kind = pause.branch.run.rule, plain.get("kind")
        rule = ability.waits.get(plain["place"])
        if not (rule and kind) or (kind == "task", kind == "play") != (
            rule.task is not None,
            rule.montage is not None,
        ):
            raise damaged(f"{ability.name} has no such wait at {shown(plain['place'])}")
        return rule

    def section_rule(self, playback: Playback, plain: Plain, parent: object) -> SectionRule:
        montage = playback.montage
        if plain["section"] not in montage.sections:
            raise damaged(f"the montage {montage.name} has no section {shown(plain['section'])}")
        return montage.sections[plain["section"]]

    def window_rule(self, window: Window, plain: Plain, playback: Playback) -> WindowRule:
        montage = playback.montage
        if plain["index"] >= len(montage.windows):
            raise damaged(f"the montage {montage.name} has no such window")
        return montage.windows[plain["index"]]

    def command_rule(self, press: Press, plain: Plain, parent: object) -> CommandRule:
        moveset = press.owner._kind.moveset
        if not moveset or plain["command"] not in moveset.commands:
            raise damaged(f"{press.owner} has pressed what is not a command")
        rule: CommandRule = moveset.commands[plain["command"]]
        return rule

    def cooldown_rule(self, cooldown: Cooldown, plain: Plain, parent: object) -> CooldownRule:
        rules = self.rules.abilities[plain["ability"]].cooldowns
        if plain["index"] >= len(rules):
            raise damaged(f"{shown(plain['ability'])} has no such cooldown")
        return rules[plain["index"]]
