"""Events and triggers, as the compiler leaves them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from attrs import Factory, define, field

from gas.engine.core.rules import Signature
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.actors.actor import Actor
    from gas.engine.core.active_rule import ActiveRule
    from gas.engine.core.instance import Instance
    from gas.engine.core.kernel import Kernel
    from gas.engine.listeners.records import GameplayEvent

Fields = dict[str, Any]
HookKeys = tuple[tuple[str, int], ...]
"""Each key, with whose hooks it is in: `ON_TARGET`, `ON_SOURCE` or `ON_WORLD`."""


class FillFields(Protocol):
    def __call__(
        self, kernel: Kernel, target: Actor | None, source: Actor | None, given: Fields, /
    ) -> Fields:
        """The given fields, with the default of each var that they leave out."""


class EventTasks(Protocol):
    def __call__(
        self,
        kernel: Kernel,
        rule: EventRule,
        target: Actor | None,
        source: Actor | None,
        fields: Fields,
        tags: GameplayTagContainer,
        /,
    ) -> None:
        """Run an event's own `do`, which may write to `fields`. `rule` may be a child's."""


class Send(Protocol):
    def __call__(
        self,
        kernel: Kernel,
        target: Actor,
        source: Actor | None,
        tags: GameplayTagContainer,
        /,
        *fields: object,
    ) -> object:
        """Raise an event from a task, with a value for each field in the order of its signature."""


class Resolve(Protocol):
    def __call__(
        self,
        kernel: Kernel,
        target: Actor | None,
        source: Actor | None,
        tags: GameplayTagContainer,
        fields: Fields,
        event: GameplayEvent | None,
        edits: int,
        /,
    ) -> None:
        """Run an event's triggers and tasks. `event` is its record, if one has been made."""


class TriggerCode(Protocol):
    def __call__(self, this: ActiveRule, event: GameplayEvent, /) -> object:
        """Run a trigger."""


class TriggerOrder(Protocol):
    def __call__(self, this: ActiveRule, event: GameplayEvent, /) -> float:
        """Work out a trigger's `order`."""


@define(eq=False, repr=False)
class EventRule:
    tag: str
    signature: Signature
    tags: GameplayTagContainer
    heard_as: tuple[str, ...]  # the names by which a trigger can ask for it
    fill: FillFields | None = None
    do: EventTasks | None = None
    send: Send = field(init=False)  # Only a declared event has these two.
    resolve: Resolve = field(init=False)
    before: HookKeys = ()  # only those that some content listens to
    after: HookKeys = ()
    merged: dict[frozenset[str], GameplayTagContainer] = Factory(dict)  # by a cause's own tags

    def merge(self, inherited: GameplayTagContainer) -> GameplayTagContainer:
        """Its tags, with those of whatever raised it."""
        if inherited.explicit not in self.merged:
            self.merged[inherited.explicit] = self.tags | inherited
        return self.merged[inherited.explicit]


@define(eq=False, repr=False)
class TriggerRule:
    position: int  # in its definition
    keys: tuple[str, ...]
    worldwide: bool
    order: TriggerOrder | None = None
    do: TriggerCode = field(init=False)
    hear: Callable[[Instance, GameplayEvent], object] = field(init=False)  # its `if`, then `do`
