"""What rules can read of a running effect, and what they can do to it."""

import attrs
import pytest

import gas
from tests.engine.twins import play_twins
from tests.scene import content, effect, scene

CURSE = effect("curse", duration=5, more="on_end = [\"by.Health -= 45 if reason == 'removed'\"]")
BUFF = effect(
    "buff",
    'add = "size * level"',
    duration=10,
    more='tags = ["Buff"]\nvars = { size = 1 }\nstacking = { limit = 5 }',
)
DOT = '[effects.dot]\nduration = 9\nperiod = 3\nvars = { hit = 1 }\non_tick = ["owner.X += hit"]\n'


@pytest.mark.parametrize(
    "dispel",
    [
        lambda priest, victim: priest.activate("dispel", target=victim),
        lambda priest, victim: victim.apply_effect("cleanse", source=priest),
        lambda priest, victim: victim.remove_effect("curse", by=priest),
    ],
)
def test_a_curse_hurts_whoever_dispels_it_and_nobody_when_it_expires(dispel):
    world, priest = scene(
        CURSE + '[abilities.dispel]\ntasks = [{ remove = "curse" }]\n'
        '[effects.cleanse]\nremoves = "curse"'
    )
    victim = world.spawn("unit")
    victim.apply_effect("curse")
    world.tick(5)
    victim.apply_effect("curse")
    dispel(priest, victim)
    assert (priest["Health"], victim["Health"]) == (55, 100)


def test_the_ended_event_names_the_remover_or_else_the_holder():
    hears = '[{ after = "Gas.Effect.Ended", as = "world", do = ["event.by.Gold += 1"] }]'
    world, unit = scene(effect("e", duration=1) + effect("ear", more=f"triggers = {hears}"))
    other = world.spawn("unit")
    unit.apply_effect("ear")
    unit.remove_effect(unit.apply_effect("e"), by=other)
    unit.apply_effect("e", source=other)
    world.tick(1)
    assert (unit["Gold"], other["Gold"]) == (1, 1)


@pytest.mark.parametrize("task, left", [("move", 0), ("copy", 2)])
def test_a_thief_takes_a_buff_as_it_is_and_a_plague_copies_it(task, left):
    world, thief = scene(BUFF + f'[abilities.it]\ntasks = [{{ {task} = "Buff", to = "source" }}]')
    mark = world.spawn("unit")
    mark.apply_effect("buff", level=3, params={"size": 4}, stacks=2)
    world.tick(3)
    thief.activate("it", target=mark)
    [got] = thief.effects
    assert (got.level, got.stacks, dict(got.vars), got.remaining) == (3, 2, {"size": 4}, 7)
    assert (got.source, thief["X"], mark.stacks("buff")) == (mark, 24, left)


def test_a_move_that_is_refused_takes_nothing_and_equipment_is_not_copied():
    steal = '[{ move = "Buff", to = "source", into = "got" }, "source.Gold += got"]'
    world, thief = scene(
        BUFF + effect("ward", more='immune_to = "Buff"') + f"[abilities.it]\ntasks = {steal}"
    )
    mark = world.spawn("unit")
    mark.equip("slot", ["buff"])
    thief.activate("it", target=mark)
    mark.apply_effect("buff")
    thief.apply_effect("ward")
    thief.activate("it", target=mark)
    assert (mark.stacks("buff"), thief.stacks("buff"), thief["Gold"]) == (2, 0, 0)


def test_a_refresh_can_add_the_time_to_the_next_tick():
    world, unit = scene(DOT + 'stacking = { refresh = "duration + this.next_tick" }')
    unit.apply_effect("dot")
    world.tick(7)
    assert unit.apply_effect("dot").remaining == 11


def test_a_formula_reads_another_effects_level_and_a_task_sets_it():
    world, unit = scene(
        BUFF
        + effect("echo", "add = \"instance(owner, 'buff').level\"", attribute="Gold")
        + "[abilities.empower]\ntasks = [\"instance(target, 'buff').level += 2\"]"
    )
    unit.apply_effect("echo")
    assert unit.activate("empower") and unit["Gold"] == 0
    buff = unit.apply_effect("buff", level=3)
    unit.activate("empower")
    assert (buff.level, unit["X"], unit["Gold"]) == (5, 5, 5)
    unit.remove_effect(buff)
    assert unit["Gold"] == 0


def test_a_handle_gives_its_ticks_and_python_can_set_a_var():
    world, unit = scene(DOT)
    dot = unit.apply_effect("dot")
    world.tick(4)
    assert (dot.period, dot.next_tick, dot.ticks) == (3, 2, 1)
    dot.set_var("hit", 10)
    world.tick(5)
    assert (unit["X"], dot.ticks, dot.next_tick) == (21, 3, 0)
    with pytest.raises(gas.GasError, match="'hit'"):
        dot.set_var("hti", 1)


