"""Checking attribute sets, and compiling the kinds of actor that are made from them."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import NoReturn

from gas import limits
from gas.definitions import Actor, Attribute, StartingEffect
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE
from gas.engine.attributes.rules import Layout
from gas.engine.compiler import attribute_tasks  # noqa: F401  (it registers its tasks)
from gas.engine.compiler.assignments import check_writable
from gas.engine.compiler.build import Build
from gas.engine.compiler.catalog import attributes_of
from gas.engine.compiler.effects import granted
from gas.engine.compiler.layouts import Declared, compile_layout
from gas.engine.compiler.movesets import moveset_for
from gas.engine.compiler.slots import write_starting_slots
from gas.engine.compiler.stats import modified
from gas.engine.compiler.task_list import Setting, TaskWriter
from gas.engine.compiler.writer import NOW, Writer, actor
from gas.engine.core.journal import EMPTY
from gas.engine.core.rules import Code
from gas.engine.formula.code import giving
from gas.engine.formula.scope import Scope
from gas.engine.formula.translate import constant
from gas.engine.formula.usage import UsageLog
from gas.engine.priorities.rules import PriorityListRule
from gas.errors import GasError, Path

_NOT_CHANNELS = ("base", "owner", "now", "attribute", "priority", "per_stack", OVERRIDE, FOR_TAGS)


class _Layouts:
    """Compiles each combination of attribute sets once: at load, or when an actor first has it."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.sets = {name: _declared(build, name) for name in build.pack.attribute_sets}
        self.compiled: dict[frozenset[str], tuple[Layout, dict[str, list[str]]]] = {}
        self.variants: dict[tuple[str, frozenset[str]], ActorRule] = {}

    def of(self, build: Build, path: Path, names: Sequence[str]) -> tuple[Layout, bool]:
        """The layout of these sets, and whether all their attributes could be found."""
        declared, whole = _combined(build, path, names, self.sets)
        key = frozenset(names).intersection(self.sets)
        if key not in self.compiled:
            place = ("attribute_sets", " + ".join(sorted(key)))
            self.compiled[key] = compile_layout(build, place, declared)
        layout, needs = self.compiled[key]
        for attribute, reads in needs.items() if whole else ():
            for read in reads:
                if read in build.catalog.attributes and read not in declared:
                    message = f"{attribute} reads {read}, which is in none of this actor's sets"
                    build.conflict(path, message)
        return layout, whole

    def variant(self, kind: ActorRule, sets: frozenset[str]) -> ActorRule:
        """`kind` with these sets in place of its own."""

        def refuse(path: Path, message: str, between_keys: bool = False) -> NoReturn:
            listed = ", ".join(sorted(sets)) or "none"
            raise GasError(f"{kind.name} cannot have the attribute sets {listed}: {message}")

        if (kind.name, sets) not in self.variants:
            build = copy(self.build)
            build.report, build.units, build.usage = refuse, {}, UsageLog()
            layout, _ = self.of(build, ("actors", kind.name), sorted(sets))
            variant = self.variants[kind.name, sets] = copy(kind)
            variant.sets, variant.layout = sets, layout
            variant.channels, variant.change, variant.add = (
                layout.channels,
                layout.change,
                layout.add,
            )
        return self.variants[kind.name, sets]


def compile_actors(build: Build) -> None:
    layouts = _Layouts(build)
    build.rules.attribute_sets.update(dict.fromkeys(layouts.sets))
    for name, written in build.pack.actors.items():
        path = ("actors", name)
        layout, whole = layouts.of(build, (*path, "attribute_sets"), written.attribute_sets)
        kind = build.rules.actors[name] = _actor(build, path, written, layout, whole)
        kind.with_sets = partial(layouts.variant, kind)
    for name in sorted(layouts.sets.keys() - {name for key in layouts.compiled for name in key}):
        compile_layout(build, ("attribute_sets", name), layouts.sets[name])


def _declared(build: Build, set_name: str) -> Declared:
    path = ("attribute_sets", set_name)
    written = build.pack.attribute_sets[set_name]
    if len(written.attributes) > limits.SET_ATTRIBUTES:
        build.report(path, f"a set may have at most {limits.SET_ATTRIBUTES:,} attributes")
        return {}
    return {
        name: ((*path, name), attribute)
        for name, attribute in attributes_of(written)
        if build.variable((*path, name), name, ("owner", "now", "base", "tags"))
        and _check(build, (*path, name), attribute)
    }


