"""A small game for the tests of batches, previews, resimulation and interrupts."""

import tomllib

import gas

RULES = """
tags = { "Cue.Hit" = "", "Cue.Burn" = "", "Cue.Flash" = "", "State.Guard" = "", "Event.Hit" = "" }
host.force = { params = ["actor"], returns = "number" }

[attribute_sets.Stats]
MaxHealth = 100
Health = { initial = "MaxHealth", max = "MaxHealth" }
Power = 10

[effects]
ring = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", add = 50 }] }
band = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", add = 60 }] }
hit = { modifiers = [{ attribute = "Health", add = -30 }], cues = ["Cue.Hit"] }
rolled = { modifiers = [{ attribute = "Health", add = "-(roll('2d6') + source.Power)" }] }
shove = { modifiers = [{ attribute = "Health", add = "-force(source)" }] }
guard = { duration = 0.5, grants = ["State.Guard"] }
flash = { duration = 0.05, cues = ["Cue.Flash"] }
freeze = { duration = 0.25, clock_rate = 0 }

[effects.burn]
duration = 6
period = 2
tick_modifiers = [{ attribute = "Health", add = -4 }]
stacking = { limit = 3 }
cues = ["Cue.Burn"]

[effects.drain]
duration = "infinite"
period = 1
tick_modifiers = [{ attribute = "Health", add = "-force(owner)" }]

[abilities.jab]
cooldown = 0.75
tasks = [
  { wait = 0.25 },
  { if = "not has(target, 'State.Guard')", do = [{ apply = "hit" }, { apply = "flash" }] },
]

[actors.unit]
attribute_sets = ["Stats"]
abilities = ["jab"]
"""

CONTENT = gas.load(tomllib.loads(RULES))


def duel(force=lambda actor: 5, **attributes):
    world = gas.World(CONTENT, seed=7, host={"force": force})
    return world, world.spawn("unit", attributes), world.spawn("unit", attributes)


def lasting_cues(world):
    """A list of (tag, phase) for each start and stop, and the set of the cues that are playing."""
    heard, playing = [], set()

    class Shown(gas.LastingCue):
        def start(self, cue):
            playing.add(self)
            heard.append((cue.tag, "start"))

        def stop(self, cue):
            playing.remove(self)
            heard.append((cue.tag, "stop"))

    world.on_lasting_cue("Cue", Shown)
    return heard, playing
