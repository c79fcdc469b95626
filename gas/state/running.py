"""Decoding values, and what an actor has running: effects, runs, waits and cooldowns."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any, TypeVar

from attrs import fields

from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Branch, Join, Pause, Wait
from gas.engine.abilities.cooldowns import Cooldown
from gas.engine.abilities.custom_tasks import TaskWait
from gas.engine.abilities.grants import Standby
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import FormulaWatcher
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.instance import ACTIVE, INHIBITED, Instance, by_age
from gas.engine.core.journal import EMPTY
from gas.engine.core.kernel import Kernel
from gas.engine.core.rules import LastingRule
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import GameplayEvent
from gas.errors import GasError, shown
from gas.state import actions
from gas.state.encode import Plain, instances_of, picked
from gas.state.shapes import require
from gas.tags import GameplayTagContainer

T = TypeVar("T", bound=Instance)

_oldest_first = itemgetter("age")


class RunningDecoder:
    """The offsets are added to every actor's id and every age, for actors from another world."""

    def __init__(self, kernel: Kernel, known: dict[int, Actor]) -> None:
        self.kernel, self.rules, self.log, self.known = kernel, kernel.rules, kernel.log, known
        self.id_offset = self.age_offset = 0
        self.renamed: Callable[[str], str] | None = None
        self.instances: dict[tuple[int, int], Instance] = {}
        self._former: dict[tuple[int, int], Instance] = {}
        self._bindings: list[tuple[ActiveRule, list[list[int]]]] = []
        self._ages: set[int] = set()

    def write(self, target: object, /, **values: object) -> None:
        for name, value in values.items():
            old = getattr(target, name)
            if old is not value:
                self.log.append((target, name, old))
                setattr(target, name, value)

    # Values

    def actor(self, actor_id: int) -> Actor:
        actor_id += self.id_offset
        actor = self.kernel.actors.get(actor_id) or self.known.get(actor_id)
        if actor is None or actor._alive is None:
            raise GasError(f"the state is damaged: it refers to actor {actor_id}, which it lacks")
        return actor

    def value(self, plain: Any) -> Any:
        if type(plain) is list:
            return tuple(map(self.value, plain))
        if not isinstance(plain, dict):
            return float(plain) if type(plain) is int else plain
        if "actor" in plain:
            return self.actor(plain["actor"])
        target, source = self.value(plain["target"]), self.value(plain["source"])
        values = dict(self.values(plain["fields"]))
        tags = GameplayTagContainer(self.rules.tags, plain["tags"])
        return GameplayEvent(float(plain["time"]), target, plain["event"], source, values, tags)

    def tags(self, plain: list[str]) -> tuple[str, ...]:
        return tuple(map(self.rules.tags.canonical, plain))

    def values(self, plain: Plain) -> dict[str, Any]:
        return {name: self.value(each) for name, each in plain.items()} if plain else EMPTY

    # Instances

    def empty(self, actor: Actor) -> None:
        """Stop all that it has running, telling nobody."""
        for instance in instances_of(actor):
            self._former[actor.id, instance.id] = instance
            instance.retire()
        self.write(actor, _effects=(), _runs=(), _standby=EMPTY, _cooldowns=EMPTY, _buffer=None)

    def running(self, actor: Actor, plain: Plain) -> None:
        if plain["watcher"]:
            require(actor._kind.layout.watched, f"{actor} watches formulas that it does not have")
            self.instance(FormulaWatcher, actor, plain["watcher"], {})
        if plain["standby"]:
            standby = [self._standby(actor, *each) for each in plain["standby"].items()]
            standby.sort(key=by_age)
            self.write(actor, _standby={each.rule.name: each for each in standby})
        if plain["cooldowns"]:
            cooldowns = [self._cooldown(actor, each) for each in plain["cooldowns"].values()]
            cooldowns.sort(key=by_age)
            self.write(actor, _cooldowns={each.rule.key: each for each in cooldowns})
            require(len(actor._cooldowns) == len(cooldowns), f"{actor} has one cooldown twice")
        effects = [
            self._effect(actor, each) for each in sorted(plain["effects"], key=_oldest_first)
        ]
        runs = [self._run(actor, each) for each in plain["runs"]]
        self.write(actor, _effects=tuple(effects), _runs=tuple(runs))
        if plain["buffer"]:
            self.write(actor, _buffer=actions.buffer(self, actor, plain["buffer"]))

    def instance(self, kind: type[T], owner: Actor, plain: Plain, values: Plain) -> T:
        """Bring an instance to life with all its fields at once, so that undoing it is safe."""
        key, age = (owner.id, plain["id"]), plain["age"] + self.age_offset
        fresh = key not in self.instances and age not in self._ages
        if not fresh or key[1] > owner._serial or age > self.kernel.age:
            require(False, f"{owner} has an id or age that is used twice, or not yet given out")
        state = values.pop("state", ACTIVE)
        instance: Any = self._former.get(key)
        if type(instance) is kind and self._same_holder(instance, values):
            self.write(instance, age=age, **values)
        else:
            instance = kind()
            instance.owner, instance.id, instance.age = owner, key[1], age
            instance.due, instance.links = None, ()
            for name, value in values.items():
                setattr(instance, name, value)
        self.log.append((instance, "state", None))
        instance.state = state
        self._ages.add(age)
        self.instances[key] = instance
        return instance  # type: ignore[no-any-return]

    def _same_holder(self, former: Instance, values: Plain) -> bool:
        if not isinstance(former, ActiveRule):
            return True
        name, old = values["rule"].name, former.rule.name
        return bool(name == old or (self.renamed and name == self.renamed(old)))

    def _standby(self, owner: Actor, name: str, plain: Plain) -> Standby:
        require(name in owner._abilities, f"{owner} stands by for {shown(name)} without a grant")
        rule = self.rules.abilities[name]
        standby = self.instance(Standby, owner, plain, {"rule": rule})
        for key in (ABILITIES_CHANGE, *rule.costs) if plain["retries"] else ():
            standby.link(owner, key)
        return standby

    def _cooldown(self, owner: Actor, plain: Plain) -> Cooldown:
        rules = self.rules.abilities[plain["ability"]].cooldowns
        require(plain["index"] < len(rules), f"{shown(plain['ability'])} has no such cooldown")
        values = picked(plain, "charges", "spent", "length", "work", "anchor")
        values |= {"level": float(plain["level"]), "rate": float(plain["rate"])}
        return self.instance(Cooldown, owner, plain, values | {"rule": rules[plain["index"]]})

    def holder(
        self, kind: type[T], owner: Actor, plain: Plain, rule: LastingRule, values: Plain
    ) -> T:
        for name in rule.signature.required:
            require(name in plain["vars"], f"{rule.name} has no value for its param {name!r}")
        values["rule"], values["level"], values["bound"] = rule, float(plain["level"]), ()
        values["vars"] = self.values(plain.get("vars", EMPTY))
        holder: Any = self.instance(kind, owner, plain, values)
        if plain["bound"]:
            self._bindings.append((holder, plain["bound"]))
        return holder  # type: ignore[no-any-return]

    def bind(self) -> None:
        """Once every effect exists, tie those that are bound to their holders."""
        effects: dict[int, dict[int, ActiveEffect]] = {}
        for holder, plains in self._bindings:
            bound = []
            for actor_id, effect_id, stacks in plains:
                if actor_id not in effects:
                    effects[actor_id] = {each.id: each for each in self.actor(actor_id)._effects}
                require(effect_id in effects[actor_id], "an effect that is bound does not exist")
                bound.append((effects[actor_id][effect_id], stacks))
            self.write(holder, bound=tuple(bound))

    def _effect(self, owner: Actor, plain: Plain) -> ActiveEffect:
        rule, ticks = self.rules.effects[plain["name"]], plain["ticks"]
        fits = not rule.instant and (ticks is None) == (rule.period is None)
        if not fits or (plain["ends"] is None) != (plain["duration"] is None):
            require(False, f"the times of {rule.name} do not fit its definition")
        values = {
            "source": self.actor(plain["source"]),
            "stacks": plain["stacks"],
            "started": plain["started"],
            "ends": plain["ends"],
            "duration": plain["duration"],
            "state": INHIBITED if plain["inhibited"] else ACTIVE,
        }
        if ticks:
            periodic: type[ActiveEffect] = rule.periodic
            return self.holder(periodic, owner, plain, rule, values | ticks)
        return self.holder(ActiveEffect, owner, plain, rule, values)

    def _run(self, owner: Actor, plain: Plain) -> Run:
        rule = self.rules.abilities[plain["name"]]
        values = picked(plain, "released", "started", "combo") | {"source": owner, "stacks": 1}
        values["buttons"] = self.tags(plain["buttons"])
        values |= {"target": self.actor(plain["target"]), "event": self.value(plain["event"])}
        run = self.holder(Run, owner, plain, rule, values | {"branches": ()})
        branches: list[Branch] = []
        for each in plain["branches"]:
            branch, parent = Branch(), each["parent"]
            forked = parent is not None and parent < len(branches)
            placed = isinstance(branches[parent].pause, Join) if forked else parent is None
            require(placed and forked == bool(branches), f"a branch of {rule.name} has no parent")
            branch.run, branch.parent = run, branches[parent] if forked else None
            branch.state, branch.locals = ACTIVE, self.values(each["locals"])
            branch.pause = each["pause"] and self._pause(branch, each["pause"])
            branches.append(branch)
        self.write(run, branches=tuple(branches))
        return run

    def _pause(self, branch: Branch, plain: Plain) -> Pause:
        ability, owner, kind = branch.run.rule, branch.run.owner, plain["kind"]
        rule = ability.waits.get(plain["place"])
        fits = rule and (kind == "task") == (rule.task is not None)
        fits = fits and rule and (kind == "play") == (rule.montage is not None)
        require(fits, f"{ability.name} has no such wait at {shown(plain['place'])}")
        assert rule
        values = {"rule": rule, "branch": branch, "started": plain["started"]}
        if kind == "play":
            return actions.playback(self, owner, plain, values)
        if kind == "join":
            return self.instance(Join, owner, plain, values | {"starting": False})
        values |= {"ends": plain["ends"], "subject": self.actor(plain["subject"])}
        if kind == "wait":
            return self.instance(Wait, owner, plain, values)
        known = {field.alias for field in fields(type(rule.task))}
        require(plain["arguments"].keys() <= known, f"a task of {ability.name} has unknown keys")
        values |= {
            "target": self.actor(plain["target"]),
            "awaited": plain["awaited"] and self.rules.tags.canonical(plain["awaited"]),
            "arguments": self.values(plain["arguments"]),
            "data": self.values(plain["data"]),
        }
        return self.instance(TaskWait, owner, plain, values)
