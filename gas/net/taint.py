"""Finding the vars, params, locals and event fields into which formulas copy hidden values.

It goes by name across the whole pack, so it may hide more than it must, but not less.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Final

import attrs

from gas.definitions import AbilityTask, Attribute, Modifier
from gas.definitions.parts import parts
from gas.definitions.tasks import BUILT_IN_TASKS, Each, Repeat
from gas.engine.formula.scope import FormulaError
from gas.engine.formula.syntax import parse_assignment, parse_expression
from gas.loading import Content

EVERYONE: Final = 0
OWNER: Final = 1
SERVER: Final = 2

_CHANGE_FIELDS: Final = ("old", "new", "delta")


def loops_of(ability: str) -> str:
    """Stands for the counts and lists that an ability's loops keep while they wait."""
    return f"the loops of {ability}"


def _copies(content: Content) -> Iterator[tuple[str, ast.expr]]:
    """Each name that is given a value, with the formula that gives it."""
    pack = content.pack
    meta = {
        name
        for each in pack.attribute_sets.values()
        for name, attribute in each.attributes.items()
        if isinstance(attribute, Attribute) and attribute.meta
    }
    written: list[tuple[str, object]] = [(name, each.value) for name, each in pack.formulas.items()]
    for name, ability in pack.abilities.items():
        loops = [each for each in parts(ability) if isinstance(each, Each | Repeat)]
        written += [(loops_of(name), getattr(each, each.task_key())) for each in loops]
    for part in parts([pack.events, pack.effects, pack.abilities, pack.montages, pack.actors]):
        if isinstance(part, str) and "=" in part:
            with suppress(FormulaError):  # Most text is no assignment.
                target, _, formula, test = parse_assignment(part)
                formula = ast.Tuple([formula, test]) if test else formula
                if isinstance(target, ast.Name):
                    yield target.id, formula
                elif isinstance(target, ast.Attribute) and _read_from(target) == "event":
                    yield target.attr, formula
                elif isinstance(target, ast.Attribute) and target.attr in meta:
                    yield "amount", formula
        elif isinstance(part, Modifier) and part.attribute in meta:
            written += [("amount", amount) for amount in part.amounts.values()]
        elif isinstance(part, Each):
            written.append((part.as_, part.each))
        elif isinstance(part, AbilityTask) and type(part) not in BUILT_IN_TASKS:
            written += attrs.asdict(part, recurse=False).items()
        for key in ("vars", "params"):
            if isinstance(values := getattr(part, key, None), Mapping):
                written += values.items()
    for name, text in written:
        if isinstance(text, str):
            with suppress(FormulaError):  # A game's own task may take plain text.
                yield name, parse_expression(text)


def _read_from(node: ast.Attribute) -> str:
    return node.value.id if isinstance(node.value, ast.Name) else ""


def tainted_names(
    content: Content, attributes: Mapping[str, int], names: Mapping[str, int]
) -> dict[str, int]:
    """The level of each name. `OWNER` means that it holds only what its own actor may see."""
    tainted = {"secret": SERVER} | dict.fromkeys(_CHANGE_FIELDS if attributes else (), SERVER)

    def level(node: ast.AST) -> int:
        if isinstance(node, ast.Name):
            return tainted.get(node.id, EVERYONE)
        if isinstance(node, ast.Attribute):
            own = _read_from(node) in ("owner", "source")
            found = (tainted if _read_from(node) == "event" else attributes).get(node.attr)
            return EVERYONE if not found else found if own else SERVER
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            name = content.tags.find(node.value) or node.value
            return SERVER if names.get(name) or tainted.get(name) else EVERYONE
        return EVERYONE

    copies = [(name, list(ast.walk(formula))) for name, formula in _copies(content)]
    spreading = True
    while spreading:
        spreading = False
        for name, nodes in copies:
            if (highest := max(map(level, nodes))) > tainted.get(name, EVERYONE):
                tainted[name], spreading = highest, True
    return tainted
