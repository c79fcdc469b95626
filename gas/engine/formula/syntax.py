"""Parsing formulas and assignments, within limits."""

from __future__ import annotations

import ast
import keyword
import re
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Final, NamedTuple

from gas import limits
from gas.engine.formula.scope import FormulaError

_NO_ELSE: Final = "_no_else"  # No formula may use such a name.
_QUOTED: Final = re.compile(r"'[^']*'|\"[^\"]*\"")
_PERCENT: Final = "% is the remainder; for 40% write 0.4, or 40 in a modifier's `percent`"
_HINTS: Final = {
    r"&&|\|\||!(?!=)": "write and, or, not",
    r"\d\s*%\s*($|[*/),]|(if|else|of)\b)": _PERCENT,
    r"\b\d*d\d+\b": "write dice as roll('2d6')",
    r"\d\s*(?i:m?s|m?secs?|(milli)?seconds?|m|mins?|minutes?|f|frames?|turns?|rounds?)\b": (
        "numbers take no unit: write 3 for 3 s and 0.25 for 250 ms, and count turns with a `clock`"
    ),
}


class Assignment(NamedTuple):
    target: ast.expr
    operator: ast.operator | None  # of `+=` and the like
    value: ast.expr
    test: ast.expr | None = None  # an `if` with no `else`


def is_name(text: str) -> bool:
    """Whether a formula could refer to something called `text`."""
    plain = text.isidentifier() and not keyword.iskeyword(text) and not text.startswith("_")
    return plain and (text.isascii() or ast.unparse(ast.parse(text)) == text)


@lru_cache(maxsize=4096)
def _parse(text: str) -> ast.stmt:
    if len(text) > limits.FORMULA_LENGTH:
        raise FormulaError(f"a formula may have at most {limits.FORMULA_LENGTH:,} characters")
    bare = _QUOTED.sub("''", text)
    if "#" in bare:
        raise FormulaError("a formula cannot hold a # comment; put it outside the quotes")
    if "%" in bare and re.search(r"\d%\s*[+-]", bare):  # Python would read `10% + 5` as 10 % 5.
        raise FormulaError(_PERCENT)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            statements = ast.parse(text.strip().replace("\r", " ").replace("\n", " ")).body
    except SyntaxError as error:
        hint = next((f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, bare)), "")
        raise FormulaError(f"not a formula ({error.msg}){hint}") from None
    except (ValueError, RecursionError, MemoryError):
        raise FormulaError("not a formula, or nested too deeply") from None
    if len(statements) != 1:
        raise FormulaError("expected one formula")
    return statements[0]


def parse_expression(text: str) -> ast.expr:
    statement = _parse(text)
    if not isinstance(statement, ast.Expr):
        hint = "; compare with ==" if isinstance(statement, ast.Assign) else ""
        raise FormulaError(f"expected a formula that gives a value{hint}")
    return statement.value


def parse_assignment(text: str) -> Assignment:
    if re.search(r"\bif\b", text):
        with suppress(FormulaError):  # Then it is no `x = 1 if test`.
            whole = _assignment(f"{text} else {_NO_ELSE}")
            match whole.value:
                case ast.IfExp(body=value, test=test, orelse=ast.Name(id=name)) if name == _NO_ELSE:
                    return whole._replace(value=value, test=test)
    return _assignment(text)


def _assignment(text: str) -> Assignment:
    match _parse(text):
        case ast.Assign(targets=[target], value=value):
            return Assignment(target, None, value)
        case ast.AugAssign(target=target, op=operator, value=value):
            return Assignment(target, operator, value)
        case ast.Expr(value=ast.Name(id="commit" | "flush" | "finish" as task)):
            raise FormulaError(f"a task is a table; write {{ {task} = true }}")
    raise FormulaError(
        "a task written as text must be one assignment, such as 'x = 1' or 'x = 1 if y > 0'"
    )
