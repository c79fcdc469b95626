"""The shape of a replay. Each entry is `[its kind, the time in flicks, ...]`."""

from __future__ import annotations

from typing import Any

from gas.engine.tooling import OPERATIONS
from gas.replay.calls import call_named
from gas.state import Plain, schema
from gas.state.decode import actor_shape
from gas.state.shapes import Misshapen, Shape, anything, expected, listed, maybe, row, table, text

CALL, REPLY = "call", "reply"  # A reply is a call that a listener or cue handler made.
ANSWER, FAILURE = "answer", "failure"  # of a host function
SAW, DESPAWNED, TIME = "saw", "despawned", "time"
BATCH = "batch"  # the name of a call that makes the next few calls one operation

SILENT_TIMERS = 5_000
"""A recording notes the time after this many timers with no entry, which bounds playback's work."""

Entry = list[Any]

_BATCH = table(calls=schema.LENGTH)
_VALUES = listed(schema.value)


def _call(entry: Entry) -> None:
    row(text, schema.LENGTH, text, anything)(entry)
    if entry[2] not in OPERATIONS and entry[2] != BATCH:
        raise expected("the name of a call", entry[2])
    shape = _BATCH if entry[2] == BATCH else call_named(entry[2]).shape
    row(anything, anything, anything, shape)(entry)


def _fact(fact: Entry) -> None:
    listed(schema.value, least=2)(fact)
    text(fact[1])


def _record(actor: Plain) -> None:
    actor_shape(actor)
    if actor.get("alive", True):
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


def _entry(entry: object) -> None:
    kind = entry[0] if type(entry) is list and entry else None
    if type(kind) is not str or kind not in _ENTRIES:
        raise expected(f"a list that starts with one of {', '.join(_ENTRIES)}", entry)
    _ENTRIES[kind](entry)


REPLAY = table(
    ["host"],
    gas=anything,
    format=anything,
    release=maybe(text),
    rules=text,
    start=anything,
    host=listed(text),  # the functions that the game had at the start
    entries=listed(_entry),
    end=schema.LENGTH,
    checksum=maybe(text),
)
