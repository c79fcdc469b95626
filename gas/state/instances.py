"""Finding all that an actor has running, by the fields that are declared to own it."""

from __future__ import annotations

from functools import cache

from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.instance import Instance
from gas.state.declarations import record_of
from gas.state.generate import owns_instances


@cache
def _owning_fields(cls: type) -> tuple[str, ...]:
    return tuple(key.field for key in record_of(cls).keys if key.field and owns_instances(key))


def _gather(held: object, found: list[Instance]) -> None:
    if isinstance(held, tuple | dict):
        for each in held.values() if isinstance(held, dict) else held:
            _gather(each, found)
    elif hasattr(held, "__attrs_attrs__") and hasattr(held, "LIFE_FIELD"):
        if isinstance(held, Instance):
            found.append(held)
        for name in _owning_fields(type(held)):
            if inner := getattr(held, name):
                _gather(inner, found)


def instances_of(actor: Actor) -> list[Instance]:
    found: list[Instance] = []
    _gather(actor, found)
    return found


def active_rules_of(actor: Actor) -> list[ActiveRule]:
    """Its effects, runs and open windows."""
    return [each for each in instances_of(actor) if isinstance(each, ActiveRule)]
