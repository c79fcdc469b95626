import pytest
from pytest import approx

from tests.scene import effect, ends, readings, scene


def dot(duration, period, add=-10, more=""):
    ticks = f'period = {period}\ntick_modifiers = [{{ attribute = "Health", add = {add} }}]\n'
    return effect("dot", duration=duration, more=ticks + more)


def armor(duration='"infinite"', more=""):
    return effect("buff", "add = 10", attribute="Armor", duration=duration, more=more)


def apply_at(world, actor, name, *times, **options):
    return readings(world, lambda: actor.apply_effect(name, **options), *times)


@pytest.mark.parametrize("steps", [600, 100, 1])
@pytest.mark.parametrize(
    "rules, health",
    [
        (dot(6, 2), 70),
        (dot(6, 2, more="tick_on_apply = true"), 60),
        (dot(5, 2), 80),
        (dot(0.3, 0.1), 70),
    ],
)
def test_ticks_are_the_same_at_any_step(rules, health, steps):
    world, a = scene(rules)
    a.apply_effect("dot")
    for _ in range(steps):
        world.tick(10 / steps)
    assert a["Health"] == health


def test_the_first_tick_comes_one_period_in():
    world, a = scene(dot('"infinite"', 10))
    apply_at(world, a, "dot", 7)
    assert readings(world, lambda: a["Health"], 16.999, 17) == [100, 90]


def test_ticks_are_lost_while_inhibited():
    world, a = scene(dot(10, 2, more='active_while = { none = ["Silenced"] }'))
    times = []
    a.on_attribute("Health", lambda change: times.append(change.time))
    a.apply_effect("dot")
    readings(world, lambda: a.tags.add("Silenced"), 3)
    readings(world, lambda: a.tags.remove("Silenced"), 5.5)
    world.advance_to(20)
    assert (times, a["Health"]) == ([2, 6, 8, 10], 60)


@pytest.mark.parametrize("add, health", [('"-source.Power"', 79), ('"-power"', 85)])
def test_a_tick_reads_attributes_afresh_but_a_var_only_once(add, health):
    world, a = scene(dot(3, 1, add, 'vars = { power = "source.Power" }'))
    a.apply_effect("dot")
    readings(world, lambda: a.set_base("Power", 8), 1.5)
    world.advance_to(3)
    assert a["Health"] == health


def test_ticks_scale_with_stacks():
    world, a = scene(dot(9, 1, -5, "stacking = { limit = 3 }"))
    apply_at(world, a, "dot", 0, 0, 0)
    assert readings(world, lambda: a["Health"], 1, 2) == [85, 70]


@pytest.mark.parametrize("add", [-10, '"-10 * tick_fraction"'])
def test_a_partial_tick_pays_the_remainder_once(add):
    world, a = scene(dot(5, 2, add, "partial_tick = true"))
    a.apply_effect("dot")
    assert readings(world, lambda: a["Health"], 4, 5, 9) == [80, 75, 75]


def test_without_stacking_each_application_has_its_own_timer():
    world, a = scene(armor(5))
    apply_at(world, a, "buff", 0, 3)
    assert readings(world, lambda: a["Armor"], 4, 6, 9) == [20, 10, 0]


@pytest.mark.parametrize("by, total", [("source", 40), ("target", 20)])
def test_the_limit_is_for_each_source_or_for_the_target(by, total):
    world, a = scene(armor(more=f'stacking = {{ limit = 2, by = "{by}" }}'))
    for source in [world.spawn("unit"), world.spawn("unit")] * 3:
        a.apply_effect("buff", source=source)
    assert a["Armor"] == total


@pytest.mark.parametrize(
    "refresh, end",
    [("", 8), (', refresh = "remaining"', 5), (', refresh = "remaining + duration"', 10)],
)
def test_refresh_says_how_long_is_left(refresh, end):
    world, a = scene(armor(5, f"stacking = {{ limit = 3{refresh} }}"))
    log = ends(world)
    apply_at(world, a, "buff", 0, 3)
    world.advance_to(20)
    assert log == [(end, "buff", "expired")]


def test_a_shorter_copy_need_not_cut_a_buff_short():
    world, a = scene(
        armor('"t"', 'params = ["t"]\nstacking = { refresh = "max(duration, remaining)" }')
    )
    apply_at(world, a, "buff", 0, params={"t": 60})
    apply_at(world, a, "buff", 10, params={"t": 30})
    assert readings(world, lambda: a["Armor"], 11, 59.99, 60) == [10, 10, 0]


