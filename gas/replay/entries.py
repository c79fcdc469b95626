"""The shape of a replay. Each entry is `[its kind, the time in flicks, ...]`."""

from __future__ import annotations

from typing import Any

from gas.replay.calls import CALLS
from gas.state import schema
from gas.state.shapes import Misshapen, Shape, anything, expected, listed, maybe, row, table, text

CALL, REPLY = "call", "reply"  # A reply is a call that a listener or cue handler made.
ANSWER, FAILURE = "answer", "failure"  # of a host function
SAW, DESPAWNED, TIME = "saw", "despawned", "time"

_VALUES = listed(schema.value)


def _call(entry: Any) -> None:
    row(text, schema.LENGTH, text, anything)(entry)
    if entry[2] not in CALLS:
        raise expected("the name of a call", entry[2])
    row(anything, anything, anything, CALLS[entry[2]].shape)(entry)


def _fact(fact: Any) -> None:
    listed(schema.value, least=2)(fact)
    text(fact[1])


def _record(actor: Any) -> None:
    schema.ACTOR(actor)
    if actor["alive"]:
        raise Misshapen("expected a despawned actor")


_ENTRIES: dict[str, Shape] = {
    CALL: _call,
    REPLY: _call,
    ANSWER: row(text, schema.LENGTH, text, _VALUES, schema.value),
    FAILURE: row(text, schema.LENGTH, text, _VALUES, text),
    SAW: row(text, schema.LENGTH, _fact),
    DESPAWNED: row(text, schema.LENGTH, _record),
    TIME: row(text, schema.LENGTH),
}


def _entry(entry: Any) -> None:
    kind = entry[0] if type(entry) is list and entry else None
    if type(kind) is not str or kind not in _ENTRIES:
        raise expected(f"a list that starts with one of {', '.join(_ENTRIES)}", entry)
    _ENTRIES[kind](entry)


REPLAY = table(
    gas=anything,
    format=anything,
    rules=text,
    start=anything,
    entries=listed(_entry),
    end=schema.LENGTH,
    checksum=maybe(text),
)