def test_tasks_act_on_effects_that_a_formula_picks():
    world, unit = scene(
        effect("e", 'add = "size"', duration=10, more="vars = { size = 1 }")
        + """[abilities.it]
        tasks = [
          { remove = "first(ranked(-it.level for it in instances(target, 'e')))" },
          { each = "instances(target, 'e')", as = "it", do = ["it.vars.size += it.level"] },
          { retime = "[it for it in instances(target, 'e') if it.level == 1]", to = 4 },
        ]"""
    )
    for level in (1, 3, 2):
        unit.apply_effect("e", level=level)
    unit.activate("it")
    assert [(it.level, it.remaining) for it in unit.effects] == [(1, 4), (2, 10)]
    assert unit["X"] == 5


def test_a_task_can_bring_the_next_tick_forward():
    world, unit = scene(DOT + "[abilities.it]\ntasks = [\"instance(owner, 'dot').next_tick = 1\"]")
    dot = unit.apply_effect("dot")
    unit.activate("it")
    world.tick(1)
    assert (unit["X"], dot.next_tick) == (1, 3)


def test_an_effect_reads_itself_as_it_ends_and_a_var_may_hide_the_new_names():
    world, unit = scene(
        DOT + 'on_end = ["owner.Gold = this.ticks"]\n'
        '[effects.old]\nduration = 1\nvars = { this = 2 }\non_end = ["by = 5", "owner.Armor = by * this"]'  # noqa: E501
    )
    unit.apply_effect("dot")
    unit.apply_effect("old")
    world.tick(9)
    assert (unit["Gold"], unit["Armor"]) == (3, 10)


def test_an_effect_that_is_kept_across_a_wait_reads_as_none_once_it_has_ended(tmp_path):
    rules = f"""{BUFF}
    [abilities.it]
    tasks = [
      "kept = instance(owner, 'buff')",
      {{ repeat = 2, do = [{{ wait = 6 }}, "owner.Gold += kept.level + (100 if kept else 0)"] }},
    ]"""
    steps = [
        lambda world: world[1].grant_ability("it"),
        lambda world: world[1].apply_effect("buff", level=2).set_var("size", 3),
        lambda world: world[1].activate("it"),
        *[lambda world: world.tick(5.5)] * 3,
    ]
    assert play_twins(rules, steps, tmp_path)[1]["Gold"] == 102


@pytest.mark.parametrize(
    "picked", ['{ effect = "a", source = "source" }', '{ tags = ["Buff"], source = "source" }']
)
def test_retime_takes_a_query_as_remove_does(picked):
    world, unit = scene(
        effect("a", duration=5, more='tags = ["Buff"]')
        + f"[abilities.it]\ntasks = [{{ retime = {picked}, by = 2 }}]"
    )
    unit.apply_effect("a")
    unit.apply_effect("a", source=world.spawn("unit"))
    unit.activate("it")
    assert [it.remaining for it in unit.effects] == [7, 5]


def test_blocks_and_cancels_take_a_name_by_formula():
    world, unit = scene(
        effect("disable", more='params = ["what"]\nblocks = "what"\ncancels = "what"')
        + '[effects.kick]\nparams = ["what"]\ncancels = "what"\n'
        + "[abilities.a]\ntasks = [{ wait = 9 }]\n[abilities.b]\ntasks = [{ wait = 9 }]"
    )
    a, b = unit.activate("a"), unit.activate("b")
    disable = unit.apply_effect("disable", params={"what": "a"})
    assert (a.active, b.active, unit.can_activate("a").reasons) == (False, True, ("blocked",))
    unit.apply_effect("kick", params={"what": "b"})
    disable.set_var("what", "b")
    assert unit.can_activate("a") and unit.can_activate("b").reasons == ("blocked",)


SILENCE = effect("silence", duration=2, more='suppresses = "Buff"')


def test_a_silence_suppresses_effects_that_did_not_foresee_it(tmp_path):
    world, unit = scene(BUFF + SILENCE + effect("plain", "add = 10", more='tags = ["Buff.Haste"]'))
    plain = unit.apply_effect("plain")
    unit.apply_effect("silence")
    buff = unit.apply_effect("buff")
    assert (unit["X"], plain.inhibited, buff.inhibited) == (0, True, True)
    assert "silence suppresses it" in str(unit.explain("plain"))
    world.tick(2)
    assert (unit["X"], buff.remaining) == (11, 8)
    steps = [lambda world, name=name: world[1].apply_effect(name) for name in ("buff", "silence")]
    assert play_twins(BUFF + SILENCE, [*steps, lambda world: world.tick(2)], tmp_path)[1]["X"] == 1


