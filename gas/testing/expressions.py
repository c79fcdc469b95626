"""Formulas that a test writes, compiled against content that is already loaded."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping
from typing import Any, Final

from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.standalone import Evaluator, ExtraFunction
from gas.engine.formula.scope import ACTOR, ANY, BOOLEAN, NUMBER, TAG
from gas.loading import Content

Names = Mapping[str, Any]
Expression = Evaluator

IDLE: Final = "idle"

_ABILITY: Final = (ACTOR, "'ability'")
_QUESTIONS: Final = {
    "action": ExtraFunction((ACTOR,), TAG, lambda actor: actor.buffer.action or IDLE),
    "charges": ExtraFunction(_ABILITY, NUMBER, lambda a, name: float(a.cooldown(name).charges)),
    "can_activate": ExtraFunction(_ABILITY, BOOLEAN, lambda a, name: bool(a.can_activate(name))),
    "granted": ExtraFunction(_ABILITY, BOOLEAN, lambda actor, name: name in actor.abilities),
}
"""The functions that only tests can call."""


def catalog_of(content: Content) -> Catalog:
    return content.formulas.vocabulary([IDLE])


def compile_expression(
    content: Content,
    written: float | bool | str | ast.expr,
    kinds: Mapping[str, str],
    wanted: str = ANY,
    event_fields: Collection[str] = (),
) -> Expression:
    """`kinds` has the names in scope. Raises `FormulaError`."""
    text = ast.unparse(written) if isinstance(written, ast.expr) else written
    return content.formulas.compile(
        text, kinds, wanted, functions=_QUESTIONS, words=[IDLE], event_fields=event_fields
    ).evaluate
