"""Rules that run away are stopped. The limits are lowered, so that reaching them is quick."""

import pytest

import gas
from gas import limits

LOWERED = {"STEPS": 2000, "FRAME_STEPS": 5000, "ACTOR_EFFECTS": 200, "ACTOR_RUNS": 20}
BUSY = '{ repeat = 1000, do = ["x = 1"] }'


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for name, value in LOWERED.items():
        monkeypatch.setattr(limits, name, value)


def unit(tasks, rules=""):
    content = gas.loads(
        f"""
        attribute_sets.Stats.Count = 0
        actors.unit = {{ attribute_sets = ["Stats"], abilities = ["go"] }}
        abilities.go.tasks = [{tasks}]
        {rules}
        """
    )
    world = gas.World(content)
    return world, world.spawn("unit")


def times(count, task='{ apply = "e" }'):
    return f"{{ repeat = {count}, do = [{task}] }}"


ADD = '"owner.Count += 1", '
TOO_MUCH_AT_ONCE = {
    "effects": (times(201), "effects.e.duration = 9", "already has 200 effects"),
    "runs": (
        '{ activate = "go" }, { wait = 1 }',
        'abilities.go.instancing = "parallel"',
        "20 abil",
    ),
    "branches": ("{ parallel = [" + "[{ wait = 1 }], " * 1000 + "] }", "", "has 1,000 branches"),
    "nesting": (times(1), 'effects.e.on_apply = [{ apply = "e" }]', "more than 100 deep"),
    "a long list of tasks": (times(500, ADD * 160), "", "2,000 steps"),
    "a long list in short ones": (times(500, f"{{ do = [{ADD * 12}] }}, " * 12), "", "2,000 steps"),
    "a long list of modifiers": (
        times(500),
        "effects.e.modifiers = [" + '{ attribute = "Count", add = 1 }, ' * 160 + "]",
        "2,000 steps",
    ),
    "searching many effects": (
        times(160) + ", " + times(500, "\"x = count(owner, 'e')\""),
        "effects.e.duration = 9",
        "2,000 steps",
    ),
    "combining many rates": (
        times(199) + ', { remove = "e" }',
        "effects.e = { duration = 9, clock_rate = 0.99 }",
        "2,000 steps",
    ),
    "ranking many effects": (
        times(199) + ', { apply = "best" }, ' + times(150, '"owner.Count += 1"'),
        'effects.e = { duration = 9, strongest = { by = "1", group = "g" } }\n'
        'effects.best = { duration = 9, strongest = { by = "owner.Count", group = "g" } }',
        "2,000 steps",
    ),
}


@pytest.mark.parametrize("tasks, rules, message", TOO_MUCH_AT_ONCE.values(), ids=TOO_MUCH_AT_ONCE)
def test_an_operation_past_a_limit_is_undone(tasks, rules, message):
    world, actor = unit(tasks, rules)
    before = world.checksum()
    with pytest.raises(gas.GasError, match=message):
        actor.activate("go")
    assert world.checksum() == before


def test_the_games_own_queries_of_many_effects_cost_no_steps():
    _, actor = unit(times(160), "effects.e.duration = 9")
    actor.activate("go")
    assert {actor.stacks("e") for _ in range(500)} == {160}


HEAVY_TICKS = f"effects.e = {{ duration = 9, period = 1, on_tick = [{BUSY}, {ADD}] }}"


def test_the_timers_of_one_frame_share_a_budget(caplog):
    world, actor = unit(times(100), HEAVY_TICKS)
    actor.activate("go")
    with pytest.raises(gas.GasError, match="effects.e.*more than 10,000 steps in one frame"):
        world.tick(1)
    assert (world.now, actor["Count"], actor.stacks("e")) == (1, 11, 11)
    assert len(caplog.messages) == 20 and caplog.messages[-1].startswith("and 69 more errors")


def test_each_frame_has_its_own_budget_however_long_the_tick():
    world, actor = unit(times(11), HEAVY_TICKS)
    actor.activate("go")
    world.tick(9)
    assert actor["Count"] == 99


def test_playing_a_frame_again_does_not_use_its_budget_up():
    world, actor = unit(times(11), HEAVY_TICKS)
    actor.activate("go")
    snapshot = world.snapshot()
    for _ in range(3):
        world.restore(snapshot)
        world.tick(1)
    assert actor["Count"] == 11


def test_more_actors_bring_more_budget():
    world, actor = unit(times(5), HEAVY_TICKS)
    for each in (actor, *(world.spawn("unit") for _ in range(9))):
        each.activate("go")
    world.tick(1)
    assert sum(each["Count"] for each in world) == 50


def test_stacks_stop_at_a_million():
    rules = "effects.e = { duration = 9, stacking = { limit = 1e12 } }"
    _, actor = unit(times(2, '{ apply = "e", stacks = 1e9 }'), rules)
    actor.activate("go")
    assert actor.stacks("e") == 1_000_000


def test_time_and_lists_from_the_game_have_limits():
    world, actor = unit("", 'abilities.go.params = ["items"]')
    with pytest.raises(gas.GasError, match=r"at most 1e\+12 seconds"):
        world.tick(2e12)
    with pytest.raises(gas.GasError, match="more than 100,000 items"):
        actor.activate("go", params={"items": range(10**12)})


def test_an_effect_ends_on_time_even_if_its_end_sets_conditions_switching():
    rules = """
    tags = { Calm = "", Lit = "" }
    attribute_sets.Stats.Armor = 0
    actors.unit = { attribute_sets = ["Stats"], effects = ["calm", "flicker", "guard"] }

    [effects]
    calm = { duration = 1, grants = ["Calm"] }
    flicker = { duration = "infinite", grants = ["Lit"], active_while = { none = ["Calm", "Lit"] } }
    guard.duration = "infinite"
    guard.modifiers = [{ attribute = "Armor", add = 5, if = ["Calm"] }]
    """
    world = gas.World(gas.loads(rules))
    unit = world.spawn("unit")
    with pytest.raises(gas.GasError, match="keep switching"):
        world.tick(2)
    assert (unit.stacks("calm"), list(unit.tags), unit["Armor"]) == (0, [], 0)


def test_a_passive_that_keeps_stopping_itself_is_stopped_though_it_has_no_tasks():
    world, actor = unit(
        "",
        """
        tags.Lit = ""
        abilities.flicker = { passive = true, grants = ["Lit"], requires = { none = ["Lit"] } }
        effects.unused.duration = 1
        effects.unused.triggers = [
          { after = "Gas.Ability.Started", do = ["owner.Count += 1"] },
          { after = "Gas.Ability.Ended", do = ["owner.Count += 1"] },
        ]
        """,
    )
    before = world.checksum()
    with pytest.raises(gas.GasError, match="nest"):
        actor.grant_ability("flicker")
    assert world.checksum() == before