def test_of_two_effects_that_suppress_each_other_the_first_wins():
    world, unit = scene(effect("e", "add = 1", duration=2, more='suppresses = "e"'))
    first = unit.apply_effect("e")
    world.tick(1)
    second = unit.apply_effect("e")
    assert (first.inhibited, second.inhibited) == (False, True)
    world.tick(1)
    assert (second.inhibited, unit["X"]) == (False, 1)


def test_an_effect_grants_an_ability_a_level_above_its_own():
    world = gas.World(
        content(
            '[abilities.zap]\ntasks = ["owner.X = level"]\n'
            + effect("wand", more='abilities = [{ ability = "zap", level = "level + 1" }]')
        )
    )
    unit = world.spawn("unit")
    wand = unit.apply_effect("wand", level=2)
    assert unit.activate("zap").level == 3
    wand.set_level(1)
    assert unit.activate("zap").level == 2
    unit.remove_effect(wand)
    assert unit.activate("zap").reasons == ("not_granted",)


def test_an_ability_that_a_suppressed_effect_grants_shows_as_suppressed():
    wand = effect("wand", more='tags = ["Buff"]\nabilities = ["zap"]')
    unit = gas.World(content(f"[abilities.zap]\n{wand}{SILENCE}")).spawn("unit")
    unit.apply_effect("wand")
    unit.apply_effect("silence")
    assert unit.activate("zap").reasons == ("suppressed",) and unit.suppressed_abilities == ("zap",)


PURGE = """[abilities.purge]
params = ["chosen"]
tasks = [{ wait = 1 }, "owner.Gold += chosen.level", { remove = "chosen" }]
"""


def test_a_game_can_pass_a_handle_as_a_param(tmp_path):
    steps = [
        lambda world: world[1].grant_ability("purge"),
        lambda world: [world[2].apply_effect("curse", level=level) for level in (1, 7, 3)],
        lambda world: world[1].activate("purge", params={"chosen": world[2].effects[1]}),
        lambda world: world.tick(1),
    ]
    world = play_twins(CURSE + PURGE, steps, tmp_path)
    assert (world[1]["Gold"], [it.level for it in world[2].effects]) == (7, [1, 3])


def test_a_game_gets_a_handle_back_and_none_once_the_effect_has_ended():
    world, unit = scene(CURSE + PURGE + '[events."Event.Pick"]\nparams = ["chosen"]')
    curse = unit.apply_effect("curse")
    run = unit.activate("purge", params={"chosen": curse})
    assert run.vars == unit.ability("purge", params={"chosen": curse}).vars == {"chosen": curse}
    assert unit.emit("Event.Pick", params={"chosen": [curse, 1]})["chosen"] == (curse, 1)
    unit.remove_effect(curse)
    assert run.vars == {"chosen": None}


def test_a_host_function_gets_handles(tmp_path):
    rules = """[host.worth]
    params = ["best", "all"]
    returns = "number"
    [effects.appraise]
    on_apply = ["owner.Gold += worth(instance(owner, 'curse'), instances(owner, 'curse'))"]"""
    steps = [
        lambda world: [world[1].apply_effect("curse", level=level) for level in (2, 7)],
        lambda world: world[1].apply_effect("appraise"),
    ]
    host = {"worth": lambda best, others: best.level * sum(each.level for each in others)}
    assert play_twins(CURSE + rules, steps, tmp_path, host)[1]["Gold"] == 18


def test_a_task_of_the_game_gets_handles():
    @attrs.frozen(kw_only=True)
    class Ripen(gas.AbilityTask):
        waits = True
        ripen: gas.Value

        def run(self, context):
            context.data["kept"] = self.ripen
            self.ripen.set_level(2)
            context.wait(time=1)

        def resume(self, context):
            context.data["kept"].set_level(self.ripen.level + 1)

    rules = CURSE + """[abilities.tend]\ntasks = [{ ripen = "instance(owner, 'curse')" }]"""
    world = gas.World(content(rules, tasks=[Ripen]))
    unit = world.spawn("unit")
    curse = unit.apply_effect("curse")
    unit.grant_ability("tend")
    unit.activate("tend")
    world.tick(1)
    assert curse.level == 3


def test_a_handle_that_stands_for_no_effect_of_this_world_is_refused():
    world, unit = scene(CURSE + PURGE + "[effects.hit]\n[abilities.shout]")
    before = world.snapshot()
    undone = unit.apply_effect("curse")
    world.restore(before)
    for handle, message in (
        (undone, "has been undone"),
        (unit.apply_effect("hit"), "is instant"),
        (unit.activate("shout"), "is a run"),
        (scene(CURSE)[1].apply_effect("curse"), "another world"),
    ):
        with pytest.raises(gas.GasError, match=message):
            unit.activate("purge", params={"chosen": handle})
