"""Compiling attributes: for each, the code that keeps base and current within its rules."""

from __future__ import annotations

import graphlib
from collections.abc import Mapping, Sequence

from attrs import Factory, define

from gas.definitions import Attribute
from gas.engine.attributes import bounds, changes  # noqa: F401  (their helpers are called by name)
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE
from gas.engine.attributes.rules import AttributeRule, Change, Layout
from gas.engine.attributes.stats import SHARES_CELL, STATS
from gas.engine.compiler import builtin_events
from gas.engine.compiler.build import Build
from gas.engine.compiler.modifiers import channels_read
from gas.engine.compiler.writer import NOW, Writer, actor, number
from gas.engine.core.rules import Names
from gas.engine.events import observations  # noqa: F401
from gas.engine.formula.changes import ANY_CHANGE
from gas.engine.formula.code import Unit
from gas.engine.formula.scope import Scope, Term
from gas.engine.formula.translate import constant
from gas.engine.listeners.records import ATTRIBUTES
from gas.errors import Path

Declared = Mapping[str, tuple[Path, Attribute]]

_BINDINGS = {"kernel": "actor._kernel", "cells": "actor._cells", "values": "actor._values"}
_SETS_CHANGED = "a `before` trigger of a write cannot add or remove that actor's attribute sets"
_REDUCERS = {"sum": "sum", "product": "prod", "max": "max", "min": "min"}


@define
class _Plan:
    """One attribute, while its layout is being written."""

    path: Path
    written: Attribute
    rule: AttributeRule
    reads: list[str] = Factory(list)  # by its live formulas
    formulas: dict[str, Term] = Factory(dict)

    @property
    def has_moving_bounds(self) -> bool:
        return self.rule.writable and (self.follows("min") or self.follows("max"))

    @property
    def follows_initial(self) -> bool:
        """Whether starting effects can change what its first base should be."""
        return self.has_moving_bounds or bool(self.rule.initial_reads)

    def follows(self, key: str) -> bool:
        """Whether a bound can move."""
        return key in self.formulas and self.formulas[key].constant is None

    def bound(self, key: str) -> str:
        """Code for `min` or `max`, once the bounds that move have been read."""
        if key not in self.formulas:
            return "INFINITY" if key == "max" else "-INFINITY"
        return {"min": "low", "max": "high"}[key] if self.follows(key) else self.formulas[key].code


