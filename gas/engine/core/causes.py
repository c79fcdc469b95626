"""Which ability, effect and actors are behind each change."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, TypeVar

from attrs import Factory, define

from gas.engine.core.helpers import helper

if TYPE_CHECKING:
    from gas.engine.abilities.rules import AbilityRule
    from gas.engine.actors.actor import Actor
    from gas.engine.core.instance import Instance
    from gas.engine.core.kernel import Kernel
    from gas.engine.events.rules import EventRule, EventTasks

T = TypeVar("T")


@define(unsafe_hash=True)  # A frozen class takes three times as long to make.
class Cause:
    """The rules that were running when something happened. Each part may be None.

    - `ability` and `caster`: the ability behind it, and the actor who activated that. A lasting
      effect remembers both, so its ticks and triggers have them too.
    - `effect`: the innermost effect that was being applied, or was ticking or reacting.
    - `event`: the event whose own `do` tasks were running, if they were the innermost rule.
    - `source` and `owner`: what those names meant in the formulas of the innermost rule.
    - `holder`: the actor that has the innermost lasting effect or running ability. When a turret
      shoots in its summoner's name, this is the turret.
    """

    ability: str | None = None
    effect: str | None = None
    event: str | None = None
    source: Actor | None = None
    owner: Actor | None = None
    caster: Actor | None = None
    holder: Actor | None = Factory(lambda cause: cause.owner, takes_self=True)

    @property
    def definition(self) -> tuple[str, str] | None:
        """The section and name of the innermost rule, such as `("effects", "burn")`."""
        parts = ("events", self.event), ("effects", self.effect), ("abilities", self.ability)
        return next(((section, name) for section, name in parts if name), None)


_NO_CAUSE: Final = Cause()


class Causes:
    """What a world knows about the rules that are running. None of it outlasts an operation."""

    __slots__ = ("cast", "tracking", "current", "running", "rehearsing", "_always")

    def __init__(self, always: bool = False) -> None:
        """`always` is for a pack whose own formulas read causes."""
        # Kept even when nobody asks, since an effect that starts now may be asked about later.
        self.cast: tuple[AbilityRule | None, Actor | None] = (None, None)
        self.tracking = self._always = always
        self.current: Cause | None = None
        self.running: object = None  # the instance, effect or event that `current` was made for
        self.rehearsing = False  # tasks are running only to see what they would write

    def want(self, wanted: bool) -> None:
        """Say whether any listener or observer asks for causes."""
        self.tracking = wanted or self._always


def _run_as(
    kernel: Kernel,
    running: object,
    cause: Cause | None,
    action: Callable[..., T],
    arguments: tuple[object, ...],
) -> T:
    """Call `action`, and give `cause` to each of its records that no inner rule has claimed."""
    causes, first = kernel.causes, len(kernel.notices)
    outer_running, outer = causes.running, causes.current
    causes.running, causes.current = running, cause
    try:
        result = action(*arguments)
    finally:
        causes.running, causes.current = outer_running, outer
    for record in kernel.notices[first:]:
        if record.cause is None:
            record.cause = cause
    return result


@helper
def tracked(this: Instance, action: Callable[..., T], *arguments: object) -> T:
    """Call `action` as the doing of an effect or an ability's run.

    A function calls itself through this, if `causes.tracking and causes.running is not this`.
    """
    kernel = this.owner._kernel
    return _run_as(kernel, this, this.cause() or kernel.causes.current, action, arguments)


def fire_tracked(timer: Instance) -> None:
    _run_as(timer.owner._kernel, timer, timer.cause(), timer.fire, ())


@helper
def is_untracked(apply: object, owner: Actor, source: Actor) -> bool:
    """Whether an application still needs its cause. An effect may apply itself to another actor."""
    causes = owner._kernel.causes
    cause = causes.current or _NO_CAUSE
    return causes.running is not apply or cause.owner is not owner or cause.source is not source


@helper
def tracked_application(
    name: str, apply: Callable[..., T], owner: Actor, source: Actor, *arguments: object
) -> T:
    """Apply the effect `name`, as part of whichever ability is running."""
    kernel = owner._kernel
    outer = kernel.causes.current or _NO_CAUSE
    cause = Cause(outer.ability, name, None, source, owner, outer.caster, outer.holder)
    return _run_as(kernel, apply, cause, apply, (owner, source, *arguments))


@helper
def tracked_event(
    kernel: Kernel,
    rule: EventRule,
    target: Actor | None,
    source: Actor | None,
    do: EventTasks,
    *arguments: object,
) -> None:
    """Run an event's own tasks, as part of whichever ability or effect raised it."""
    outer = kernel.causes.current or _NO_CAUSE
    cause = Cause(outer.ability, outer.effect, rule.tag, source, target, outer.caster, outer.holder)
    _run_as(kernel, rule, cause, do, (kernel, rule, target, source, *arguments))
