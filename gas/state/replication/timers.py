"""Names for timers that a server and a client agree on, though their ids may differ."""

from __future__ import annotations

from typing import NamedTuple

from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Pause
from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.kernel import Kernel
from gas.engine.effects.active_effect import ActiveEffect


class Activity(NamedTuple):
    """A lasting effect or a run: its actor's id, its name, and when it started."""

    owner: int
    name: str
    started: int


class Timer(NamedTuple):
    """`step` is which of the run's waits it is, or how old the effect is by its own clock."""

    activity: Activity
    step: str


def activities(actor: Actor) -> list[Activity]:
    rules: tuple[ActiveEffect | Run, ...] = (*actor._effects, *actor._runs)
    return [Activity(actor.id, each.rule.name, each.started) for each in rules]


def firing(kernel: Kernel) -> tuple[ActiveRule, Timer] | None:
    """The effect or run whose timer is being fired, if one is."""
    timer = kernel.firing
    if isinstance(timer, Pause):
        run = timer.branch.run
        return run, Timer(Activity(run.owner.id, run.rule.name, run.started), timer.rule.place)
    if isinstance(timer, ActiveEffect):
        age = timer.reading() - timer.started
        return timer, Timer(Activity(timer.owner.id, timer.rule.name, timer.started), str(age))
    return None
