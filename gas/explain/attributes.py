"""Explaining an attribute: its base, its modifiers, its formula and its bounds."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping

from attrs import frozen

from gas.definitions import Attribute
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import OVERRIDE, REDUCERS, value_for
from gas.engine.compiler.catalog import attributes_of
from gas.engine.compiler.modifiers import channels_read
from gas.engine.tooling import kernel_of, kind_of, values_of
from gas.explain.modifiers import ModifierShare, mark_losers, shares
from gas.explain.wording import Explanation, Wording, columns, number
from gas.tags import GameplayTagContainer

_NAME_OR_TEXT = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])(?:owner\.)?(\w+)""")


@frozen
class Bound:
    """A `min` or a `max`. `reached` is whether the value stands at it."""

    value: float
    written: float | str
    reached: bool


@frozen(repr=False)
class AttributeExplanation(Explanation):
    """How an attribute comes to its value."""

    actor: Actor
    attribute: str
    tags: tuple[str, ...]  # those that it was read for
    value: float
    base: float
    derived: float | str | None  # the formula of the base
    meta: str | None  # the event that it emits instead of holding a value
    modifiers: tuple[ModifierShare, ...]
    channels: Mapping[str, float]
    formula: str
    siblings: Mapping[str, float]  # the attributes that its formulas read
    unclamped: float
    min: Bound | None
    max: Bound | None

    def lines(self, say: Wording) -> Iterator[str]:
        read_for = f" for {', '.join(self.tags)}" if self.tags else ""
        yield f"{self.attribute} of {say(self.actor)}{read_for} is {number(self.value)}"
        if self.meta:
            yield f"  it holds nothing: adding to it emits {self.meta}"
            return
        rows = [("base", number(self.base), _worked(self.derived, self.siblings))]
        rows += [each.row(say) for each in self.modifiers]
        counting = {each.channel for each in self.modifiers if not each.off}
        if OVERRIDE not in counting and (counting or self.unclamped != self.base):
            values = {**self.siblings, **self.channels, "base": self.base}
            rows.append(("formula", number(self.unclamped), self.formula))
            rows.append(("", "", f"= {_filled(self.formula, values)}"))
        for name, bound in (("min", self.min), ("max", self.max)):
            if bound:
                notes = [_worked(bound.written, self.siblings)]
                if bound.reached and self.unclamped != self.value:
                    notes.append(f"clamps {number(self.unclamped)}")
                rows.append((name, number(bound.value), "; ".join(filter(None, notes))))
        yield from columns(rows, "  ")
        worked_out = min(self.unclamped, self.max.value) if self.max else self.unclamped
        worked_out = max(worked_out, self.min.value) if self.min else worked_out
        if not math.isclose(worked_out, self.value, abs_tol=1e-6):
            yield f"  that makes {number(worked_out)}; the rest is not known here"


def _filled(formula: str, values: Mapping[str, float]) -> str:
    """A formula with the names that are known replaced by their values."""

    def fill(match: re.Match[str]) -> str:
        if match[1] not in values:
            return match[0]
        value = values[match[1]]
        return f"({number(value)})" if value < 0 else number(value)

    return _NAME_OR_TEXT.sub(fill, formula)


def _worked(written: float | str | None, values: Mapping[str, float]) -> str:
    if not isinstance(written, str):
        return ""
    filled = _filled(written, values)
    return written if filled == written or written in values else f"{written} = {filled}"


def _definition(actor: Actor, name: str) -> Attribute:
    pack = kernel_of(actor).rules.pack
    sets = (pack.attribute_sets[each] for each in sorted(kind_of(actor).sets))
    return next(written for each in sets for key, written in attributes_of(each) if key == name)


def explain_attribute(
    actor: Actor, name: str, tags: GameplayTagContainer | None = None
) -> AttributeExplanation:
    rule = kind_of(actor).layout.attributes.named(name)
    tags = kernel_of(actor).rules.no_tags if tags is None else tags
    written = _definition(actor, name)
    reductions = channels_read(written)
    modifiers = shares(actor, rule, tags)

    cells = list(kind_of(actor).layout.cells)  # Its channels are empty.
    for each in modifiers:
        if not each.off and each.amount is not None and each.channel in rule.slots:
            entry = (each.priority, each.rank, each.amount)
            cells[rule.slots[each.channel]] += (
                None,
                entry if each.channel == OVERRIDE else entry[-1],
            )
    channels = {}
    for channel, reduction in reductions.items():
        amounts = cells[rule.slots[channel]][1::2] if channel in rule.slots else ()
        channels[channel] = (
            REDUCERS[reduction](amounts) if amounts else float(reduction == "product")
        )

    base, value = rule.base(actor), value_for(actor, name, tags, None)
    low, high = (
        None if bound is None or source is None else Bound(float(bound), source, bound == value)
        for bound, source in zip(rule.bounds(actor), (written.min, written.max), strict=True)
    )
    formulas = f"{written.derived} {written.min} {written.max} {written.combine}"
    read = [each for each in _NAME_OR_TEXT.findall(formulas) if each in values_of(actor)]
    return AttributeExplanation(
        actor=actor,
        attribute=name,
        tags=tuple(tags),
        value=value,
        base=base,
        derived=written.derived,
        meta=written.meta,
        modifiers=mark_losers(modifiers, reductions),
        channels=channels,
        formula=written.combine,
        siblings={each: values_of(actor)[each] for each in read},
        unclamped=float(rule.compute(actor, cells, base)),
        min=low,
        max=high,
    )
