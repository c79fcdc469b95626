"""Explaining attributes as they change, cheaply enough to do so at every change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from attrs import evolve, frozen

from gas.definitions import Attribute
from gas.engine.tooling import Actor, effects_of, kind_of, values_of
from gas.explain import AttributeExplanation, Explanation
from gas.explain.attributes import explain_attribute
from gas.explain.wording import Wording
from gas.loading import Content

_MOST_SAMPLES: Final = 4_096
_USUAL_FORMULA: Final = Attribute().combine


@frozen(repr=False)
class _Unmodified(Explanation):
    """The explanation of an attribute that is just its base, made from that of one like it."""

    sample: AttributeExplanation
    actor: Actor
    value: float

    def lines(self, say: Wording) -> Iterator[str]:
        value = self.value
        own = evolve(self.sample, actor=self.actor, value=value, base=value, unclamped=value)
        return own.lines(say)


class Values:
    """Most changes are to health and mana, which have no modifiers and so can share one."""

    def __init__(self, content: Content) -> None:
        self.modified_by = {
            name: {each.attribute for each in effect.modifiers if each.attribute}
            for name, effect in content.effects.items()
        }
        self.readers: defaultdict[str, set[str]] = defaultdict(set)  # whose formulas read each
        self._siblings: dict[tuple[object, str], tuple[str, ...]] = {}
        self._samples: dict[object, AttributeExplanation] = {}

    def explain(self, actor: Actor, name: str) -> Explanation:
        """Call it inside `kernel.probe`."""
        values, kind = values_of(actor), kind_of(actor)
        if (kind, name) not in self._siblings:
            self._siblings[kind, name] = siblings = tuple(explain_attribute(actor, name).siblings)
            for each in siblings:
                self.readers[each].add(name)
        rule, value = kind.layout.attributes[name], values[name]
        modified = any(name in self.modified_by[each.rule.name] for each in effects_of(actor))
        if modified or rule.base(actor) != value:
            return explain_attribute(actor, name)
        likeness = kind, name, rule.bounds(actor), *map(values.get, self._siblings[kind, name])
        if sample := self._samples.get(likeness):
            return _Unmodified(sample, actor, value)
        found = explain_attribute(actor, name)
        if not found.modifiers and found.formula == _USUAL_FORMULA:
            if len(self._samples) >= _MOST_SAMPLES:
                self._samples.clear()
            self._samples[likeness] = found
        return found
