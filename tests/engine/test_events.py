import pytest

import gas
from tests.scene import effect, scene


def trigger(name, heard, do, more=""):
    return effect(name, more=f"{more}\n[[effects.{name}.triggers]]\n{heard}\ndo = [{do}]")


def harm(actor, amount, source=None):
    return actor.emit("Harm", source=source, params={"amount": amount})


def test_a_before_trigger_can_soak_an_event():
    soak = """"soaked = min(pool, event.amount)", "event.amount -= soaked", "pool -= soaked",
        { remove = "this", if = "pool <= 0" }"""
    _, a = scene(trigger("shield", 'before = "Harm"', soak, 'params = ["pool"]'))
    shield = a.apply_effect("shield", params={"pool": 30})
    harm(a, 20)
    assert (shield.vars["pool"], a["Health"]) == (10, 100)
    harm(a, 25)
    assert (shield.active, a["Health"]) == (False, 85)


def test_a_trigger_can_hear_what_its_holder_causes():
    steal = '"owner.Health += 0.25 * event.amount"'
    world, attacker = scene(trigger("lifesteal", 'after = "Harm"\nas = "source"', steal), Health=50)
    target = world.spawn("unit")
    attacker.apply_effect("lifesteal")
    harm(target, 40, attacker)
    assert (attacker["Health"], target["Health"]) == (60, 60)


def test_triggers_go_by_order_and_then_by_age():
    _, a = scene(
        trigger("halve", 'before = "Harm"', '"event.amount /= 2"')
        + trigger("less", 'before = "Harm"', '"event.amount -= 4"')
        + trigger("first", 'before = "Harm"\norder = -1', '"event.amount += 20"')
    )
    for name in ("halve", "less", "first"):
        a.apply_effect(name)
    assert harm(a, 20)["amount"] == 16


def test_a_cancelled_event_does_nothing():
    _, a = scene(trigger("dodge", 'before = "Harm"', '{ cancel = "event" }'))
    a.apply_effect("dodge")
    assert harm(a, 20).cancelled and a["Health"] == 100


def test_a_trigger_can_edit_the_duration_of_an_effect_about_to_apply():
    heard = """before = "Gas.Effect.Applied"\nif = "has(event.tags, 'Stunned')" """
    stun = effect("stun", duration=2, more='grants = ["Stunned"]')
    _, a = scene(trigger("tenacity", heard, '"event.duration *= 0.5"') + stun)
    a.apply_effect("tenacity")
    assert a.apply_effect("stun").remaining == 1


def test_an_attribute_change_says_who_caused_it():
    heard = 'after = "Gas.Attribute.Changed.Health"\nif = "event.new <= 0"'
    world, a = scene(trigger("bounty", heard, '"event.source.Gold += 7"'))
    killer = world.spawn("unit")
    a.apply_effect("bounty")
    harm(a, 60, killer)
    harm(a, 60, killer)
    harm(a, 60, killer)
    assert killer["Gold"] == 7


def test_a_world_trigger_hears_events_on_anyone():
    world, a = scene(trigger("guard", 'after = "Hit"\nas = "world"', '"owner.X += 1"'))
    a.apply_effect("guard")
    world.spawn("unit").emit("Hit.Head")
    world.emit("Hit")
    assert a["X"] == 2


def test_cues_report_their_own_magnitudes_when_a_listener_answers():
    hit = effect("hit", "add = -20", attribute="Health", duration=None, more='cues = ["Cue.Hit"]')
    heal = effect("heal", "add = 5", attribute="Health", duration=None, more='cues = ["Cue.Heal"]')
    world, a = scene(hit + heal)
    sizes = []
    world.on_cue("Cue", lambda cue: sizes.append(cue.magnitude))
    a.on_attribute("Health", lambda change: change.new < change.old and a.apply_effect("heal"))
    a.apply_effect("hit")
    assert (sizes, a["Health"]) == ([20, 5], 85)


def test_a_removal_listener_sees_the_settled_value():
    world, a = scene(effect("haste", "add = 50", attribute="Speed", duration=2), Speed=100)
    seen = []
    a.on_effect(lambda change: change.kind == "ended" and seen.append(a["Speed"]))
    a.apply_effect("haste")
    world.tick(5)
    assert seen == [100]


def test_endless_reflection_stops_with_the_chain_and_the_world_goes_on():
    reflect = '{ emit = "Harm", on = "event.source", params = { amount = 1 } }'
    world, a = scene(trigger("thorns", 'after = "Harm"', reflect))
    b = world.spawn("unit")
    a.apply_effect("thorns")
    b.apply_effect("thorns")
    with pytest.raises(gas.GasError, match="effects.thorns -> effects.thorns"):
        harm(a, 10, b)
    assert (a["Health"], b["Health"]) == (100, 100)
    b.remove_effect("thorns")
    harm(a, 10, b)
    assert (a["Health"], b["Health"]) == (90, 99)


def glowing(more=""):
    world, a = scene(effect("glow", duration=2.5, more=f'period = 1\ncues = ["Cue.Glow"]\n{more}'))
    log = []

    class Glow(gas.LastingCue):
        def start(self, cue):
            log.append((cue.phase, cue.time))

        tick = stack = stop = start

    world.on_lasting_cue("Cue.Glow", Glow)
    return world, a, log


def test_a_lasting_cue_starts_ticks_and_stops():
    world, a, log = glowing()
    a.apply_effect("glow")
    world.tick(5)
    assert log == [("start", 0), ("tick", 1), ("tick", 2), ("stop", 2.5)]


def test_a_stacked_cue_starts_and_stops_once():
    world, a, log = glowing("stacking = { limit = 3 }")
    for _ in range(3):
        a.apply_effect("glow")
    world.tick(5)
    assert [phase for phase, _ in log if phase != "tick"] == ["start", "stack", "stack", "stop"]


def test_restoring_reconciles_lasting_cues():
    world, a, log = glowing()
    before = world.snapshot()
    a.apply_effect("glow")
    during = world.snapshot()
    for snapshot in (during, before, before, during):
        world.restore(snapshot)
    assert [phase for phase, _ in log] == ["start", "stop", "start"]


def test_a_cue_with_no_handler_falls_to_the_nearest_parent():
    world, a = scene(
        '[abilities.both]\ntasks = [{ cue = "Cue.Hit.Ice" }, { cue = "Cue.Hit.Fire" }]'
    )
    general, fire = [], []
    world.on_cue("Cue.Hit", lambda cue: general.append(cue.tag))
    world.on_cue("Cue.Hit.Fire", lambda cue: fire.append(cue.tag))
    a.activate("both")
    assert (general, fire) == (["Cue.Hit.Ice"], ["Cue.Hit.Fire"])
