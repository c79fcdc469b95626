import pytest

import gas
from tests.scene import effect, ends, readings, scene


def ability(tasks="", more="", name="it"):
    return f"[abilities.{name}]\n{more}\ntasks = [{tasks}]\n"


def gold_times(actor):
    times = []
    actor.on_attribute("Gold", lambda change: times.append(change.time))
    return times


PAY = '"owner.Gold += 1"'


def test_a_refusal_gives_every_reason():
    rules = 'cost = { Mana = 30 }\ncooldown = 5\nblocked_by = ["Stunned"]'
    _, a = scene(ability(more=rules), Mana=29)
    assert a.activate("it").reasons == ("cost",)
    a.set_base("Mana", 30)
    assert a.activate("it") and a["Mana"] == 0
    a.tags.add("Stunned")
    assert sorted(a.activate("it").reasons) == ["blocked_by", "cooldown", "cost"]


def test_a_late_commit_that_cannot_pay_ends_the_ability_and_starts_no_cooldown():
    tasks = f"{{ wait = 2 }}, {{ commit = true }}, {PAY}"
    world, a = scene(ability(tasks, "cost = { Mana = 30 }\ncooldown = 5"), Mana=40)
    log = ends(world)
    assert a.activate("it") and a["Mana"] == 40
    readings(world, lambda: a.set_base("Mana", 20), 1)
    world.advance_to(2)
    assert (log, a["Mana"], a["Gold"]) == ([(2, "it", "refused")], 20, 0)
    assert a.cooldown("it").ready


def test_cancels_and_blocks():
    dash = 'cancels = ["Ab.Aim"]\nblocks = ["Ab.Shoot"]\ngrants = ["Dashing"]\ncost = { Gold = 1 }'
    world, a = scene(
        ability("{ wait = 1 }", dash, "dash")
        + ability("{ wait = 9 }", 'tags = ["Ab.Aim"]', "aim")
        + ability("", 'tags = ["Ab.Shoot"]', "shoot")
    )
    log, aim = ends(world), a.activate("aim")
    assert not a.activate("dash") and aim.active
    a.set_base("Gold", 1)
    assert a.activate("dash") and "Dashing" in a.tags
    assert log == [(0, "aim", "cancelled")]
    assert readings(world, lambda: a.activate("shoot").reasons, 0.5, 1.5) == [("blocked",), ()]


@pytest.mark.parametrize(
    "instancing, second, times",
    [("single", False, [4]), ("retrigger", True, [5]), ("parallel", True, [4, 5])],
)
def test_instancing(instancing, second, times):
    world, a = scene(ability(f"{{ wait = 4 }}, {PAY}", f'instancing = "{instancing}"'))
    paid = gold_times(a)
    assert readings(world, lambda: bool(a.activate("it")), 0, 1) == [True, second]
    world.advance_to(9)
    assert paid == times


def test_an_instant_ability_ends_exactly_once():
    _, a = scene(ability('"target.Health -= 5"'))
    log = []
    a.on_ability(lambda change: log.append(change.kind))
    a.on_attribute("Health", lambda _: log.append("damage"))
    run = a.activate("it")
    run.end()
    run.cancel()
    assert log == ["activated", "damage", "ended"]


def test_waiting_for_a_tag_already_held_goes_on_at_once():
    _, a = scene(ability(f'{{ wait = {{ until = ["Wet"] }} }}, {PAY}'))
    a.activate("it")
    assert a["Gold"] == 0
    a.tags.add("Wet")
    assert a["Gold"] == 1
    a.activate("it")
    assert a["Gold"] == 2


def test_a_wait_hears_child_events_until_its_ability_ends():
    _, a = scene(ability(f'{{ wait = {{ event = "Hit" }} }}, {PAY}'))
    a.activate("it")
    a.emit("Hit.Head")
    assert a["Gold"] == 1
    a.activate("it").cancel()
    a.emit("Hit.Head")
    assert a["Gold"] == 1


def test_a_wait_ends_on_whichever_comes_first():
    wait = '{ wait = { time = 2, event = "Harm", where = "event.amount > 5" } }'
    world, a = scene(
        ability(f"""{wait}, "owner.X = event.amount if woke == 'event' else -waited" """)
    )
    a.activate("it")
    a.emit("Harm", params={"amount": 3})
    assert readings(world, lambda: a["X"], 1, 2) == [0, -2]
    a.activate("it")
    a.emit("Harm", params={"amount": 8})
    assert a["X"] == 8


def test_cooldown_reduction_is_read_at_the_cast():
    world, a = scene(ability(more='cooldown = "10 * (1 - owner.X / 100)"'), X=20)
    a.activate("it")
    a.set_base("X", 90)
    assert readings(world, lambda: bool(a.can_activate("it")), 7.999, 8) == [False, True]


def test_cooldown_recovery_follows_an_attribute():
    world, a = scene(ability(more='cooldown = { time = 10, recovery = "owner.X" }'), X=1)
    a.activate("it")
    readings(world, lambda: a.set_base("X", 2), 4)
    assert readings(world, lambda: bool(a.can_activate("it")), 6.999, 7) == [False, True]


