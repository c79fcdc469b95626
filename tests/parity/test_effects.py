"""What Unreal's gameplay effects can do: application, periods, stacks, requirements and links."""

import pytest

from gas.testing import Fight
from tests.scene import content, effect, ends, readings, scene


def test_chance_and_custom_checks_gate_an_application():
    fight = Fight(content('effects.e = { if = "chance(0.5) and target.Mana > 0" }'))
    unit = fight.spawn("unit")
    fight.force_dice(chance=[False, True])
    assert unit.apply_effect("e").reasons == ("if",)
    handle = unit.apply_effect("e")
    assert handle and not handle.active


def tick_times(rules, play=lambda world, unit: None):
    ticking = '[effects.e]\nduration = 4\nperiod = 1\non_tick = [{ emit = "Ping" }]\n'
    fight = Fight(content(ticking + rules))
    unit = fight.spawn("unit")
    unit.apply_effect("e")
    play(fight, unit)
    fight.tick(60)
    return [event.time for event in fight.events("Ping")]


def test_ticks_may_start_at_once_and_the_one_at_expiry_runs():
    assert tick_times("") == [1, 2, 3, 4]
    assert tick_times("tick_on_apply = true") == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "policy, times", [("keep", [2, 3, 4]), ("restart", [2.5, 3.5]), ("tick", [1.5, 2.5, 3.5])]
)
def test_inhibited_ticks_are_lost_and_the_period_resumes_by_choice(policy, times):
    def pause(world, unit):
        unit.tags.add("Wet")
        world.tick(1.5)
        unit.tags.remove("Wet")

    rules = f'active_while = {{ none = ["Wet"] }}\nperiod_on_resume = "{policy}"'
    assert tick_times(rules, pause) == times


@pytest.mark.parametrize(
    "stacking, times",
    [
        ("", [0, 1, 2, 3, 4]),
        ('refresh = "remaining + duration"', [0, 1, 2, 3, 4, 5, 6, 7, 8]),
        ("reset_period = true", [0, 0.5, 1.5, 2.5, 3.5, 4.5]),
        ('reset_period = true, refresh = "remaining"', [0, 0.5, 1.5, 2.5, 3.5]),
    ],
)
def test_a_further_application_treats_both_timers_by_choice(stacking, times):
    def again(world, unit):
        world.tick(0.5)
        unit.apply_effect("e")

    assert tick_times(f"tick_on_apply = true\nstacking = {{ {stacking} }}", again) == times


@pytest.mark.parametrize(
    "stacking, stacks",
    [
        ("", [1, 1, 1, 1]),
        ('stacking = { by = "source", limit = 2 }', [2, 1]),
        ("stacking = { limit = 2 }", [2]),
        ('stacking = { limit = "infinite" }', [4]),
    ],
)
def test_applications_stack_by_source_by_target_or_not_at_all(stacking, stacks):
    world, unit = scene(effect("e", more=stacking))
    for source in (unit, unit, unit, world.spawn("unit")):
        unit.apply_effect("e", source=source)
    assert [each.stacks for each in unit.effects] == stacks


@pytest.mark.parametrize(
    "modifier, result",
    [
        ('add = "level"', 106),  # The newest application's level counts for every stack.
        ("add = 5, per_stack = false", 105),
        ("percent = 20", 160),
        ("multiply = 2", 800),
        ("override = 7", 7),
    ],
)
def test_three_stacks_scale_each_operation(modifier, result):
    _, unit = scene(effect("e", modifier, more="stacking = { limit = 3 }"), X=100)
    unit.apply_effect("e", level=10)
    unit.apply_effect("e", level=2, stacks=5)
    assert unit["X"] == result


@pytest.mark.parametrize(
    "overflow, lands, left", [("refresh", True, [4]), ("refuse", False, [3]), ("clear", False, [])]
)
def test_overflow_has_its_own_tasks_and_three_outcomes(overflow, lands, left):
    stacking = f'limit = 5, overflow = "{overflow}", on_overflow = ["target.X += 1"]'
    world, unit = scene(effect("e", duration=4, more=f"stacking = {{ {stacking} }}"))
    unit.apply_effect("e", stacks=4)
    unit.apply_effect("e", stacks=2)
    world.tick(1)
    assert bool(unit.apply_effect("e")) == lands
    assert (unit["X"], [each.remaining for each in unit.effects]) == (1, left)


