"""Each change is credited to the ability, effect and actors behind it."""

import pytest

import gas
from gas.engine.events.observations import BaseWrite, EventEdit
from gas.engine.listeners.records import EDITS, WRITES
from gas.engine.tooling import kernel_of
from gas.explain import describe

RULES = """
[tags]
"Cue.Hit" = ""
"State.Casting" = ""

[attribute_sets.Stats]
Health = { initial = 100, min = 0, max = 100 }
Mana = 50
Armor = 0
Kills = 0

[events."Event.Damage"]
params = ["amount"]
do = ["lost = event.amount", { cue = "Cue.Hit" }, "target.Health += -lost"]

[effects.hit]
on_apply = [{ emit = "Event.Damage", params = { amount = 10 } }]

[effects.burn]
duration = 3
period = 1
tick_modifiers = [{ attribute = "Health", add = -1 }]
modifiers = [{ attribute = "Armor", add = -5 }]
on_end = [{ apply = "embers" }]

[effects.embers]
duration = 1
period = 1
tick_modifiers = [{ attribute = "Health", add = -2 }]

[effects.shield]
duration = "infinite"
triggers = [{ before = "Event.Damage", do = ["event.amount -= 4"] }]

[effects.dodge]
duration = "infinite"
triggers = [{ before = "Event.Damage", do = [{ cancel = "event" }] }]

[abilities.fireball]
cost = { Mana = 20 }
tasks = [{ wait = 0.5 }, { apply = "hit" }, { apply = "burn" }]

[actors.unit]
attribute_sets = ["Stats"]
abilities = ["fireball"]
"""


def duel(*texts):
    world = gas.World(gas.loads(RULES, *texts))
    return world, world.spawn("unit"), world.spawn("unit")


def credits(world):
    changes = []

    def note(change):
        cause = change.cause
        changes.append((change.attribute, change.new - change.old, cause.ability, cause.effect))

    for name in ("Health", "Mana", "Armor"):
        world.on_attribute(name, note, causes=True)
    return changes


def heard(world, topics):
    records = []
    kernel_of(world).dispatcher.listen(None, topics, records.append)
    return records


def test_costs_hits_ticks_and_what_they_apply_name_the_ability():
    world, hero, foe = duel()
    changes = credits(world)
    hero.activate("fireball", target=foe)
    world.tick(5)
    assert changes == [
        ("Mana", -20, "fireball", None),
        ("Health", -10, "fireball", "hit"),
        ("Armor", -5, "fireball", "burn"),
        *[("Health", -1, "fireball", "burn")] * 3,
        ("Armor", 5, "fireball", "burn"),
        ("Health", -2, "fireball", "embers"),
    ]


def test_an_effect_knows_its_ability_though_nobody_asked_until_after_a_save(tmp_path):
    world, hero, foe = duel()
    hero.activate("fireball", target=foe)
    world.tick(1)
    world.save(tmp_path / "fight.json")
    loaded = gas.World.load(tmp_path / "fight.json", world.content)
    changes = credits(loaded)
    loaded.tick(0.5)
    assert changes == [("Health", -1, "fireball", "burn")]


def test_asking_for_causes_does_not_change_the_fight():
    worlds = duel(), duel()
    credits(worlds[0][0])
    heard(worlds[0][0], EDITS | WRITES)
    for world, hero, foe in worlds:
        foe.apply_effect("shield")
        hero.activate("fireball", target=foe)
        world.tick(3.75)
    assert worlds[0][0].checksum() == worlds[1][0].checksum()


def test_the_games_own_call_has_no_cause_and_its_effect_has_no_ability():
    world, hero, foe = duel()
    trace = world.trace()
    foe.set_base("Mana", 1)
    foe.apply_effect("hit", source=hero)
    own, dealt = trace.of(gas.AttributeChange)
    assert own.cause is None
    assert (dealt.cause.ability, dealt.cause.effect, dealt.cause.source) == (None, "hit", hero)
    assert trace.of(gas.GameplayCue)[0].cause.definition == ("events", "Event.Damage")


