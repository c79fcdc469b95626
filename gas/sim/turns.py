"""Taking turns: who may act, and when the hand clocks move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gas.api import AbilitySystemComponent
from gas.engine.core.values import number
from gas.engine.time.flicks import to_flicks
from gas.sim.definitions import Turns
from gas.sim.players import NEVER

if TYPE_CHECKING:
    from gas.sim.fight import Fight


def take_turns(fight: Fight, turns: Turns) -> Iterator[float]:
    """Gives the time at which to go on. It stops after each step, since any may end the fight."""
    kernel, length = fight.kernel, to_flicks(turns.seconds)
    limit = to_flicks(fight.plan.written.time_limit)

    def step(clocks: Sequence[str], actors: Sequence[AbilitySystemComponent]) -> Iterator[int]:
        for clock in clocks:
            fight.step_clock(clock, actors)
            yield kernel.now

    while kernel.now < limit:
        began, order = kernel.now, _in_order(fight)
        for place, actor in enumerate(order, 1):
            if actor.alive and kernel.now < limit:
                yield from step(turns.start, [actor])
                fight.mover = actor
            yield began + length * place // len(order)
            if fight.mover is actor:
                fight.mover = None
                yield from step(turns.end, [actor])
        yield from step(turns.round, fight.world.actors)
    yield NEVER


def _in_order(fight: Fight) -> list[AbilitySystemComponent]:
    """The formula may read anything of a fighter's, so it is not asked about other actors."""
    fighters, order = fight.fighters(), fight.plan.turn_order
    if order is not None:
        places = {each: number(fight.evaluate(order, each), "order") for each in fighters}
        fighters.sort(key=places.__getitem__)
    return fighters + fight.props()
