"""Unreal's stock ability tasks, as waits."""

import pytest

from tests.scene import readings, scene

RULES = """
events."Ping.Loud" = {}
events.Confirm = {}
events.Back = {}
effects.poison = { duration = 1, stacking = { limit = 3 }, grants = ["Debuff.Poison"] }
effects.ward = { duration = 9, immune_to = "poison" }
abilities.other = { cost = { Mana = 1 }, tasks = [{ wait = 1 }, { commit = true }, { wait = 1 }] }
"""

# What can happen, each as a function of the world, the waiting unit and a second unit.
ACTS = {
    "second": lambda world, unit, foe: world.tick(1),
    "ping": lambda world, unit, foe: unit.emit("Ping"),
    "loud": lambda world, unit, foe: unit.emit("Ping.Loud"),
    "back": lambda world, unit, foe: unit.emit("Back"),
    "wet": lambda world, unit, foe: unit.tags.add("Wet"),
    "dry": lambda world, unit, foe: unit.tags.remove("Wet"),
    "soak_foe": lambda world, unit, foe: foe.tags.add("Wet"),
    "harm": lambda world, unit, foe: unit.emit("Harm", params={"amount": 30}),
    "poison": lambda world, unit, foe: unit.apply_effect("poison", source=foe),
    "poison_foe": lambda world, unit, foe: foe.apply_effect("poison", source=unit),
    "ward": lambda world, unit, foe: unit.apply_effect("ward"),
    "other": lambda world, unit, foe: unit.activate("other"),
    "release": lambda world, unit, foe: unit.release("q"),
    "aim": lambda world, unit, foe: unit.give_target("q", foe),
}


@pytest.mark.parametrize(
    "wait, acts",
    [
        ("2", "second second"),
        ('{ event = "Ping" }', "back loud"),
        ("""{ event = "Ping", where = "event.tag == 'Ping'" }""", "loud ping"),
        ('{ until = ["Wet"] }', "soak_foe wet"),
        ('{ until = ["Wet"] }, on = "target"', "wet soak_foe"),
        ('{ until = { none = ["Wet"] } }', ""),
        ('{ until = { all = ["Wet", "Debuff"] } }', "wet poison"),
        ('{ event = "Gas.Tag.Lost.Wet" }', "wet dry"),
        ('{ event = "Gas.Tag.Counted.Wet", where = "event.count == 2" }', "wet wet"),
        ('{ event = "Gas.Attribute.Changed.Health" }', "ping harm"),
        ('{ until = "owner.Health < 50" }', "harm harm"),
        ('{ until = "owner.Health / owner.MaxHealth <= 0.25" }', "harm harm harm"),
        ('{ event = "Gas.Effect.Applied" }', "poison_foe poison"),
        ('{ event = "Gas.Effect.Applied", as = "source" }', "poison poison_foe"),
        ('{ event = "Gas.Effect.Ended.poison" }', "poison second"),
        ('{ event = "Gas.Effect.Stacked.poison" }', "poison poison"),
        ("""{ event = "Gas.Effect.Refused", where = "event.reason == 'immune'" }""", "ward poison"),
        ('{ event = "Gas.Ability.Started.other" }', "ping other"),
        ('{ event = "Gas.Ability.Committed.other" }', "other second"),
        ('{ event = "Gas.Ability.Ended.other" }', "other second second"),
        ("{ release = true }", "second release"),
        ('{ event = ["Confirm", "Back"] }', "ping back"),
        ("{ target = true }", "second aim"),
    ],
)
def test_a_wait_ends_with_the_last_of_these_acts(wait, acts):
    world, unit = scene(f"{RULES}abilities.q.tasks = [{{ wait = {wait} }}]")
    foe = world.spawn("unit")
    run = unit.activate("q", target=foe)
    for act in acts.split():
        assert run.active
        ACTS[act](world, unit, foe)
    assert not run.active


def test_repeat_acts_at_once_and_then_at_intervals():
    world, unit = scene('abilities.q.tasks = [{ repeat = 3, do = ["owner.X += 1", { wait = 1 }] }]')
    unit.activate("q")
    assert readings(world, lambda: unit["X"], 0, 1, 2, 9) == [1, 2, 3, 3]


def test_a_trigger_keeps_listening_until_its_ability_ends():
    world, unit = scene(
        """[abilities.q]
        triggers = [{ after = "Ping", do = ["owner.X += 1"] }]
        tasks = [{ wait = 1 }]"""
    )
    unit.emit("Ping")
    unit.activate("q")
    for _ in range(3):
        unit.emit("Ping")
        world.tick(0.5)
    assert unit["X"] == 2


def test_a_threshold_reports_each_crossing():
    _, unit = scene(
        """abilities.q.tasks = [{ repeat = true, do = [
          "low = owner.Health < 50",
          "owner.X += 1",
          { wait = { until = "(owner.Health < 50) != low" } },
        ] }]"""
    )
    unit.activate("q")
    for health in (90, 40, 30, 60):
        unit.set_base("Health", health)
    assert unit["X"] == 3


def test_a_wait_tells_how_long_it_took_and_what_ended_it():
    world, unit = scene(
        """abilities.q.tasks = [
          { wait = { release = true, time = 5 } },
          "owner.X = waited if woke == 'release' else -1",
        ]"""
    )
    run = unit.activate("q")
    world.tick(1.5)
    run.release()
    assert unit["X"] == 1.5


def test_a_race_is_a_state_that_ends_or_is_interrupted():
    world, unit = scene(
        """abilities.q.tasks = [
          { race = [
            [{ wait = 2 }, "owner.X = 1"],
            [{ wait = { event = "Ping" } }, "owner.X = 2"],
          ] },
          { wait = 9 },
        ]"""
    )
    unit.activate("q")
    unit.emit("Ping")
    world.tick(3)
    assert unit["X"] == 2


INPUT = """
commands = { Go = {}, Jump = {} }
movesets.m.routes = [{ from = "idle", command = "Go", to = "q" }]
actors.player = { extends = "unit", abilities = ["q"], moveset = "m" }
"""


def test_a_wait_hears_presses_and_releases_but_not_the_press_that_started_it():
    world, _ = scene(
        INPUT
        + """abilities.q.tasks = [
          { wait = { event = "Gas.Command.Pressed" } },
          "owner.X = waited if event.command == 'Jump' else -1",
          { wait = { event = "Gas.Command.Released.Jump" } },
        ]"""
    )
    player = world.spawn("player")
    player.buffer.press("Go")
    world.tick(2)
    player.buffer.press("Jump")
    player.buffer.release("Go")
    assert (player["X"], player.buffer.action) == (2, "q")
    player.buffer.release("Jump")
    assert player.buffer.action is None


def test_a_toggle_consumes_its_second_press():
    world, _ = scene(
        INPUT
        + """[abilities.q]
        tasks = [{ wait = 9 }]
        [[abilities.q.triggers]]
        before = "Gas.Command.Pressed.Go"
        do = [{ cancel = "event" }, { finish = true }]"""
    )
    buffer = world.spawn("player").buffer
    outcomes = [(buffer.press("Go").outcome, buffer.action) for _ in range(3)]
    assert outcomes == [("started", "q"), ("rejected", None), ("started", "q")]


def test_a_task_spawns_an_actor_and_sets_it_up():
    world, unit = scene(
        """abilities.q.tasks = [
          { spawn = "unit", attributes = { Power = "2 * source.Power" }, into = "pet" },
          "pet.Gold = 3",
        ]"""
    )
    unit.activate("q")
    assert (world.actors[1]["Power"], world.actors[1]["Gold"]) == (10, 3)
