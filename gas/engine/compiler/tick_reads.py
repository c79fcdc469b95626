"""Finding all that a periodic effect's ticks depend on, so that it can sleep while they are idle.

This is worked out when an effect first has an idle tick, so loading does not pay for it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Final

from gas.definitions.tasks import Apply, Emit, Finish, Group, PlayCue, Tasks
from gas.engine.compiler.build import Build
from gas.engine.compiler.builtin_events import ATTRIBUTE_CHANGED
from gas.engine.compiler.task_list import walk
from gas.engine.effects.rules import EffectRule
from gas.engine.effects.sleeping import TickReads
from gas.engine.formula.changes import ANY_CHANGE, EFFECTS_CHANGE, LIFE_CHANGE, tag_key
from gas.engine.formula.usage import COMPUTED, Ref, Usage
from gas.engine.time.schedule import SLEEPERS
from gas.errors import Path

# The functions whose answers follow from their arguments and from state that can be watched.
_STEADY: Final = frozenset(
    "abs all alive any atan2 base ceil clamp cos count curve degrees equipped exp first floor has "
    "has_attribute has_exact hypot len lerp log max min product radians ranked round running sin "
    "sqrt stacks sum table tag_count tags value var".split()
)
_TIMED: Final = ("now", "elapsed", "remaining")
_TICK_KEYS: Final = ("period", "tick_modifiers", "on_tick")


class _Unwatchable(Exception):
    """A tick depends on time, dice, the game, a third actor, or rules that may be hooked to it."""


class TickReadsTable(dict[EffectRule, TickReads | None]):
    """For each periodic effect, what its ticks read. None if that cannot all be watched."""

    def __init__(self, build: Build) -> None:
        self.pack, self.rules, self._usage = build.pack, build.rules, build.usage
        self.heard, self.declarations = build.heard, build.catalog.declarations

    @cached_property
    def _by_definition(self) -> dict[Path, list[tuple[Path, Usage]]]:
        found = defaultdict(list)
        for path, usage in self._usage.items():
            found[path[:2]].append((path, usage))
        return found

    def usage_under(self, *path: str) -> list[Usage]:
        within = self._by_definition.get(path[:2], ())
        return [usage for place, usage in within if place[: len(path)] == path]

    def __missing__(self, rule: EffectRule) -> TickReads | None:
        try:
            self[rule] = _Search(self).of_ticks(rule)
        except _Unwatchable:
            self[rule] = None
        return self[rule]


class _Search:
    """Follows a tick through the attributes, events and instant effects that it reaches.

    It allows no task that names other actors, so `owner` and `source` mean the same throughout.
    """

    def __init__(self, table: TickReadsTable) -> None:
        self.table, self.pack, self.rules = table, table.pack, table.rules
        self.owner, self.source = {SLEEPERS}, set[str]()
        self.seen: set[tuple[str, str]] = set()

    def of_ticks(self, rule: EffectRule) -> TickReads:
        for key in _TICK_KEYS:
            self._formulas("effects", rule.name, key)
        self._tasks(self.pack.effects[rule.name].on_tick)
        if not rule.fixed_period and self.rules.stats.modifiers:
            self.source.add(EFFECTS_CHANGE)
        if self.source:
            self.source.add(LIFE_CHANGE)
        return TickReads(tuple(sorted(self.owner)), tuple(sorted(self.source)))

    def _is_new(self, kind: str, name: str) -> bool:
        is_new = (kind, name) not in self.seen
        self.seen.add((kind, name))
        return is_new

    def _formulas(self, *path: str) -> None:
        for usage in self.table.usage_under(*path):
            self._refs(usage.reads | usage.writes)
            for ref in usage.writes:
                if ref.kind == "attribute":
                    _require(ref.whose != "source")
                    self._write(ref.name)

    def _refs(self, refs: Iterable[Ref]) -> None:
        for kind, name, whose in refs:
            _require(whose != "other" and kind not in ("host", "field", "stat"))
            _require(name in _STEADY if kind == "function" else True)
            _require(name not in _TIMED if kind == "variable" else True)
            if whose:
                key = {"tag": tag_key(name), "state": f"*{name}"}.get(kind, name)
                keys = self.source if whose == "source" else self.owner
                keys.add(ANY_CHANGE if name == COMPUTED else key)

    def _write(self, name: str) -> None:
        if not self._is_new("attribute", name):
            return
        proposed = (ATTRIBUTE_CHANGED, f"{ATTRIBUTE_CHANGED}.{name}")
        heard = (key.split(" ", 2) for key in self.table.heard)
        _require(not any(timing == "before" and event in proposed for timing, _, event in heard))
        for attribute_set in self.pack.attribute_sets:
            self._formulas("attribute_sets", attribute_set, name, "min")
            self._formulas("attribute_sets", attribute_set, name, "max")
        for declared in self.table.declarations[name]:
            if declared.meta is not None:
                self._event(declared.meta)

    def _event(self, written: str) -> None:
        tags = self.rules.tags
        tag = tags.find(written)
        if tag is None:  # A formula gives it.
            raise _Unwatchable
        rule = self.rules.events[tag]
        _require(not (rule.before or rule.after))
        self.source.add(SLEEPERS)
        for name, event in self.pack.events.items():
            if tags.find(name) in rule.heard_as and self._is_new("event", name):
                self._formulas("events", name)
                self._tasks(event.do)

    def _effect(self, name: str) -> None:
        rule = self.rules.effects.get(name)
        _require(rule is not None and rule.instant and not (rule.applied or rule.refused))
        _require(not any(each.immune_to for each in self.rules.effects.values()))
        if self._is_new("effect", name):
            self.source.add(EFFECTS_CHANGE if self.rules.stats.modifiers else LIFE_CHANGE)
            self._formulas("effects", name)
            self._tasks(self.pack.effects[name].on_apply)
            _require(self.pack.effects[name].cancels is None)

    def _tasks(self, tasks: Tasks) -> None:
        for task in walk(tasks):
            _require(type(task) in (Apply, Emit, Finish, Group, PlayCue))
            _require(task.on in (None, "owner", "target") and not getattr(task, "source", None))
            if isinstance(task, Emit):
                self._event(task.emit)
            elif isinstance(task, Apply):
                self._effect(task.apply)


def _require(watchable: bool) -> None:
    if not watchable:
        raise _Unwatchable