def _check(build: Build, path: Path, attribute: Attribute) -> bool:
    low, high = attribute.min, attribute.max
    if isinstance(low, float) and isinstance(high, float) and low > high:
        build.report((*path, "min"), f"min {low:g} is above max {high:g}")
    if attribute.initial is not None and attribute.derived is not None:
        build.report(path, "give `initial` or `derived`, not both")
    if attribute.keeps_share and (high is None or attribute.derived is not None):
        build.conflict((*path, "keeps_share"), "only a stored attribute with a `max` keeps a share")
    if attribute.meta is not None and (tag := build.tag((*path, "meta"), attribute.meta)):
        if attribute != Attribute(meta=attribute.meta, description=attribute.description):
            build.report(path, "a meta attribute holds nothing, so it takes no other keys")
        signature = build.rules.events[tag].signature
        fits = set(signature.required) <= {"amount"} <= {*signature.required, *signature.optional}
        if not fits and not build.is_broken_event(tag):
            build.report((*path, "meta"), f'declare [events."{tag}"] with params = ["amount"]')
    names = attribute.channels
    return all(build.variable((*path, "channels", each), each, _NOT_CHANNELS) for each in names)


def _combined(
    build: Build, path: Path, names: Sequence[str], sets: dict[str, Declared]
) -> tuple[Declared, bool]:
    """The attributes of an actor's sets, and whether all of them could be found."""
    declared: dict[str, tuple[Path, Attribute]] = {}
    whole = not build.catalog.broken.get("attributes")
    for index, name in sorted(enumerate(names), key=lambda pair: pair[1]):
        at = (*path, index)
        if not build.named("attribute set", at, name):
            whole = False
            continue
        for attribute in sorted(sets[name].keys() & declared.keys()):
            (_, other, *_), rival = declared[attribute]
            if not sets[name][attribute][1].is_like(rival):
                fix = "declare it alike in both, or delete one"
                build.report(at, f"{attribute!r} is in both {other} and {name}, and differs; {fix}")
                break
        declared |= sets[name]
    return declared, whole


def _scope() -> Scope:
    names = dict.fromkeys(("owner", "source", "target"), actor("owner"))
    return Scope(names | {"now": NOW}, "owner")


def _actor(build: Build, path: Path, written: Actor, layout: Layout, whole: bool) -> ActorRule:
    abilities: dict[str, tuple[float, ...]] = {}
    for rule, level, _ in granted(build, (*path, "abilities"), written.abilities):
        abilities[rule.name] = (
            *abilities.get(rule.name, ()),
            level if isinstance(level, float) else 1.0,
        )
    rules = [build.rules.abilities[name] for name in abilities]
    return ActorRule(
        name=str(path[1]),
        layout=layout,
        channels=layout.channels,
        change=layout.change,
        own=_own_values(build, (*path, "attributes"), written, layout, whole),
        grants=build.tags((*path, "grants"), written.grants),
        abilities=abilities,
        standing=tuple(rule for rule in rules if rule.allowed or rule.activated_by),
        start=_starting_effects(build, (*path, "effects"), written),
        sets=frozenset(written.attribute_sets),
        spawns_alike=layout.self_contained
        and all(isinstance(each, int | float) for each in written.attributes.values()),
        priority_list=_priority_list(build, (*path, "priority_list"), written.priority_list),
        moveset=moveset_for(build, (*path, "moveset"), written.moveset, abilities)
        if written.moveset
        else None,
    )


def _priority_list(build: Build, path: Path, name: str | None) -> PriorityListRule | None:
    known = name is not None and build.named("priority list", path, name)
    return build.rules.priority_lists.get(known) if known else None


def _own_values(build: Build, path: Path, written: Actor, layout: Layout, whole: bool) -> Code:
    w = Writer(build, path, "own_values", "owner", {"kernel": "owner._kernel"}, Scope({}, "owner"))
    items = []
    for name, value in written.attributes.items():
        with build.checking((*path, name)):
            check_writable(build.catalog, name, adding=False)
            if whole and name not in layout.attributes:
                build.conflict((*path, name), f"{name!r} is in none of this actor's attribute sets")
        items.append(f"{name!r}: {w.number((*path, name), value)}")
    return w.finish(f"{{{', '.join(items)}}}") if items else giving(EMPTY)


def _starting_effects(build: Build, path: Path, written: Actor) -> Code | None:
    if not written.effects and not written.equipped:
        return None
    w = TaskWriter(build, path, "start", "owner", {"kernel": "owner._kernel"}, _scope())
    w.setting = Setting("kernel.rules.no_tags")
    w.settle()
    for index, entry in enumerate(written.effects):
        at, each = (*path, index), StartingEffect(effect=entry) if isinstance(entry, str) else entry
        if name := build.named("effect", at, each.effect):
            rule = build.rules.effects[name]
            given = w.arguments((*at, "params"), rule.signature, each.params)
            level = modified(w, ("effects", name), "level", constant(each.level), actor="owner")
            w.nested(at, f"{w.ref(rule, 'effect')}.apply(owner, owner, {level.code}, {given}, 1)")
            w.settle()
    write_starting_slots(w, (*path[:2], "equipped"), written.equipped)
    return w.finish()
