"""One effect changing how fast its holder's other effects run."""

import pytest

import gas
from tests.engine.twins import play_twins
from tests.net.table import Table
from tests.scene import content, effect, ends, scene

POISON = effect(
    "poison",
    duration=8,
    more='tags = ["Debuff.Poison"]\nperiod = 2\non_tick = ["owner.X += 1"]',
)


def steering(rate, of='"Debuff"', more="", duration='"infinite"'):
    keys = f"effect_rates = [{{ of = {of}, rate = {rate} }}]\n{more}"
    return effect("steer", duration=duration, more=keys)


def test_it_hurries_the_effects_that_it_picks_while_it_lasts():
    world, unit = scene(POISON + steering(2, duration=3) + effect("other", duration=8))
    log = ends(world)
    for name in ("poison", "other", "steer"):
        unit.apply_effect(name)
    world.tick(3)
    assert unit["X"] == 3
    world.tick(9)
    assert log == [(3, "steer", "expired"), (5, "poison", "expired"), (8, "other", "expired")]


def test_factors_multiply_with_each_other_and_with_an_effects_own_rate():
    _, unit = scene(POISON + "rate = 3\n" + steering(0.5))
    first, poison, _ = map(unit.apply_effect, ("steer", "poison", "steer"))
    assert poison.rate == 0.75
    unit.remove_effect(first)
    assert "at rate 1.5, rate x 0.5 from steer" in str(unit.explain("poison"))


def test_the_factor_is_live_and_stops_while_its_effect_is_inhibited():
    more = 'vars = { k = 1 }\nstacking = { limit = 2 }\nactive_while = { none = ["Wet"] }'
    _, unit = scene(POISON + steering('"k * stacks * level + owner.Armor"', more=more))
    poison, steer = unit.apply_effect("poison"), unit.apply_effect("steer")
    changes = [
        lambda: steer.set_var("k", 2),
        lambda: unit.apply_effect("steer", params={"k": 2}),
        lambda: steer.set_level(2),
        lambda: unit.set_base("Armor", 1),
        lambda: unit.tags.add("Wet"),
        lambda: unit.tags.remove("Wet"),
    ]
    assert [(change(), poison.rate)[1] for change in changes] == [2, 4, 8, 9, 1, 9]


def test_it_can_pick_one_sources_effects_and_never_picks_itself():
    of = '{ tags = ["Debuff"], source = "source" }'
    world, unit = scene(POISON + steering(0, of, 'tags = ["Debuff"]', duration=1))
    rogue = world.spawn("unit")
    own, other = unit.apply_effect("poison", source=rogue), unit.apply_effect("poison")
    unit.apply_effect("steer", source=rogue)
    world.tick(3)
    assert (own.remaining, other.remaining) == (6, 5)


def test_an_effect_with_only_modifiers_is_steered_too_and_a_formula_can_pick_it():
    rules = effect("buff", "add = 1", duration=2) + steering(0.5, '"what"', 'params = ["what"]')
    world, unit = scene(rules)
    buff = unit.apply_effect("buff")
    unit.apply_effect("steer", params={"what": "buff"})
    world.tick(3)
    assert buff.remaining == 0.5


def test_it_holds_across_saves_snapshots_and_replays(tmp_path):
    steps = [
        lambda world: (world[1].apply_effect("poison"), world[1].apply_effect("steer")),
        lambda world: (world.tick(1), world[1].set_base("Power", 2)),
        lambda world: world.tick(1),
        lambda world: world.tick(2),
    ]
    rules = POISON + steering('"owner.Power / 10"', duration=3)
    assert play_twins(rules, steps, tmp_path)[1].effects[0].remaining == 6.1


def test_a_patch_can_add_and_drop_it():
    plain = POISON + effect("steer")
    world, unit = scene(plain)
    poison, _ = unit.apply_effect("poison"), unit.apply_effect("steer")
    for rules in (POISON + steering(3), plain):
        world.reload(content(rules))
        world.tick(1)
    assert poison.remaining == 4


def test_a_client_predicts_it():
    cast = '[abilities.cast]\ntasks = [{ apply = "poison" }, { apply = "steer" }]\n'
    mage = '[actors.mage]\nextends = "unit"\nabilities = ["cast"]\n'
    table = Table(content(POISON + steering(2, duration=2) + cast + mage))
    ann, _ = table.pair()
    table.run(1)
    ann.client.activate(ann.me, "cast")
    assert ann.me.effects[0].rate == 2
    table.run(3)
    assert (ann.me.effects[0].rate, ann.me["X"], ann.real["X"]) == (1, 2, 2)


@pytest.mark.parametrize(
    "rules, message",
    [
        (steering(-1), "a rate must be from 0"),
        (steering('"elapsed"'), "this is live"),
        (steering(2, '"Debuf"'), "Debuff"),
        (steering(2, '"steer"'), "has a timed `duration` or a `period`"),
        (steering(2, duration=None), "`effect_rates` needs a `duration`"),
    ],
)
def test_a_misuse_is_a_load_error(rules, message):
    with pytest.raises(gas.ContentError, match=message) as caught:
        content(POISON + rules)
    assert len(caught.value.problems) == 1
