"""Working out a tooltip's formulas, once for each extreme way that the dice can fall."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Final

from gas.definitions import Pack
from gas.engine.actors.actor import Actor
from gas.engine.attributes.stats import modify_if_number
from gas.engine.core.dice import Dice
from gas.engine.core.kernel import Kernel
from gas.engine.core.previews import FixedDice
from gas.engine.core.values import stack_count
from gas.engine.tooltips.templates import Template, filled
from gas.errors import GasError

Translate = Callable[[str], str]

_MOST_PASSES: Final = 64  # every combination of six draws
_EXTREMES: Final = (FixedDice("min"), FixedDice("max"))


class _ExtremeDice(Dice):
    """Each draw gives its lowest or its highest result, as `highs` says. Further ones are low."""

    def __init__(self) -> None:
        self.highs: list[bool] = []
        self._drawn = 0

    def _next(self) -> Dice:
        if self._drawn == len(self.highs):
            self.highs.append(False)
        self._drawn += 1
        return _EXTREMES[self.highs[self._drawn - 1]]

    def turn(self) -> bool:
        """Go on to the next combination, as a binary counter does. False after the last."""
        while self.highs and self.highs[-1]:
            self.highs.pop()
        if self.highs:
            self.highs[-1], self._drawn = True, 0
        return bool(self.highs)

    @property
    def secret(self) -> Dice:
        return self

    def chance(self, actor: Actor, probability: float) -> bool:
        return self._next().chance(actor, probability)

    def rand_int(self, actor: Actor, low: float, high: float) -> float:
        return self._next().rand_int(actor, low, high)

    def rand(self, actor: Actor, low: float, high: float) -> float:
        return self._next().rand(actor, low, high)

    def roll(self, actor: Actor, dice: tuple[tuple[int, int], ...], bonus: float) -> float:
        return self._next().roll(actor, dice, bonus)


class _Names(dict[str, object]):
    """The values that a template reads. Each stat is worked out when it is first read."""

    kernel: Kernel
    source: Actor
    template: Template

    def __missing__(self, name: str) -> object:
        if name not in self.template.stats:
            owner = self.template.owner[1]
            raise GasError(f"the tooltip of {owner} needs a param: pass params={{{name!r}: ...}}")
        formula, modifiers, is_count = self.template.stats[name]
        value = formula.evaluate(self.kernel, self.source, self)
        if modifiers:
            value = modify_if_number(self.source, modifiers, value)
        if is_count and isinstance(value, float):
            value = float(stack_count(value) or 1)
        self[name] = value
        return value


def fill(
    kernel: Kernel,
    source: Actor,
    template: Template,
    translate: Translate | None,
    given: Mapping[str, object],
) -> str:
    """The text of a template, or of its translation. Nothing is changed."""
    pieces = template.translated(translate(template.text)) if translate else template.pieces
    dice, outcomes = _ExtremeDice(), list[dict[str, object]]()

    def work_out() -> None:
        names = _Names(given)
        names.kernel, names.source, names.template = kernel, source, template
        formulas = template.formulas.items()
        outcomes.append({text: each.evaluate(kernel, source, names) for text, each in formulas})

    def try_combinations() -> None:
        work_out()
        while dice.turn() and len(outcomes) < _MOST_PASSES:
            work_out()

    kernel.probe_with(dice, try_combinations)
    if dice.highs:  # Some combinations are left.
        kernel.probe_with(_EXTREMES[True], work_out)
    return filled(pieces, outcomes, partial(_display_name, kernel.rules.pack, translate))


def _display_name(pack: Pack, translate: Translate | None, name: str) -> str:
    """Players know a definition by its `display.name`. Any other text stays as it is."""
    for section in (pack.abilities, pack.effects, pack.actors):
        if name in section and isinstance(text := section[name].display.get("name"), str) and text:
            return str(translate(text)) if translate else text
    return name
