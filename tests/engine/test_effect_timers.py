"""Timers that are steered one by one, and what a further application keeps."""

import pytest

import gas
from tests.engine.twins import play_twins
from tests.scene import content, effect, ends, readings, scene

PROC = 'triggers = [{ after = "Ping", cooldown = 2, do = ["owner.X += 1"] }]'
EACH = effect("e", "add = 1", duration=4, more='stacking = { limit = 3, expire = "each" }')
TICKS = 'period = 1\non_tick = ["owner.Gold += stacks"]\n'
MARK = '[clocks.turn]\n[effects.mark]\nduration = 2\nclock = "source.turn"\nstacking = {}\n'
PAUSING = effect("buff", duration=8, more="rate = \"0 if has(owner, 'Dry') else 1\"")


@pytest.mark.parametrize(
    "holder", [effect("e", more=PROC), f"[abilities.e]\n{PROC}\ntasks = [{{ wait = 9 }}]"]
)
def test_a_proc_answers_at_most_once_in_its_cooldown(holder):
    world, unit = scene(holder)
    unit.apply_effect("e") if "effects" in holder else unit.activate("e")
    for step in range(11):
        world.advance_to(step / 2)
        unit.emit("Ping")
    assert unit["X"] == 3


def test_a_trigger_whose_test_fails_starts_no_cooldown_and_one_cannot_set_itself_off():
    proc = '{ after = "Ping", if = "Wet", cooldown = 2, do = ["owner.X += 1", { emit = "Ping" }] }'
    world, unit = scene(effect("e", more=f"triggers = [{proc}]"))
    unit.apply_effect("e")
    unit.emit("Ping")
    unit.tags.add("Wet")
    unit.emit("Ping")
    assert unit["X"] == 1 and "triggers[0] ready in 2" in str(unit.explain("e"))


def apply_at(world, unit, *times):
    return readings(world, lambda: unit.apply_effect("e"), *times)[-1]


def test_every_stack_has_its_own_timer():
    world, unit = scene(EACH)
    assert apply_at(world, unit, 0, 1, 3).remaining == 4
    assert readings(world, lambda: unit.stacks("e"), 3.5, 4, 5, 7) == [3, 2, 1, 0]


def test_at_the_limit_and_on_removal_the_stack_that_ends_soonest_goes():
    world, unit = scene(EACH)
    apply_at(world, unit, 0, 1, 2, 3)
    unit.remove_effect("e", stacks=1)
    assert readings(world, lambda: unit["X"], 5.9, 6, 7) == [2, 1, 0]


def test_retiming_moves_every_stack_and_a_tick_comes_before_an_expiry():
    world, unit = scene(EACH + TICKS)
    apply_at(world, unit, 0, 1.5).retime(5)
    world.advance_to(10)
    assert unit["Gold"] == 1 + 2 + 2 + 2 + 2 + 1


def test_a_copy_keeps_the_timer_of_each_stack():
    world, unit = scene(
        EACH + '[abilities.it]\ntasks = [{ copy = "e", on = "owner", to = "target" }]'
    )
    other = world.spawn("unit")
    apply_at(world, unit, 0, 1)
    unit.activate("it", target=other)
    assert readings(world, lambda: other["X"], 3.9, 4, 5) == [2, 1, 0]


def test_a_buff_stops_ageing_while_its_holder_hides_and_a_poison_goes_on():
    world, unit = scene(PAUSING + effect("poison", duration=8))
    log, buff = ends(world), unit.apply_effect("buff")
    unit.apply_effect("poison")
    world.tick(2)
    unit.tags.add("Dry")
    world.tick(3)
    assert (buff.remaining, buff.rate) == (6, 0) and "paused" in str(unit.explain("buff"))
    unit.tags.remove("Dry")
    world.tick(20)
    assert log == [(8, "poison", "expired"), (11, "buff", "expired")]


