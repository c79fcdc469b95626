"""What Unreal's gameplay abilities can do."""

import pytest

from tests.scene import ends, readings, scene

LONG = "tasks = [{ wait = 9 }]"


def test_a_check_changes_nothing_and_gives_every_reason():
    world, unit = scene(
        """[abilities.q]
        cost = { Mana = 100 }
        cooldown = 1
        requires = ["Team"]
        blocked_by = ["Stunned"]
        target_requires = ["Team"]
        target_blocked_by = ["Stunned"]
        if = "owner.Mana > 0"
        """
    )
    unit.tags.add("Team")
    assert unit.activate("q") and unit["Mana"] == 0
    unit.tags.remove("Team")
    unit.tags.add("Stunned")
    before = world.checksum()
    assert set(unit.can_activate("q").reasons) == {
        *("cooldown", "cost", "requires", "blocked_by"),
        *("target_requires", "target_blocked_by", "if"),
    }
    assert world.checksum() == before


def test_a_running_ability_owns_tags_and_blocks_and_cancels_others():
    _, unit = scene(
        f"""
        abilities.aim = {{ tags = ["Ab.Aim"], {LONG} }}
        abilities.shoot = {{ tags = ["Ab.Shoot"], {LONG} }}
        [abilities.q]
        tags = ["Ab.Aim"]
        cancels = "Ab.Aim"
        blocks = "Ab"
        grants = ["Busy"]
        {LONG}"""
    )
    for name in ("aim", "shoot", "q"):
        assert unit.activate(name)
    assert [each.name for each in unit.running] == ["shoot", "q"] and "Busy" in unit.tags
    assert unit.activate("aim").reasons == ("blocked",)


def test_cost_and_cooldown_may_be_committed_later_and_apart():
    world, unit = scene(
        """[abilities.q]
        cost = { Mana = 60 }
        cooldown = 5
        tasks = [{ wait = 1 }, { commit = "cost" }, { wait = 1 }, { commit = "cooldown" }]"""
    )
    log = ends(world)
    unit.activate("q")
    unit.set_base("Mana", 10)
    world.tick(1)
    assert (log, unit["Mana"], unit.cooldown("q").ready) == ([(1, "q", "refused")], 10, True)
    unit.set_base("Mana", 60)
    unit.activate("q")
    world.tick(1)
    assert (unit["Mana"], unit.cooldown("q").ready) == (0, True)
    world.tick(1)
    assert unit.cooldown("q").remaining == 5


def test_a_cooldown_is_a_tag_that_anything_may_grant():
    world, unit = scene(
        """
        abilities.a.cooldown = { time = 1, tag = "Cooldown.Global" }
        abilities.b.extends = "a"
        effects.lock = { duration = 1, grants = ["Cooldown.Global"] }
        """
    )
    unit.activate("a")
    assert "Cooldown.Global" in unit.tags and not unit.activate("b")
    world.tick(1)
    unit.apply_effect("lock")
    assert unit.activate("b").reasons == ("cooldown",)


@pytest.mark.parametrize(
    "instancing, running, ended",
    [("single", 1, []), ("retrigger", 1, [(0, "q", "retriggered")]), ("parallel", 2, [])],
)
def test_a_second_activation_is_refused_replaces_or_overlaps(instancing, running, ended):
    world, unit = scene(f'abilities.q = {{ instancing = "{instancing}", {LONG} }}')
    log = ends(world)
    unit.activate("q")
    assert bool(unit.activate("q")) == (instancing != "single")
    assert (len(unit.running), log) == (running, ended)


def test_an_event_activates_with_its_payload_and_may_be_filtered_by_its_sender():
    world, unit = scene(
        """
        events."Ping.Loud".params = ["amount"]
        [abilities.q]
        activated_by = ["Ping"]
        if = "has(event.source, 'Team')"
        tasks = ["owner.X += event.amount"]"""
    )
    friend = world.spawn("unit")
    friend.tags.add("Team")
    unit.emit("Ping.Loud", params={"amount": 1})
    unit.emit("Ping.Loud", source=friend, params={"amount": 5})
    assert unit["X"] == 5


