"""The value types and the field helper that all definitions share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import wraps
from typing import Any, Literal, TypeVar, cast, get_origin

import attrs

from gas._classes import frozen
from gas.tags import TagQuery

T = TypeVar("T")

Number = float | str
"""A number, or a formula that gives one."""

Value = bool | float | str
"""A number, a boolean, or a formula that gives any kind of value."""

Tags = Sequence[str]
TagTest = Sequence[str | TagQuery] | TagQuery
Condition = bool | str | Sequence[str | TagQuery] | TagQuery
Values = Mapping[str, Value]
Visibility = Literal["everyone", "team", "owner", "server"]
Unchecked = Any
"""A value that loading takes as it is. Whatever uses it checks it."""

Annotation = Any
"""The type of a key as a value, such as `Sequence[str] | None`. `typing` has no name for these."""

Display = Mapping[str, Unchecked]
"""Text, numbers, booleans, lists and tables that only the game's own screens read."""

_NOT_RULES = ("extends", "description", "display")


def key(doc: str, default: object = attrs.NOTHING, *, name: str | None = None) -> Any:
    """A key of a definition. `name` is its spelling in files, where Python reserves the word."""
    metadata = {"doc": doc} if name is None else {"doc": doc, "key": name}
    if default == {}:
        return attrs.field(factory=dict, metadata=metadata)
    return attrs.field(default=default, metadata=metadata)


def display_key() -> Any:
    """The `display` key. Two definitions that differ only in it are equal."""
    doc = "Names, icons and text for players, under any keys. `text` is the tooltip's template."
    return attrs.field(factory=dict, eq=False, metadata={"doc": doc})


def fields_of(kind: object) -> tuple[attrs.Attribute[object], ...]:
    """The fields of a definition class."""
    return cast(
        "tuple[attrs.Attribute[object], ...]", attrs.fields(cast(type[attrs.AttrsInstance], kind))
    )


def origin_of(kind: object) -> Annotation:
    """A type without its arguments: `Sequence` for `Sequence[str]`, and `str` for `str`."""
    return get_origin(kind) or kind


def is_rule(field: attrs.Attribute[T]) -> bool:
    """Whether a field can change how the game plays, once `extends` has been resolved."""
    return field.name not in _NOT_RULES


def file_key(field: attrs.Attribute[T]) -> str:
    """How a field is spelt in files."""
    return str(field.metadata.get("key", field.name))


def takes_other_keys(kind: type[T]) -> type[T]:
    """Let a class be called as files are written: `Modifier(attribute="Power", add=5)`.

    Keywords that name no field are gathered in the field whose metadata has `rest`.
    """
    fields = fields_of(kind)
    names = {field.name for field in fields}
    rest = next(field.name for field in fields if field.metadata.get("rest"))
    initialise = kind.__init__

    @wraps(initialise)
    def __init__(self: T, **keys: object) -> None:
        if others := {name: keys.pop(name) for name in list(keys) if name not in names}:
            keys[rest] = {**cast(Mapping[str, object], keys.get(rest, {})), **others}
        initialise(self, **keys)

    kind.__init__ = __init__  # type: ignore[assignment, method-assign]
    return kind


@frozen(kw_only=True)
class Extendable:
    """A named entry of a pack. An attribute set is only this, as its other keys are attributes."""

    extends: str | None = key("Another definition of this kind, whose keys this one takes.", None)
    description: str = key("Text for people. The rules ignore it.", "")


@frozen(kw_only=True)
class Definition(Extendable):
    """What every other named definition has."""

    display: Display = display_key()


@frozen(kw_only=True)
class Parameterised(Definition):
    """A definition that takes values from its caller."""

    params: Sequence[str] = key("Names of values that the caller must give.", ())
    vars: Values = key("Values worked out once, in order. The caller may override them.", {})
