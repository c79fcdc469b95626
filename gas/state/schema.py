"""The shape of encoded state. Whether its names and ids exist is found out while decoding."""

from __future__ import annotations

from typing import Any

from gas import limits
from gas.engine.actions.recognition import REMEMBERED
from gas.engine.core.instance import WAIT, WINDOW_CLOSE
from gas.state.shapes import (
    Misshapen,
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
    whole,
)

ID = whole(1, 2**62)
COUNT = whole(0, 2**62)
TIME = whole(-(2**100), 2**100)
LENGTH = whole(0, 2**100)
STACKS = whole(1, limits.STACKS)

_ACTOR = table(actor=ID)
_EVENT = table(
    event=text,
    tags=listed(text),
    time=real,
    target=maybe(_ACTOR),
    source=maybe(_ACTOR),
    fields=anything,
)


def value(plain: Any, depth: int = 0) -> None:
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
        _event(plain, depth)
    else:
        _ACTOR(plain)


def _event(plain: Any, depth: int = 0) -> None:
    _EVENT(plain)
    named(lambda item: value(item, depth + 1))(plain["fields"])


def _seed(plain: Any) -> None:
    if type(plain) not in (int, str):
        raise expected("a whole number or text", plain)


def _rate(plain: Any) -> None:
    real(plain)
    if not 0 <= plain < 1e200:
        raise expected("a rate of 0 or more", plain)


VALUES = named(value)
_TICKS, _PER = whole(0, 2**40), whole(1, 2**40)
_INSTANCE = {"id": ID, "age": ID}
_TIMED = _INSTANCE | {"clock": maybe(text), "started": TIME}
_HOLDER = _TIMED | {"name": text, "level": real, "vars": VALUES}
_BOUND = listed(row(ID, ID, STACKS))
_HOLDER |= {"bound": _BOUND}
_PAUSE = _TIMED | {"kind": text, "place": text}
_WAIT = _PAUSE | {"ends": maybe(TIME), "subject": ID}

_EFFECT = table(
    **_HOLDER,
    source=ID,
    stacks=STACKS,
    inhibited=flag,
    ends=maybe(TIME),
    duration=maybe(LENGTH),
    ticks=maybe(table(next_tick=TIME, period=whole(1, 2**100))),
)
_PAUSES = {
    "join": table(**_PAUSE),
    "wait": table(**_WAIT),
    "task": table(**_WAIT, target=ID, awaited=maybe(text), arguments=VALUES, data=VALUES),
    "play": table(
        **_PAUSE,
        frames=listed(maybe(real)),
        section=maybe(text),
        queued=maybe(row(text, maybe(COUNT))),
        rate=_rate,
        origin=LENGTH,
        anchor=TIME,
        done=row(LENGTH, whole(WINDOW_CLOSE, WAIT)),
        windows=listed(table(**_INSTANCE, index=COUNT, level=real, bound=_BOUND)),
        owed=listed(row(COUNT, maybe(text))),
    ),
}
_BRANCH = table(parent=maybe(COUNT), locals=VALUES, pause=maybe(by_kind(_PAUSES)))
_RUN = table(
    **_HOLDER,
    target=ID,
    event=maybe(_event),
    released=flag,
    buttons=listed(text),
    combo=COUNT,
    branches=listed(_BRANCH, most=limits.RUN_BRANCHES),
)
_COOLDOWN = table(
    **_INSTANCE,
    ability=text,
    index=COUNT,
    tag=maybe(text),
    clock=maybe(text),
    level=real,
    charges=STACKS,
    spent=ID,
    length=whole(1, 2**100),
    work=LENGTH,
    anchor=TIME,
    rate=_rate,
)
_PRESS = table(
    **_INSTANCE,
    command=text,
    clock=maybe(text),
    buttons=listed(text),
    target=ID,
    params=VALUES,
    pressed=TIME,
    let_go=maybe(TIME),
    decide_at=maybe(TIME),
    stored=flag,
    ends=TIME,
    ttl=LENGTH,
    reasons=listed(row(text, text)),
)
_BUFFER = table(
    **_INSTANCE,
    stirred=flag,
    recent=listed(row(text, TIME), most=REMEMBERED),
    presses=listed(_PRESS),
)
ACTOR = table(
    id=ID,
    kind=text,
    alive=flag,
    serial=COUNT,
    random=maybe(whole(0, 2**64 - 1)),
    clock=maybe(row(TIME, TIME, _TICKS, _PER, _TICKS, _PER)),
    turns=named(LENGTH),
    bases=named(real),
    values=named(real),
    tags=named(ID),
    loose=named(ID),
    abilities=named(listed(real, least=1)),
    watcher=maybe(table(**_INSTANCE)),
    standby=named(table(**_INSTANCE, retries=flag)),
    effects=listed(_EFFECT, most=limits.ACTOR_EFFECTS),
    runs=listed(_RUN, most=limits.ACTOR_RUNS),
    cooldowns=named(_COOLDOWN),
    buffer=maybe(_BUFFER),
)
WORLD = table(
    seed=_seed, now=LENGTH, age=COUNT, spawned=COUNT, turns=named(LENGTH), actors=listed(ACTOR)
)
WATCHES = listed(row(COUNT, text, ID, ID, listed(text)))
