"""`stat()`: a number of an ability or effect, as an actor would use it now."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from attrs import evolve

from gas.engine.attributes.stat_table import (
    COUNTS,
    VAR,
    ModifierId,
    Owner,
    Stat,
    WrittenStat,
    full_name,
)
from gas.engine.formula.changes import ABILITIES_CHANGE, EFFECTS_CHANGE
from gas.engine.formula.code import Unit
from gas.engine.formula.functions import FUNCTIONS, Function, Nodes, function, quoted_text
from gas.engine.formula.scope import ACTOR, ANY, NUMBER, FormulaError, Term
from gas.engine.formula.syntax import parse_expression

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

_ONE = Term("1.0", NUMBER, 1.0, stored=True)


@lru_cache(maxsize=4096)
def names_in(formula: float | bool | str) -> frozenset[str]:
    """Every bare name in a formula."""
    nodes = ast.walk(parse_expression(formula)) if isinstance(formula, str) else ()
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name))


def under_modifiers(unit: Unit, actor: str, stat: Stat | None, term: Term) -> Term:
    """`term` as the actor's modifiers leave it. What is not a number stays as it is."""
    if stat is None or term.kind not in (NUMBER, ANY):
        return term
    apply = "modify" if term.kind == NUMBER else "modify_if_number"
    code = f"{apply}({actor}, {unit.ref(stat, 'stat')}, {term.code})"
    return Term(code, term.kind, stored=term.stored)


class StatReader:
    """Writes a definition's formulas out in place, so that a live formula follows what they read.

    `given` holds terms for params, and for any var or `level` that the caller supplies.
    """

    def __init__(
        self, t: Translator, owner: Owner, source: Term, target: Term, given: Mapping[str, Term]
    ) -> None:
        self.t, self.owner, self.source, self.target, self.given = t, owner, source, target, given
        self.table = t.vocabulary.rules.stats
        self.stats = list(self.table.stats_of(owner))
        self.read: list[Stat] = []  # those that its code asks the source's modifiers about

    def value(self, stat: WrittenStat) -> Term:
        """The stat, after the level and those vars that it reads."""
        t, label = self.t, f"{self.owner[1]}.{stat.short_name}"
        if label in t.calling:
            raise FormulaError(f"stats read one another: {' -> '.join([*t.calling, label])}")
        holder = self.source if self.owner[0] == "abilities" else self.target
        names = {"owner": holder, "source": self.source, "target": self.target, "stacks": _ONE}
        outer = t.scope
        names |= {each: outer.names[each] for each in ("now",) if each in outer.names}
        t.scope = evolve(outer, names=names | dict(self.given))
        t.calling.append(label)
        try:
            steps = [(name, self._bind(name, each)) for name, each in self._needs(stat).items()]
            result = self._term(stat)
        except FormulaError as error:
            raise (FormulaError(f"in {label}: {error}") if error.args else error) from None
        finally:
            t.calling.pop()
            t.scope = outer
        code = result.code
        for _, (variable, value) in reversed(steps):
            code = f"(lambda {variable}: {code})({value})"
        return Term(code, result.kind, stored=result.stored)

    def _needs(self, stat: WrittenStat) -> dict[str, WrittenStat]:
        """What must be worked out first, in order, by the names that formulas know it by."""
        wanted, needed = {"level", *names_in(stat.formula)}, {}
        for each in reversed(self.stats[: self.stats.index(stat)]):
            name = each.name.removeprefix(VAR)
            if each.is_readable and name in wanted and name not in self.given:
                needed[name] = each
                wanted |= names_in(each.formula)
        for param in self.table.definition(self.owner).params:
            if param in wanted and param not in self.given:
                raise FormulaError(f"it depends on the param {param!r}, which only a caller knows")
        return dict(reversed(needed.items()))

    def _bind(self, name: str, stat: WrittenStat) -> tuple[str, str]:
        term, variable = self._term(stat), self.t.unit.fresh("number")
        self.t.scope.names[name] = Term(variable, term.kind, stored=term.stored)
        return variable, term.code

    def _term(self, stat: WrittenStat) -> Term:
        t, (section, definition) = self.t, self.owner
        name = stat.name.removeprefix(VAR)
        if name in self.given and stat.is_readable:
            return self.given[name]
        if (section, stat.name) == ("abilities", "level"):
            learner = t.watched(self.source, ABILITIES_CHANGE)
            term = Term(f"learned_level({learner}, {definition!r})", NUMBER, stored=True)
        else:
            term = t.value(stat.formula)
        if not stat.name.startswith(VAR):
            term = t.want(term, NUMBER)
        if found := self.table.find(self.owner, stat.name, stat.cooldown_tag):
            self.read.append(found)
            term = under_modifiers(t.unit, self._source_for(found), found, term)
        if stat.name in COUNTS:
            term = Term(f"float(stack_count({term.code}) or 1)", NUMBER, stored=True)
        return term

    def _source_for(self, stat: Stat) -> str:
        """Code for the actor whose modifiers of `stat` are about to be read."""
        t, scope = self.t, self.t.scope
        code = t.watched(self.source, EFFECTS_CHANGE)
        if scope.stats_read is not None:
            scope.stats_read.append(stat)
        if scope.watcher and scope.feeds:
            about = f"{t.unit.ref(stat, 'stat')}, {scope.feeds!r}"
            return f"feed_from_stat({scope.watcher}, {code}, {about})"
        return code