def test_a_rate_hurries_ticks_and_multiplies_with_the_holders_clock():
    world, unit = scene(effect("e", duration=8, more=TICKS + "rate = \"1 + has(owner, 'Status')\""))
    log = ends(world)
    unit.apply_effect("e")
    world.tick(2)
    unit.tags.add("Status.Burn")
    world.tick(1)
    assert unit["Gold"] == 4
    unit.set_clock_rate(2)
    world.tick(5)
    assert (unit["Gold"], log) == (8, [(4, "e", "expired")])


@pytest.mark.parametrize("rate", [1.1, 0.7, 3])
def test_an_effect_with_a_rate_is_over_on_time(rate):
    world, unit = scene(effect("e", duration=1, more=f"rate = {rate}"))
    handle = unit.apply_effect("e")
    world.tick(1 / rate)
    assert not handle.active


@pytest.mark.parametrize("by_task", [False, True])
def test_a_mark_runs_on_its_casters_turns(by_task):
    world, caster = scene(MARK + '[abilities.done]\ntasks = [{ advance = "turn" }]')
    foe = world.spawn("unit")
    caster.advance_clock("turn", 7)
    mark = foe.apply_effect("mark", source=caster)
    for left in (1, 0):
        foe.advance_clock("turn", 5)
        world.tick(100)
        caster.activate("done") if by_task else caster.advance_clock("turn")
        assert mark.remaining == left
    assert not mark.active


def test_a_mark_changes_clocks_with_its_source_and_ends_when_that_leaves():
    world, first = scene(MARK.replace("{}", '{ refresh = "remaining" }'))
    second, foe = world.spawn("unit"), world.spawn("unit")
    second.advance_clock("turn", 30)
    mark = foe.apply_effect("mark", source=first)
    first.advance_clock("turn")
    foe.apply_effect("mark", source=second)
    first.advance_clock("turn", 5)
    assert mark.remaining == 1
    second.advance_clock("turn")
    assert not mark.active
    mark = foe.apply_effect("mark", source=first)
    world.despawn(first)
    assert not mark.active


def test_the_timers_hold_across_saves_snapshots_and_replays(tmp_path):
    rules = MARK + PAUSING + EACH + TICKS + PROC
    steps = [
        lambda world: [world[1].apply_effect(it, source=world[2]) for it in ("mark", "buff", "e")],
        lambda world: (world.tick(1.25), world[1].tags.add("Dry"), world[1].emit("Ping")),
        lambda world: (world[1].apply_effect("e"), world[2].advance_clock("turn")),
        lambda world: (world.tick(1), world[1].emit("Ping"), world[1].tags.remove("Dry")),
        lambda world: (world[2].advance_clock("turn"), world.tick(2), world[1].emit("Ping")),
    ]
    unit = play_twins(rules, steps, tmp_path)[1]
    assert [(it.name, it.remaining) for it in unit.effects] == [("buff", 4.75), ("e", 1)]


def test_a_patch_can_add_and_drop_a_rate_and_stack_timers():
    plain = effect("e", duration=8, more="stacking = { limit = 3 }\n")
    world, unit = scene(plain)
    handle = apply_at(world, unit, 0, 0)
    world.reload(content(plain.replace("3 }", '3, expire = "each" }\nrate = 0.5')))
    apply_at(world, unit, 4)
    world.tick(12)
    assert (handle.stacks, handle.remaining) == (1, 2)
    world.reload(content(plain))
    world.tick(1)
    assert handle.remaining == 1


def test_a_failed_tick_is_skipped_and_the_effect_stays():
    answers = iter([1, None, 1])
    world, unit = scene(
        '[host.ask]\nreturns = "number"\n'
        + effect("e", more='period = 1\non_tick = ["owner.X += 10", "owner.X += ask()"]'),
        host={"ask": lambda: next(answers) + 0},
    )
    handle = unit.apply_effect("e")
    with pytest.raises(Exception, match="NoneType"):
        world.tick(3)
    assert (unit["X"], handle.active, handle.ticks) == (22, True, 2)


