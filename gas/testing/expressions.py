"""Formulas that a test writes, compiled against content that is already loaded."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from gas.engine.actors.actor import Actor
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.helpers import HELPERS
from gas.engine.compiler.writer import NOW
from gas.engine.core.kernel import Kernel
from gas.engine.formula.code import Function, Unit
from gas.engine.formula.scope import (
    ACTOR,
    ANY,
    BOOLEAN,
    EVENT,
    NUMBER,
    TAG,
    FormulaError,
    Scope,
    Term,
)
from gas.engine.formula.translate import Translator
from gas.loading import Content

Names = Mapping[str, Any]
Expression = Callable[[Kernel, Actor, Names], Any]
"""From a world's kernel, the actor whose dice are thrown, and the values of names."""

IDLE = "idle"

# Questions that only tests ask: the params, the kind of answer, and how to get it.
_QUESTIONS: dict[str, tuple[tuple[str, ...], str, Callable[..., Any]]] = {
    "action": (("actor",), TAG, lambda actor: actor.buffer.action or IDLE),
    "charges": (("actor", "'ability'"), NUMBER, lambda a, name: float(a.cooldown(name).charges)),
    "can_activate": (("actor", "'ability'"), BOOLEAN, lambda a, name: bool(a.can_activate(name))),
    "granted": (("actor", "'ability'"), BOOLEAN, lambda actor, name: name in actor.abilities),
}

_catalogs: WeakKeyDictionary[Content, Catalog] = WeakKeyDictionary()


def catalog_of(content: Content) -> Catalog:
    if content not in _catalogs:
        catalog = _catalogs[content] = Catalog(content.pack, content.tags, {})
        catalog.curves.update(content.curves)
        catalog.tables.update(content.tables)
        catalog.words.update(content._rules.words, [IDLE])
    return _catalogs[content]


class _TestTranslator(Translator):
    def call(self, name: str, nodes: Sequence[ast.expr]) -> Term:
        vocabulary: Any = self.vocabulary
        own = name in vocabulary.formulas or name in vocabulary.host
        if own or self.calling or name not in _QUESTIONS:
            return super().call(name, nodes)
        params, kind, answer = _QUESTIONS[name]
        if len(nodes) != len(params):
            raise FormulaError(f"{name}({', '.join(params)}) was given {len(nodes)} arguments")
        codes = [self.code(nodes[0], ACTOR)]
        for node in nodes[1:]:
            if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
                raise FormulaError("the ability must be written in quotes")
            codes.append(repr(vocabulary.named("ability", node.value)))
        return Term(f"{self.unit.ref(answer, 'ask')}({', '.join(codes)})", kind)


def compile_expression(
    content: Content,
    written: float | bool | str | ast.expr,
    kinds: Mapping[str, str],
    wanted: str = ANY,
    event_fields: Collection[str] = (),
) -> Expression:
    """`kinds` has the names in scope. Raises `FormulaError`."""
    unit = Unit(("test",), HELPERS, {})
    names = {name: Term(f"given[{name!r}]", kind) for name, kind in kinds.items()}
    fields = {name: Term("", ANY) for name in event_fields if kinds.get("event") == EVENT}
    scope = Scope({"now": NOW} | names, "roller", fields)
    translator = _TestTranslator(catalog_of(content), unit, scope)
    term = translator.term(written) if isinstance(written, ast.expr) else translator.value(written)
    function = Function("test", "kernel, roller, given", {}, unit.path)
    function.line(f"return {translator.storable(translator.want(term, wanted))}")
    try:
        return unit.define(function)
    except (SyntaxError, RecursionError, MemoryError):
        raise FormulaError("this is nested too deeply; split it up") from None
