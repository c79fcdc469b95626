"""Operations that exist only because a game asks for them. Their arguments are already checked."""

from __future__ import annotations

from gas.engine.abilities import activation
from gas.engine.abilities.activation import Run
from gas.engine.actors.actor import Actor
from gas.engine.attributes.rules import AttributeRule
from gas.engine.core.operations import Arg, operation, several
from gas.errors import GasError


@operation("set_base", actor=Arg.LIVING, attribute=Arg.ATTRIBUTE, value=Arg.NUMBER)
def set_base(actor: Actor, attribute: AttributeRule, value: float) -> None:
    if not attribute.writable:
        raise GasError(f"{attribute.name} is derived or meta, so it has no base to set")
    attribute.change(actor, 0.0, value, actor, actor._kernel.rules.no_tags)


@operation("cancel_runs", runs=several(Arg.RUN))
def cancel(runs: list[Run]) -> int:
    for run in runs:
        run.end("cancelled")
    return len(runs)


@operation("release_runs", runs=several(Arg.RUN))
def release(runs: list[Run]) -> None:
    for run in runs:
        activation.release(run)


@operation("target_runs", runs=several(Arg.RUN), targets=several(Arg.ACTOR))
def give_targets(runs: list[Run], targets: tuple[Actor, ...]) -> bool:
    return any(activation.give_targets(run, targets) for run in runs)
