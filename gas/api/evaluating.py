"""Working out a formula that the game gives as text. Call it inside a probe."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.core.kernel import Kernel
from gas.engine.core.values import member
from gas.engine.effects.references import for_game
from gas.engine.formula.scope import ACTOR, NUMBER, FormulaError
from gas.errors import GasError, shown
from gas.loading import Content


def evaluate(
    content: Content, kernel: Kernel, formula: str, source: Actor | None, target: Actor | None
) -> object:
    """The value of a formula now. If only one actor is given, it is both source and target."""
    if not isinstance(formula, str):
        raise GasError(f"a formula must be text, not {shown(formula)}")
    source = None if source is None else member(kernel, source, "the source")
    target = source if target is None else member(kernel, target, "the target")
    source = target if source is None else source
    actors = {} if source is None else {"owner": source, "source": source, "target": target}
    names = dict.fromkeys(actors, ACTOR) | {"level": NUMBER}
    try:
        compiled = content.formulas.cached(formula, *names.items())
    except FormulaError as error:
        raise GasError(f"{error}{'' if actors else _advice(str(error))}") from None
    return for_game(compiled.evaluate(kernel, source, actors | {"level": 1.0}))


def _advice(message: str) -> str:
    needs_actor = any(f"name {name!r}" in message for name in ("owner", "source", "target"))
    return "; pass `source` or `target`" if needs_actor else ""
