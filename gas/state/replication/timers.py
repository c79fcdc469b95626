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
    """`step` is which of a run's waits it is, with the rounds of its loops, or an effect's age."""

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
        rounds = sorted(item for item in timer.branch.locals.items() if item[0].endswith(" round"))
        step = " ".join([timer.rule.place, *(f"{count:g}" for _, count in rounds)])
        return run, Timer(Activity(run.owner.id, run.rule.name, run.started), step)
    if isinstance(timer, ActiveEffect):
        age = timer.reading() - timer.started
        return timer, Timer(Activity(timer.owner.id, timer.rule.name, timer.started), str(age))
    return None
