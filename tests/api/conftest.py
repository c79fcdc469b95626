import pytest

import gas

RULES = """
[tags]
"State.Stunned" = ""
"State.Burning" = ""
"Debuff.Fire" = ""
"Spell.Fire" = ""
"Cue.Hit.Fire" = ""
"Cue.Burn" = ""
"Cue.Channel" = ""

[attribute_sets.Vitals]
Vigor = 5
MaxHealth = "50 + 10 * Vigor"
Health = { initial = "MaxHealth", min = 0, max = "MaxHealth" }
Mana = 100
Power = 20
Damage = { meta = "Event.Damage" }

[clocks]
turn = {}
round = { scope = "world" }

[events."Event.Damage"]
params = ["amount"]
do = ["target.Health -= event.amount"]

[effects.hit]
vars = { amount = 10 }
tags = ["Spell.Fire"]
modifiers = [{ attribute = "Damage", add = "amount" }]
cues = ["Cue.Hit.Fire"]

[effects.burn]
duration = 6
period = 2
tags = ["Debuff.Fire"]
grants = ["State.Burning"]
tick_modifiers = [{ attribute = "Damage", add = 5 }]
stacking = { limit = 3 }
cues = ["Cue.Burn"]

[effects.might]
duration = 10
active_while = { none = ["State.Stunned"] }
modifiers = [{ attribute = "Power", add = "10 * level" }]

[effects.stun]
duration = 2
grants = ["State.Stunned"]

[effects.aura]
duration = "infinite"
cues = ["Cue.Burn"]

[effects.divide]
params = ["by"]
on_apply = ["target.Health -= roll('1d6')", "target.Mana = 100 / by"]

[effects.ward]
duration = 10
triggers = [{ before = "Event.Damage", do = [{ cancel = "event" }] }]

[abilities.fireball]
tags = ["Spell.Fire"]
blocked_by = ["State.Stunned"]
cost = { Mana = 30 }
cooldown = 5
tasks = [{ wait = 0.5 }, { apply = "hit" }]

[abilities.channel]
cues = ["Cue.Channel"]
tasks = [{ wait = { release = true } }, "owner.Mana += waited"]

[abilities.aim]
tasks = [{ wait = { target = true } }, { each = "targets", do = [{ apply = "hit" }] }]

[abilities.dash]
cooldown = { time = 4, charges = 2 }

[actors.mage]
attribute_sets = ["Vitals"]
abilities = ["fireball", "channel", "aim", "dash"]
"""


@pytest.fixture(scope="session")
def content():
    return gas.loads(RULES)


@pytest.fixture
def make_world():
    """A world with more rules than the usual ones."""

    def make(more, tasks=(), **options):
        return gas.World(gas.loads(RULES, more, tasks=tasks), **options)

    return make


@pytest.fixture
def world(content):
    return gas.World(content, seed=1)


@pytest.fixture
def mage(world):
    return world.spawn("mage")


@pytest.fixture
def foe(world, mage):
    return world.spawn("mage")
