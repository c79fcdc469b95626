"""The sections that only give things names: tags, redirects, curves, tables and functions."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from gas import limits
from gas.definitions import Pack
from gas.engine.compiler.build import Build, Reporter
from gas.engine.compiler.builtin_events import BUILT_IN_EVENTS
from gas.engine.compiler.writer import NOW, Writer, actor, number
from gas.engine.formula.functions import FUNCTIONS
from gas.engine.formula.lookups import CurveFunction, Table, table_key
from gas.engine.formula.scope import ANY, EVENT, Scope, Term
from gas.engine.time.clocks import WORLD
from gas.errors import Path, shown, unknown
from gas.tags import TagRegistry, name_fault

_RENAMABLE = (
    "attribute_sets",
    "effects",
    "abilities",
    "actors",
    "clocks",
    "montages",
    "priority_lists",
)


def declare_tags(
    pack: Pack, broken: Mapping[str, Collection[str]], reporter: Reporter
) -> tuple[TagRegistry, dict[str, str]]:
    """The pack's tags, and the final name that each redirect leads to."""
    declared: dict[str, str] = {}
    for section in ("tags", "events", "commands"):
        entries = {**dict.fromkeys(broken.get(section, ()), ""), **getattr(pack, section, {})}
        for name, entry in entries.items():
            if fault := name_fault(name):
                reporter.report((section, name), f"the tag {shown(name)} {fault}")
            else:
                declared[name] = declared.get(name) or getattr(entry, "description", entry)
    redirects = _follow_redirects(pack, reporter)
    registry = TagRegistry(declared, redirects)
    others = {name for section in _RENAMABLE for name in getattr(pack, section, ())}
    others.update(name for each in pack.attribute_sets.values() for name in each.attributes)
    for each in (*pack.effects.values(), *pack.abilities.values()):
        others.update(each.params, each.vars)
    others.update(*broken.values())
    spelt = {name.casefold() for name in declared}
    for index, (old, new) in enumerate(redirects.items()):
        if new not in registry and new not in others:
            known = [*registry, *sorted(others)] if index < 20 else []
            reporter.report(("redirects", old), unknown("name", new, known, "declare it in [tags]"))
        elif old.casefold() in spelt and new in registry:
            reporter.report(("redirects", old), f"{old!r} is still declared; remove one of the two")
    return registry, redirects


def _follow_redirects(pack: Pack, reporter: Reporter) -> dict[str, str]:
    steps = {old.casefold(): new for old, new in pack.redirects.items()}
    final: dict[str, str | None] = {}
    for old in pack.redirects:
        chain, name = {old.casefold(): old}, pack.redirects[old]
        while (key := name.casefold()) in steps and key not in chain and key not in final:
            chain[key], name = name, steps[key]
        if key in chain:
            cycle = " -> ".join([*chain.values(), name][-12:])
            reporter.report(("redirects", old), f"redirects form a cycle: {cycle}")
        final |= dict.fromkeys(chain, None if key in chain else final.get(key, name))
    return {old: new for old in pack.redirects if (new := final[old.casefold()])}


def declare_lookups(build: Build) -> None:
    pack, catalog, rules = build.pack, build.catalog, build.rules
    for name, curve in pack.curves.items():
        path, points = ("curves", name, "points"), curve.points
        if not points or any(len(point) != 2 for point in points):
            build.report(path, "expected one or more points, each [x, y]")
        elif len({point[0] for point in points}) < len(points):
            build.report(path, "two points have the same x")
        else:
            catalog.curves[name] = CurveFunction(points, curve.interpolation)
    for name, rows in pack.tables.items():
        cells = _cells(build, ("tables", name), rows)
        table = catalog.tables[name] = Table(name, cells, rules.tags)
        catalog.words.update(word for word in table.words() if word not in rules.tags)
    rules.words = frozenset(catalog.words)
    for name, clock in pack.clocks.items():
        rules.clocks[name] = clock.scope
        if name == WORLD:
            build.report(("clocks", name), f"{WORLD!r} is the name of the world's own clock")
    for name, function in pack.host.items():
        rules.host[name] = function.returns


def _cells(build: Build, path: Path, rows: Mapping[str, object]) -> dict[str, object]:
    cells: dict[str, object] = {}
    spellings: dict[object, str] = {}
    for key, cell in rows.items():
        if (
            first := spellings.setdefault(table_key(build.rules.tags.find(key) or key), key)
        ) != key:
            build.report((*path, key), f"{key!r} is the same key as {first!r}")
        if isinstance(cell, Mapping):
            cells[key] = _cells(build, (*path, key), cell)
        elif isinstance(cell, list | tuple):
            if len(cell) > limits.LIST_LENGTH:
                build.report((*path, key), f"a list may have at most {limits.LIST_LENGTH:,} items")
            cells[key] = tuple(_cell(build, (*path, key, i), item) for i, item in enumerate(cell))
        else:
            cells[key] = _cell(build, (*path, key), cell)
    return cells


def _cell(build: Build, path: Path, cell: object) -> float | bool | str:
    if isinstance(cell, str | bool):
        return build.rules.tags.find(cell) or cell
    if isinstance(cell, int | float) and abs(cell) < 1e308:
        return float(cell)
    build.report(path, f"expected a finite number, boolean, text or table, got {shown(cell)}")
    return 0.0


def compile_functions(build: Build) -> None:
    """Check each named formula and host function alone, whether or not anything calls it."""
    pack = build.pack
    events = (*build.event_fields.values(), *BUILT_IN_EVENTS.values())
    fields = {name: Term("", ANY) for names in events for name in sorted(names)}
    for section, key in (("formulas", "value"), ("host", "default")):
        for name, written in getattr(pack, section).items():
            path = (section, name)
            build.variable(path, name, ())
            if section == "host" and name in pack.formulas:
                build.report(path, f"{name!r} is also the name of a formula")
            params = written.params
            for index, param in enumerate(params):
                build.variable((*path, "params", index), param, params[:index])
            if (body := getattr(written, key)) is None:
                continue
            scope = _any_caller(fields)
            scope.names |= {each: Term(f"given[{i}]", ANY) for i, each in enumerate(params)}
            bindings = {"owner": "target"}
            w = Writer(build, path, key, "kernel, source, target, level, given", bindings, scope)
            w.calling = (name,) if name in FUNCTIONS else ()
            w.finish(w.value((*path, key), body))


def _any_caller(fields: dict[str, Term]) -> Scope:
    """Everything that some caller might have. Each use is checked again where it is made."""
    names = {name: actor(name) for name in ("owner", "source", "target")}
    names |= {"level": number("level"), "now": NOW}
    for name in ("stacks", "remaining", "elapsed", "tick_fraction", "event"):
        code = f"fail({f'{name} has a value only where an effect or event calls this'!r})"
        names[name] = Term(code, EVENT) if name == "event" else number(code)
    return Scope(names, "source", fields)
