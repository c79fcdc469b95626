"""Checking that plain data has a stated shape. A shape is a function that raises `Misshapen`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from gas.errors import GasError, dotted, printable, shown

Item = Any
"""A dict, list, text, number, boolean or None. A shape says which, where a type cannot."""
Plain = dict[str, Item]

Shape = Callable[[Item], None]

_DEEPEST = 200


class Misshapen(Exception):
    """`path` grows from the inside out as the error rises."""

    def __init__(self, message: str) -> None:
        self.message = message
        self.path: list[str | int] = []


def check(shape: Shape, data: object, what: str) -> None:
    try:
        shape(data)
    except Misshapen as error:
        place = printable(dotted(tuple(reversed(error.path))))[:200]
        raise GasError(f"{what} is damaged: {place}{': ' * bool(place)}{error.message}") from None


def damaged(fault: str) -> GasError:
    return GasError(f"the state is damaged: {printable(fault)}")


def require(holds: object, fault: str) -> None:
    """For what a shape cannot say: that the parts of the state agree."""
    if not holds:
        raise damaged(fault)


def expected(wanted: str, value: object) -> Misshapen:
    return Misshapen(f"expected {wanted}, got {shown(value)}")


def anything(value: object) -> None:
    """For a part that is checked later."""


def text(value: object) -> None:
    if type(value) is not str:
        raise expected("text", value)


def flag(value: object) -> None:
    if type(value) is not bool:
        raise expected("true or false", value)


def real(value: object) -> None:
    if not (value - value == 0 if type(value) is float else type(value) is int and _fits(value)):
        raise expected("a finite number", value)


def _fits(value: int) -> bool:
    return abs(value) < 1e308


# For generated code: a test of `x` that, if it holds, saves calling the shape.
QUICK_TESTS: WeakKeyDictionary[Shape, str] = WeakKeyDictionary()
QUICK_TESTS[text], QUICK_TESTS[flag] = "type(x) is str", "type(x) is bool"


def whole(least: int, most: int) -> Shape:
    def shape(value: object) -> None:
        if type(value) is not int or not least <= value <= most:
            raise expected(f"a whole number from {least} to {most}", value)

    QUICK_TESTS[shape] = f"type(x) is int and {least} <= x <= {most}"
    return shape


def maybe(inner: Shape) -> Shape:
    def shape(value: object) -> None:
        if value is not None:
            inner(value)

    if inner in QUICK_TESTS:
        QUICK_TESTS[shape] = QUICK_TESTS[inner]
    return shape


def listed(item: Shape, least: int = 0, most: int = 2**31) -> Shape:
    def shape(value: object) -> None:
        if type(value) is not list or not least <= len(value) <= most:
            raise expected(f"a list of {least} to {most:,} items", value)
        for index, each in enumerate(value):
            try:
                item(each)
            except Misshapen as error:
                error.path.append(index)
                raise

    return shape


def row(*items: Shape, optional: int = 0) -> Shape:
    """A list with a shape for each position. It may lack the last `optional` of them."""

    def shape(value: object) -> None:
        if type(value) is not list or not 0 <= len(items) - len(value) <= optional:
            raise expected(f"a list of {len(items)} items", value)
        for index, each in enumerate(value):
            try:
                items[index](each)
            except Misshapen as error:
                error.path.append(index)
                raise

    return shape


def named(item: Shape, most: int = 2**31) -> Shape:
    """A table with any keys."""

    def shape(value: object) -> None:
        if not isinstance(value, dict) or len(value) > most:
            raise expected(
                "a table" if most == 2**31 else f"a table of up to {most:,} keys", value
            )
        for key, each in value.items():
            if type(key) is not str:
                raise expected("text", key)
            try:
                item(each)
            except Misshapen as error:
                error.path.append(key)
                raise

    return shape


_named_reals = named(real)


def numbers_by_name(value: object) -> None:
    """As `named(real)`, but quick for floats, as it checks every attribute of every actor."""
    if type(value) is not dict:
        return _named_reals(value)
    for key, each in value.items():
        if type(key) is not str or type(each) is not float or each - each:
            return _named_reals(value)


def table(optional: Collection[str] = (), /, **fields: Shape) -> Shape:
    """A table with these keys and no others. It may lack those that are `optional`."""
    required = fields.keys() - optional

    def shape(value: object) -> None:
        if not isinstance(value, dict):
            raise expected("a table", value)
        if not required <= value.keys():
            raise Misshapen(f"{min(required - value.keys())!r} is missing")
        for key, each in value.items():
            if key not in fields:
                raise Misshapen(f"unknown key {shown(key)}")
            try:
                fields[key](each)
            except Misshapen as error:
                error.path.append(key)
                raise

    return shape


def one_of(*choices: str) -> Shape:
    def shape(value: object) -> None:
        if type(value) is not str or value not in choices:
            raise expected(f"one of {', '.join(choices)}", value)

    return shape


def between(least: float, most: float) -> Shape:
    def shape(value: object) -> None:
        if isinstance(value, bool) or not (
            isinstance(value, int | float) and least <= value <= most
        ):
            raise expected(f"a number from {least:g} to {most:g}", value)

    return shape


def as_plain(data: object, what: str, depth: int = 0) -> object:
    """A copy made of dicts and lists, of data that a database gave back in classes of its own."""
    if depth > _DEEPEST:
        raise GasError(f"{what} is damaged: it is nested more than {_DEEPEST} deep")
    if isinstance(data, Mapping):
        return {key: as_plain(each, what, depth + 1) for key, each in data.items()}
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        return [as_plain(each, what, depth + 1) for each in data]
    return data


def by_kind(kinds: Mapping[str, Shape]) -> Shape:
    """A table whose `kind` says which shape it has."""

    def shape(value: object) -> None:
        kind = value.get("kind") if isinstance(value, dict) else None
        if type(kind) is not str or kind not in kinds:
            raise expected(f"a table whose kind is one of {', '.join(kinds)}", value)
        kinds[kind](value)

    return shape
