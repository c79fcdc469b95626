"""Explaining the numbers of an ability or effect: each one's base, and its modifiers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.actors.queries import learned_level
from gas.engine.attributes.stat_table import COUNTS, VAR, Owner, WrittenStat
from gas.engine.attributes.stats import modify
from gas.engine.core.previews import FixedDice
from gas.engine.core.values import stack_count
from gas.engine.formula.scope import ACTOR, ANY, FormulaError
from gas.engine.tooling import kernel_of
from gas.errors import GasError
from gas.explain.modifiers import ModifierShare, mark_losers, stat_shares
from gas.explain.wording import Wording, columns, number


@frozen
class StatExplanation:
    """One number of an ability or effect, as an actor would use it now.

    `base` and `value` are None if they rest on what only a real use knows, such as a param.
    """

    stat: str
    written: float | bool | str
    base: float | None
    value: float | None
    modifiers: tuple[ModifierShare, ...]
    cooldown_tag: str | None = None

    def lines(self, say: Wording) -> Iterator[str]:
        name = f"{self.stat} of {self.cooldown_tag}" if self.cooldown_tag else self.stat
        formula = self.written if isinstance(self.written, str) else ""
        value = f"is {number(self.value)}" if self.value is not None else "is not known yet"
        yield f"  {name} {value}" + (f" ({formula})" if formula and not self.modifiers else "")
        if self.modifiers:
            base = ("base", "" if self.base is None else number(self.base), formula)
            yield from columns([base, *(each.row(say) for each in self.modifiers)], "    ")


def explain_stats(
    actor: Actor, owner: Owner, target: Actor, given: Mapping[str, object]
) -> tuple[StatExplanation, ...]:
    """Each number in turn, with any dice at their middle result."""
    kernel = kernel_of(actor)
    holder = actor if owner[0] == "abilities" else target
    known: dict[str, object] = {"owner": holder, "source": actor, "target": target, "stacks": 1.0}
    known |= given
    explained = []
    for written in kernel.rules.stats.stats_of(owner):
        name = written.name.removeprefix(VAR)
        supplied = written.name.startswith(VAR) and name in given
        base = value = given[name] if supplied else _base(actor, written, known)
        stat = (
            None if supplied else kernel.rules.stats.find(owner, written.name, written.cooldown_tag)
        )
        if isinstance(base, float):
            value = modify(actor, stat, base) if stat else base
            value = float(stack_count(value) or 1) if written.name in COUNTS else value
        if value is not None and written.is_readable:
            known[name] = value
        if (base is None or isinstance(base, float)) and (
            value is None or isinstance(value, float)
        ):
            modifiers = mark_losers(kernel.probe(stat_shares, actor, stat), {}) if stat else ()
            name, formula, tag = written.short_name, written.formula, written.cooldown_tag
            explained.append(StatExplanation(name, formula, base, value, modifiers, tag))
    return tuple(explained)


def _base(actor: Actor, written: WrittenStat, known: Mapping[str, object]) -> object:
    (section, name), kernel = written.owner, kernel_of(actor)
    if (section, written.name) == ("abilities", "level"):
        return learned_level(actor, name)
    names = {each: ACTOR if isinstance(value, Actor) else ANY for each, value in known.items()}
    with suppress(FormulaError, GasError):
        formula = kernel.rules.compiler.compile(written.formula, names)
        return kernel.probe_with(FixedDice(None), formula.evaluate, kernel, actor, known)
    return None
