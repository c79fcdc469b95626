"""The formula functions that ask about effects, and the fields of a running effect."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Final, NamedTuple

from gas import limits
from gas.engine.core.instance import ACTIVE
from gas.engine.effects import queries
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.references import EffectRef
from gas.engine.formula.changes import EFFECTS_CHANGE
from gas.engine.formula.fields import value_kind
from gas.engine.formula.functions import Nodes, actor_and_picker, function, quoted_text
from gas.engine.formula.scope import (
    ACTOR,
    ANY,
    BOOLEAN,
    LIST,
    NUMBER,
    TAG,
    TIME,
    FormulaError,
    Term,
)

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

EFFECT: Final = "effect"
THIS: Final = Term("reference(this)", EFFECT, stored=True)

_PICKED = "actor, 'effect or tag', [source]"
_KINDS = {"effects": LIST, "instances": LIST, "sources": LIST, "instance": EFFECT}


@function(stacks=_PICKED, count=_PICKED, remaining=_PICKED, effects=_PICKED)
@function(instance=_PICKED, instances=_PICKED)
@function(sources="actor, 'effect or tag'", equipped="actor, 'effect or tag'")
def _effects(t: Translator, name: str, nodes: Nodes) -> Term:
    if name == "remaining":
        t.impure(TIME)
    source = "".join(f", {t.code(node, ACTOR)}" for node in nodes[2:])
    picked = actor_and_picker(t, "effect", nodes, EFFECTS_CHANGE)
    return Term(f"{name}_of({picked}{source})", _KINDS.get(name, NUMBER))


@function(var="actor, 'effect or tag', 'name', [source]")
def _var(t: Translator, name: str, nodes: Nodes) -> Term:
    var = t.vocabulary.effect_var(quoted_text(nodes[2], "the var"))
    source = "".join(f", {t.code(node, ACTOR)}" for node in nodes[3:])
    picked = actor_and_picker(t, "effect", nodes, EFFECTS_CHANGE)
    return Term(f"var_of({picked}, {var!r}{source})", NUMBER)


class Field(NamedTuple):
    kind: str
    read: Callable[[ActiveEffect], object]
    write: Callable[[ActiveEffect, float], None] | None = None
    timed: bool = False  # whether it moves as time passes, so that nothing could follow it live


def _seconds(read: Callable[[ActiveEffect], float]) -> Callable[[ActiveEffect], float]:
    """Formulas hold only finite numbers."""
    return lambda effect: min(read(effect), limits.SECONDS)


FIELDS: Final = {
    "name": Field(TAG, attrgetter("rule.name")),
    "owner": Field(ACTOR, attrgetter("owner")),
    "source": Field(ACTOR, attrgetter("source")),
    "active": Field(BOOLEAN, lambda effect: effect.state == ACTIVE),
    "level": Field(NUMBER, attrgetter("level"), ActiveEffect.set_level),
    "stacks": Field(NUMBER, lambda effect: float(effect.stacks)),
    "remaining": Field(NUMBER, _seconds(ActiveEffect.remaining), ActiveEffect.retime, True),
    "elapsed": Field(NUMBER, ActiveEffect.elapsed, timed=True),
    "duration": Field(NUMBER, _seconds(ActiveEffect.length), timed=True),
    "period": Field(NUMBER, queries.period, timed=True),
    "next_tick": Field(NUMBER, queries.next_tick, queries.set_next_tick, True),
    "ticks": Field(NUMBER, queries.ticks, timed=True),
}


def _access(t: Translator, effect: Term, field: Field) -> Term:
    if field.timed:
        t.impure(TIME)
    read = t.unit.ref(field.read, "read")
    kind = field.kind
    if effect.code == THIS.code:  # It can still be read in its own `on_end`.
        watched = t.watched(Term("this.owner", ACTOR), EFFECTS_CHANGE)
        code = f"({watched} and {read}(this))" if t.scope.watcher else f"{read}(this)"
    else:
        default = {NUMBER: 0.0, ANY: 0.0, BOOLEAN: False}.get(kind)
        code = f"read_effect({effect.code}, {read}, {default}, {t.scope.watcher})"
        kind = ANY if default is None else kind  # With no effect, there is no name or actor.
    if field.write is None:
        return Term(code, kind, stored=True)
    write = t.unit.ref(field.write, "write")
    return Term(
        code, kind, stored=True, assign=lambda new: f"write_effect({effect.code}, {write}, {new})"
    )


@value_kind(EFFECT, "an effect", (*FIELDS, "vars"), EffectRef)
def _field(t: Translator, effect: Term, name: str) -> Term:
    if name == "vars":
        return Term(effect.code, "vars")
    if name not in FIELDS:
        advice = f"for a var, write .vars.{name}"
        raise FormulaError(t.vocabulary.unknown("field of an effect", name, FIELDS, advice))
    return _access(t, effect, FIELDS[name])


@value_kind("vars", "the vars of an effect")
def _var_field(t: Translator, effect: Term, name: str) -> Term:
    t.vocabulary.effect_var(name)
    field = Field(ANY, lambda each: each.vars.get(name, 0.0), partial(queries.set_var, name))
    return _access(t, effect, field)