def test_a_tag_activates_when_gained_or_for_as_long_as_it_is_held():
    _, unit = scene(
        f"""
        abilities.gained = {{ activated_by = ["Wet"], {LONG} }}
        abilities.held = {{ passive = true, requires = ["Wet"] }}
        abilities.always = {{ passive = true }}
        """
    )
    unit.tags.add("Wet")
    assert {each.name for each in unit.running} == {"gained", "held", "always"}
    unit.tags.remove("Wet")
    assert {each.name for each in unit.running} == {"gained", "always"}


def test_an_ability_can_be_granted_for_one_activation():
    world, _ = scene(
        """
        abilities.q.tasks = [{ wait = 1 }, "owner.X = level"]
        [effects.scroll]
        duration = "infinite"
        abilities = [{ ability = "q", on_revoke = "finish" }]
        on_apply = [{ activate = "q" }, { remove = "this" }]"""
    )
    unit = world.spawn("unit")
    unit.apply_effect("scroll", level=4)
    world.tick(1)
    assert (unit["X"], unit.abilities) == (4, {})


def test_cancelling_in_bulk_spares_the_caller_the_excepted_and_the_uncancellable():
    _, unit = scene(
        f"""
        abilities.aim = {{ tags = ["Ab.Aim"], {LONG} }}
        abilities.shoot = {{ tags = ["Ab.Shoot"], {LONG} }}
        abilities.firm = {{ extends = "aim", cancellable = false }}
        abilities.q.tags = ["Ab.Aim"]
        abilities.q.tasks = [{{ cancel = {{ any = ["Ab"], none = ["Ab.Shoot"] }} }}, {{ wait = 1 }}]
        """
    )
    for name in ("aim", "shoot", "firm", "q"):
        unit.activate(name)
    assert [each.name for each in unit.running] == ["shoot", "firm", "q"]


def test_an_ability_can_be_past_interrupting_for_a_part_of_its_run():
    world, unit = scene(
        """[abilities.q]
        vars = { firm = false }
        interrupted_by = "has(owner, 'Stunned') and not firm"
        tasks = ["firm = true", { wait = 1 }, "firm = false", { wait = 1 }]"""
    )
    log = ends(world)
    unit.activate("q")
    unit.tags.add("Stunned")
    world.tick(5)
    assert log == [(1, "q", "interrupted")]


def test_ending_takes_its_waits_and_tags_but_leaves_its_effects_and_its_cost():
    world, unit = scene(
        """
        effects.e.duration = 9
        [abilities.q]
        cost = { Mana = 10 }
        grants = ["Busy"]
        tasks = [{ apply = "e" }, { wait = 1 }, "owner.X = 1"]"""
    )
    run, log = unit.activate("q"), ends(world)
    run.cancel()
    run.end()
    world.tick(2)
    assert log == [(0, "q", "cancelled")]
    assert (unit["X"], unit["Mana"], unit.stacks("e"), list(unit.tags)) == (0, 90, 1, [])


def test_only_revoking_the_last_grant_ends_a_run():
    _, unit = scene(f"abilities.q.{LONG}")
    unit.grant_ability("q")
    run = unit.activate("q")
    unit.set_ability_level("q", 3)
    unit.revoke_ability("q")
    assert run.active
    unit.revoke_ability("q")
    assert not run.active


def test_a_task_gives_and_clears_an_ability_that_a_moveset_may_name():
    world, _ = scene(
        f"""
        abilities.q.{LONG}
        effects.learn.on_apply = [{{ grant = "q", level = "level + 1" }}]
        effects.forget.on_apply = [{{ revoke = "q" }}]
        commands.Go = {{}}
        movesets.m.routes = [{{ command = "Go", to = "q" }}]
        actors.pupil.moveset = "m"
        """
    )
    pupil = world.spawn("pupil")
    pupil.apply_effect("learn", level=2)
    assert pupil.abilities == {"q": 3} and pupil.buffer.press("Go").outcome == "started"
    pupil.apply_effect("forget")
    assert not pupil.abilities and not pupil.running


def test_blocks_are_counted_and_one_can_bar_every_ability():
    world, unit = scene(
        """
        abilities.q = {}
        effects.e = { duration = "level", blocks = { none = ["Ab.Aim"] } }
        """
    )
    unit.apply_effect("e", level=1)
    unit.apply_effect("e", level=2)
    assert readings(world, lambda: bool(unit.can_activate("q")), 1, 2) == [False, True]
