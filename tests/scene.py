"""A small pack that rules can be added to, and ways to watch what it does."""

import gas

TAGS = """
Status.Burn.Severe Elem.Fire Size.Big Team S.A S.B Stunned Silenced Buffed Wet Dry Key.Str Key.Dex
Debuff.Poison Debuff.Slow Buff.Haste Damage.Fire.Big Damage.Ice Cue.Hit.Fire Cue.Hit.Ice Cue.Heal
Cue.Glow Ab.Aim Ab.Shoot Dashing Busy Hit.Head Cooldown.Global Ping
""".split()

BASE = """
[attribute_sets.Stats]
Vigor = 5
MaxHealth = "50 + 10 * Vigor"
Health = { initial = "MaxHealth", min = 0, max = "MaxHealth" }
Mana = { initial = 100, min = 0 }
Speed = 600
Armor = 0
Power = 5
Strength = 10
Dexterity = 10
Gold = 0
X = 0

[events.Harm]
params = ["amount"]
do = ["target.Health -= event.amount"]

[actors.unit]
attribute_sets = ["Stats"]
"""


def content(rules="", **options):
    tags = "[tags]\n" + "".join(f'"{tag}" = ""\n' for tag in TAGS)
    return gas.loads(tags + BASE, rules, **options)


def scene(rules="", host=None, seed=0, **attributes):
    """A world with one unit, which has every ability in `rules`."""
    world = gas.World(content(rules), seed=seed, host=host)
    unit = world.spawn("unit", attributes)
    for name in world.content.abilities:
        unit.grant_ability(name)
    return world, unit


def effect(name, *modifiers, attribute="X", duration='"infinite"', more=""):
    """An effect's TOML. Each modifier is written as `add = 5`."""
    listed = ", ".join(f'{{ attribute = "{attribute}", {each} }}' for each in modifiers)
    lasts = "" if duration is None else f"duration = {duration}\n"
    return f"[effects.{name}]\n{lasts}modifiers = [{listed}]\n{more}\n"


def readings(world, read, *times):
    """What `read()` gives at each of these times."""
    results = []
    for time in times:
        world.advance_to(time)
        results.append(read())
    return results


def ends(world):
    """A list that fills with (time, name, reason) as effects and abilities end."""
    log = []

    def note(change, name):
        if change.kind == "ended":
            log.append((change.time, name, change.reason))

    world.on_effect(lambda change: note(change, change.effect))
    world.on_ability(lambda change: note(change, change.ability))
    return log
