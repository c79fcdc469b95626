"""The engine's own counters and timers do not show that something hidden has happened."""

import pytest

import gas
from tests.net.table import Table
from tests.net.test_secrecy_property import told

CONTENT = gas.loads(
    """
    tags = { "Event.Poke" = "" }
    attribute_sets.Body = { Speed = 5, Guile = { initial = 50, visible_to = "server" } }
    abilities = { scheme = { visible_to = "server" }, wave = {}, bow = {} }
    actors.mage.attribute_sets = ["Body"]

    [effects]
    root = { duration = 9, stacking = {}, modifiers = [{ attribute = "Speed", override = 0 }] }
    fly = { duration = 9, stacking = {}, modifiers = [{ attribute = "Speed", override = 9 }] }

    [effects.plot]
    visible_to = "server"
    duration = 9
    stacking = {}
    modifiers = [{ attribute = "Guile", override = 1 }]

    [effects.wary]
    duration = 9
    triggers = [
      { after = "Event.Poke", cooldown = 3, if = "owner.Guile < 30", do = [{ apply = "plot" }] },
      { after = "Event.Poke", cooldown = 3, do = ["owner.Speed += 1"] },
    ]
    """
)


def apply(*names):
    return lambda actor: [actor.apply_effect(name) for name in names]


def grant(*names):
    return lambda actor: [actor.grant_ability(name) for name in names]


def poke(actor):
    actor.apply_effect("wary")
    actor.emit("Event.Poke")


def played(*steps):
    table = Table(CONTENT)
    ann = table.sit("ann")
    for step in steps:
        table.run(0.1)
        step(ann.real)
    table.run(0.1)
    return ann


@pytest.mark.parametrize(
    "secretly, openly",
    [
        (grant("scheme"), grant("wave", "bow")),
        (apply("plot", "plot"), apply("root", "fly", "root")),
        (lambda actor: actor.set_base("Guile", 20), poke),
    ],
    ids=["the count of grants", "the rank of an override", "the cooldown of a trigger"],
)
def test_it_is_the_same_with_a_secret_as_without(secretly, openly):
    assert told(played(secretly, openly)) == told(played(apply(), openly))


def test_a_client_still_knows_which_override_and_which_grant_is_newest():
    ann = played(apply("root", "plot", "plot", "fly", "root"), grant("wave", "scheme", "bow"))
    assert list(ann.me.abilities) == ["wave", "bow"] and ann.me["Speed"] == 0
    ann.me.apply_effect("fly")
    assert ann.me["Speed"] == 9


def test_and_the_cooldown_of_a_trigger_that_rests_on_no_secret():
    ann = played(poke)
    ann.me.emit("Event.Poke")
    assert ann.me["Speed"] == 6
