"""A swordsman's moveset, and a way to play timed inputs against it at any frame rate."""

from functools import cache

import gas

COMMANDS = """
[commands]
L = { priority = 10 }
H = { priority = 10 }
S = { priority = 20 }
D = { priority = 30 }
"""

RULES = """
[tags]
Stunned = ""
Invulnerable = ""
Attacking = ""
Close = "Attacks connect."
Mirrored = ""

[attribute_sets.Body]
Health = 1000
Stamina = { initial = 100, min = 0 }

[effects.stun]
params = ["frames"]
duration = "frames / 60"
grants = ["Stunned"]
on_apply = [{ flush = true }]

[effects.hit_stop]
params = ["frames"]
duration = "frames / 60"
clock_rate = 0

[effects.blow]
blocked_by = ["Invulnerable"]
modifiers = [{ attribute = "Health", add = -1 }]

[abilities.action]
blocked_by = ["Stunned", "Attacking"]
interrupted_by = ["Stunned"]
grants = ["Attacking"]

[abilities.L1]
extends = "action"
vars = { contact = false, speed = 1 }
tasks = [{ play = "L1", rate = "speed" }]

[montages.L1]
length = 30
windows = [
  { name = "hit", frames = [6, 9], on_open = ["contact = has(owner, 'Close')"] },
  { name = "buffer", frames = [4, 30], accepts = ["L", "H"] },
  { name = "combo", frames = [14, 24] },
  { name = "dodge", frames = [9, 30] },
  { name = "special", frames = [6, 14] },
]

[abilities.L2]
extends = "action"
tasks = [{ play = "L2" }]

[montages.L2]
length = 32
windows = [
  { name = "hit", frames = [7, 10] },
  { name = "buffer", frames = [4, 32], accepts = ["L", "H"] },
  { name = "combo", frames = [16, 26] },
  { name = "dodge", frames = [10, 32] },
]

[abilities.Dodge]
extends = "action"
cost = { Stamina = 20 }
tasks = [{ play = "Dodge" }]

[montages.Dodge]
length = 24
windows = [
  { name = "buffer", frames = [12, 24], accepts = ["L", "H"] },
  { name = "invulnerable", frames = [2, 14], grants = ["Invulnerable"] },
]
""" + "".join(
    f"""
[abilities.{name}]
extends = "action"
tasks = [{{ play = "{name}" }}]

[montages.{name}]
length = {length}
windows = [
  {{ name = "hit", frames = {hit} }},
  {{ name = "buffer", frames = [{buffer}, {length}], accepts = ["L", "H"] }},
]
"""
    for name, length, hit, buffer in [
        ("L3", 40, [10, 14], 4),
        ("Heavy", 48, [20, 24], 0),
        ("Finisher", 44, [12, 16], 4),
        ("Special", 36, [8, 12], 4),
    ]
)

ROUTES = """
  { from = "idle", command = "L", to = "L1" },
  { from = "idle", command = "H", to = "Heavy" },
  { from = "idle", command = "S", to = "Special" },
  { from = "idle", command = "D", to = "Dodge" },
  { from = "L1", window = "combo", command = "L", to = "L2" },
  { from = "L1", window = "combo", command = "H", to = "Finisher" },
  { from = "L2", window = "combo", command = "L", to = "L3" },
  { window = "dodge", command = "D", to = "Dodge" },
  { from = "L1", window = "special", command = "S", to = "Special", if = "contact" },
"""
ABILITIES = ["L1", "L2", "L3", "Heavy", "Finisher", "Special", "Dodge"]


@cache
def content(more="", routes="", abilities=(), moveset="", commands=COMMANDS):
    actor = f"""
[movesets.sword]
{moveset}
routes = [{ROUTES}{routes}]

[actors.fighter]
attribute_sets = ["Body"]
abilities = {[*ABILITIES, *abilities]}
moveset = "sword"
"""
    return gas.loads(commands + RULES + actor + more)


def frame(seconds):
    return round(seconds * 60, 6)


class Bout:
    """Inputs are `L@5` (press), `^L@5` (release), or `(5, function of the fighter)`."""

    def __init__(self, hertz, pack=None, **attributes):
        self.hertz = hertz
        self.world = gas.World(pack or content())
        self.fighter = self.world.spawn("fighter", attributes)
        self.trace = self.world.trace()

    def to(self, goal):
        """Reach a frame in whole ticks where they fit, or with no rate in one call."""
        world = self.world
        while self.hertz and frame(world.now + 1 / self.hertz) <= goal:
            world.tick(1 / self.hertz)
        if frame(world.now) < goal:
            world.tick((goal - frame(world.now)) / 60)

    def do(self, what):
        if callable(what):
            what(self.fighter)
        elif what.startswith("^"):
            self.fighter.buffer.release(what[1:])
        else:
            self.fighter.buffer.press(what)

    def play(self, *inputs, until=150):
        for at, what in timed(*inputs):
            self.to(at)
            self.do(what)
        self.to(until)
        return self

    def _abilities(self, kind):
        changes = self.trace.of(gas.AbilityChange)
        return [f"{each.ability}@{frame(each.time):g}" for each in changes if each.kind == kind]

    @property
    def starts(self):
        return " ".join(self._abilities("activated"))

    @property
    def ends(self):
        return " ".join(self._abilities("ended"))

    @property
    def lost(self):
        """The outcomes of the presses that did not start."""
        return ", ".join(
            f"{each.command} {each.outcome}@{frame(each.time):g}"
            for each in self.trace.of(gas.CommandChange)
            if each.outcome not in (None, "started")
        )

    def windows(self, ability, name):
        return [
            (each.kind, frame(each.time), each.reason)
            for each in self.trace.of(gas.MontageChange)
            if (each.ability, each.name) == (ability, name)
        ]


def timed(*inputs):
    steps = []
    for each in inputs:
        words = [word.split("@") for word in each.split()] if isinstance(each, str) else []
        steps += [(float(at), what) for what, at in words] or [each]
    return sorted(steps, key=lambda step: step[0])


def applying(effect, frames):
    return lambda fighter: fighter.apply_effect(effect, params={"frames": frames})