@pytest.mark.parametrize(
    "rules, stacks",
    [
        ("duration = 1\nstacking = { limit = 3 }", [0, 0, 0]),
        ('duration = 1\nstacking = { limit = 3, expire = "one" }', [2, 1, 0]),
        (  # It never expires by itself, and decides what each lapse costs.
            'duration = "infinite"\nperiod = 1\nstacking = { limit = 3, reset_period = true }\n'
            'on_tick = [{ remove = "this", stacks = 2 }]',
            [1, 0, 0],
        ),
    ],
)
def test_stacks_expire_together_singly_or_by_a_rule(rules, stacks):
    world, unit = scene("[effects.e]\n" + rules)
    unit.apply_effect("e", stacks=3)
    assert readings(world, lambda: unit.stacks("e"), 1, 2, 3) == stacks


def test_removing_some_stacks_is_heard_and_leaves_the_timer():
    world, unit = scene(effect("e", duration=4, more="stacking = { limit = 3 }"))
    handle, heard = unit.apply_effect("e", stacks=3), []
    unit.on_effect(lambda change: heard.append((change.kind, change.stacks)))
    world.tick(1)
    unit.remove_effect("e", stacks=2)
    assert (heard, handle.remaining) == ([("stacked", 1)], 3)


def test_requirements_apply_to_application_activity_and_removal():
    conditions = 'requires = ["Team"]\nactive_while = ["Wet"]\nends_when = ["Dry"]'
    _, unit = scene(effect("e", "add = 1", more=conditions + '\ngrants = ["Buffed"]'))
    assert unit.apply_effect("e").reasons == ("requires",)
    unit.tags.add("Team")
    handle = unit.apply_effect("e")
    assert (handle.inhibited, unit["X"], "Buffed" in unit.tags) == (True, 0, False)
    unit.tags.remove("Team")
    unit.tags.add("Wet")
    assert (unit["X"], "Buffed" in unit.tags) == (1, True)
    unit.tags.add("Team")
    unit.tags.add("Dry")
    assert not handle.active and unit.apply_effect("e").reasons == ("ends_when",)


def test_an_effect_removes_others_by_described_or_granted_tags_but_spares_itself():
    _, unit = scene(
        """
        effects.a = { duration = 1, tags = ["Debuff.Slow"] }
        effects.b = { duration = 1, grants = ["Debuff.Poison"] }
        effects.e = { duration = 1, tags = ["Debuff"], removes = "Debuff" }
        """
    )
    for name in "abe":
        unit.apply_effect(name)
    assert [each.name for each in unit.effects] == ["e"] and "Debuff" not in unit.tags


def test_a_caller_chooses_the_tags_that_a_hit_carries():
    fight = Fight(
        content('effects.e = { params = ["kind"], on_apply = [{ emit = "Ping", tags = "kind" }] }')
    )
    fight.spawn("unit").apply_effect("e", params={"kind": "Damage.Ice"})
    assert "Damage.Ice" in fight.events("Ping")[0].tags


@pytest.mark.parametrize(
    "immunity",
    [
        'immune_to = "poison"',
        'immune_to = { tags = ["Debuff"], source = "owner" }',
        """triggers = [{ before = "Gas.Effect.Applied", if = "has(event.source, 'Team')", \
        do = [{ cancel = "event" }] }]""",
    ],
)
def test_immunity_refuses_new_effects_and_leaves_old_ones(immunity):
    poison = effect("poison", more='tags = ["Debuff.Poison"]')
    _, unit = scene(poison + effect("ward", more=immunity))
    refused = []
    unit.on_refusal(lambda refusal: refused.append(refusal.name))
    unit.apply_effect("poison")
    unit.apply_effect("ward")
    unit.tags.add("Team")
    assert not unit.apply_effect("poison")
    assert (refused, unit.stacks("poison")) == (["poison"], 1)


