"""Checking that plain data has a stated shape. A shape is a function that raises `Misshapen`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from gas.errors import GasError, dotted, printable, shown

Shape = Callable[[Any], None]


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


def require(holds: object, fault: str) -> None:
    """For what a shape cannot say: that the parts of the state agree."""
    if not holds:
        raise GasError(f"the state is damaged: {printable(fault)}")


def expected(wanted: str, value: object) -> Misshapen:
    return Misshapen(f"expected {wanted}, got {shown(value)}")


def anything(value: Any) -> None:
    """For a part that is checked later."""


def text(value: Any) -> None:
    if type(value) is not str:
        raise expected("text", value)


def flag(value: Any) -> None:
    if type(value) is not bool:
        raise expected("true or false", value)


def real(value: Any) -> None:
    if not (value - value == 0 if type(value) is float else type(value) is int and _fits(value)):
        raise expected("a finite number", value)


def _fits(value: int) -> bool:
    return abs(value) < 1e308


def whole(least: int, most: int) -> Shape:
    def shape(value: Any) -> None:
        if type(value) is not int or not least <= value <= most:
            raise expected(f"a whole number from {least} to {most}", value)

    return shape


def maybe(inner: Shape) -> Shape:
    def shape(value: Any) -> None:
        if value is not None:
            inner(value)

    return shape


def listed(item: Shape, least: int = 0, most: int = 2**31) -> Shape:
    def shape(value: Any) -> None:
        if type(value) is not list or not least <= len(value) <= most:
            raise expected(f"a list of {least} to {most:,} items", value)
        for index, each in enumerate(value):
            try:
                item(each)
            except Misshapen as error:
                error.path.append(index)
                raise

    return shape


def row(*items: Shape) -> Shape:
    """A list with a shape for each position."""

    def shape(value: Any) -> None:
        if type(value) is not list or len(value) != len(items):
            raise expected(f"a list of {len(items)} items", value)
        for index, item in enumerate(items):
            try:
                item(value[index])
            except Misshapen as error:
                error.path.append(index)
                raise

    return shape


def named(item: Shape) -> Shape:
    """A table with any keys."""

    def shape(value: Any) -> None:
        if not isinstance(value, dict):
            raise expected("a table", value)
        for key, each in value.items():
            text(key)
            try:
                item(each)
            except Misshapen as error:
                error.path.append(key)
                raise

    return shape


def table(**fields: Shape) -> Shape:
    """A table with exactly these keys."""

    def shape(value: Any) -> None:
        if not isinstance(value, dict):
            raise expected("a table", value)
        if value.keys() != fields.keys():
            if lacking := [key for key in fields if key not in value]:
                raise Misshapen(f"{lacking[0]!r} is missing")
            raise Misshapen(f"unknown key {shown(next(key for key in value if key not in fields))}")
        for key, field in fields.items():
            try:
                field(value[key])
            except Misshapen as error:
                error.path.append(key)
                raise

    return shape


def by_kind(kinds: Mapping[str, Shape]) -> Shape:
    """A table whose `kind` says which shape it has."""

    def shape(value: Any) -> None:
        kind = value.get("kind") if isinstance(value, dict) else None
        if type(kind) is not str or kind not in kinds:
            raise expected(f"a table whose kind is one of {', '.join(kinds)}", value)
        kinds[kind](value)

    return shape
