"""A small game, and patches of it."""

import gas

GAME = """
[tags]
"State.Burning" = ""
"State.Stunned" = ""
"Team.Red" = ""
"Cue.Burn" = ""

[attribute_sets.Vitals]
MaxHealth = 100
Health = { initial = "MaxHealth", min = 0, max = "MaxHealth" }
Mana = { initial = 100, min = 0, max = 100 }
Armor = 5

[effects.hit]
modifiers = [{ attribute = "Health", add = -30 }]

[effects.burn]
duration = 6
period = 2
tick_modifiers = [{ attribute = "Health", add = -4 }]
grants = ["State.Burning"]
stacking = { limit = 3 }
cues = ["Cue.Burn"]

[effects.ward]
duration = 10
modifiers = [{ attribute = "Armor", add = 10 }]

[effects.link]
duration = "infinite"
modifiers = [{ attribute = "Armor", add = "source.Mana / 10" }]

[abilities.fireball]
interrupted_by = ["State.Stunned"]
cost = { Mana = 30 }
cooldown = 5
tasks = [{ wait = 0.5 }, { apply = "hit" }]

[abilities.guard]
tasks = [{ apply = "link", bound = true }, { wait = 9 }]

[actors.mage]
attribute_sets = ["Vitals"]
grants = ["Team.Red"]
abilities = ["fireball", "guard"]

[actors.ogre]
attribute_sets = ["Vitals"]
"""
CONTENT = gas.loads(GAME)


def patched(*swaps, add=""):
    """The game with each `old, new` pair of texts swapped, and more definitions added."""
    text = GAME
    for old, new in zip(swaps[::2], swaps[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return gas.loads(text + add)


def without(name):
    """The swap that removes a definition."""
    start = GAME.index(f"[{name}]")
    return GAME[start : (GAME + "\n").index("\n\n", start)], ""


def fight(content=CONTENT):
    """At 1.25 s: the ogre burns and is warded, and the mage is halfway through a fireball."""
    world = gas.World(content, seed=7)
    mage, ogre = world.spawn("mage"), world.spawn("ogre")
    ogre.apply_effect("burn", source=mage)
    ogre.apply_effect("ward")
    world.tick(1)
    mage.activate("fireball", target=ogre)
    world.tick(0.25)
    return world, mage, ogre
