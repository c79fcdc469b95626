"""The naive model's state, and all that follows from it. Nothing is cached or shared with `gas`."""

import functools
import math
from dataclasses import dataclass, field

record = dataclass(eq=False)


class OutOfScope(Exception):
    """The model has no answer, as for rules that cause one another without end."""


@record
class State:
    now: float = 0
    age: int = 0
    actors: list = field(default_factory=list)
    records: list = field(default_factory=list)  # for listeners, as (actor id, what)


@record
class Actor:
    id: int
    bases: dict = field(default_factory=dict)
    cuts: dict = field(default_factory=dict)  # by attribute: its base uncut, and the bound
    full: float | None = None  # while it spawns: the maximum that its health last followed
    grants: list = field(default_factory=list)  # (ability, level), oldest first
    loose: list = field(default_factory=list)
    effects: list = field(default_factory=list)
    runs: list = field(default_factory=list)
    cooldowns: dict = field(default_factory=dict)
    rate: float = 1
    remains: tuple | None = None  # its values and tags when it was despawned


@record
class ActiveRule:
    """An effect or a run."""

    section: str
    name: str
    owner: Actor
    source: Actor
    target: Actor
    level: float
    vars: dict = field(default_factory=dict)
    age: int = 0
    applied: int = 0  # the age at which it last gained a stack
    stacks: int = 1
    alive: bool = True
    active: bool = True
    left: float = math.inf
    to_tick: float = math.inf
    bound: dict = field(default_factory=dict)  # stacks by effect
    branches: list = field(default_factory=list)


@record
class Branch:
    run: ActiveRule
    parent: "Branch | None"
    todo: list
    waits_for: dict | None = None
    age: int = 0  # of its wait
    left: float = math.inf


@record
class Cooldown:
    written: dict
    owner: Actor
    age: int
    left: float
    spent: int = 0


class Reader:
    """An actor, as a formula sees it."""

    def __init__(self, facts, actor):
        self.facts, self.actor = facts, actor

    def __getattr__(self, attribute):
        return self.facts.value(self.actor, attribute)


compiled = functools.cache(lambda formula: compile(formula, formula, "eval"))


def matches(wanted, tags):
    return [tag for tag in tags if f"{tag}.".startswith(f"{wanted}.")]