def test_charges_refill_one_at_a_time():
    world, a = scene(ability(more="cooldown = { time = 5, charges = 2 }"))
    assert readings(world, lambda: bool(a.activate("it")), 0, 1, 2) == [True, True, False]
    assert readings(world, lambda: a.cooldown("it").charges, 4, 5, 9, 10) == [0, 1, 1, 2]


def test_a_shared_cooldown_holds_its_tag_and_survives_revoking():
    shared = '{ time = 1, tag = "Cooldown.Global" }'
    world, a = scene(
        ability(more=f"cooldown = [8, {shared}]") + ability("", f"cooldown = {shared}", "b")
    )
    a.activate("it")
    assert "Cooldown" in a.tags and not a.activate("b")
    a.revoke_ability("it")
    a.grant_ability("it")
    world.tick(1)
    assert a.activate("b") and a.cooldown("it").remaining == 7


def test_an_interruption_takes_the_waits_tags_and_bound_effects_with_it():
    tasks = f'{{ apply = "haste", bound = true }}, {{ wait = 1 }}, {PAY}'
    more = 'grants = ["Busy"]\ninterrupted_by = ["Stunned"]'
    world, a = scene(ability(tasks, more) + effect("haste", "add = 5"))
    a.activate("it")
    assert a["X"] == 5
    a.tags.add("Stunned")
    world.tick(2)
    assert (a["X"], a["Gold"], list(a.tags)) == (0, 0, ["Stunned"])


def test_a_passive_runs_whenever_its_requirements_hold():
    passive = ability('{ apply = "e", bound = true }', 'passive = true\nblocked_by = ["Silenced"]')
    _, a = scene(passive + effect("e", "add = 5"))
    assert a["X"] == 5
    a.tags.add("Silenced")
    assert a["X"] == 0
    a.tags.remove("Silenced")
    assert a["X"] == 5
    a.revoke_ability("it")
    assert a["X"] == 0


def test_activation_by_event_or_tag():
    _, a = scene(
        ability('"owner.X += amount"', 'activated_by = ["Harm"]\nparams = ["amount"]')
        + ability(PAY, 'activated_by = ["Wet"]', "shiver")
    )
    a.emit("Harm", params={"amount": 7})
    a.tags.add("Wet", 2)
    a.tags.add("Wet")
    assert (a["X"], a["Gold"]) == (7, 1)


def test_loops_keep_their_place_across_waits():
    hit = '{ repeat = 2, as = "n", do = [{ wait = 1 }, "target.X += 10 + n"] }'
    world, a = scene(ability(f'{{ each = "foes", do = [{hit}] }}, {PAY}', 'params = ["foes"]'))
    b, c = world.spawn("unit"), world.spawn("unit")
    a.activate("it", params={"foes": [b, c]})
    seen = readings(world, lambda: (b["X"], c["X"], a["Gold"]), 1, 2, 3, 4)
    assert seen == [(10, 0, 0), (21, 0, 0), (21, 10, 0), (21, 21, 1)]


@pytest.mark.parametrize("task, times", [("parallel", [1, 3]), ("race", [1])])
def test_branches_run_side_by_side(task, times):
    world, a = scene(ability(f"{{ {task} = [[{{ wait = 3 }}, {PAY}], [{{ wait = 1 }}, {PAY}]] }}"))
    paid, log = gold_times(a), ends(world)
    a.activate("it")
    world.tick(9)
    assert (paid, log) == (times, [(times[-1], "it", "finished")])


def test_the_game_answers_waits_for_release_and_a_target():
    tasks = (
        '{ wait = { release = true } }, "n = waited", { wait = { target = true } }, "target.X = n"'
    )
    world, a = scene(ability(tasks))
    b, run = world.spawn("unit"), a.activate("it")
    readings(world, run.release, 0.75)
    assert run.give_target(b) and (a["X"], b["X"]) == (0, 0.75)


def test_a_trigger_can_push_back_a_named_wait():
    push = 'triggers = [{ after = "Hit", do = [{ retime = { wait = "cast" }, by = 0.5 }] }]'
    world, a = scene(ability(f'{{ wait = {{ time = 2, name = "cast" }} }}, {PAY}', push))
    paid = gold_times(a)
    a.activate("it")
    readings(world, lambda: a.emit("Hit"), 1, 2.25, 5)
    assert paid == [3]


@pytest.mark.parametrize("wait", [0, 1e-9])
def test_a_loop_that_takes_no_time_stops_with_an_error(wait, monkeypatch):
    monkeypatch.setattr(gas.limits, "STEPS", 2000)
    monkeypatch.setattr(gas.limits, "SHORT_TIMERS", 2000)
    world, a = scene(ability(f"{{ wait = 1 }}, {{ repeat = true, do = [{{ wait = {wait} }}] }}"))
    run = a.activate("it")
    with pytest.raises(gas.GasError, match="abilities.it"):
        world.tick(2)
    assert world.now == 2 and not run.active
