"""Translating a call: of a pack's formula, a host function, or a built-in function."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from attrs import evolve

from gas.engine.formula import cause_fields, geometry_functions  # noqa: F401
from gas.engine.formula.functions import FUNCTIONS, Nodes
from gas.engine.formula.scope import (
    ACTOR,
    ANY,
    BOOLEAN,
    HOST,
    LIST,
    NUMBER,
    STANDARD_NAMES,
    TAG,
    FormulaError,
    Term,
)

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

_HOST_KINDS: Final = {"actors": LIST, "number": ANY, "boolean": ANY, "tag": TAG, "actor": ACTOR}


def call(t: Translator, name: str, nodes: Nodes) -> Term:
    """The pack's own function wins over a built-in one, except inside its own body."""
    vocabulary = t.vocabulary
    own = name in vocabulary.formulas or name in vocabulary.host
    if t.scope.functions and name in t.scope.functions and not own:
        return t.scope.functions[name].translate(t, nodes)
    if name in FUNCTIONS and (not own or name in t.calling):
        t.note("function", name)
        return FUNCTIONS[name].translate(t, nodes)
    if not own:
        known = [*FUNCTIONS, *vocabulary.formulas, *vocabulary.host]
        advice = "declare it in [formulas] or [host]"
        raise FormulaError(vocabulary.unknown("function", name, known, advice))
    formula, host = vocabulary.formulas.get(name), vocabulary.host.get(name)
    definition = formula or host
    if definition is None:
        raise FormulaError()
    t.note("formula" if formula else "host", name)
    params = definition.params
    if len(nodes) != len(params):
        raise FormulaError(f"{name}({', '.join(params)}) was given {len(nodes)} arguments")
    impurities = len(t.impurities)
    arguments = [t.term(node) for node in nodes]
    once = len(t.impurities) > impurities
    if formula:
        return _inline(t, name, params, formula.value, arguments, once)
    assert host
    t.impure(HOST)
    codes = "".join(f", {_for_game(argument)}" for argument in arguments)
    asked = f"ask_host(kernel, {name!r}{codes})"
    kind = _HOST_KINDS[host.returns]
    if host.default is not None:
        default = _inline(t, name, params, host.default, arguments, once)
        asked = f"({asked} if {name!r} in kernel.host else {t.storable(t.want(default, kind))})"
    return Term(asked, kind, stored=True)


def _for_game(argument: Term) -> str:
    """Code for an argument of a host function. Only some kinds can hold an effect."""
    plain = argument.kind in (NUMBER, BOOLEAN, TAG, ACTOR)
    return argument.code if plain else f"for_game({argument.code})"


def _inline(
    t: Translator,
    name: str,
    params: Sequence[str],
    body: float | bool | str,
    arguments: list[Term],
    once: bool,
) -> Term:
    """Write a named formula out in place, so that it is checked where it is used."""
    if name in t.calling:
        raise FormulaError(f"formulas call one another: {' -> '.join([*t.calling, name])}")
    passed = arguments
    if once:  # A random or costly argument must not be worked out at each use.
        passed = [Term(t.unit.fresh("argument"), each.kind) for each in arguments]
    outer = t.scope
    names = {each: outer.names[each] for each in STANDARD_NAMES if each in outer.names}
    t.scope = evolve(outer, names=names | dict(zip(params, passed, strict=True)), functions=None)
    t.calling.append(name)
    try:
        result = t.value(body)
    except FormulaError as error:
        direct = error.args and len(t.calling) == 1
        raise (FormulaError(f"in {name}(): {error}") if direct else error) from None
    finally:
        t.calling.pop()
        t.scope = outer
    if not once:
        return evolve(result, assign=None)
    variables, values = (", ".join(each.code for each in terms) for terms in (passed, arguments))
    return Term(f"(lambda {variables}: {result.code})({values})", result.kind)
