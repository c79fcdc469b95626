"""Finding all that an actor has running, by the fields that are declared to own it."""

from __future__ import annotations

from collections.abc import Sequence

from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.fields import CLASSES
from gas.engine.core.instance import Instance
from gas.engine.core.journal import EMPTY
from gas.state import kinds
from gas.state.declarations import per_class, record_of
from gas.state.generate import owns_instances


@per_class
def _owning_fields(cls: type) -> tuple[str, ...]:
    return tuple(key.field for key in record_of(cls).keys if key.field and owns_instances(key))


@per_class
def _dict_fields(cls: type) -> tuple[str, ...]:
    dicts = kinds.Table, kinds.Pairs, kinds.FormulaValues
    keys = record_of(cls).keys
    return tuple(key.field for key in keys if key.field and isinstance(key.kind, dicts))


def _gather(holder: object, found: list[object]) -> list[object]:
    for name in _owning_fields(type(holder)):
        if held := getattr(holder, name):
            _gather_from(held, found)
    return found


def _gather_from(held: object, found: list[object]) -> None:
    if type(held) in CLASSES:
        found.append(held)
        _gather(held, found)
    elif isinstance(held, tuple | dict | Sequence) and not isinstance(held, str):
        for each in held.values() if isinstance(held, dict) else held:
            _gather_from(each, found)


def instances_of(actor: Actor) -> list[Instance]:
    return [each for each in _gather(actor, []) if isinstance(each, Instance)]


def active_rules_of(actor: Actor) -> list[ActiveRule]:
    """Its effects, runs and open windows."""
    return [each for each in _gather(actor, []) if isinstance(each, ActiveRule)]


def parts_of(actor: Actor) -> list[object]:
    """Every object, list and dict in which the journal can see the actor's saved state written."""
    holders = _gather(actor, [actor])
    tables = [getattr(each, name) for each in holders for name in _dict_fields(type(each))]
    own = (each for each in tables if each is not EMPTY)
    return [*holders, *own, actor._cells, actor._values, actor._counts]
