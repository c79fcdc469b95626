"""Keeping an attribute's base inside bounds that move.

A base is cut as soon as a bound passes it. Until the operation ends, a note in `kernel.unsettled`
remembers what was cut, so that a bound which moves back returns it.
"""

from __future__ import annotations

from math import inf

from attrs import define

from gas.engine.actors.actor import Actor
from gas.engine.attributes.changes import forget_change
from gas.engine.attributes.rules import AttributeRule, Initial, Initials
from gas.engine.core.helpers import helper
from gas.engine.core.transactions import Note


@define
class _Cut(Note):
    uncut: float  # the base, had the bound not moved
    bound: float  # where the bound stood when it last cut or gave back
    side: int  # 1 for the maximum, and -1 for the minimum


@define
class _Spawning(Note):
    """The base follows its initial value while the actor's starting effects are applied."""

    initial: Initial
    bounded: float  # the initial value, within the bounds as they last were
    read: dict[str, float]  # the attributes that its formula read, and perhaps others


def _clamped(value: float, low: float, high: float) -> float:
    return float(max(min(value, high), low))


def _bounds(actor: Actor, attribute: AttributeRule) -> tuple[float, float]:
    low, high = attribute.bounds(actor)
    return -inf if low is None else low, inf if high is None else high


def _store(actor: Actor, slot: int, value: float) -> None:
    cells = actor._cells
    if cells[slot] != value:
        actor._kernel.log.append((cells, slot, cells[slot]))
        cells[slot] = value


@helper
def fit_base(actor: Actor, attribute: AttributeRule, low: float, high: float) -> float:
    """Bring the stored base into line with these bounds, and return it."""
    notes, key = actor._kernel.unsettled, (actor, attribute.name)
    base: float = actor._cells[attribute.slot]
    note = notes.get(key)
    if (slot := attribute.maximum_slot) is not None:
        before, now = actor._cells[slot], max(high, 0.0)
        _store(actor, slot, now)
        if before and now and before != now and not isinstance(note, _Spawning):
            base = now if base == before else base * now / before
    if isinstance(note, _Spawning):
        base, notes[key] = _follow_initial(actor, attribute, note, base, low, high)
    elif isinstance(note, _Cut):
        base, notes[key] = _give_back(note, base, max(high, low) if note.side > 0 else low)
    inside = _clamped(base, low, high)
    if inside != base and not isinstance(note, _Spawning):
        side = 1 if base > inside else -1
        if isinstance(note, _Cut) and note.side == side and side * (note.uncut - base) > 0:
            base = note.uncut
        notes[key] = _Cut(base, inside, side)
    _store(actor, attribute.slot, inside)
    return inside


def _give_back(cut: _Cut, base: float, bound: float) -> tuple[float, _Cut]:
    """Return as much as the bound has loosened, and no more than was cut."""
    if cut.side * (bound - cut.bound) <= 0 or cut.side * (cut.uncut - base) <= 0:
        return base, cut
    shifted = bound - (cut.bound - base)
    return (min if cut.side > 0 else max)(shifted, cut.uncut), _Cut(cut.uncut, bound, cut.side)


@helper
def note_write(actor: Actor, attribute: AttributeRule, scale: float, new: float) -> None:
    """The base is about to become `new`, which has not been clamped yet."""
    notes, key = actor._kernel.unsettled, (actor, attribute.name)
    note = notes.get(key)
    if isinstance(note, _Spawning):
        forget_change(actor, attribute.name)
    if isinstance(note, _Cut) and (scale == 1.0 or note.side * (new - note.bound) >= 0):
        # Healing past the bound is lost, as always, but overkill comes out of what was cut.
        inside = _clamped(new, *_bounds(actor, attribute))
        change = (inside if note.side * (new - inside) > 0 else new) - actor._cells[attribute.slot]
        notes[key] = _Cut(note.uncut + change, note.bound, note.side)
    elif note and scale != 1.0:
        del notes[key]  # A value that was set outright stays as it was set.


def _may_have_moved(actor: Actor, attribute: AttributeRule, note: _Spawning) -> bool:
    """Whether its `initial` reads an attribute that has changed, or a tag or the like."""
    for key in attribute.initial_reads:
        if key not in note.read or note.read[key] != actor._values.get(key):
            return True
    return False


def _follow_initial(
    actor: Actor, attribute: AttributeRule, note: _Spawning, base: float, low: float, high: float
) -> tuple[float, _Spawning]:
    (value, given, random), values = note.initial, actor._values
    read = {key: values[key] for key in attribute.initial_reads if key in values}
    if not given and attribute.initial and _may_have_moved(actor, attribute, note):
        # With the stream as it was, the formula's dice fall as they did the first time.
        stream, actor._random = actor._random, random
        try:
            value = attribute.initial(actor)
        finally:
            actor._random = stream
    bounded = _clamped(value, low, high)
    base = bounded if base == note.bounded else base + (bounded - note.bounded)
    return base, _Spawning((value, given, random), bounded, read)


def follow_initials(actor: Actor, initials: Initials) -> None:
    """Let these attributes follow their initial values, until `fix_initials`."""
    read = actor._values.copy()
    for name, initial in initials.items():
        base = actor._cells[actor._kind.layout.attributes[name].slot]
        actor._kernel.unsettled[actor, name] = _Spawning(initial, base, read)


def fix_initials(actor: Actor, initials: Initials) -> None:
    """Catch up with what no bound has passed on, and stop following."""
    notes = actor._kernel.unsettled
    for name in initials:
        if isinstance(note := notes.get((actor, name)), _Spawning) and actor._alive:
            attribute = actor._kind.layout.attributes[name]
            if _may_have_moved(actor, attribute, note):
                fit_base(actor, attribute, *_bounds(actor, attribute))
                attribute.refresh(actor, actor)
            forget_change(actor, name)
        notes.pop((actor, name), None)


def note_maxima(actor: Actor) -> None:
    """Note the maximum of each attribute that keeps its share, once its values are in place."""
    for attribute in actor._kind.layout.attributes.values():
        if attribute.maximum_slot is not None:
            _store(actor, attribute.maximum_slot, max(_bounds(actor, attribute)[1], 0.0))
