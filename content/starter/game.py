"""A game loop. With --live, fights go on in real time and each save changes the rules."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import gas
from gas.authoring import PackWatcher

PACK = Path(__file__).parent
FRAME = 1 / 60
TIME_LIMIT = 60


def show(change):
    print(f"{change.time:6.2f}  {change.actor.kind} {change.old:.0f} -> {change.new:.0f}")


def fight(world, watcher=None):
    mage, ogre = world.spawn("mage"), world.spawn("ogre")
    for actor in (mage, ogre):
        actor.on_attribute("Health", show)
    end = world.now + TIME_LIMIT

    while mage["Health"] > 0 and ogre["Health"] > 0 and world.now < end:
        for actor, foe in ((mage, ogre), (ogre, mage)):
            for ability in actor.abilities:
                if not actor.running:
                    actor.activate(ability, target=foe)  # A refusal changes nothing.
        world.tick(FRAME)
        if watcher:
            time.sleep(FRAME)
            if watcher.poll(world):  # A broken save is logged, and the old rules go on.
                print("The rules were reloaded.")

    print(f"The {max(mage, ogre, key=lambda actor: actor['Health']).kind} wins.")
    for actor in (mage, ogre):
        world.despawn(actor)


def main():
    world = gas.World(gas.load(PACK), seed=1)
    if "--live" in sys.argv:
        watcher = PackWatcher(PACK)
        with suppress(KeyboardInterrupt):
            while True:
                fight(world, watcher)
    else:
        fight(world)


if __name__ == "__main__":
    main()
