"""Stand-ins for an actor or an event, made from a dict, so that a test needs no real one."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NoReturn

from attrs import frozen

from gas.definitions.keys import Unchecked
from gas.engine.core.values import game_value, number, tag_container
from gas.engine.listeners.records import GameplayEvent
from gas.engine.tooling import Actor, Kernel
from gas.errors import GasError, unknown
from gas.tags import GameplayTagContainer


class StandInActor(Actor):
    """An actor outside the world that has only the given attributes and tags."""

    __slots__ = ()

    def __init__(
        self, kernel: Kernel, known: Collection[str], given: Mapping[str, Unchecked]
    ) -> None:
        self.id, self._kernel, self._alive, self._random = 0, kernel, True, None
        self._effects, self._runs, self._cooldowns = (), (), {}
        self._counts = type(kernel.no_counts)(kernel.rules.tags)
        self._counts.update(dict.fromkeys(tag_container(kernel, given.get("tags", ())).implied, 1))
        self._values = _GivenValues()
        for name, value in given.items():
            if name != "tags":
                if name not in known:
                    raise GasError(unknown("attribute", name, known))
                self._values[name] = number(value, name)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise GasError("this formula needs more of an actor than a dict can give; spawn one")

    def __repr__(self) -> str:
        return "<stand-in>"


class _GivenValues(dict[str, float]):
    def __missing__(self, name: str) -> float:
        raise GasError(f"the formula reads {name}, which the dict for that actor does not give")


@frozen
class StandInEvent:
    """What formulas read of a `GameplayEvent`."""

    actor: object
    source: object
    tag: object
    tags: GameplayTagContainer
    fields: Mapping[str, object]


def formula_value(kernel: Kernel, known: Collection[str], name: str, value: object) -> object:
    """A test's value for a name, as formulas hold it. `known` are the pack's attributes."""
    if isinstance(value, GameplayEvent):
        return value
    if not isinstance(value, Mapping):
        return game_value(kernel, value, name)
    if name != "event":
        return StandInActor(kernel, known, value)
    tags = tag_container(kernel, value.get("tags", ()))
    fields = {k: formula_value(kernel, known, k, each) for k, each in value.items() if k != "tags"}
    actor, source, tag = (fields.pop(key, None) for key in ("target", "source", "tag"))
    return StandInEvent(actor, source, tag, tags, fields)
