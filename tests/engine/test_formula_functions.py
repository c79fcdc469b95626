"""Angles, distances, attributes that an actor may lack, and tags without quotes."""

import pytest

import gas

STATS = """
[tags]
"Element.Fire" = ""
"Element.Ice" = ""
"Damage" = ""
"Cue.Launch" = ""
"Cue.Pop" = ""
[attribute_sets.Body]
Health = 100
[attribute_sets.Legs]
Speed = 10
[actors.unit]
attribute_sets = ["Body", "Legs"]
[actors.crate]
attribute_sets = ["Body"]
"""


def world_of(text):
    return gas.World(gas.loads(STATS, text))


def health_after(text, effect="it"):
    unit = world_of(text).spawn("unit")
    unit.apply_effect(effect)
    return unit["Health"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sin(radians(30))", 0.5),
        ("cos(radians(60))", 0.5),
        ("degrees(atan2(1, -1))", 135),
        ("hypot(3, 4)", 5),
        ("hypot(2, 3, 6)", 7),
        ("abs(atan2(3, 4)) < radians(45) and hypot(4, 3) <= 5", 1),
    ],
)
def test_angles_and_distances(formula, expected):
    text = f'[effects.it]\non_apply = ["target.Health = {formula}"]'
    assert health_after(text) == pytest.approx(expected, abs=1e-12)


def test_a_sum_adds_from_left_to_right_on_every_python():
    text = '[effects.it]\non_apply = ["target.Health = sum([0.1, 0.2, 0.3])"]'
    assert health_after(text) == 0.6000000000000001


def test_a_nova_slows_those_that_have_speed():
    world = world_of(
        """
        [effects.slow]
        duration = 3
        requires = "has_attribute(target, 'Speed')"
        modifiers = [{ attribute = "Speed", percent = -50 }]
        [effects.nova]
        on_apply = [{ each = "actors()", do = ["target.Health -= 5", { apply = "slow" }] }]
        """
    )
    crate, unit = world.spawn("crate"), world.spawn("unit")
    unit.apply_effect("nova")
    assert (crate["Health"], unit["Health"], unit["Speed"]) == (95, 95, 5)


RESIST = """
[effects.resist]
params = ["element"]
on_apply = ["target.Health = 1 if element == 'Element.Fire' else 2"]
"""


@pytest.mark.parametrize(
    "task",
    [
        '{ apply = "resist", params = { element = "Element.Fire" } }',
        '{ apply = "resist", params = { element = "element.fire" } }',
        '{ apply = "resist", params = { element = "\'Element.Fire\'" } }',
        '{ apply = "resist", params = { element = "kind" } }',
    ],
)
def test_a_tag_by_itself_needs_no_quotes_in_params_and_vars(task):
    text = f'[effects.it]\nvars = {{ kind = "Element.Fire" }}\non_apply = [{task}]'
    assert health_after(RESIST + text) == 1


def test_a_var_wins_over_a_tag_of_its_name():
    text = """
    [effects.it]
    vars = { Damage = 7, dealt = "Damage" }
    on_apply = ["target.Health -= dealt"]
    """
    assert health_after(text) == 93


def test_a_missing_local_is_not_taken_for_a_tag_in_another_case():
    with pytest.raises(gas.ContentError, match="unknown name 'damage'"):
        world_of('[effects.it]\nvars = { dealt = "damage" }')


@pytest.mark.parametrize("event", ["kind", "'Element.Fire' if level == 1 else 'Element.Ice'"])
def test_a_formula_can_name_the_event_to_wait_for(event):
    world = world_of(
        f"""
        [abilities.ward]
        vars = {{ kind = "Element.Fire" }}
        tasks = [{{ wait = {{ event = "{event}" }} }}, "owner.Health += 1"]
        """
    )
    unit = world.spawn("unit")
    unit.grant_ability("ward")
    unit.activate("ward")
    unit.emit("Element.Ice")
    unit.emit("Damage")
    assert unit["Health"] == 100
    unit.emit("Element.Fire")
    assert unit["Health"] == 101


def test_a_cue_plays_on_a_target_that_despawned_during_a_wait():
    world = world_of('[abilities.bolt]\ntasks = [{ wait = 0.5 }, { cue = "Cue.Launch" }]')
    hero, foe, played = world.spawn("unit"), world.spawn("unit"), []
    world.on_cue("Cue.Launch", played.append)
    hero.grant_ability("bolt")
    hero.activate("bolt", target=foe)
    world.despawn(foe)
    world.tick(0.5)
    assert [(cue.actor, cue.source, cue.time) for cue in played] == [(foe, hero, 0.5)]


def test_a_cue_plays_when_an_effect_ends_because_its_holder_despawned():
    world = world_of('[effects.it]\nduration = 9\non_end = [{ cue = "Cue.Pop" }]')
    unit, played = world.spawn("unit"), []
    world.on_cue("Cue.Pop", played.append)
    unit.apply_effect("it")
    world.despawn(unit)
    assert [cue.actor for cue in played] == [unit]


def test_a_tables_cell_may_be_a_list():
    text = """
    [tables.items]
    Sword = { Tags = ["element.fire"], Rolls = [3, 4] }
    [effects.it]
    on_apply = [
      "target.Health = sum(table('items', 'Sword', 'Rolls'))",
      "target.Health += 10 if has(table('items', 'Sword', 'Tags'), 'Element')",
    ]
    """
    assert health_after(text) == 17


def test_a_wait_for_a_chosen_event_survives_a_save(tmp_path):
    world = world_of(
        """
        [abilities.ward]
        params = ["kind"]
        tasks = [{ wait = { event = "kind" } }, "owner.Health += 1"]
        """
    )
    unit = world.spawn("unit")
    unit.grant_ability("ward")
    unit.activate("ward", params={"kind": "Element.Ice"})
    world.save(tmp_path / "fight.json")
    [unit] = gas.World.load(tmp_path / "fight.json", world.content).actors
    unit.emit("Element.Fire")
    assert unit["Health"] == 100
    unit.emit("Element.Ice")
    assert unit["Health"] == 101


@pytest.mark.parametrize(
    "tasks",
    [
        '"x = 5", "x = true if level == 1", "event.seen = x + x"',
        '"x = 5", { repeat = 2, do = ["event.seen = x + x", "x = true"] }',
        '{ repeat = 2, as = "n", do = ["x = 5 if n == 0", "event.seen = x + x", "x = true"] }',
        '"x = 5", { apply = "nothing", into = "x" }, "event.seen = x + x"',
    ],
)
def test_a_local_that_stops_being_a_number_is_still_converted(tasks):
    world = world_of(
        f"""
        [effects.nothing]
        [events.Probe]
        vars = {{ seen = 0 }}
        [effects.it]
        duration = 1
        triggers = [{{ before = "Probe", do = [{tasks}] }}]
        """
    )
    unit = world.spawn("unit")
    unit.apply_effect("it")
    assert repr(unit.emit("Probe")["seen"]) == "2.0"
