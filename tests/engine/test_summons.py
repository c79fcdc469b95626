"""The `spawn` and `despawn` tasks, and `actors()`."""

import copy

import pytest

import gas
from gas import limits, replay
from gas.explain import timeline
from tests.scene import content, scene

SUMMON = """
[actors.wolf]
extends = "unit"
grants = ["Team"]

[effects.leash]
duration = 5
on_end = [{ despawn = "owner" }]

[abilities.call]
tasks = [
  { spawn = "wolf", attributes = { Power = "source.Power * 2" }, into = "pet" },
  { apply = "leash", on = "pet" },
  { wait = 1 },
  "pet.Gold += 1",
]

[effects.pack_leader]
duration = "infinite"
modifiers = [
  { attribute = "X", add = "sum(each.Power for each in actors('Team'))" },
  { attribute = "Armor", add = "len(actors())" },
]
"""


def test_a_summon_takes_its_values_and_leaves_when_its_effect_ends():
    world, unit = scene(SUMMON)
    heard = []
    world.on_actor(lambda change: heard.append((change.time, change.kind, change.source)))
    unit.activate("call")
    wolf = world[2]
    world.tick(9)
    assert (wolf.kind, wolf["Power"], wolf["Gold"], wolf.alive) == ("wolf", 10, 1, False)
    assert heard == [(0, "spawned", unit), (5, "despawned", None)]


def test_a_timeline_names_the_summoner():
    world, unit = scene(SUMMON)
    trace = world.trace()
    unit.activate("call")
    assert "wolf#2  spawned by unit#1" in timeline(trace)


def test_a_failed_operation_takes_its_summon_back():
    world, unit = scene(
        SUMMON + '[abilities.botch]\ntasks = [{ spawn = "wolf" }, "y = 1 / owner.X"]'
    )
    before = world.checksum()
    with pytest.raises(gas.GasError, match="division by zero"):
        unit.activate("botch")
    assert world.actors == (unit,) and world.checksum() == before


def test_a_summon_survives_a_snapshot_a_save_and_a_replay(tmp_path):
    world, unit = scene(SUMMON)
    with replay.record(world, tmp_path / "fight"):
        unit.apply_effect("pack_leader")
        mark = world.snapshot()
        unit.activate("call")
        undone = world[2]
        world.restore(mark)
        unit.activate("call")
        loaded = copy.deepcopy(world)
        for each in (world, loaded):
            each.tick(2)
            each[1].activate("call")
    assert not undone.alive and (unit["X"], loaded[1]["X"]) == (20, 20)
    assert loaded.to_data() == world.to_data()
    assert replay.Replay(tmp_path / "fight").play() is None


def test_a_live_formula_follows_who_comes_goes_and_changes():
    world, unit = scene(SUMMON)
    unit.apply_effect("pack_leader")
    wolf, stray = world.spawn("wolf"), world.spawn("unit", {"Power": 100})
    assert (unit["X"], unit["Armor"]) == (5, 3)
    stray.tags.add("Team")
    wolf.set_base("Power", 7)
    assert unit["X"] == 107
    world.despawn(stray)
    assert (unit["X"], unit["Armor"]) == (7, 2)
    world.import_actor(world.export_actor(wolf))
    assert (unit["X"], unit["Armor"]) == (14, 3)
    world.reload(content(SUMMON.replace("len(actors())", "-len(actors())")))
    world.spawn("wolf")
    assert (unit["X"], unit["Armor"]) == (19, -4)


def test_actors_keep_their_order_when_a_despawning_is_undone():
    world, unit = scene('[abilities.pay]\ntasks = ["actors()[1].Gold += 1"]')
    second, third = world.spawn("unit"), world.spawn("unit")
    mark = world.snapshot()
    world.despawn(second)
    world.restore(mark)
    unit.activate("pay")
    assert (second["Gold"], third["Gold"]) == (1, 0)


def test_the_tag_given_to_actors_is_drawn_once():
    rules = """abilities.count.tasks = ["owner.X = len(actors('Wet' if chance(0.5) else 'Dry'))"]"""
    world, unit = scene(rules)
    for _ in range(20):
        world.spawn("unit").tags.add("Wet")
    counts = {unit.activate("count") and unit["X"] for _ in range(20)}
    assert counts == {0, 20}


def test_endless_spawning_stops_at_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "SPAWNED_ACTORS", 8)
    world, unit = scene('abilities.swarm.tasks = [{ repeat = 8, do = [{ spawn = "unit" }] }]')
    with pytest.raises(gas.GasError, match="already has 8 actors"):
        unit.activate("swarm")
    assert world.actors == (unit,)


@pytest.mark.parametrize(
    "rules, message",
    [
        ('abilities.a.tasks = [{ spawn = "unti" }]', "unknown actor 'unti'; did you mean 'unit'"),
        ('abilities.a.tasks = [{ spawn = "unit", attributes = { Pwer = 1 } }]', "mean 'Power'"),
        ('abilities.a.tasks = [{ spawn = "unit", attributes = { MaxHealth = 1 } }]', "is derived"),
        ('abilities.a.tasks = [{ spawn = "unit", on = "owner" }]', "acts on no other actor"),
        ('abilities.a.tasks = [{ despawn = "actors()" }]', "expected an actor"),
        ('attribute_sets.A = { N = "len(actors())" }', "follows only its own actor"),
        (
            """attribute_sets.A = { N = "sum(each.X for each in sources(owner, 'Wet'))" }""",
            "follows only its own actor",
        ),
    ],
)
def test_mistakes_are_found_on_loading(rules, message):
    with pytest.raises(gas.ContentError, match=message) as caught:
        content(rules)
    assert len(caught.value.problems) == 1
