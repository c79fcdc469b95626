"""The ability system as one component among others in esper, an entity component system.

esper owns positions and movement. The rules reach them only through host functions.
"""

from dataclasses import dataclass

import esper

import gas
from gas import AbilitySystemComponent
from gas.bundled import bundled_pack

FRAME = 1 / 60
MELEE_RANGE = 1.4


@dataclass
class Position:
    x: float


@dataclass
class Hunter:
    prey: int
    attacks: tuple[str, ...]


class Hunting(esper.Processor):
    """Walk to the prey at the speed that the rules give, then try each attack."""

    def process(self, seconds: float) -> None:
        # The order of a query can vary, and the same fight needs the same order.
        hunters = sorted(self.world.get_components(Hunter, Position, AbilitySystemComponent))
        for _, (hunter, position, actor) in hunters:
            gap = self.world.component_for_entity(hunter.prey, Position).x - position.x
            prey = self.world.component_for_entity(hunter.prey, AbilitySystemComponent)
            if abs(gap) > MELEE_RANGE:
                position.x += actor["Speed"] * seconds * (1 if gap > 0 else -1)
            else:
                any(actor.activate(attack, target=prey) for attack in hunter.attacks)


class Rules(esper.Processor):
    """One tick moves every actor on. There is no work for each entity."""

    def __init__(self, rules: gas.World) -> None:
        self.rules = rules

    def process(self, seconds: float) -> None:
        self.rules.tick(seconds)


def main() -> None:
    entities = esper.World()

    def in_reach(actor, aim, reach, arc):
        here, there = (entities.component_for_entity(each.body, Position) for each in (actor, aim))
        return [aim] if abs(here.x - there.x) <= reach else []

    rules = gas.World(gas.load(bundled_pack("arena")), seed=7, host={"in_reach": in_reach})

    def spawn(kind: str, x: float, **attributes: float) -> int:
        entity = entities.create_entity(Position(x))
        entities.add_component(entity, rules.spawn(kind, attributes, body=entity))
        return entity

    def bury(change: gas.TagChange) -> None:
        print(f"{change.time:5.2f}  {change.actor.kind} dies")
        entities.delete_entity(change.actor.body, immediate=True)
        rules.despawn(change.actor)

    def show(cue: gas.GameplayCue) -> None:
        print(f"{cue.time:5.2f}  {cue.source.kind} hits {cue.target.kind} for {cue.magnitude:.0f}")

    rules.on_tag("State.Dead", bury)
    rules.on_cue("Cue.Hit", show)

    warrior, ogre = spawn("warrior", 0), spawn("ogre", 8, MaxHealth=200)
    entities.add_component(warrior, Hunter(ogre, ("shield_bash", "rend", "slash")))
    entities.add_component(ogre, Hunter(warrior, ("club",)))
    entities.add_processor(Hunting(), priority=1)
    entities.add_processor(Rules(rules))
    while len(rules.actors) == 2:
        entities.process(FRAME)


if __name__ == "__main__":
    main()
