"""The shapes of the numbers and formula values in encoded state."""

from __future__ import annotations

from gas import limits
from gas.state.shapes import (
    Item,
    Misshapen,
    anything,
    expected,
    listed,
    maybe,
    named,
    real,
    row,
    table,
    text,
    whole,
)

ID = whole(1, 2**62)
COUNT = whole(0, 2**62)
TIME = whole(-(2**100), 2**100)
LENGTH = whole(0, 2**100)
STACKS = whole(1, limits.STACKS)

_ACTOR = table(actor=COUNT)
_ACTOR_OR_EFFECT = table(["effect"], actor=COUNT, effect=ID)
_EVENT = table(
    event=text,
    tags=listed(text),
    time=real,
    target=maybe(_ACTOR),
    source=maybe(_ACTOR),
    fields=anything,
)


def value(plain: Item, depth: int = 0) -> None:
    """Anything that a formula can hold."""
    if plain is None or type(plain) in (str, bool):
        return
    if depth > limits.CONTENT_DEPTH:
        raise Misshapen(f"values may nest at most {limits.CONTENT_DEPTH} deep")
    if type(plain) is list:
        listed(lambda item: value(item, depth + 1), most=limits.LIST_LENGTH)(plain)
    elif not isinstance(plain, dict):
        real(plain)
    elif "event" in plain:
        event(plain, depth)
    else:
        _ACTOR_OR_EFFECT(plain)


def event(plain: Item, depth: int = 0) -> None:
    _EVENT(plain)
    named(lambda item: value(item, depth + 1))(plain["fields"])


def seed(plain: Item) -> None:
    if type(plain) not in (int, str):
        raise expected("a whole number or text", plain)


VALUES = named(value)
WATCHES = listed(row(COUNT, text, ID, ID, listed(text)))
