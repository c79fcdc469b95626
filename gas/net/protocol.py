"""The messages that clients and servers exchange, and how often a client may send them."""

from __future__ import annotations

from typing import Final

from gas import limits
from gas.engine.time.flicks import SECOND
from gas.state import Plain
from gas.state.schema import COUNT, ID, LENGTH, TIME, VALUES
from gas.state.shapes import (
    anything,
    by_kind,
    expected,
    flag,
    listed,
    maybe,
    named,
    real,
    row,
    table,
    text,
)

VERSION: Final = 2

Message = Plain
"""A table of text, numbers, booleans, None, lists and tables. Nobody may change one."""

KEYED_BY_ID: Final = ("effects", "runs")
"""The lists of a saved actor that are sent as tables, so that a patch can name one entry."""

TIMEOUT: Final = round(limits.NET_TIMEOUT * SECOND)
SKEW: Final = round(limits.NET_SKEW * SECOND)
_LONGEST_FRAME: Final = SECOND // 4

_ACTOR = table(actor=ID)


def _short_text(plain: object) -> None:
    if type(plain) is not str or len(plain) > limits.NET_TEXT:
        raise expected(f"text of at most {limits.NET_TEXT:,} characters", plain)


def _param(plain: object) -> None:
    if type(plain) is dict:
        _ACTOR(plain)
    elif type(plain) is str:
        _short_text(plain)
    elif plain is not None and type(plain) is not bool:
        real(plain)


def _params(plain: object) -> None:
    if type(plain) is not dict or len(plain) > limits.NET_LIST:
        raise expected(f"a table of at most {limits.NET_LIST} params", plain)
    for name in plain:
        _short_text(name)
    named(_param)(plain)


def _hello(plain: Plain) -> None:
    """Only the version is checked in the greeting of another version."""
    if plain.get("version") == VERSION:
        table(kind=text, version=ID, content=_short_text, token=_short_text, sent=LENGTH)(plain)


_TIMED = {"kind": text, "at": LENGTH, "saw": LENGTH}
_REQUEST = _TIMED | {"actor": ID, "name": _short_text}
_AIMED = table(**_REQUEST, target=maybe(ID), params=_params)
FROM_CLIENT = by_kind(
    {
        "hello": _hello,
        "ping": table(kind=text, sent=LENGTH),
        "message": table(**_TIMED, data=anything),
        "activate": _AIMED,
        "release": table(**_REQUEST),
        "give_target": table(**_REQUEST, targets=listed(ID, most=limits.NET_LIST)),
        "press": _AIMED,
        "let_go": _AIMED,
    }
)


def _time_scale(plain: object) -> None:
    if not isinstance(plain, int | float) or not 0 <= plain <= limits.NET_TIME_SCALE:
        raise expected(f"a number from 0 to {limits.NET_TIME_SCALE}", plain)


_TIMER = maybe(row(ID, text, TIME, text))
_UPDATE_PARTS = {
    "kind": text,
    "player": text,
    "content": text,
    "fog": flag,
    "rules": named(anything),
    "world": named(anything),
    "clock": row(LENGTH, LENGTH, _time_scale),
    "actors": named(named(anything)),
    "values": listed(row(listed(text), listed(ID), listed(real))),
    "appeared": listed(ID),
    "forget": listed(ID),
    "owned": listed(ID),
    "allied": listed(ID),
    "cues": listed(row(real, ID, text, COUNT, real, listed(text), VALUES, _TIMER)),
    "reached": COUNT,
    "answers": listed(row(ID, text, listed(row(text, text, named(anything))))),
    "messages": listed(anything),
    "pong": row(LENGTH, LENGTH),
}


def _update(plain: Plain) -> None:
    """A part with nothing to say is left out."""
    table(**{key: shape for key, shape in _UPDATE_PARTS.items() if key in plain})(plain)


def _bye(plain: Plain) -> None:
    table(kind=text, reason=text, messages=listed(anything))({"messages": []} | plain)


FROM_SERVER = by_kind({"update": _update, "bye": _bye})


def waited(step: int) -> int:
    """How much of a step counts towards a timeout: a hitch here is not the other side's fault."""
    return min(step, _LONGEST_FRAME)


class Allowance:
    """So many things a second, of which up to `most` can be saved."""

    def __init__(self, rate: float, most: float) -> None:
        self._rate, self.most, self.left = rate, most, most

    def refill(self, step: int) -> None:
        self.left = min(self.left + self._rate * step / SECOND, self.most)

    def take(self) -> bool:
        enough = self.left >= 1
        self.left -= enough
        return enough
