"""The name in `apply`, `activate`, `emit` or `spawn`: written out, or given by a formula."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from gas.compiler.catalog import SECTIONS
from gas.compiler.writer import Writer
from gas.definitions.keys import Values
from gas.errors import Path
from gas.formula.scope import TAG
from gas.formula.syntax import parse_expression
from gas.runtime.rules import Signature

_FORMULA_SIGNS: Final = frozenset("'\"([")


class Choice(NamedTuple):
    """`code` gives the rule. `name` is None if a formula gives it, or after a mistake."""

    code: str
    name: str | None = None
    computed: bool = False

    def arguments(self, w: Writer, path: Path, known: Signature | None, params: Values) -> str:
        """Code for its params, which are checked as the task runs if they cannot be now."""
        given = w.arguments((*path, "params"), known, params)
        if self.computed:
            given = w.keep(given)
            w.at(path)
            given = f"fitting_params({self.code}.signature, {given})"
        return w.keep(given)


def choose(w: Writer, path: Path, kind: str, written: str) -> Choice:
    """`kind` is effect, ability, event or actor. A definition wins over a var of its name."""
    build, table = w.build, "events" if kind == "event" else SECTIONS[kind]

    def checked(name: str) -> str:
        return build.catalog.tag(name) if kind == "event" else build.catalog.named(kind, name)

    defined: Any = build.catalog.tags if kind == "event" else getattr(build.pack, table)
    is_formula = written.partition(".")[0] in w.scope.names or _FORMULA_SIGNS.intersection(written)
    if written in defined or not is_formula:
        with build.checking(path):
            name = checked(written)
            if kind == "actor":  # Actors are compiled last.
                return Choice(f"sim.rules.actors[{name!r}]", name)
            return Choice(w.ref(getattr(build.rules, table)[name], kind), name)
        return Choice("placeholder")
    with w.translating(path, written) as translator:
        node = parse_expression(written)
        for name in _quoted_answers(node):
            checked(name)
        look_up = "event" if kind == "event" else f"{table}.named"
        code = w.keep(f"sim.rules.{look_up}({translator.code(node, TAG)})", kind)
        return Choice(code, computed=True)
    return Choice("placeholder")


def _quoted_answers(node: ast.expr) -> Iterator[str]:
    """The names that a formula plainly may give."""
    match node:
        case ast.Constant(value=str() as name):
            yield name
        case ast.IfExp(body=yes, orelse=no):
            yield from (*_quoted_answers(yes), *_quoted_answers(no))
        case ast.Subscript(value=ast.List(elts=items)):
            for item in items:
                yield from _quoted_answers(item)
