"""The naive model's state: plain records, with nothing cached and nothing shared with `gas`."""

import collections
import copy
import dataclasses
import math
from dataclasses import field

record = dataclasses.dataclass(eq=False)


class OutOfScope(Exception):
    """The model has no answer, as for rules that cause one another without end."""


@record
class State:
    now: float = 0
    age: int = 0
    actors: list = field(default_factory=list)
    records: list = field(default_factory=list)  # for listeners, as (actor id, what)
    ended: list = field(default_factory=list)  # in this step, as (actor id, name, reason)
    sparks: list = field(default_factory=list)  # cues in this step, as (actor id, magnitude)
    seen: collections.Counter = field(default_factory=collections.Counter)  # features, in this step


@record
class Countdown:
    left: float = math.inf


@record
class Remains:
    """An actor as it was just before it despawned."""

    values: dict
    tags: list
    stat_modifiers: list


@record
class Actor:
    id: int
    sets: list = field(default_factory=lambda: ["Stats"])
    bases: dict = field(default_factory=dict)  # with `keeps_share`, the share
    cuts: dict = field(default_factory=dict)  # by attribute: its base uncut, and the bound
    full: float | None = None  # while it spawns: the maximum that its health last followed
    grants: list = field(default_factory=list)  # oldest first
    known: list = field(default_factory=list)  # its abilities, in the order that it got them
    loose: list = field(default_factory=list)
    effects: list = field(default_factory=list)
    runs: list = field(default_factory=list)
    cooldowns: dict = field(default_factory=dict)
    rate: float = 1
    remains: Remains | None = None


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
    alive: bool = True
    active: bool = True
    bound: dict = field(default_factory=dict)  # stacks by effect
    rests: dict = field(default_factory=dict)  # the cooldown of each trigger, by its place

    # Of a run
    branches: list = field(default_factory=list)
    paid: float = 0
    free: bool = False
    revoked: bool = False  # it lost its last grant while a slot was being filled
    released: bool = False

    # Of an effect
    applied: int = 0  # the age at which it last gained a stack
    stacks: int = 1
    ends: list = field(default_factory=list)  # one countdown, or one for each stack
    length: float = 0  # how long it lingers once an aura lets it go
    lived: Countdown = field(default_factory=lambda: Countdown(0))  # it goes on below zero
    beat: Countdown = field(default_factory=Countdown)
    period: float = 0
    ticks: int = 0
    lent: dict = field(default_factory=dict)  # the level of each ability that it grants
    slot: str | None = None
    entry: object = None  # what its slot or its aura asked for
    held_by: "ActiveRule | None" = None  # the aura that its holder is inside

    # Of an effect with an aura
    entered: list = field(default_factory=list)
    refused: dict = field(default_factory=dict)  # by actor: how it stood when it refused

    @property
    def left(self):
        return max((each.left for each in self.ends), default=math.inf)


@record
class Grant:
    ability: str
    level: float
    learned: bool = True  # it does not go with an effect
    held_by: ActiveRule | None = None


@record
class Branch:
    run: ActiveRule
    parent: "Branch | None"
    todo: list
    waits_for: dict | None = None
    age: int = 0  # of its wait
    wait: Countdown = field(default_factory=Countdown)


@record
class Cooldown:
    key: str  # the ability, or the shared tag
    ability: str  # the last to spend a charge
    owner: Actor
    age: int
    time: float = 0
    spent: int = 0
    recharging: list = field(default_factory=list)


def checkpoint(state):
    """A function that puts the state back in place, so that references into it stay good."""
    copies, todo = {}, [state]
    while todo:
        each = todo.pop()
        each = vars(each) if hasattr(each, "__dataclass_fields__") else each
        if isinstance(each, list | dict) and id(each) not in copies:
            copies[id(each)] = each, copy.copy(each)
            todo += [*each, *each.values()] if isinstance(each, dict) else each

    def undo():
        for container, old in copies.values():
            container.clear()
            container.extend(old) if isinstance(old, list) else container.update(old)

    return undo