@pytest.mark.parametrize(
    "stacking, expected",
    [
        ("", [(2, 2, 2)]),
        ('merge = { level = "max(level, this.level)" }', [(3, 2, 2)]),
        ('if = "level >= this.level"', [(3, 1, 1)]),
        ('by = "level"', [(3, 1, 1), (2, 1, 2)]),
        ('merge = { source = "this.source" }', [(2, 2, 1)]),
    ],
)
def test_a_weaker_application_on_a_stronger_stack(stacking, expected):
    world, unit = scene(effect("e", more=f"[effects.e.stacking]\nlimit = 5\n{stacking}"))
    unit.apply_effect("e", level=3)
    result = unit.apply_effect("e", source=world.spawn("unit"), level=2)
    assert [(it.level, it.stacks, it.source.id) for it in unit.effects] == expected
    assert bool(result) != stacking.startswith("if")


def test_a_var_builds_up_over_restacks_and_stacks_can_go_by_a_param():
    more = 'params = ["pool", "kind"]\n'
    more += 'stacking = { by = "kind", merge = { pool = "pool + this.vars.pool" } }'
    world, unit = scene(effect("e", 'add = "pool"', more=more))
    for pool, kind in ((10, "Wet"), (1, "Dry"), (5, "Wet")):
        unit.apply_effect("e", params={"pool": pool, "kind": kind})
    assert ([it.vars["pool"] for it in unit.effects], unit["X"]) == ([15, 1], 16)


@pytest.mark.parametrize(
    "stacking, times",
    [
        ("", [1, 2]),
        ("tick = true", [0.5, 1, 2]),
        ("reset_period = true", [1.5]),
        ("tick = true, reset_period = true", [0.5, 1.5]),
    ],
)
def test_ticking_on_a_restack_and_restarting_the_period_are_separate(stacking, times):
    world, unit = scene(effect("e", more=f"{TICKS}stacking = {{ {stacking} }}"))
    seen = []
    unit.on_attribute("Gold", lambda change: seen.append(change.time))
    apply_at(world, unit, 0, 0.5)
    world.advance_to(2)
    assert seen == times


@pytest.mark.parametrize(
    "keys, message",
    [
        ("rate = 2", "`rate` needs a `duration`"),
        ('duration = "infinite"\nrate = 2', "`rate` needs a timed"),
        ("duration = 1\nrate = -1", "a rate must be from 0"),
        ('duration = 1\nrate = "elapsed"', "this is live"),
        ('duration = 1\nclock = "source"', "source.turn"),
        ('duration = 1\nclock = "source.trun"', "turn"),
        ('duration = 1\nclock = "source.round"', 'write "round"'),
        ('duration = 1\nstacking = { expire = "each", refresh = "1" }', "refreshes no stack"),
        ('duration = "infinite"\nstacking = { expire = "each" }', "no time"),
        ("duration = 1\nstacking = { tick = true }", "`tick` needs a `period`"),
        ('duration = 1\nstacking = { by = "sorce" }', "source"),
        ("duration = 1\nstacking = { merge = { levl = 1 } }", "level"),
        ('duration = 1\ntriggers = [{ after = "Ping", cooldown = -1, do = [] }]', "above zero"),
        ('duration = 1\non_end = ["owner.X = this.levl"]', "level"),
        ('duration = 1\non_apply = ["this.stacks = 2"]', "cannot be assigned"),
        ('duration = 1\nactive_while = "this.remaining > 1"', "this is live"),
        ('duration = 1\nabilities = [{ ability = "a", level = "owner.X" }]', "owner"),
        ('on_apply = [{ equip = "a", effects = ["e"] }]', "cannot be equipped"),
        ('on_apply = [{ retime = { tags = ["Wet"], wait = "x" }, by = 1 }]', "give one of"),
    ],
)
def test_a_misuse_is_a_load_error_with_its_line(keys, message):
    others = '\n[clocks]\nturn = {}\nround = { scope = "world" }\n[abilities.a]'
    with pytest.raises(gas.ContentError, match=message) as caught:
        content(f"[effects.e]\n{keys}{others}")
    assert f"<text 2>:{keys.count(chr(10)) + 2}" in str(caught.value)
