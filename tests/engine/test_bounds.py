"""A base under bounds that move: within an operation, on spawning, and keeping a share."""

import pytest

import gas
from tests.scene import content, effect, scene

FORTIFY = effect("fortify", "add = 50", attribute="MaxHealth")
OFF, ON = '{ remove = "fortify" }', '{ apply = "fortify" }'


def with_attributes(attributes, rules="", **values):
    """A world with one unit, whose set has these further attributes or keys."""
    own = '[actors.own]\nattribute_sets = ["Own"]\n[attribute_sets.Own]\nextends = "Stats"\n'
    world = gas.World(content(own + attributes + "\n" + rules))
    return world, world.spawn("own", values)


def health_after(*tasks, rules=""):
    """An actor at 140/150 runs one task list."""
    listed = ", ".join(task if task[0] == "{" else f'"owner.Health {task}"' for task in tasks)
    _, unit = scene(FORTIFY + rules + f"[abilities.go]\ntasks = [{listed}]")
    unit.apply_effect("fortify")
    unit.set_base("Health", 140)
    unit.activate("go")
    assert unit.base("Health") == unit["Health"]
    return unit["Health"]


@pytest.mark.parametrize(
    "tasks, health",
    [
        ((OFF, ON), 140),
        ((OFF, "-= 10", ON), 130),
        ((OFF, "+= 1", ON), 140),
        ((OFF, "-= 10"), 90),
        ((OFF, "-= 120"), 0),
        (("+= 50", "-= 30"), 120),
        ((OFF, "-= 10", ON, OFF, "-= 10", ON), 120),
        ((OFF, "-= 30", "+= 10", ON), 120),
        ((OFF, "-= 120", ON), 20),
        ((OFF, "-= 200", ON), 0),
        ((OFF, "= 30", ON), 30),
        ((OFF, "= owner.MaxHealth", ON), 140),
        ((OFF, "-= 10", ON, ON), 130),
    ],
)
def test_a_maximum_that_comes_back_within_an_operation_costs_nothing(tasks, health):
    assert health_after(*tasks) == health


def test_a_maximum_that_comes_part_of_the_way_back_returns_that_much():
    small = effect("small", "add = 10", attribute="MaxHealth")
    assert health_after(OFF, "-= 10", '{ apply = "small" }', rules=small) == 100
    assert health_after(OFF, "-= 10", '{ apply = "small" }', ON, rules=small) == 130


@pytest.mark.parametrize("last, lost", [(ON, 10), (OFF, 50)])
def test_triggers_hear_a_cut_only_if_it_stands(last, lost):
    _, unit = scene(
        FORTIFY
        + f"""
        [abilities.go]
        tasks = [{OFF}, "owner.Health -= 10", {last}]
        [effects.tally]
        duration = "infinite"
        [[effects.tally.triggers]]
        after = "Gas.Attribute.Changed.Health"
        do = ["owner.X += max(-event.delta, 0)", "owner.Gold += max(event.delta, 0)"]
        """
    )
    unit.apply_effect("fortify")
    unit.set_base("Health", 140)
    unit.apply_effect("tally")
    unit.activate("go")
    assert (unit["X"], unit["Gold"]) == (lost, 0)


def test_what_was_cut_is_gone_once_the_operation_ends():
    _, unit = scene(FORTIFY)
    buff = unit.apply_effect("fortify")
    unit.set_base("Health", 140)
    unit.remove_effect(buff)
    unit.apply_effect("fortify")
    assert unit["Health"] == 100


def test_swapping_a_ring_for_a_better_one_costs_no_health_and_is_one_change():
    _, unit = scene(FORTIFY + effect("better", "add = 60", attribute="MaxHealth"))
    unit.equip("ring", ["fortify"])
    unit.set_base("Health", 150)
    heard = []
    for name in ("Health", "MaxHealth"):
        unit.on_attribute(name, lambda each: heard.append((each.attribute, each.old, each.new)))
    unit.equip("ring", ["better"])
    assert (unit["Health"], heard) == (150, [("MaxHealth", 150, 160)])


def test_a_batch_is_one_operation():
    world, unit = scene(FORTIFY + effect("better", "add = 60", attribute="MaxHealth"))
    unit.apply_effect("fortify")
    unit.set_base("Health", 150)
    with world.batch():
        unit.remove_effect("fortify")
        unit.apply_effect("better")
    assert (unit["Health"], unit["MaxHealth"]) == (150, 160)


def test_a_minimum_that_goes_back_within_an_operation_gives_nothing():
    go = '[abilities.go]\ntasks = ["owner.X = 20", "owner.Heat += 3", "owner.X = 0"]'
    _, unit = with_attributes('Heat = { initial = 5, min = "X" }', go)
    unit.grant_ability("go")
    unit.activate("go")
    assert unit["Heat"] == 8


