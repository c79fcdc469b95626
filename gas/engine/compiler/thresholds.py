"""Conditions such as `owner.Health <= 0`, which are tested where the attribute is written.

Most writes leave such a condition as it was, and then its effect need not be woken at all.
"""

from __future__ import annotations

import ast

from gas.definitions import GameplayEffect
from gas.definitions.keys import Condition
from gas.engine.compiler.build import Build
from gas.engine.compiler.lasting import Frame
from gas.engine.effects.rules import EffectRule
from gas.engine.formula.scope import FormulaError
from gas.engine.formula.syntax import parse_expression


def _compared(build: Build, condition: Condition | None) -> list[str] | None:
    """The holder's attributes that a condition compares. None unless it always reads just those."""
    if not isinstance(condition, str) or condition in build.rules.tags:
        return []
    names = []

    def is_sum(node: ast.expr) -> bool:
        match node:
            case ast.Attribute(value=ast.Name(id="owner" | "target"), attr=name):
                names.append(name)
                return name in build.catalog.attributes
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult(), right=right):
                return is_sum(left) and is_sum(right)
        return isinstance(node, ast.Constant) and isinstance(node.value, int | float)

    try:
        match parse_expression(condition):
            case ast.Compare(left=left, comparators=[right]) if is_sum(left) and is_sum(right):
                return names
    except (FormulaError, RecursionError):  # The condition's own function has reported it.
        pass
    return None


def compile_thresholds(frame: Frame, rule: EffectRule, written: GameplayEffect) -> None:
    """Give `is_steady` to an effect that has nothing live but `active_while` and `ends_when`."""
    build, path = frame.build, frame.path
    active, ends = _compared(build, written.active_while), _compared(build, written.ends_when)
    if active is None or ends is None or not (active or ends):
        return
    build.thresholds.update(active, ends)
    w, tests = frame.writer((*path, "is_steady")), []
    if written.ends_when is not None:
        tests.append(f"not {w.condition((*path, 'ends_when'), written.ends_when, 'any')}")
    if written.active_while is not None:
        holds = w.condition((*path, "active_while"), written.active_while)
        tests.append(f"{holds} == (this.state == ACTIVE)")
    rule.is_steady = w.finish(" and ".join(tests), rule)
