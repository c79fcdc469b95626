"""A despawned caster's modifiers keep their meaning when a patch moves them about."""

import pytest

import gas

LONG_BURN = {"of": "burn", "stat": "duration", "add": 5}
LONG_CHILL = {"of": "chill", "stat": "duration", "add": 20}
HOT_BURN = {"of": "burn", "stat": "level", "add": 1}


def rules(modifiers, burn="burn", **more):
    talent = {"duration": "infinite", "modifiers": modifiers}
    effects = {"talent": talent, burn: {"duration": 2}, "chill": {"duration": 2}}
    return gas.load({"effects": effects, "actors": {"unit": {}}, **more})


def patched(modifiers, content, by_reloading):
    """A victim, and the despawned caster that had the talent before the patch."""
    world = gas.World(rules(modifiers))
    caster, victim = world.spawn("unit"), world.spawn("unit")
    caster.apply_effect("talent")
    victim.apply_effect("chill", caster)
    world.despawn(caster)
    if by_reloading:
        world.reload(content)
    else:
        world = gas.World.from_data(world.to_data(), content)
    return world[victim.id], world[victim.id].effects[0].source


@pytest.mark.parametrize("by_reloading", [True, False])
@pytest.mark.parametrize(
    "old, new, burn, chill",
    [
        ([LONG_BURN], [HOT_BURN, LONG_BURN], 7, 2),
        ([LONG_BURN], [LONG_CHILL, LONG_BURN], 7, 2),
        ([LONG_BURN, LONG_CHILL], [LONG_CHILL, LONG_BURN], 7, 22),
        ([LONG_BURN, LONG_CHILL], [LONG_CHILL], 2, 22),
        ([LONG_BURN], [HOT_BURN], 2, 2),
        ([LONG_BURN], [], 2, 2),
    ],
)
def test_an_amount_stays_with_its_own_modifier(old, new, burn, chill, by_reloading):
    victim, caster = patched(old, rules(new), by_reloading)
    victim.apply_effect("burn", caster)
    victim.apply_effect("chill", caster)
    assert [(each.level, each.remaining) for each in victim.effects[1:]] == [(1, burn), (1, chill)]


@pytest.mark.parametrize("by_reloading", [True, False])
def test_a_modifier_follows_the_effect_that_it_names_to_a_new_name(by_reloading):
    content = rules([LONG_BURN | {"of": "blaze"}], "blaze", redirects={"burn": "blaze"})
    victim, caster = patched([LONG_BURN], content, by_reloading)
    victim.apply_effect("blaze", caster)
    assert victim.effects[1].remaining == 7


def test_a_caster_that_only_the_game_holds_follows_a_reload_too():
    world = gas.World(rules([LONG_BURN]))
    caster, victim = world.spawn("unit"), world.spawn("unit")
    caster.apply_effect("talent")
    world.despawn(caster)
    world.reload(rules([HOT_BURN, LONG_BURN]))
    victim.apply_effect("burn", caster)
    assert [(each.level, each.remaining) for each in victim.effects] == [(1, 7)]