STARTING = (
    effect("hardy", "add = 200", attribute="MaxHealth")
    + effect("frail", "add = -50", attribute="MaxHealth")
    + effect("vigorous", "add = 20", attribute="Vigor", duration=None)
    + effect("wound", "add = -10", attribute="Health", duration=None)
    + effect("dying", "override = 1", attribute="Health", duration=None)
    + effect("cut", "add = 200", attribute="MaxHealth", more='on_apply = ["owner.Health -= 10"]')
    + """
    [abilities.tough]
    passive = true
    tasks = [{ apply = "hardy" }]
    """
)


def spawned(keys, more="", **attributes):
    rules = STARTING + f'[actors.boss]\nattribute_sets = ["Stats", "More"]\n{keys}\n'
    rules += f"[attribute_sets.More]\n{more}"
    return gas.World(content(rules)).spawn("boss", attributes)


@pytest.mark.parametrize(
    "keys, health, most",
    [
        ('effects = ["hardy"]', 300, 300),
        ('effects = ["vigorous"]', 300, 300),
        ('equipped = { ring = ["hardy"] }', 300, 300),
        ('abilities = ["tough"]', 300, 300),
        ('effects = ["frail"]', 50, 50),
        ('effects = ["frail", "hardy"]', 250, 250),
        ('effects = ["wound", "hardy"]', 290, 300),
        ('effects = ["hardy", "wound"]', 290, 300),
        ('effects = ["cut"]', 290, 300),
        ('effects = ["dying", "hardy"]', 1, 300),
        ('effects = ["hardy"]\nattributes = { Health = 250 }', 250, 300),
    ],
)
def test_an_initial_value_counts_what_the_actor_starts_with(keys, health, most):
    boss = spawned(keys)
    assert (boss["Health"], boss["MaxHealth"]) == (health, most)


def test_a_given_value_is_bounded_by_the_maximum_that_starting_effects_leave():
    assert spawned('effects = ["hardy"]', Health=250)["Health"] == 250
    assert spawned('effects = ["hardy"]', Health=60)["Health"] == 60
    assert spawned('effects = ["wound"]', Health=250)["Health"] == 90


def test_an_initial_value_with_no_bounds_follows_too_and_rolls_once():
    more = """
    Shield = { initial = "MaxHealth / 2" }
    Luck = { initial = "MaxHealth + roll('1d1000')" }
    """
    plain, hardy = spawned("", more), spawned('effects = ["hardy"]', more)
    assert (plain["Shield"], hardy["Shield"]) == (50, 150)
    assert hardy["Luck"] == plain["Luck"] + 200


def test_filling_health_on_spawning_is_no_heal():
    watchful = """
    [effects.watchful]
    duration = "infinite"
    triggers = [{ after = "Gas.Attribute.Changed.Health", do = ["owner.X += event.delta"] }]
    """
    assert spawned('effects = ["watchful", "hardy"]', watchful)["X"] == 0
    assert spawned('effects = ["watchful", "hardy", "wound", "hardy"]', watchful)["X"] == -10


def test_a_buff_given_just_after_a_summon_does_not_heal_it():
    world, unit = scene(
        STARTING
        + """
        [actors.pet]
        attribute_sets = ["Stats"]
        effects = ["hardy"]
        [abilities.call]
        tasks = [{ spawn = "pet", into = "pet" }, { apply = "hardy", on = "pet" }]
        """
    )
    unit.activate("call")
    assert (world.actors[1]["Health"], world.actors[1]["MaxHealth"]) == (300, 500)


SHARING = "Health = { keeps_share = true }\n" + effect(
    "giant", "percent = 100", attribute="MaxHealth", duration=5
)


def test_health_keeps_its_share_of_a_maximum_that_moves():
    world, unit = with_attributes(SHARING, Health=60)
    unit.apply_effect("giant")
    assert (unit["Health"], unit["MaxHealth"]) == (120, 200)
    world.tick(5)
    assert (unit["Health"], unit["MaxHealth"]) == (60, 100)


def test_the_share_is_kept_after_a_restore_and_after_a_save():
    world, unit = with_attributes(SHARING, Health=60)
    before = world.snapshot()
    unit.apply_effect("giant")
    world.restore(before)
    unit.apply_effect("giant")
    loaded = gas.World.from_data(world.to_data(), world.content)
    for each in (world, loaded):
        each.tick(5)
        assert each[unit.id]["Health"] == 60


def test_full_health_stays_exactly_full():
    _, unit = with_attributes(SHARING)
    for vigor in (0.1, 7.3, 1 / 3, 11.7):
        unit.set_base("Vigor", vigor)
        assert unit["Health"] == unit["MaxHealth"]


def test_a_share_needs_a_maximum():
    with pytest.raises(gas.ContentError, match="only a stored attribute with a `max`"):
        with_attributes("Mana = { keeps_share = true }")
