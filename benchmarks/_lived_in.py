"""The surroundings of every measurement, since an empty world flatters a library."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import gas
from benchmarks._packs import schools

Host = Mapping[str, Callable[..., object]]
LONG = 1e6  # seconds: no buff runs out while it is measured
NEIGHBOURS = 100
NEIGHBOURHOOD = (
    schools(300)
    + """
[effects.neighbourly]
params = ["seconds"]
duration = "seconds"
modifiers = [{ attribute = "Armor", add = 1 }]
cues = ["Cue.School"]

"""
)


def durations(index: int) -> list[float]:
    """How long a neighbour's buffs last. Some end before a `LONG` buff would, and some after."""
    return [LONG * factor + index for factor in (0.5, 0.9, 2, 3)]


def lived_in(content: gas.Content, host: Host | None = None) -> gas.World:
    """A world with neighbours of many kinds, their timers, and a HUD that follows one of them."""
    world = gas.World(content, host=host)
    world.on_lasting_cue("Cue.School", gas.LastingCue)
    for index in range(NEIGHBOURS):
        neighbour = world.spawn(f"mage_{1 + index % 50}")
        for seconds in durations(index):
            neighbour.apply_effect("neighbourly", params={"seconds": seconds})
    for attribute in ("Health", "Mana"):
        neighbour.on_attribute(attribute, lambda change: None)
    neighbour.on_tag("School", lambda change: None)
    return world
