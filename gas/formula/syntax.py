"""Parsing formulas and assignments, within limits."""

from __future__ import annotations

import ast
import keyword
import warnings
from functools import lru_cache

from gas import limits
from gas.formula.scope import FormulaError


def is_name(text: str) -> bool:
    """Whether a formula could refer to something called `text`."""
    plain = text.isidentifier() and not keyword.iskeyword(text) and not text.startswith("_")
    return plain and (text.isascii() or ast.unparse(ast.parse(text)) == text)


@lru_cache(maxsize=4096)
def _parse(text: str) -> ast.stmt:
    if len(text) > limits.FORMULA_LENGTH:
        raise FormulaError(f"a formula may have at most {limits.FORMULA_LENGTH:,} characters")
    if "#" in text and any("#" in part for part in text.replace('"', "'").split("'")[::2]):
        raise FormulaError("a formula cannot hold a # comment; put it outside the quotes")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            statements = ast.parse(text.strip().replace("\r", " ").replace("\n", " ")).body
    except SyntaxError as error:
        hint = "; write and, or, not" if any(sign in text for sign in ("&&", "||", "!")) else ""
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


def parse_assignment(text: str) -> tuple[ast.expr, ast.operator | None, ast.expr]:
    """What is assigned, the operator of `+=` and the like, and the value."""
    match _parse(text):
        case ast.Assign(targets=[target], value=value):
            return target, None, value
        case ast.AugAssign(target=target, op=operator, value=value):
            return target, operator, value
    raise FormulaError("a task written as text must be one assignment, such as 'x = 1'")