class _LayoutWriter:
    def __init__(self, build: Build, unit: Unit, declared: Declared) -> None:
        build.spend(unit.path, 20 * len(declared))  # about what an attribute's own code costs
        self.build, self.unit = build, unit
        self.layout = Layout(Names("attribute"))
        if build.rules.stats.modifiers:
            self.layout.cells += (), ((), {})
            self.layout.channels[STATS] = (
                SHARES_CELL,
                AttributeRule(STATS, SHARES_CELL, False, ""),
            )
        self.needs: dict[str, list[str]] = {}
        self.plans: dict[str, _Plan] = {}
        for name, (path, written) in declared.items():
            self.plans[name] = _Plan(path, written, self._allocate(name, written))

    def _allocate(self, name: str, written: Attribute) -> AttributeRule:
        layout, build = self.layout, self.build
        writable = written.derived is None and written.meta is None
        rule = AttributeRule(name, len(layout.cells), writable, written.combine)
        rule.meta = written.meta
        rule.changed = builtin_events.built_in(
            build, builtin_events.ATTRIBUTE_CHANGED, name, build.rules.no_tags
        )
        layout.cells.append(0.0)
        if written.keeps_share:
            rule.maximum_slot = len(layout.cells)
            layout.cells.append(0.0)
        reductions = {**channels_read(written), OVERRIDE: OVERRIDE}
        layout.values[name] = 0.0
        layout.attributes[name] = rule
        for channel in build.channels.get(name, ()) if written.meta is None else ():
            if channel == FOR_TAGS or channel in reductions:
                rule.slots[channel] = len(layout.cells)
                layout.channels[f"{name}.{channel}"] = (len(layout.cells), rule)
                layout.cells.append(())
                if channel in reductions:
                    layout.reductions[f"{name}.{channel}"] = reductions[channel]
        return rule

    def writer(self, path: Path, name: str, params: str) -> Writer:
        bindings = {key: value for key, value in _BINDINGS.items() if key not in params}
        return Writer(self.build, path, name, params, bindings, Scope({}, "actor"), self.unit)

    def translate(self, plan: _Plan, key: str, reads: list[str], **own: Term) -> None:
        """Translate one of an attribute's formulas, and note what it reads."""
        written = getattr(plan.written, key)
        if written is None:
            return
        w = self.writer(plan.path, "unused", "")
        w.scope = Scope(self.build.sibling_terms, "actor", live=key != "initial", reads=reads)
        with w.scope.rebound({"owner": actor("actor"), "now": NOW} | own):
            plan.formulas[key] = w.formula((*plan.path, key), written)
        reads += sorted((w.used - set(own)) & self.build.sibling_terms.keys())

    def write(self) -> Layout:
        layout, plans, needs = self.layout, self.plans, self.needs
        for name, plan in plans.items():
            for key in ("derived", "min", "max"):
                self.translate(plan, key, plan.reads)
            channels = {
                channel: Term(f"c_{channel}", "number")
                if channel in plan.rule.slots
                else constant(float(reduction == "product"))
                for channel, reduction in channels_read(plan.written).items()
            }
            self.translate(plan, "combine", plan.reads, base=number("base"), **channels)
            initial_reads: list[str] = []
            self.translate(plan, "initial", initial_reads)
            plan.rule.initial_reads = tuple(initial_reads)
            needs[name] = plan.reads + initial_reads
        order = self._order(needs)
        self._link(order)
        for plan in plans.values():
            self._write_attribute(plan)
        w = self.writer(
            next(iter(plans.values())).path if plans else self.unit.path, "fill", "actor, own"
        )
        w.line("initials = {}")
        for name in order:
            self._write_filling(w, plans[name])
        layout.fill = w.finish("initials")
        return layout

    def _order(self, needs: Mapping[str, list[str]]) -> list[str]:
        """The attributes, each after those that it reads."""
        graph = {name: [each for each in read if each in needs] for name, read in needs.items()}
        try:
            return list(graphlib.TopologicalSorter(graph).static_order())
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            start = cycle.index(min(cycle))
            cycle = [*cycle[start:-1], *cycle[: start + 1]]
            message = f"attributes depend on one another in a cycle: {' -> '.join(cycle)}"
            self.build.report(self.plans[cycle[0]].path, message)
            return []

    def _link(self, order: list[str]) -> None:
        layout, plans = self.layout, self.plans
        position = {name: index for index, name in enumerate(order)}
        watched: dict[str, None] = {}
        for name in order:
            plan = plans[name]
            for read in dict.fromkeys(plan.reads):
                if read in plans:
                    plans[read].rule.dependents += (plan.rule,)
            if keys := [read for read in plan.reads if not read.isidentifier()]:
                watched |= dict.fromkeys(keys)
                layout.watching += (plan.rule,)
        layout.watched = tuple(watched)
        for name in reversed(order):
            rule = plans[name].rule
            reached = {each for direct in rule.dependents for each in (direct, *direct.cascade)}
            rule.cascade = tuple(sorted(reached, key=lambda each: position[each.name]))

    def _code(self, w: Writer, plan: _Plan, key: str) -> str:
        written = getattr(plan.written, key)
        w.function.origin = ((*plan.path, key), written if isinstance(written, str) else "")
        return plan.formulas[key].code

    def _write_bounds(self, w: Writer, plan: _Plan) -> None:
        for key, name in (("min", "low"), ("max", "high")):
            if plan.follows(key):
                w.line(f"{name} = {self._code(w, plan, key)}")

    def _write_clamp(
        self, w: Writer, plan: _Plan, variable: str, moving_only: bool = False
    ) -> None:
        for key, sign in (("max", ">"), ("min", "<")):
            if key in plan.formulas and (
                plan.follows(key) or plan.follows("max") or not moving_only
            ):
                bound = plan.bound(key)
                value = f"finite({bound})" if not plan.formulas[key].stored else bound
                w.line(f"if {variable} {sign} {bound}: {variable} = {value}")

    def _write_base(self, w: Writer, plan: _Plan, storing_if: Sequence[str] | None = None) -> None:
        """Leave `base` as it stands within today's bounds.

        With `storing_if`, a base that is out of bounds, or meets one of those tests, is stored so.
        """
        self._write_bounds(w, plan)
        if "derived" in plan.formulas:
            w.line(f"base = finite({self._code(w, plan, 'derived')})")
            self._write_clamp(w, plan, "base")
        else:
            w.line(f"base = cells[{plan.rule.slot}]")
            if storing_if is None or not plan.has_moving_bounds:
                self._write_clamp(w, plan, "base", True)
                return
            low, high = plan.bound("min"), plan.bound("max")
            outside = {"max": f"base > {high}", "min": f"base < {low}"}
            tests = [test for key, test in outside.items() if key in plan.formulas]
            if plan.rule.maximum_slot is not None:
                tests.append(f"{high} != cells[{plan.rule.maximum_slot}]")
            with w.block(f"if {' or '.join([*tests, *storing_if])}"):
                w.line(f"base = fit_base(actor, {w.ref(plan.rule, 'attribute')}, {low}, {high})")

    def _write_current(self, w: Writer, plan: _Plan, bounded: bool = True) -> str:
        """Write the channels and the formula. Returns the name that holds the result."""
        slots = plan.rule.slots
        for channel, reduction in channels_read(plan.written).items():
            if channel in slots:
                empty = float(reduction == "product")
                w.line(f"pairs = cells[{slots[channel]}]")
                many = f"{_REDUCERS[reduction]}(pairs[1::2])"
                some = f"pairs[1] if len(pairs) == 2 else {many}"
                w.line(f"c_{channel} = {empty} if not pairs else {some}")
        code = self._code(w, plan, "combine")
        if OVERRIDE in slots:
            overrides = f"cells[{slots[OVERRIDE]}]"
            code = f"winning_override({overrides}) if {overrides} else {code}"
        if code == "base":
            return code
        w.line(f"value = {code}")
        w.line("if value - value: finite(value)")
        if bounded:
            self._write_clamp(w, plan, "value")
        return "value"

    def _write_update(self, w: Writer, plan: _Plan, cascade: str) -> None:
        rule = plan.rule
        this, value = w.ref(rule, "attribute"), self._write_current(w, plan)
        w.at(plan.path)
        w.line(f"old = values[{rule.name!r}]")
        with w.block(f"if {value} != old"):
            w.line(f"actor._kernel.log.append((values, {rule.name!r}, old))")
            w.line(f"values[{rule.name!r}] = {value}")
            watched = f"{rule.name!r} in actor._hooks or {ANY_CHANGE!r} in actor._hooks"
            wanted = (
                ""
                if rule.changed
                else f"if actor._subscribed_topics & {ATTRIBUTES} or actor._hooks and ({watched}): "
            )
            w.line(f"{wanted}changed(actor, {this}, old, {value}, source)")
            if rule.cascade:
                with w.block(f"for dependent in {this}.cascade if {cascade} else ()"):
                    w.line("dependent.refresh(actor, source, False)")

    def _write_attribute(self, plan: _Plan) -> None:
        rule, path = plan.rule, plan.path
        w = self.writer(path, "base", "actor")
        self._write_base(w, plan)
        rule.base = w.finish("base")
        w = self.writer(path, "bounds", "actor")
        limits = (
            self._code(w, plan, key) if key in plan.formulas else "None" for key in ("min", "max")
        )
        rule.bounds = w.finish(", ".join(limits))
        w = self.writer(path, "compute", "actor, cells, base")
        rule.compute = w.finish(self._write_current(w, plan, bounded=False))
        w = self.writer(path, "refresh", "actor, source, cascade=True")
        self._write_base(w, plan, ["actor._kernel.unsettled"])
        self._write_update(w, plan, "cascade")
        rule.refresh = w.finish()
        if rule.initial_reads:
            w = self.writer(path, "initial", "actor")
            rule.initial = w.finish(f"finite({self._code(w, plan, 'initial')})")
        rule.change = self.layout.change[rule.name] = self._write_change(plan)

    def _write_change(self, plan: _Plan) -> Change:
        rule, written = plan.rule, plan.written
        w = self.writer(plan.path, "change", "actor, scale, offset, source, tags")
        this = w.ref(rule, "attribute")
        if written.derived is not None:
            return w.finish(f"fail({f'{rule.name} is derived, so its base cannot be written'!r})")
        if written.meta is not None:
            event = w.ref(
                self.build.rules.events.get(self.build.rules.tags.find(written.meta) or ""), "event"
            )
            w.line(f"if scale != 1.0: fail({f'{rule.name} can only be added to'!r})")
            return w.finish(
                f"raise_event(kernel, {event}, actor, source, {{'amount': finite(offset)}}, tags)"
            )
        w.line("if not actor._alive: return")
        self._write_base(w, plan, [])
        w.at(plan.path)
        w.line("base = wanted = base * scale + offset")
        w.line("if base - base: finite(base)")
        allowed = "wanted"
        if rule.changed and rule.changed.before:
            allowed, old = "allowed", f"cells[{rule.slot}]"
            w.line(f"base = allowed = propose_write(actor, {this}, {old}, base, source, tags)")
            w.line("if not actor._alive: return")
            w.line(f"if actor._cells is not cells: fail({_SETS_CHANGED!r})")
            self._write_bounds(w, plan)
        if plan.follows_initial:
            w.line(f"if kernel.unsettled: note_write(actor, {this}, scale, base)")
        self._write_clamp(w, plan, "base")
        w.line(f"old = cells[{rule.slot}]")
        written_as = f"{rule.name!r}, old, wanted, {allowed}, base"
        w.line(f"if kernel.causes.tracking: report_write(actor, {written_as}, source)")
        w.line("if base == old: return")
        w.line(f"kernel.log.append((cells, {rule.slot}, old))")
        w.line(f"cells[{rule.slot}] = base")
        self._write_update(w, plan, "True")
        w.line(f"elif actor._hooks: notify(actor, {rule.name!r})")
        if rule.changed and rule.changed.after:
            w.line(f"announce_write(actor, {this}, source, tags)")
        return w.finish()

    def _write_filling(self, w: Writer, plan: _Plan) -> None:
        name, slot = plan.rule.name, plan.rule.slot
        if plan.rule.writable:
            self._write_bounds(w, plan)
            initial = "0.0"
            if term := plan.formulas.get("initial"):
                initial = self._code(w, plan, "initial")
                initial = initial if term.stored else f"finite({initial})"
            if plan.follows_initial:
                w.line("random = actor._random")
            w.line(f"base = own[{name!r}] if {name!r} in own else {initial}")
            if plan.follows_initial:
                w.line(f"initials[{name!r}] = base, {name!r} in own, random")
            if plan.rule.maximum_slot is not None:
                w.line(f"cells[{plan.rule.maximum_slot}] = max({plan.bound('max')}, 0.0)")
            self._write_clamp(w, plan, "base")
            w.line(f"cells[{slot}] = base")
        else:
            self._write_base(w, plan)
        w.line(f"values[{name!r}] = {self._write_current(w, plan)}")


def compile_layout(
    build: Build, path: Path, declared: Declared
) -> tuple[Layout, dict[str, list[str]]]:
    """The layout of some attributes, and the attributes that each of them reads."""
    writer = _LayoutWriter(build, build.unit(path), declared)
    return writer.write(), writer.needs
