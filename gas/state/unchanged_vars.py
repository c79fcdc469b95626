"""Letting a patch reach the vars of effects that never end, such as the bonus of a worn ring.

A save lists each such var that still holds what its formula gives. Under other rules, those are
worked out again. A var that was supplied, rolled or counted up since is state, and is left alone.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Values
from gas.engine.effects.active_effect import ActiveEffect
from gas.errors import GasError
from gas.state import schema
from gas.state.shapes import listed, row, text

if TYPE_CHECKING:
    from gas.state.encode import Encoder
    from gas.state.renaming import Renamer

SHAPE: Final = listed(row(schema.ID, schema.ID, listed(text)))


def note(actors: Iterable[Actor], encoder: Encoder) -> Iterator[list[object]]:
    """Rows of an actor's id, an effect's id, and the names of its unchanged vars."""
    for actor in actors:
        for effect in actor._effects:
            if effect.rule.constant_vars and (names := _unchanged(effect)):
                yield [encoder.ref(actor), effect.id, names]


def refresh(effect: ActiveEffect, noted: Iterable[str], renamer: Renamer) -> None:
    """Give the vars that a save listed the values that the new rules give."""
    known = effect.rule.signature.optional
    names = [name for each in noted if (name := renamer.find(each, known))]
    if names and effect.state:
        fresh = _afresh(effect, {*names, *_open_vars(effect)})
        for name in names:
            if fresh[name] != effect.vars[name]:
                effect.assign(name, fresh[name])


def _unchanged(effect: ActiveEffect) -> list[str]:
    if effect.duration is None and (names := _open_vars(effect)):
        with suppress(GasError):  # Its level or params may have changed to ones that fail.
            fresh = effect.owner._kernel.probe(_afresh, effect, names)
            return [name for name in names if fresh[name] == effect.vars[name]]
    return []


def _open_vars(effect: ActiveEffect) -> list[str]:
    """Its constant vars, but for those that its entry in a slot supplied."""
    given = effect.slot.given if effect.slot else ()
    return [name for name in effect.rule.constant_vars if name not in given]


def _afresh(effect: ActiveEffect, names: Collection[str]) -> Values:
    assert effect.rule.prepare
    kept = {name: value for name, value in effect.vars.items() if name not in names}
    return effect.rule.prepare(effect.owner, effect.source, effect.level, kept, effect.stacks)
