"""A small pack with a combo, a buff, a wound and a shield, and one fight under it."""

import gas

RULES = """
[tags]
"Command.Light" = ""
"Damage.Fire" = ""
"State.Burning" = ""
"State.Wet" = ""

[attribute_sets.Stats]
Health = { initial = 200, min = 0, max = 200 }
Power = 10
Damage = { meta = "Event.Hit" }

[events."Event.Hit"]
params = ["amount"]
do = ["target.Health -= event.amount"]

[effects.cut]
modifiers = [{ attribute = "Damage", add = "2 * source.Power" }]

[effects.might]
description = "Strength for a while."
duration = 2
modifiers = [{ attribute = "Power", add = 5 }]

[effects.ring]
duration = "infinite"

[effects.burn]
tags = ["Damage.Fire"]
duration = 3
period = 1
stacking = { limit = 3 }
active_while = { none = ["State.Wet"] }
grants = ["State.Burning"]
tick_modifiers = [{ attribute = "Damage", add = 3 }]

[abilities.ignite]
cooldown = 4
tasks = [{ apply = "burn" }, { apply = "burn" }]

[abilities.mend]
tasks = ["owner.Health += 7"]

[abilities.jab]
tasks = [{ play = "jab" }]

[abilities.cross]
extends = "jab"

[montages.jab]
length = 60
windows = [
  { name = "hit", frames = [12, 18], on_open = [{ apply = "cut" }] },
  { name = "combo", frames = [30, 48] },
]

[commands."Command.Light"]
ttl = 0.2

[movesets.fists]
routes = [
  { from = "idle", command = "Command.Light", to = "jab" },
  { from = "jab", window = "combo", command = "Command.Light", to = "cross" },
]

[actors.hero]
attribute_sets = ["Stats"]
abilities = ["jab", "cross", "ignite"]
moveset = "fists"

[actors.orc]
attribute_sets = ["Stats"]
abilities = ["mend"]
"""


def line_of(text):
    return RULES.splitlines().index(text) + 1


def new_world(folder):
    (folder / "rules.toml").write_text(RULES)
    world = gas.World(gas.load(folder / "rules.toml"))
    return world, world.spawn("hero"), world.spawn("orc")


def play(world):
    """Yields the time after each thing that happens, for those who want to ask about it."""
    hero, orc = world.actors[:2]

    def light():
        hero.buffer.press("Command.Light", orc)

    script = {
        0.5: lambda: (hero.apply_effect("might"), hero.equip("finger", ["ring"])),
        1.0: light,  # A jab, which lands at 1.2 for 30.
        1.25: light,  # Too early: it expires at 1.45, and the combo opens at 1.5.
        1.35: tuple,
        2.5: lambda: hero.activate("ignite", orc),  # Two stacks, which tick at 3.5 for 6.
        3.0: light,  # A jab without might, which lands at 3.2 for 20.
        4.0: lambda: orc.tags.add("State.Wet"),
        5.0: lambda: orc.activate("mend"),
        6.0: tuple,
    }
    for time, act in script.items():
        world.advance_to(time)
        act()
        yield time