@pytest.mark.parametrize("expire, expected", [("all", [30, 0, 0, 0]), ("one", [30, 20, 10, 0])])
def test_stacks_expire_together_or_one_at_a_time(expire, expected):
    world, a = scene(armor(4, f'stacking = {{ limit = 3, expire = "{expire}" }}'))
    apply_at(world, a, "buff", 0, 0, 0)
    assert readings(world, lambda: a["Armor"], 3, 5, 9, 13) == expected


@pytest.mark.parametrize(
    "overflow, landed, armor_at_3, end",
    [("refresh", True, 20, 8), ("refuse", False, 20, 6), ("clear", False, 0, 3)],
)
def test_overflow(overflow, landed, armor_at_3, end):
    burst = 'on_overflow = ["target.Health -= 25"]'
    world, a = scene(armor(5, f'stacking = {{ limit = 2, overflow = "{overflow}", {burst} }}'))
    log = ends(world)
    assert bool(apply_at(world, a, "buff", 0, 1, 3)[-1]) == landed
    assert (a["Armor"], a["Health"]) == (armor_at_3, 75)
    world.advance_to(20)
    assert [time for time, _, _ in log] == [end]


@pytest.mark.parametrize("modifier, result", [("multiply = 1.2", 172.8), ("percent = 20", 160)])
def test_products_take_the_power_of_the_stacks_and_tags_count_once(modifier, result):
    world, a = scene(
        effect("e", modifier, more='stacking = { limit = 3 }\ngrants = ["Buffed"]'), X=100
    )
    apply_at(world, a, "e", 0, 0, 0)
    assert (a["X"], a.tags.count("Buffed"), a.stacks("e")) == (approx(result), 1, 3)


def test_only_the_strongest_is_active_while_the_rest_age():
    more = 'params = ["n", "t"]\nstrongest = { by = "n" }'
    world, a = scene(effect("e", 'add = "n"', duration='"t"', more=more))
    a.apply_effect("e", params={"n": 5, "t": 9})
    a.apply_effect("e", params={"n": 8, "t": 4})
    a.apply_effect("e", params={"n": 6, "t": 2})
    assert readings(world, lambda: a["X"], 1, 3, 5, 9) == [8, 8, 5, 0]


def test_requires_is_tested_only_on_application():
    _, a = scene(armor(more='requires = ["Wet"]'))
    assert a.apply_effect("buff").reasons == ("requires",)
    a.tags.add("Wet")
    assert a.apply_effect("buff")
    a.tags.remove("Wet")
    assert a["Armor"] == 10


def test_ends_when_removes_and_refuses():
    _, a = scene(armor(more='ends_when = ["Dry"]'))
    a.apply_effect("buff")
    a.tags.add("Dry")
    assert (a["Armor"], a.effects) == (0, ())
    assert a.apply_effect("buff").reasons == ("ends_when",)


def test_an_inhibited_effect_withdraws_its_modifiers_and_tags_but_ages():
    world, a = scene(armor(10, 'grants = ["Buffed"]\nactive_while = { none = ["Silenced"] }'))
    a.tags.add("Silenced")
    a.apply_effect("buff")
    switches, seen = {2: a.tags.remove, 4: a.tags.add, 6: a.tags.remove}, []
    for time in (1, 2, 3, 4, 5, 6, 7, 11):
        world.advance_to(time)
        if time in switches:
            switches[time]("Silenced")
        else:
            seen.append((a["Armor"], "Buffed" in a.tags))
    assert seen == [(0, False), (10, True), (0, False), (10, True), (0, False)]


def test_removes_matches_describing_and_granted_tags():
    _, a = scene(
        effect("poison", more='tags = ["Debuff.Poison"]')
        + effect("slow", more='grants = ["Debuff.Slow"]')
        + effect("haste", more='grants = ["Buff.Haste"]')
        + effect("cleanse", duration=None, more='removes = ["Debuff"]')
    )
    for name in ("poison", "slow", "haste", "cleanse"):
        a.apply_effect(name)
    assert [each.name for each in a.effects] == ["haste"]


