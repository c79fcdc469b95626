"""The formula functions that ask about abilities."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.formula.fields import value_kind
from gas.engine.formula.functions import Nodes, actor_and_picker, function, quoted_answers
from gas.engine.formula.scope import BOOLEAN, NUMBER, TAG, TIME, Term

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator


@function(running="actor, 'ability or tag'")
def _running(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"is_running({actor_and_picker(t, 'ability', nodes, ABILITIES_CHANGE)})", BOOLEAN)


@function(cooldown="actor, 'ability or tag'")
def _cooldown(t: Translator, name: str, nodes: Nodes) -> Term:
    t.impure(TIME)
    return Term(f"cooldown_of({actor_and_picker(t, 'ability', nodes, ABILITIES_CHANGE)})", NUMBER)


@function(combo="actor")
def _combo(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"combo_of({t.watched(t.term(nodes[0]), ABILITIES_CHANGE)})", NUMBER)


@function(base_level="actor, 'ability'")
def _base_level(t: Translator, name: str, nodes: Nodes) -> Term:
    actor = t.watched(t.term(nodes[0]), ABILITIES_CHANGE)
    for ability in quoted_answers(nodes[1]):
        t.vocabulary.named("ability", ability)
    rule = f"kernel.rules.abilities.named({t.code(nodes[1], TAG)})"
    return Term(f"base_level({actor}, {rule})", NUMBER, stored=True)


@value_kind("paid", "what a run paid; name an attribute, as in paid.Mana")
def _paid(t: Translator, subject: Term, name: str) -> Term:
    key = t.vocabulary.attribute(name)
    table = subject.code.removesuffix("['paid']")
    if table != subject.code:  # An event has a field for each attribute.
        key = f"paid.{key}"
    return Term(f"{table}.get({key!r}, 0.0)", NUMBER, stored=True)
