"""Writing the functions that keep one attribute's base and current value within its rules."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext

from attrs import Factory, define

from gas.definitions import Attribute
from gas.engine.attributes import bounds  # noqa: F401  (their helpers are called by name)
from gas.engine.attributes.channels import OVERRIDE
from gas.engine.attributes.rules import AttributeRule, Layout
from gas.engine.compiler.build import Build
from gas.engine.compiler.modifiers import channels_read
from gas.engine.compiler.writer import Writer
from gas.engine.events import observations  # noqa: F401  (likewise)
from gas.engine.formula.changes import ANY_CHANGE
from gas.engine.formula.code import Unit, field_call
from gas.engine.formula.deferred import held_by
from gas.engine.formula.scope import Scope, Term
from gas.errors import Path

_BINDINGS = {"kernel": "actor._kernel", "cells": "actor._cells", "values": "actor._values"}
_SETS_CHANGED = "a `before` trigger of a write cannot add or remove that actor's attribute sets"
_REDUCERS = {"sum": "sum", "product": "prod", "max": "max", "min": "min"}


@define
class Plan:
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


class AttributeWriter:
    """Writes the functions of the attributes in one layout."""

    def __init__(self, build: Build, unit: Unit) -> None:
        self.build, self.unit = build, unit

    def writer(self, path: Path, name: str, params: str) -> Writer:
        bindings = {key: value for key, value in _BINDINGS.items() if key not in params}
        return Writer(self.build, path, name, params, bindings, Scope({}, "actor"), self.unit)

    def _code(self, w: Writer, plan: Plan, key: str) -> str:
        written = getattr(plan.written, key)
        w.function.origin = ((*plan.path, key), written if isinstance(written, str) else "")
        return plan.formulas[key].code

    def _write_bounds(self, w: Writer, plan: Plan) -> None:
        for key, name in (("min", "low"), ("max", "high")):
            if plan.follows(key):
                w.line(f"{name} = {self._code(w, plan, key)}")

    def _write_clamp(self, w: Writer, plan: Plan, variable: str, moving_only: bool = False) -> None:
        for key, sign in (("max", ">"), ("min", "<")):
            if key in plan.formulas and (
                plan.follows(key) or plan.follows("max") or not moving_only
            ):
                bound = plan.bound(key)
                value = f"finite({bound})" if not plan.formulas[key].stored else bound
                w.line(f"if {variable} {sign} {bound}: {variable} = {value}")

    def _write_base(self, w: Writer, plan: Plan, storing_if: Sequence[str] | None = None) -> None:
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

    def _write_current(self, w: Writer, plan: Plan, bounded: bool = True) -> str:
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

    def _write_update(self, w: Writer, plan: Plan, written: bool, last: bool = False) -> None:
        """`written` is whether the base has just been changed from `old`."""
        rule = plan.rule
        this, value = w.ref(rule, "attribute"), self._write_current(w, plan)
        w.at(plan.path)
        moved = written and value == "base" and not plan.has_moving_bounds
        if not moved:
            w.line(f"old = values[{rule.name!r}]")
        with nullcontext() if moved else w.block(f"if {value} != old"):
            w.line(f"kernel.log.append((values, {rule.name!r}, old))")
            w.line(f"values[{rule.name!r}] = {value}")
            heard = rule.changed and rule.changed.after
            test = "" if heard else "if actor._subscribed_topics & ATTRIBUTES: "
            w.line(f"{test}changed(actor, {this}, old, {value}, source)")
            self._write_waking(w, rule, last)
            if rule.cascade:
                dependents = f"{this}.cascade{'' if written else ' if cascade else ()'}"
                w.line(f"for dependent in {dependents}: dependent.refresh(actor, source, False)")
        if written and not moved:
            w.line(f"elif actor._hooks: notify(actor, {rule.name!r})")

    def _write_waking(self, w: Writer, rule: AttributeRule, last: bool) -> None:
        name, wake = repr(rule.name), f"notify(actor, {rule.name!r})"
        if not last or rule.cascade or rule.name not in self.build.thresholds:
            watched = f"{name} in actor._hooks or {ANY_CHANGE!r} in actor._hooks"
            w.line(f"if actor._hooks and ({watched}): {wake}")
            return
        w.line("hooks = actor._hooks")
        # With other reactions queued, even a needless one could decide the order of the rest.
        w.line(f"if kernel.woken or {ANY_CHANGE!r} in hooks: {wake}")
        with w.block(f"elif {name} in hooks"), w.block(f"for watcher in hooks[{name}]"):
            steady = field_call("watcher.rule.is_steady", "watcher")
            w.line(f"if not (isinstance(watcher, ActiveEffect) and {steady}): {wake}; break")

    def write_attribute(self, plan: Plan, layout: Layout) -> None:
        rule, path = plan.rule, plan.path
        w = self.writer(path, "base", "actor")
        self._write_base(w, plan)
        rule.base = w.finish("base", rule)
        w = self.writer(path, "bounds", "actor")
        limits = (
            self._code(w, plan, key) if key in plan.formulas else "None" for key in ("min", "max")
        )
        rule.bounds = w.finish(", ".join(limits), rule)
        w = self.writer(path, "compute", "actor, cells, base")
        rule.compute = w.finish(self._write_current(w, plan, bounded=False), rule)
        w = self.writer(path, "refresh", "actor, source, cascade=True")
        self._write_base(w, plan, ["kernel.unsettled"])
        self._write_update(w, plan, False)
        rule.refresh = w.finish(None, rule)
        if rule.initial_reads:
            w = self.writer(path, "initial", "actor")
            rule.initial = w.finish(f"finite({self._code(w, plan, 'initial')})", rule)
        w = self.writer(path, "change", "actor, scale, offset, source, tags")
        self._write_change(w, plan, adding=False)
        rule.change = layout.change[rule.name] = held_by(layout.change, w.finish(None, rule))
        w = self.writer(path, "add", "actor, offset, source, tags")
        self._write_change(w, plan, adding=True)
        layout.add[rule.name] = w.finish(None, layout.add)

    def _write_change(self, w: Writer, plan: Plan, adding: bool) -> None:
        rule, written = plan.rule, plan.written
        this = w.ref(rule, "attribute")
        if written.derived is not None:
            w.line(f"fail({f'{rule.name} is derived, so its base cannot be written'!r})")
            return
        if written.meta is not None:
            rules = self.build.rules
            event = w.ref(rules.events.get(rules.tags.find(written.meta) or ""), "event")
            if not adding:
                w.line(f"if scale != 1.0: fail({f'{rule.name} can only be added to'!r})")
            w.line(
                f"raise_event(kernel, {event}, actor, source, {{'amount': finite(offset)}}, tags)"
            )
            return
        w.line("if not actor._alive: return")
        if plan.has_moving_bounds:
            self._write_base(w, plan, [])
        w.at(plan.path)
        w.line("old = base" if plan.has_moving_bounds else f"old = cells[{rule.slot}]")
        w.line(f"base = wanted = old{'' if adding else ' * scale'} + offset")
        w.line("if base - base: finite(base)")
        allowed = "wanted"
        if rule.changed and rule.changed.before:
            allowed = "allowed"
            w.line(f"base = allowed = propose_write(actor, {this}, old, base, source, tags)")
            w.line("if not actor._alive: return")
            w.line(f"if actor._cells is not cells: fail({_SETS_CHANGED!r})")
            self._write_bounds(w, plan)
            w.line(f"old = cells[{rule.slot}]")
        if plan.follows_initial:
            scale = "1.0" if adding else "scale"
            w.line(f"if kernel.unsettled: note_write(actor, {this}, {scale}, base)")
        self._write_clamp(w, plan, "base")
        written_as = f"{rule.name!r}, old, wanted, {allowed}, base"
        w.line(f"if kernel.causes.tracking: report_write(actor, {written_as}, source)")
        w.line("if base == old: return")
        w.line(f"kernel.log.append((cells, {rule.slot}, old))")
        w.line(f"cells[{rule.slot}] = base")
        self._write_update(w, plan, True, adding)
        if rule.changed and rule.changed.after:
            w.line(f"announce_write(actor, {this}, old, source, tags)")

    def write_filling(self, w: Writer, plan: Plan) -> None:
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