def test_immunity_refuses_matching_effects_while_it_lasts():
    def hit(name, tag):
        return effect(
            name, "add = -20", attribute="Health", duration=None, more=f'tags = ["{tag}"]'
        )

    ward = effect("ward", duration=5, more='immune_to = ["Damage.Fire"]')
    world, a = scene(ward + hit("fire", "Damage.Fire.Big") + hit("ice", "Damage.Ice"))
    a.apply_effect("ward")
    assert apply_at(world, a, "fire", 1)[0].reasons == ("immune",)
    apply_at(world, a, "ice", 2)
    assert a["Health"] == 80
    apply_at(world, a, "fire", 6)
    assert a["Health"] == 60


def test_on_end_runs_once_for_the_instance_and_knows_why():
    hook = """on_end = ["target.Gold += 1 if reason == 'expired' else 100"]"""
    world, a = scene(armor(5, "stacking = { limit = 3 }\n" + hook))
    apply_at(world, a, "buff", 0, 0, 0)
    assert readings(world, lambda: a["Gold"], 5) == [1]
    apply_at(world, a, "buff", 6, 6)
    a.remove_effect("buff")
    assert a["Gold"] == 101


def test_a_duration_of_zero_or_less_is_a_refusal():
    _, a = scene(armor('"target.Armor"'))
    assert a.apply_effect("buff").reasons == ("duration",)


def scroll(on_revoke):
    grant = f'abilities = [{{ ability = "spell", on_revoke = "{on_revoke}" }}]'
    spell = '[abilities.spell]\ninstancing = "parallel"\ngrants = ["Busy"]\ntasks = [{ wait = 3 }]'
    world, _ = scene(effect("scroll", duration=5, more=grant) + spell)
    a = world.spawn("unit")
    a.apply_effect("scroll")
    world.advance_to(4)
    return world, a, ends(world)


@pytest.mark.parametrize(
    "on_revoke, end", [("cancel", (5, "revoked")), ("finish", (7, "finished"))]
)
def test_a_granted_ability_goes_with_its_effect(on_revoke, end):
    world, a, log = scroll(on_revoke)
    assert a.activate("spell")
    world.advance_to(5)
    assert "not_granted" in a.activate("spell").reasons
    world.advance_to(9)
    assert [(time, reason) for time, name, reason in log if name == "spell"] == [end]


def test_revoking_ends_every_parallel_run():
    world, a, _ = scroll("cancel")
    runs = [a.activate("spell") for _ in range(3)]
    assert a.tags.count("Busy") == 3
    world.advance_to(5)
    assert (a.tags.count("Busy"), [run.active for run in runs]) == (0, [False] * 3)


def test_a_turn_clock_ignores_seconds_and_the_turns_of_others():
    world, a = scene("[clocks.turn]\n" + dot(3, 1, -5, 'clock = "turn"'))
    other, seen = world.spawn("unit"), []
    a.apply_effect("dot")
    for _ in range(4):
        world.tick(100)
        other.advance_clock("turn")
        a.advance_clock("turn")
        seen.append(a["Health"])
    assert seen == [95, 90, 85, 85]


def test_an_actors_clock_rate_stretches_only_its_own_effects():
    world, a = scene(armor(4) + effect("freeze", duration=3, more="clock_rate = 0"))
    b, log = world.spawn("unit"), ends(world)
    a.apply_effect("buff")
    b.apply_effect("buff")
    a.set_clock_rate(0.5)
    apply_at(world, a, "freeze", 2)
    world.advance_to(20)
    assert [(time, name) for time, name, _ in log] == [(4, "buff"), (5, "freeze"), (11, "buff")]


@pytest.mark.parametrize("partial", ["false", "true"])
def test_a_period_that_divides_the_duration_gives_that_many_ticks_at_any_haste(partial):
    world, _ = scene(
        f"""
[effects.hasted]
params = ["haste"]
duration = "12 / (1 + haste / 100)"
period = "1.5 / (1 + haste / 100)"
partial_tick = {partial}
on_tick = ["owner.X += 1"]
"""
    )
    units = [world.spawn("unit", {"X": 0}) for _ in range(60)]
    for haste, unit in enumerate(units):
        unit.apply_effect("hasted", params={"haste": haste})
    world.tick(12)
    assert {unit["X"] for unit in units} == {8}
