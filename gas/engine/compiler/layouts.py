"""Laying out an actor's attributes: their cells, and the order in which they follow each other."""

from __future__ import annotations

import graphlib
from collections.abc import Mapping

from gas.definitions import Attribute
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE
from gas.engine.attributes.rules import AttributeRule, Layout
from gas.engine.attributes.stat_table import Stat
from gas.engine.attributes.stats import EMPTY_STAT_CELLS, SHARES_CELL, STATS
from gas.engine.compiler import builtin_events
from gas.engine.compiler.attribute_code import AttributeWriter, Plan
from gas.engine.compiler.build import Build
from gas.engine.compiler.modifiers import channels_read
from gas.engine.compiler.writer import NOW, actor, number
from gas.engine.core.rules import Names
from gas.engine.formula.code import Unit
from gas.engine.formula.scope import Scope, Term
from gas.engine.formula.translate import constant
from gas.errors import Path

Declared = Mapping[str, tuple[Path, Attribute]]


class _LayoutWriter:
    def __init__(self, build: Build, unit: Unit, declared: Declared) -> None:
        build.spend(unit.path, 20 * len(declared))  # about what an attribute's own code costs
        self.build, self.unit = build, unit
        self.code = AttributeWriter(build, unit)
        self.layout = Layout(Names("attribute"))
        if build.rules.stats.modifiers:
            self.layout.cells += EMPTY_STAT_CELLS
            holder = AttributeRule(STATS, SHARES_CELL, False, "")  # It is never refreshed.
            self.layout.channels[STATS] = (SHARES_CELL, holder)
        self.needs: dict[str, list[str]] = {}
        self.plans: dict[str, Plan] = {}
        for name, (path, written) in declared.items():
            self.plans[name] = Plan(path, written, self._allocate(name, written))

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

    def translate(self, plan: Plan, key: str, reads: list[str], **own: Term) -> None:
        """Translate one of an attribute's formulas, and note what it reads."""
        written = getattr(plan.written, key)
        if written is None:
            return
        w = self.code.writer(plan.path, "unused", "")
        live, stats = key != "initial", list[Stat]()
        w.scope = Scope(self.build.sibling_terms, "actor", live=live, reads=reads, stats_read=stats)
        with w.scope.rebound({"owner": actor("actor"), "now": NOW} | own):
            plan.formulas[key] = w.formula((*plan.path, key), written)
        reads += sorted((w.used - set(own)) & self.build.sibling_terms.keys())
        if live:
            plan.rule.stats_read += tuple(stats)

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
            self.code.write_attribute(plan, layout)
        w = self.code.writer(
            next(iter(plans.values())).path if plans else self.unit.path, "fill", "actor, own"
        )
        w.line("initials = {}")
        for name in order:
            self.code.write_filling(w, plans[name])
        layout.fill = w.finish("initials", layout)
        code = "".join(term.code for plan in plans.values() for term in plan.formulas.values())
        layout.self_contained = "actor" not in code and "kernel" not in code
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


def compile_layout(
    build: Build, path: Path, declared: Declared
) -> tuple[Layout, dict[str, list[str]]]:
    """The layout of some attributes, and the attributes that each of them reads."""
    writer = _LayoutWriter(build, build.unit(path), declared)
    return writer.write(), writer.needs