class Facts:
    def __init__(self, pack):
        self.pack = pack
        self.state = State()

    def written(self, holder):
        return self.pack[holder.section][holder.name]

    def living(self):
        return [actor for actor in self.state.actors if not actor.remains]

    def holders(self, actor):
        return [holder for holder in actor.effects + actor.runs if holder.active]

    def picks(self, wanted, section, name):
        written = self.pack[section][name]
        grants = written.get("grants", []) if section == "effects" else []
        return wanted == name or bool(matches(wanted, written.get("tags", []) + grants))

    def picked(self, wanted, holders):
        return [each for each in holders if self.picks(wanted, each.section, each.name)]

    def forbids(self, key, actor, section, name):
        """Whether something on the actor `blocks`, or is `immune_to`, a definition."""
        wanted = [self.written(holder).get(key) for holder in self.holders(actor)]
        return any(each and self.picks(each, section, name) for each in wanted)

    # Formulas

    def read(self, formula, holder, **names):
        if not isinstance(formula, str):
            return formula
        parties = {"owner": holder.owner, "source": holder.source, "target": holder.target}
        scope = {name: Reader(self, actor) for name, actor in parties.items()}
        scope |= {"level": holder.level, "now": self.state.now, **holder.vars, **names}
        scope["has"] = lambda reader, tag: self.count(reader.actor, tag) > 0
        return eval(compiled(formula), scope)

    def holds(self, condition, holder, listed=all, about=None):
        actor = about or holder.owner
        if isinstance(condition, dict):
            return not any(self.count(actor, tag) for tag in condition["none"])
        if isinstance(condition, list):
            return listed(self.count(actor, tag) for tag in condition)
        return bool(self.read(condition, holder))

    def test(self, holder, key):
        """One of a definition's conditions. Without it, nothing stands in the way."""
        needed = key in ("requires", "active_while")
        return self.holds(self.written(holder).get(key, needed), holder, all if needed else any)

    # Tags, grants and clocks

    def tags(self, actor):
        if actor.remains:
            return actor.remains[1]
        granted = [self.written(holder).get("grants", []) for holder in self.holders(actor)]
        return sum(granted, actor.loose) + ["Shared"] * ("Shared" in actor.cooldowns)

    def count(self, actor, tag):
        return len(matches(tag, self.tags(actor)))

    def abilities(self, actor):
        lent = [
            (name, holder.level)
            for holder in self.holders(actor)
            for name in self.written(holder).get("abilities", [])
        ]
        return dict(sorted(actor.grants + lent))

    def rate(self, actor, clock=None):
        """How fast a clock runs as the world's time passes."""
        if clock:
            return float(clock == "world")
        factors = [self.written(holder).get("clock_rate", 1) for holder in self.holders(actor)]
        return actor.rate * math.prod(factors)

    def recovery(self, cooldown):
        owner = cooldown.owner
        holder = ActiveRule("abilities", "", owner, owner, owner, 1)
        return self.read(cooldown.written.get("recovery", 1), holder)

    def should_be_active(self, effect):
        strongest = self.written(effect).get("strongest")
        if not strongest:
            return self.test(effect, "active_while")
        rivals = self.picked(effect.name, effect.owner.effects)
        able = [each for each in rivals if self.test(each, "active_while")]
        able.sort(key=lambda each: -self.read(strongest["by"], each))
        return effect in able[: strongest["count"]]

    # Attributes

    @property
    def attributes(self):
        return self.pack["attribute_sets"]["Stats"]

    def own(self, actor, formula):
        """One of an attribute's own formulas, which names its siblings."""
        if not isinstance(formula, str):
            return formula
        code = compiled(formula)
        return eval(code, {name: self.value(actor, name) for name in code.co_names})

    def bounded(self, actor, name, value):
        written = self.attributes[name]
        value = min(value, self.own(actor, written.get("max", math.inf)))
        return max(value, written.get("min", -math.inf))

    def base(self, actor, name):
        stored = self.attributes[name].get("derived") or self.fitted(actor, name)[0]
        return self.bounded(actor, name, self.own(actor, stored))

    def fitted(self, actor, name):
        """A base under its maximum as that now stands, and what the maximum has cut off it."""
        base, cut = actor.bases.get(name, 0), actor.cuts.get(name)
        high = max(self.own(actor, self.attributes[name].get("max", math.inf)), 0)
        if name == "Health" and actor.full is not None:
            return min(base + high - actor.full, high), None
        if cut and cut[0] > base and high > cut[1]:
            base, cut = min(cut[0], base + high - cut[1]), (cut[0], high)
        if base > high:
            base, cut = high, (max(base, cut[0]) if cut else base, high)
        return base, cut

    def amounts(self, effect, modifiers, times):
        """Each modifier that counts, with its channel and its amount."""
        for modifier in modifiers:
            if self.holds(modifier.get("if", True), effect):
                (channel,) = modifier.keys() - {"attribute", "if", "priority", "per_stack"}
                amount = self.read(modifier[channel], effect)
                n = times if modifier.get("per_stack", True) else 1
                scaled = {"multiply": amount**n, "override": amount, "slow": amount}
                yield modifier, channel, scaled.get(channel, amount * n)

    def value(self, actor, name):
        if actor.remains:
            return actor.remains[0][name]
        channels = {"add": 0, "percent": 0, "multiply": 1, "add_final": 0, "slow": 0}
        overrides = []
        for effect in self.holders(actor):
            listed = self.written(effect).get("modifiers", [])
            own = [modifier for modifier in listed if modifier["attribute"] == name]
            for modifier, channel, amount in self.amounts(effect, own, effect.stacks):
                if channel == "override":
                    overrides.append(
                        (modifier.get("priority", 0), effect.applied, len(overrides), amount)
                    )
                elif channel == "multiply":
                    channels[channel] *= amount
                elif channel == "slow":
                    channels[channel] = max(channels[channel], amount)
                else:
                    channels[channel] += amount
        default = "(base + add) * (1 + percent / 100) * multiply + add_final"
        combine = compiled(self.attributes[name].get("combine", default))
        value = eval(combine, {"base": self.base(actor, name), **channels})
        return self.bounded(actor, name, max(overrides)[-1] if overrides else value)

    def values(self, actor):
        return {name: self.value(actor, name) for name in self.attributes}