@pytest.mark.parametrize("early, gold", [(False, 11), (True, 101)])
def test_linked_effects_follow_application_and_each_kind_of_end(early, gold):
    world, unit = scene(
        """
        effects.pay = { params = ["n"], on_apply = ["source.Gold += n"] }
        effects.rider.on_apply = ["target.X += level"]
        [effects.e]
        duration = 1
        stacking = { limit = 2 }
        on_apply = [{ apply = "rider", if = "has(source, 'Team')" }]
        on_end = [
          { apply = "pay", params = { n = 1 } },
          { apply = "pay", params = { n = "10 if reason == 'expired' else 100" } },
        ]"""
    )
    other = world.spawn("unit")
    unit.tags.add("Team")
    for _ in range(2):
        other.apply_effect("e", source=unit, level=3)
    other.remove_effect("e") if early else world.tick(1)
    assert (other["X"], unit["Gold"]) == (6, gold)


@pytest.mark.parametrize(
    "policy, end, kept",
    [("cancel", (1, "revoked"), False), ("finish", (2, "finished"), False)]
    + [("keep", (2, "finished"), True)],
)
def test_a_granted_ability_outlives_its_effect_by_choice(policy, end, kept):
    world, _ = scene(
        f"""
        abilities.q.tasks = [{{ wait = 2 }}]
        effects.e = {{ duration = 1, abilities = [{{ ability = "q", on_revoke = "{policy}" }}] }}
        """
    )
    unit, log = world.spawn("unit"), ends(world)
    unit.apply_effect("e")
    unit.activate("q")
    world.tick(3)
    assert [(time, why) for time, name, why in log if name == "q"] == [end]
    assert ("q" in unit.abilities) == kept


def test_an_effect_grants_blocks_and_cancels_abilities_only_while_active():
    world, _ = scene(
        """
        abilities = { q = {}, aim = { tags = ["Ab.Aim"], tasks = [{ wait = 9 }] } }
        [effects.e]
        duration = 9
        active_while = ["Wet"]
        abilities = ["q"]
        blocks = "Ab"
        cancels = "Ab"
        """
    )
    unit = world.spawn("unit")
    unit.grant_ability("aim")
    unit.apply_effect("e")
    assert unit.activate("aim") and "q" not in unit.abilities
    unit.tags.add("Wet")
    assert unit.activate("aim").reasons == ("blocked",) and unit.activate("q")


def test_a_query_picks_effects_by_the_attribute_that_they_modify():
    _, unit = scene(
        effect("slow", "add = -1", attribute="Speed")
        + effect("shred", "add = -1", attribute="Armor")
        + effect("e", more='removes.modifies = "Speed"\nimmune_to.modifies = "Speed"')
    )
    landed = [bool(unit.apply_effect(name)) for name in ("slow", "shred", "e", "slow", "shred")]
    assert (landed, unit["Speed"], unit["Armor"]) == ([True, True, True, False, True], 600, -2)


def test_effects_are_removed_by_the_tags_of_their_source():
    world, unit = scene(
        effect("curse")
        + """[[effects.e.on_apply]]
        each = "sources(owner, 'curse')"
        as = "caster"
        do = [{ remove = { effect = "curse", source = "caster" }, if = "has(caster, 'Wet')" }]"""
    )
    witch = world.spawn("unit")
    witch.tags.add("Wet")
    for source in (unit, witch):
        unit.apply_effect("curse", source=source)
    unit.apply_effect("e")
    assert [each.source for each in unit.effects] == [unit]


def test_an_inhibited_effect_gives_no_immunity_but_still_stacks():
    ward = 'immune_to = "poison"\nactive_while = ["Wet"]\nstacking = { limit = 2 }'
    _, unit = scene(effect("poison") + effect("ward", more=ward))
    unit.apply_effect("ward")
    assert unit.apply_effect("ward").stacks == 2 and unit.apply_effect("poison")


def test_a_bound_effect_chosen_by_the_caller_adds_to_what_a_spec_grants():
    world, unit = scene(
        """
        effects.soak = { duration = "infinite", grants = ["Wet"] }
        effects.e = { params = ["x"], duration = 1, on_apply = [{ apply = "x", bound = true }] }
        """
    )
    unit.apply_effect("e", params={"x": "soak"})
    assert readings(world, lambda: "Wet" in unit.tags, 0, 1) == [True, False]
