"""Large numbers of effects on one actor, against plain lists."""

import random

import gas
from tests.scene import effect, scene

RULES = (
    effect("a", "add = 1", duration='"level"', more='tags = ["Buff"]')
    + effect("b", "add = 1", duration='"level"')
    + effect(
        "best",
        duration='"level"',
        more='vars = { size = 0 }\nstrongest = { by = "size", count = 2 }',
    )
    + effect("counter", "add = \"count(owner, 'Buff')\"", attribute="Gold")
)


def test_they_stay_in_order_and_ranked_through_removal_undo_and_saves():
    rng = random.Random(1)
    world, unit = scene(RULES)
    handles, marks = [unit.apply_effect("counter")], []
    for turn in range(1500):
        roll = rng.random()
        if roll < (0.75 if turn % 500 < 300 else 0.1):
            name = rng.choice(["a", "b", "best"])
            params = {"size": rng.randint(1, 9)} if name == "best" else None
            handles.append(unit.apply_effect(name, level=rng.randint(1, 60), params=params))
        elif roll < 0.9 and len(unit.effects) > 1:
            picked = rng.choice(unit.effects[1:])
            if picked.name == "best" and roll > 0.85:
                picked.set_var("size", rng.randint(1, 9))
            else:
                unit.remove_effect(picked)
        elif roll < 0.97:
            world.tick(1)
        elif roll < 0.985 or not marks:
            marks = [*marks[-1:], world.snapshot()]
        else:
            world.restore(rng.choice(marks))
        live = tuple(sorted((each for each in handles if each.active), key=lambda each: each.id))
        assert unit.effects == live
        buffs = tuple(each for each in live if each.name == "a")
        assert unit.find_effects("Buff") == unit.find_effects("a") == buffs
        assert unit["Gold"] == len(buffs)
        rivals = sorted(unit.find_effects("best"), key=lambda each: -each.vars["size"])
        assert [not each.inhibited for each in rivals] == [i < 2 for i in range(len(rivals))]
        if turn % 250 == 0:
            loaded = gas.World.from_data(world.to_data(), world.content)
            assert loaded.checksum() == world.checksum()


def test_an_effect_that_binds_to_many_actors_lets_go_of_each():
    binds = 'on_apply = [{ each = "actors()", do = [{ apply = "b", level = 9, bound = true }] }]'
    world, unit = scene(RULES + effect("banner", more=binds))
    others = [world.spawn("unit") for _ in range(300)]
    banner = unit.apply_effect("banner")
    others[7].remove_effect("b")
    assert sum(each["X"] for each in others) == 299
    unit.remove_effect(banner)
    assert not any(each.effects for each in world.actors)


def test_bound_effects_end_in_the_order_that_they_were_bound():
    binds = 'on_apply = [{ apply = "new", bound = true }, { apply = "old", bound = true }]'
    rules = effect("old", more="stacking = { limit = 2 }") + effect("new") + effect("e", more=binds)
    world, unit = scene(rules)
    unit.apply_effect("old")
    unit.apply_effect("e")
    world, heard = gas.World.from_data(world.to_data(), world.content), []
    world.on_effect(lambda change: heard.append(change.effect))
    world[1].remove_effect("e")
    assert heard == ["e", "new", "old"]
