"""Events and triggers, as the compiler leaves them."""

from __future__ import annotations

from attrs import Factory, define

from gas.engine.core.rules import Code, Signature
from gas.tags import GameplayTagContainer


@define(eq=False, repr=False)
class EventRule:
    tag: str
    signature: Signature
    tags: GameplayTagContainer
    heard_as: tuple[str, ...]  # the names by which a trigger can ask for it
    fill: Code | None = None  # (kernel, target, source, given) -> fields
    do: Code | None = None  # (kernel, event)
    before: tuple[tuple[str, int], ...] = ()  # (hook key, whose hooks), if some content listens
    after: tuple[tuple[str, int], ...] = ()
    merged: dict[frozenset[str], GameplayTagContainer] = Factory(dict)


@define(eq=False, repr=False)
class TriggerRule:
    position: int  # in its definition
    keys: tuple[str, ...]
    worldwide: bool
    test: Code | None  # (this, event)
    order: Code | None  # (this, event)
    do: Code  # (this, event)