def _find(t: Translator, name: str, stat: str) -> WrittenStat:
    """An ability comes before an effect of the same name, and an own cooldown before a shared."""
    rules = t.vocabulary.rules
    owners = rules.stats.named(name)
    if not owners:
        for kind in ("ability", "effect"):
            try:
                t.vocabulary.named(kind, name)
            except FormulaError as error:
                if not error.args:  # Its definition has a mistake, which has been reported.
                    raise
        known = [*rules.pack.abilities, *rules.pack.effects]
        raise FormulaError(t.vocabulary.unknown("ability or effect", name, known))
    stats = [each for owner in owners for each in rules.stats.stats_of(owner)]
    matching = [each for each in stats if each.name == full_name(stat)]
    if not matching:
        known = list(dict.fromkeys(each.short_name for each in stats))
        advice = f"{name} has {', '.join(known)}"
        raise FormulaError(t.vocabulary.unknown("stat", stat, known, advice))
    return min(matching, key=lambda each: each.cooldown_tag is not None)


def stat_within(modifier: ModifierId) -> Function:
    """`stat()` for the formulas of a modifier, which may not read a stat that they change."""
    return evolve(FUNCTIONS["stat"], translation=partial(_stat, within=modifier))


@function(stat="actor, 'ability or effect', 'stat', [level]")
def _stat(t: Translator, name: str, nodes: Nodes, within: ModifierId | None = None) -> Term:
    stat = _find(t, quoted_text(nodes[1], "the name"), quoted_text(nodes[2], "the stat"))
    t.note("stat", stat.short_name)
    subject = t.term(nodes[0])
    if subject.kind == ANY:
        t.reads_others()
    passed: dict[str, str] = {}

    def once(term: Term) -> Term:
        if term.code.isidentifier():
            return term
        variable = t.unit.fresh("argument")
        passed[variable] = term.code
        return Term(variable, term.kind)

    actor = once(t.want(subject, ACTOR))
    given = {"level": once(t.want(t.term(node), NUMBER)) for node in nodes[3:]}
    reader = StatReader(t, stat.owner, actor, actor, given)
    result = reader.value(stat)
    if actor.code == "owner" and any(within in each.modifiers for each in reader.read):
        cycle = f"{stat.owner[1]}.{stat.short_name} depends on this modifier"
        raise FormulaError(f"cycle: {cycle}; use `percent`, or read it once in a var")
    if not passed:
        return result
    code = f"(lambda {', '.join(passed)}: {result.code})({', '.join(passed.values())})"
    return Term(code, result.kind)
