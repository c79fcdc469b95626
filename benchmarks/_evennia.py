"""Evennia's buff system with every advantage: no database, and a heap in place of its timers."""

from __future__ import annotations

import contextlib
import heapq
import itertools
import os
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import django
import evennia

from benchmarks._core import HEALTH, LONG_BUFFS, phases
from benchmarks._lived_in import LONG, NEIGHBOURS, durations

os.environ["DJANGO_SETTINGS_MODULE"] = "evennia.settings_default"
# Setting up changes the working folder, and prints that there is no database.
with contextlib.chdir("."), contextlib.redirect_stdout(None):
    django.setup()
    evennia.Command = object
    buff = import_module("evennia.contrib.rpg.buffs.buff")


class Scheduler:
    """Stands in for Evennia's timers from now on, and if `virtual` for its clock too."""

    def __init__(self, virtual: bool) -> None:
        self.now = 0.0
        self._heap: list[Any] = []
        self._order = itertools.count()
        buff.utils = SimpleNamespace(delay=self.delay)
        # A partial runs no Python code, so it is as cheap as the real clock.
        buff.time = SimpleNamespace(time=partial(getattr, self, "now")) if virtual else time

    def delay(self, seconds: float, call: Callable[..., None], persistent: bool, **kw: Any) -> None:
        heapq.heappush(self._heap, (self.now + seconds, next(self._order), call, kw))

    def tick(self, seconds: float) -> None:
        end, heap = self.now + seconds, self._heap
        while heap and heap[0][0] <= end:
            self.now, _, call, arguments = heapq.heappop(heap)
            call(**arguments)
        self.now = end


class Handler(buff.BuffHandler):
    owner = buffcache = None  # Plain fields, in place of properties that ask the database.

    def __init__(self, owner: Unit) -> None:
        self.owner, self.buffcache = owner, {}


class Unit:
    def __init__(self) -> None:
        self.health, self.attack, self.armor, self.speed = HEALTH, 50, 20, 300
        self.buffs = Handler(self)


def _stat_buff(key: str, stat: str, modifier: str, value: float) -> type:
    fields = {"key": key, "duration": LONG, "mods": [buff.Mod(stat, modifier, value)]}
    return type(key, (buff.BaseBuff,), fields)


class Poison(buff.BaseBuff):
    key, duration, tickrate = "poison", LONG, 1

    def at_tick(self, initial: bool, *args: Any, **kwargs: Any) -> None:
        if not initial:
            unit = self.handler.owner
            unit.health = max(unit.health - 3, 0)


BUFFS = {
    "might": _stat_buff("might", "attack", "add", 10),
    "fury": _stat_buff("fury", "attack", "mult", 0.25),
    "stoneskin": _stat_buff("stoneskin", "armor", "add", 30),
    "haste": _stat_buff("haste", "speed", "mult", 0.5),
    "poison": Poison,
}


def strike(source: Unit, target: Unit) -> None:
    attack = source.buffs.check(source.attack, "attack", False)
    armor = target.buffs.check(target.armor, "armor", False)
    target.health = max(target.health - attack * 100 / (100 + armor), 0)


def lived_in(virtual: bool) -> Scheduler:
    """The twin of `_lived_in.lived_in`, as far as buffs go."""
    scheduler = Scheduler(virtual)
    for index in range(NEIGHBOURS):
        unit = Unit()
        for seconds in durations(index):
            unit.buffs.add(BUFFS["stoneskin"], key=str(seconds), duration=seconds)
    return scheduler


def busy_world(count: int) -> tuple[Scheduler, list[Unit]]:
    """The twin of `_core.busy_world`."""
    scheduler, units = lived_in(virtual=True), []
    for phase in phases(count):
        scheduler.tick(phase - scheduler.now)
        units.append(unit := Unit())
        for name in (*LONG_BUFFS, "poison"):
            unit.buffs.add(BUFFS[name])
    scheduler.tick(1 - scheduler.now)
    return scheduler, units
