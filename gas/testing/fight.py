"""A world for tests: it records everything, and its dice and host functions can be set."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast

from gas.api import World
from gas.engine.formula.scope import ACTOR, ANY, EVENT, STANDARD_NAMES, FormulaError
from gas.engine.listeners.records import GameplayCue, GameplayEvent, Record, Refused
from gas.engine.tooling import Actor, Dice
from gas.errors import GasError, shown, unknown
from gas.loading import Content, load
from gas.testing.dice import Chance, Face, ForcedDice
from gas.testing.expressions import Expression, Names, catalog_of, compile_expression
from gas.testing.stand_ins import StandInActor, formula_value

Rules = Content | str | os.PathLike[str]
R = TypeVar("R", bound=Record)
Tagged = TypeVar("Tagged", GameplayEvent, GameplayCue)
_RECORDS = 1_000_000


class Fight(World):
    """A `World` that keeps a `log` from its first moment.

    `content` may be a path. A host function may be given as just its answer.
    """

    def __init__(
        self, content: Rules, seed: int | str = 0, host: Mapping[str, object] | None = None
    ) -> None:
        super().__init__(load(content) if isinstance(content, str | os.PathLike) else content, seed)
        self.log = self.trace(_RECORDS)
        self._roller = StandInActor(
            self._kernel, (), {}
        )  # A test's draws must not shift an actor's.
        if not isinstance(host, Mapping | None):
            raise GasError(f"expected a dict of answers by host function, got {shown(host)}")
        self.stub(**(host or {}))

    def stub(self, /, **answers: object) -> None:
        """Set host functions, each to a function or to the answer that it always gives."""
        for name, answer in answers.items():
            self._kernel.rules.host.named(name)
            self._kernel.host[name] = _as_function(answer)
        if answers and any(effect.aura for effect in self.content.effects.values()):
            for name in answers:
                self.host_changed(name)

    def force_dice(
        self,
        chance: Chance | Sequence[Chance] | None = None,
        rolls: Face | Sequence[Face] | None = None,
        totals: Face | Sequence[Face] | None = None,
    ) -> None:
        """Choose random results: one value for every draw, or a list. No arguments frees them."""
        if chance is None and rolls is None and totals is None:
            self._kernel.dice = Dice()
        elif any(each.needs_seeded_dice for each in self._kernel.observers):
            raise GasError("dice cannot be forced during a recording, which would not keep them")
        else:
            self._kernel.dice = ForcedDice(chance, rolls, totals)

    def events(self, tag: str | None = None, on: Actor | None = None) -> list[GameplayEvent]:
        """The events so far with this tag or one below it, except the cancelled ones."""
        return [each for each in self._tagged(GameplayEvent, tag, on) if not each.cancelled]

    def cues(self, tag: str | None = None, on: Actor | None = None) -> list[GameplayCue]:
        """The cues so far with this tag or one below it, in every phase."""
        return self._tagged(GameplayCue, tag, on)

    def refusals(self, name: str | None = None, on: Actor | None = None) -> list[Refused]:
        """The refusals so far of this effect or ability."""
        content = self.content
        if name is not None and name not in content.effects and name not in content.abilities:
            raise GasError(
                unknown("effect or ability", name, [*content.effects, *content.abilities])
            )
        return [each for each in self._recorded(Refused, on) if name in (None, each.name)]

    def _recorded(self, kind: type[R], on: Actor | None) -> list[R]:
        if len(self.log) == _RECORDS:
            raise GasError(f"more than {_RECORDS:,} things happened, so the oldest are forgotten")
        if not isinstance(on, Actor | None):
            raise GasError(f"`on` must be an actor, not {shown(on)}")
        return [each for each in self.log.of(kind) if on is None or each.actor is on]

    def _tagged(self, kind: type[Tagged], tag: str | None, on: Actor | None) -> list[Tagged]:
        records, tags = self._recorded(kind, on), self.content.tags
        if tag is None:
            return records
        tag = tags.canonical(tag)
        return [each for each in records if tag in tags.lineage[each.tag]]

    def evaluate(  # type: ignore[override]  # It takes all that `World.evaluate` does, and more.
        self, formula: str, /, source: object = None, target: object = None, **values: object
    ) -> Any:
        """Work out a name in `[formulas]`, or any formula, with these values for its names.

        A dict stands in for an actor (attributes, and `tags`) or for `event` (its fields).
        Dice are thrown, or forced, but never from an actor's own stream.
        """
        if not isinstance(formula, str):
            raise GasError(f"expected a formula or its name, got {shown(formula)}")
        parties = {"source": source, "target": target}
        values |= {name: each for name, each in parties.items() if each is not None}
        if formula.isidentifier() and formula not in values and formula not in STANDARD_NAMES:
            formula = self._call_to(formula, values)
        known = catalog_of(self.content).attributes
        names = {key: formula_value(self._kernel, known, key, each) for key, each in values.items()}
        if (either := names.get("target", names.get("source"))) is not None:
            names = dict.fromkeys(("source", "target", "owner"), either) | names
        names.setdefault("level", 1.0)
        kinds = {name: ACTOR if isinstance(each, Actor) else ANY for name, each in names.items()}
        fields = getattr(names.get("event"), "fields", None)
        if fields is not None:
            kinds["event"] = EVENT
        try:
            expression = compile_expression(self.content, formula, kinds, ANY, fields or ())
        except FormulaError as error:
            raise GasError(str(error)) from None
        return self.work_out(expression, names)

    def _call_to(self, name: str, values: Names) -> str:
        formulas = self.content.pack.formulas
        if name not in formulas:
            raise GasError(unknown("formula", name, formulas, "define it in [formulas]"))
        params = formulas[name].params
        for each in values:
            if each not in params and each not in STANDARD_NAMES:
                raise GasError(f"{name}: {unknown('param', each, params)}")
        if missing := [each for each in params if each not in values]:
            raise GasError(f"{name} needs a value for {', '.join(missing)}")
        return f"{name}({', '.join(params)})"

    def work_out(self, expression: Expression, names: Names) -> object:
        """For scenarios: the value of a formula that `compile_expression` has compiled."""
        kernel = self._kernel
        try:
            if kernel.busy:  # It is the answer of a host function.
                return expression(kernel, self._roller, names)
            with kernel.unobserved():
                return kernel.operate(expression, kernel, self._roller, names)
        except KeyError as error:
            raise GasError(f"an actor in this formula has no attribute {error}") from None
        except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError) as error:
            raise GasError(f"the formula has no value: {error}") from None


def _as_function(answer: object) -> Callable[..., object]:
    if callable(answer):
        return cast(Callable[..., object], answer)
    return lambda *_: answer


def evaluate(content: Rules, formula: str, /, **values: object) -> Any:
    """`Fight.evaluate` in a world of its own: `evaluate(rules, "mitigate", raw=100, armor=25)`."""
    return Fight(content).evaluate(formula, **values)