def test_an_effect_that_applies_itself_names_each_owner():
    world, hero, foe = duel(
        """
        [effects.chain]
        modifiers = [{ attribute = "Health", add = -1 }]
        on_apply = [{ apply = "chain", on = "source", if = "source != target" }]
        """
    )
    trace = world.trace()
    foe.apply_effect("chain", source=hero)
    assert [each.cause.owner for each in trace.of(gas.AttributeChange)] == [foe, hero]


def test_each_write_shows_what_was_wanted_and_what_the_bounds_left():
    world, hero, foe = duel()
    writes = heard(world, WRITES)
    foe.emit("Event.Damage", source=hero, params={"amount": 130})
    foe.emit("Event.Damage", source=hero, params={"amount": 5})
    assert all(isinstance(each, BaseWrite) for each in writes)
    assert [(w.old, w.wanted, w.new, w.source) for w in writes] == [
        (100, -30, 0, hero),
        (0, -5, 0, hero),
    ]


@pytest.mark.parametrize(("guard", "left", "health"), [("shield", [94], 94), ("dodge", [], 100)])
def test_an_edit_shows_what_the_event_would_have_written(guard, left, health):
    world, hero, foe = duel()
    foe.apply_effect(guard)
    edits = heard(world, EDITS)
    foe.apply_effect("hit", source=hero)
    [edit] = edits
    assert isinstance(edit, EventEdit)
    assert (edit.cause.effect, edit.cancelled) == (guard, not left)
    assert [write.wanted for write in edit.would_write] == [90]
    assert [write.wanted for write in edit.will_write] == left
    assert foe["Health"] == health
    assert f"by {guard}" in describe(edit)


def test_a_hit_knows_both_its_attacker_and_the_summon_that_dealt_it():
    world, hero, foe = duel(
        """
        [effects.turret]
        params = ["aim"]
        duration = "infinite"
        period = 1
        on_tick = [{ apply = "hit", on = "aim" }]

        [effects.thorns]
        duration = "infinite"
        [[effects.thorns.triggers]]
        after = "Event.Damage"
        do = ["event.cause.holder.Health -= 3", "event.source.Kills += 1"]
        """
    )
    turret = world.spawn("unit")
    turret.apply_effect("turret", source=hero, params={"aim": foe})
    foe.apply_effect("thorns")
    world.tick(1)
    assert (turret["Health"], hero["Health"], hero["Kills"], foe["Health"]) == (97, 100, 1, 90)


def test_a_trigger_can_ask_which_ability_is_behind_an_event():
    world, hero, foe = duel(
        """
        [effects.ward]
        duration = "infinite"
        [[effects.ward.triggers]]
        before = "Event.Damage"
        if = "event.cause.ability == 'fireball'"
        do = ["event.amount = 0"]
        """
    )
    foe.apply_effect("ward")
    hero.activate("fireball", target=foe)
    world.tick(0.5)
    foe.emit("Event.Damage", params={"amount": 7})
    assert foe["Health"] == 93


def test_a_kept_event_has_no_cause_to_read():
    text = """
    [abilities.counter]
    tasks = [{ wait = { event = "Event.Damage" } }, "event.cause.holder.Health -= 1"]
    """
    with pytest.raises(gas.ContentError, match="can be read in a trigger"):
        duel(text)


def test_a_chain_that_is_within_the_limit_stays_so_when_traced():
    world, hero, foe = duel(
        """
        [events.Echo]
        params = ["left"]
        [effects.echo]
        duration = "infinite"
        [[effects.echo.triggers]]
        after = "Echo"
        if = "event.left > 0"
        do = ["owner.Kills += 1", { emit = "Echo", params = { left = "event.left - 1" } }]
        """
    )
    hero.apply_effect("echo")
    world.trace()
    hero.emit("Echo", params={"left": gas.limits.NESTING - 1})
    assert hero["Kills"] == gas.limits.NESTING - 1
