"""The order in which a pack is compiled."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from attrs import frozen

from gas.definitions import Pack
from gas.engine.compiler import registered  # noqa: F401
from gas.engine.compiler.abilities import compile_ability, connect_ability, declare_ability
from gas.engine.compiler.actors import compile_actors
from gas.engine.compiler.application import compile_application
from gas.engine.compiler.build import Build, Reporter
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.commands import compile_commands, connect_commands
from gas.engine.compiler.effects import compile_effect, connect_effect, declare_effect
from gas.engine.compiler.events import compile_events, connect_events, declare_events
from gas.engine.compiler.montages import check_montages
from gas.engine.compiler.movesets import compile_movesets
from gas.engine.compiler.names import compile_functions, declare_lookups, declare_tags
from gas.engine.compiler.priority_lists import compile_priority_lists
from gas.engine.compiler.standalone import FormulaCompiler
from gas.engine.compiler.tick_reads import TickReadsTable
from gas.engine.core.pack_rules import Rules
from gas.engine.formula.code import Unit
from gas.engine.formula.lookups import CurveFunction, Table
from gas.engine.formula.usage import Usage
from gas.errors import Path


@frozen
class Compiled:
    rules: Rules
    curves: Mapping[str, CurveFunction]
    tables: Mapping[str, Table]
    units: Mapping[Path, Unit]  # the generated code of each definition
    usage: Mapping[Path, Usage]  # of each formula, assignment and name, by its place
    formulas: FormulaCompiler


def compile_pack(pack: Pack, broken: Mapping[str, Collection[str]], reporter: Reporter) -> Compiled:
    """`broken` names, by section, the definitions that could not be read: using one is no error.

    The result is fit to run only if nothing was reported.
    """
    tags, redirects = declare_tags(pack, broken, reporter)
    catalog = Catalog(pack, tags, broken)
    build = Build(pack, catalog, reporter)
    rules = build.rules
    rules.redirects = {old.casefold(): new for old, new in redirects.items()}

    declare_lookups(build)
    for name in pack.visibility:
        build.tag(("visibility", name), name)
    declare_events(build)
    for name, effect in pack.effects.items():
        declare_effect(build, name, effect)
    for name, ability in pack.abilities.items():
        declare_ability(build, name, ability)

    compile_functions(build)
    compile_events(build)
    compile_commands(build)
    check_montages(build)
    for name, effect in pack.effects.items():
        compile_effect(build, rules.effects[name], effect)
    for name, ability in pack.abilities.items():
        compile_ability(build, rules.abilities[name], ability)
    compile_movesets(build)
    compile_priority_lists(build)

    # Only now is it known which events are listened to, and which channels are used.
    connect_events(build)
    connect_commands(build)
    guarded = any(rule.immune_to for rule in rules.effects.values())
    for name, effect in pack.effects.items():
        connect_effect(build, rules.effects[name], effect)
        compile_application(build, rules.effects[name], effect, guarded)
    for rule in rules.abilities.values():
        connect_ability(build, rule)
    compile_actors(build)
    for finish in build.last:
        finish()

    usage, formulas = build.usage, FormulaCompiler(catalog, reporter.place)
    rules.compiler, rules.tick_reads = formulas, TickReadsTable(build)
    return Compiled(rules, catalog.curves, catalog.tables, build.units, usage, formulas)
