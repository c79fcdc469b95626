"""Declaring state. Each field of an actor, an instance or the world is declared once, in its class.

    @stateful()
    class Charm(Instance):
        caster: Actor = saved(visible_to="everyone")
        ends: Reading | None = saved(default=None)

The slots follow from the declarations, and `gas.state` reads the annotations to save, check, load,
rename and replicate each field. An annotation may be built from:

- `int`, `float`, `bool`, `str`, a `Literal` of texts, and the aliases in this module;
- `Actor`, which is saved as its id, and `EffectRule` or `AbilityRule`, saved as its name;
- another `stateful` class, which the field then owns, or `Ref[...]` to one that it does not own;
- `X | None`, `tuple[X, ...]`, `tuple[X, Y]`, `dict[str, X]` or `dict[Tag, X]`, or a `NamedTuple`.
  A `Sequence[X]` is loaded as a tuple. The key of a dict may be any of these. Its order is lost.

An entry of a tuple or dict is dropped when a name in it is no longer defined, or when a `Ref` in it
has ended. The code that makes an object must set each of its fields.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Final, Literal, NamedTuple, TypeVar

import attr

from gas import limits

T = TypeVar("T")

Viewer = Literal["everyone", "owner", "server"]


class Between(NamedTuple):
    """Marks a number with the least and the most that a save may give it."""

    least: float
    most: float


class NameIn(NamedTuple):
    """Marks a definition, or its name, with the attribute of `Rules` that lists its kind."""

    table: str


Id = Annotated[int, Between(1, 2**62)]
Count = Annotated[int, Between(0, 2**62)]
Stacks = Annotated[int, Between(1, limits.STACKS)]
Rate = Annotated[float, Between(0, 1e200)]
Length = Annotated[int, Between(0, 2**100)]  # of time, in flicks
Period = Annotated[int, Between(1, 2**100)]  # a length that is never 0

Reading = Annotated[int, "reading"]  # of the clock that the instance's `rule.clock` names
OwnReading = Annotated[int, "own reading"]  # of the actor's own clock
WorldReading = Annotated[int, "world reading"]

Tag = Annotated[str, NameIn("tags")]
EffectName = Annotated[str, NameIn("effects")]
AbilityName = Annotated[str, NameIn("abilities")]
ClockName = Annotated[str, NameIn("clocks")]
AttributeName = Annotated[str, "attribute"]

Cells = Annotated[list[Any], "cells"]  # of an actor's attributes; only their bases are saved
Value = Annotated[Any, "value"]  # whatever a formula can hold
Values = dict[str, Value]
Ref = Annotated[T, "reference"]  # an instance that some other field owns

REQUIRED: Final = object()


class Declaration(NamedTuple):
    role: Literal["saved", "derived", "parent"]
    default: object = REQUIRED
    visible_to: Viewer = "server"
    key: str | None = None
    most: int | None = None


CLASSES: Final[dict[type, str | None]] = {}
"""Each stateful class, with the `kind` that tells it from its base class in a save."""


def stateful(kind: str | None = None, *, weakref: bool = False) -> Callable[[type[T]], type[T]]:
    """Give a class a slot for each field that it declares.

    A subclass that adds saved fields needs a `kind`, if one field can hold both it and its base.
    """

    def declare(cls: type[T]) -> type[T]:
        slotted = attr.s(
            slots=True,
            weakref_slot=weakref,
            init=False,
            eq=False,
            repr=False,
            match_args=False,
            getstate_setstate=False,
            collect_by_mro=True,
        )(cls)
        CLASSES[slotted] = kind
        return slotted

    return declare


def declarations(cls: type) -> dict[str, Declaration]:
    """The fields of a stateful class, by name."""
    return {each.name: each.metadata[Declaration] for each in attr.fields_dict(cls).values()}


def _field(declaration: Declaration) -> Any:
    return attr.ib(metadata={Declaration: declaration})


def saved(
    default: object = REQUIRED,
    *,
    visible_to: Viewer = "server",
    key: str | None = None,
    most: int | None = None,
) -> Any:
    """A field that is part of saves and checksums.

    `default` is its value in saves that lack it, and on clients that may not see it. `key` is its
    name in saves, if that is not the field's own. `most` limits the length of a tuple or dict.
    """
    return _field(Declaration("saved", default, visible_to, key, most))


def derived(initial: object = REQUIRED) -> Any:
    """A field that is not saved. Loading sets it to `initial`, if that is given."""
    return _field(Declaration("derived", initial))


def parent() -> Any:
    """A field that points back at the nearest object of its type that owns this one."""
    return _field(Declaration("parent"))
