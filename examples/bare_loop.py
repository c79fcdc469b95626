"""The least that a game needs: load the rules, spawn actors, and tick from your own loop."""

import gas
from gas.bundled import bundled_pack

FRAME = 1 / 60


def main() -> None:
    world = gas.World(gas.load(bundled_pack("arena")), seed=7)
    mage, ogre = world.spawn("mage"), world.spawn("ogre", {"MaxHealth": 300})

    def show(change: gas.AttributeChange) -> None:
        print(f"{change.time:5.2f}  ogre {change.old:3.0f} -> {change.new:3.0f}")

    ogre.on_attribute("Health", show)

    while "State.Dead" not in ogre.tags:
        # A refusal is a falsy result that changes nothing, so it is fine to ask on every frame.
        if not mage.activate("fireball", target=ogre):
            mage.activate("frostbolt", target=ogre)
        world.tick(FRAME)

    print(f"The ogre fell after {world.now:.2f} s.")


if __name__ == "__main__":
    main()
