"""Each way in which a game can change a world is declared where it is defined.

    @operation("set_base", actor=Arg.LIVING, attribute=Arg.ATTRIBUTE, value=Arg.NUMBER)
    def set_base(actor: Actor, attribute: AttributeRule, value: float) -> None: ...

The game's method checks its arguments and calls `kernel.operate(set_base, ...)`. The keywords give
the kind of each argument, in order. They and the name are part of the replay format, so an
argument that is added later must be `optional`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import Enum, auto
from inspect import signature
from typing import Final, Literal, NamedTuple, TypeVar

from gas.engine.core.observer import Action

F = TypeVar("F", bound=Action)


class Arg(Enum):
    """The kinds of argument."""

    # These are not stored: whoever makes the call again supplies its own.
    KERNEL = auto()
    WORLD = auto()
    COMPONENT = auto()  # a blank one
    COMPONENT_CLASS = auto()
    BODY = auto()

    TEXT = auto()
    FLAG = auto()
    NUMBER = auto()
    STACKS = auto()  # a whole number from 1
    CHANGE = auto()  # a whole number of either sign
    READING = auto()  # a time or a length of time, in flicks
    DATA = auto()  # anything that JSON can hold, which the operation itself must check
    VALUE = auto()  # whatever a formula can hold
    PARAMS = auto()  # such values by name
    TAG = auto()
    TAGS = auto()  # a container

    ACTOR = auto()
    LIVING = auto()  # an actor that is still in the world
    BUFFER = auto()
    RUN = auto()
    ACTIVE_EFFECT = auto()

    # Compiled rules.
    KIND = auto()  # of actor
    ABILITY = auto()
    EFFECT = auto()
    EVENT = auto()
    CLOCK = auto()  # its name
    COMMAND = auto()  # of the actor in an earlier argument
    ATTRIBUTE = auto()  # likewise
    BASES = auto()  # numbers by attribute name, for the `KIND` in an earlier argument

    RULES = auto()  # a `Content`


class Compound(NamedTuple):
    """A kind of argument that is made of others."""

    form: Literal["optional", "several", "row"]
    parts: tuple[Kind, ...]
    make: Callable[..., object] | None = None


class Named(NamedTuple):
    """A rule from any table of `Rules`, given by that attribute's name."""

    table: str


Kind = Arg | Compound | Named


def optional(kind: Kind) -> Compound:
    """That, or None."""
    return Compound("optional", (kind,))


def several(kind: Kind) -> Compound:
    """Any number of that, in order."""
    return Compound("several", (kind,))


def row(make: Callable[..., object], *kinds: Kind) -> Compound:
    """A named tuple of the class `make`, with one kind for each of its fields."""
    return Compound("row", kinds, make)


class Operation(NamedTuple):
    name: str
    action: Action
    arguments: Mapping[str, Kind]


OPERATIONS: Final[dict[str, Operation]] = {}
BY_ACTION: Final[dict[Action, Operation]] = {}


def operation(name: str, /, **arguments: Kind) -> Callable[[F], F]:
    """Declare a function as an operation, and leave it as it is."""

    def declare(action: F) -> F:
        assert name not in OPERATIONS, f"two operations are named {name}"
        signature(action).bind(*arguments)
        OPERATIONS[name] = BY_ACTION[action] = Operation(name, action, arguments)
        return action

    return declare
