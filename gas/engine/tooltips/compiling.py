"""Checking and compiling the `display.text` of each ability and effect."""

from __future__ import annotations

import re
from collections.abc import Iterable

from gas import limits
from gas.definitions import GameplayEffect
from gas.engine.attributes.stat_table import VAR, Owner, StatTable, WrittenStat
from gas.engine.compiler.build import Reporter
from gas.engine.compiler.standalone import CompiledFormula, FormulaCompiler
from gas.engine.core.pack_rules import Rules
from gas.engine.formula.scope import ACTOR, ANY, NUMBER, FormulaError
from gas.engine.formula.stat_function import names_in
from gas.engine.tooltips.templates import Field, Template, TemplateStat, parse_template
from gas.errors import shown

# A template reads `cost.Mana` as one name, which the formula language must see without the dot.
_COST = re.compile(r"""(?<![\w.'"])cost\.(?=\w)""")
_COST_NAME = "cost__"


def compile_tooltips(rules: Rules, compiler: FormulaCompiler, reporter: Reporter) -> None:
    """Fill `rules.tooltips`. The rules themselves are left as they are."""
    formulas = 0
    for section in ("abilities", "effects"):
        for name, definition in getattr(rules.pack, section).items():
            if (text := definition.display.get("text")) is None:
                continue
            path = (section, name, "display", "text")
            writer = _TemplateWriter((section, name), rules.stats, compiler, reporter)
            try:
                if not isinstance(text, str):
                    raise ValueError(f"expected text, got {shown(text)}; put it in quotes")
                fields = [each for each in parse_template(text) if isinstance(each, Field)]
            except ValueError as error:
                reporter.report(path, str(error))
                continue
            if (formulas := formulas + len(fields)) > limits.TOOLTIP_FIELDS:
                message = f"a pack's tooltips may have at most {limits.TOOLTIP_FIELDS:,} fields"
                return reporter.report(path, message)
            rules.tooltips[section, name] = writer.template(text, fields)


class _TemplateWriter:
    def __init__(
        self, owner: Owner, table: StatTable, compiler: FormulaCompiler, reporter: Reporter
    ) -> None:
        self._owner, self._table, self._compiler, self._reporter = owner, table, compiler, reporter
        self._path = (*owner, "display", "text")
        definition = table.definition(owner)
        self._stats = _by_name(table.stats_of(owner), definition.params)
        self._names = {"owner": ACTOR, "source": ACTOR, "target": ACTOR, "level": NUMBER}
        self._names |= {"stacks": NUMBER} if isinstance(definition, GameplayEffect) else {}
        self._names |= dict.fromkeys([*definition.params, *self._stats], ANY)

    def template(self, text: str, fields: list[Field]) -> Template:
        formulas: dict[str, CompiledFormula] = {}
        for field in dict.fromkeys(fields):
            kind = NUMBER if field.format else ANY
            if compiled := self._compile(self._joined(field.formula), kind):
                formulas[field.formula] = compiled
                if compiled.kind == ACTOR:
                    self._report(f"{shown(field.formula)} is an actor, which has no text to show")
        stats: dict[str, TemplateStat] = {}
        wanted = [name for formula in formulas for name in sorted(names_in(self._joined(formula)))]
        for name in wanted:  # It grows by the names that each stat reads.
            if name in self._stats and name not in stats:
                stat = self._stats[name]
                if not (compiled := self._compile(stat.formula, ANY, f"it reads {name}: ")):
                    break
                modifiers = self._table.find(self._owner, stat.name, stat.cooldown_tag)
                is_count = stat.name in ("charges", "stack_limit")
                stats[name] = TemplateStat(compiled, modifiers, is_count)
                wanted += sorted(names_in(stat.formula))
        return Template(self._owner, text, parse_template(text), formulas, stats)

    def _joined(self, formula: str) -> str:
        return formula if "cost" in self._names else _COST.sub(_COST_NAME, formula)

    def _compile(self, formula: float | str, kind: str, cause: str = "") -> CompiledFormula | None:
        try:
            return self._compiler.compile(formula, self._names, kind, path=self._path)
        except FormulaError as error:
            if error.args:  # Otherwise it follows from a mistake that is reported elsewhere.
                self._report(f"{cause}{error}")
        return None

    def _report(self, message: str) -> None:
        self._reporter.report(self._path, message.replace(_COST_NAME, "cost."), between_keys=True)


def _by_name(stats: Iterable[WrittenStat], params: Iterable[str]) -> dict[str, WrittenStat]:
    """A var hides a built-in stat of its name, and an own cooldown comes before a shared one."""
    named: dict[str, WrittenStat] = {}
    for stat in sorted(stats, key=lambda each: each.cooldown_tag is not None):
        name = stat.name.removeprefix(VAR).replace("cost.", _COST_NAME)
        if name != "level" and name.isidentifier() and name not in params:
            named.setdefault(name, stat)
        if stat.name == "duration":
            named["remaining"] = stat  # All of it is left, until the effect has been applied.
    return named
