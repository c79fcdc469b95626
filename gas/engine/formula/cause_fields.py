"""`event.cause`: the ability, effect and actors that raised an event."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from gas.engine.formula.fields import CAUSE, value_kind
from gas.engine.formula.scope import ACTOR, TAG, FormulaError, Term

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

_FIELDS: Final = {"ability": TAG, "effect": TAG, "caster": ACTOR, "holder": ACTOR}


@value_kind(CAUSE, "a cause")
def _field(t: Translator, cause: Term, name: str) -> Term:
    if name not in _FIELDS:
        raise FormulaError(t.vocabulary.unknown("part of a cause", name, _FIELDS))
    return Term(f"({cause.code} and {cause.code}.{name})", _FIELDS[name])
