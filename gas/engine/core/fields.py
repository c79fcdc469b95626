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

from collections.abc import Callable, Iterable
from types import MemberDescriptorType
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
_DECLARED: Final[dict[type, dict[str, Declaration]]] = {}


def stateful(
    kind: str | None = None, *, weakref: bool = False, abstract: bool = False
) -> Callable[[type[T]], type[T]]:
    """Give a class a slot for each field that it declares or inherits.

    A subclass that adds saved fields needs a `kind`, if one field can hold both it and its base.
    An `abstract` class leaves the slots to its subclasses, so that one of them can be `sparse`.
    """

    def declare(cls: type[T]) -> type[T]:
        own = {name: each for name, each in vars(cls).items() if isinstance(each, Declaration)}
        for name in own:
            delattr(cls, name)
        inherited = declarations(cls)
        fields = {name: each for name, each in inherited.items() if name not in own} | own
        slotted = attr.s(
            these={} if abstract else {name: attr.ib() for name in _lacking_slots(cls, fields)},
            slots=True,
            weakref_slot=weakref,
            init=False,
            eq=False,
            repr=False,
            match_args=False,
            getstate_setstate=False,
        )(cls)
        CLASSES[slotted], _DECLARED[slotted] = kind, fields
        return slotted

    return declare


def declarations(cls: type) -> dict[str, Declaration]:
    """The fields of a stateful class, by name."""
    return next((_DECLARED[each] for each in cls.__mro__ if each in _DECLARED), {})


def _lacking_slots(cls: type, names: Iterable[str]) -> list[str]:
    return [name for name in names if type(getattr(cls, name, None)) is not MemberDescriptorType]


def _subclass(prefix: str, cls: type[T], body: dict[str, object]) -> type[T]:
    made = type(prefix + cls.__name__, (cls,), body | {"__module__": cls.__module__})
    CLASSES[made] = None
    return made


def full(cls: type[T]) -> type[T]:
    """A subclass of an abstract class, with a slot for each field."""
    return _subclass("Full", cls, {"__slots__": _lacking_slots(cls, declarations(cls))})


def sparse(cls: type[T], *usual: str) -> type[T]:
    """A smaller subclass, with slots only for the `usual` fields and those with no default.

    Each other default is an attribute of the class. An object can still have its own value, but
    that must be rare: it goes in a `__dict__`, which may take more room than the slots saved.
    """
    fields = declarations(cls)
    defaults = {name: fields[name].default for name in _lacking_slots(cls, fields)}
    slots = [name for name, each in defaults.items() if each is REQUIRED or name in usual]
    shared = {name: each for name, each in defaults.items() if name not in slots}
    return _subclass("Sparse", cls, {"__slots__": [*slots, "__dict__"], **shared})


def shared_fields(cls: type) -> list[str]:
    """The fields whose defaults a `sparse` class holds. Setting one costs room, so avoid it."""
    return [name for name in _lacking_slots(cls, declarations(cls)) if hasattr(cls, name)]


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
    return Declaration("saved", default, visible_to, key, most)


def derived(initial: object = REQUIRED) -> Any:
    """A field that is not saved. Loading sets it to `initial`, if that is given."""
    return Declaration("derived", initial)


def parent() -> Any:
    """A field that points back at the nearest object of its type that owns this one."""
    return Declaration("parent")
