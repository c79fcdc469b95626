"""A set whose attributes are all hidden is itself hidden, and a client gets by without it."""

import logging

import pytest

import gas
from gas.net.secrets.taint import exposures
from tests.net.table import Table

RULES = """
[attribute_sets]
Body = { Health = 100, Guard = { initial = 0, visible_to = "server" } }
Purse = { visible_to = "owner", Gold = 10, Debt = { visible_to = "server" } }
Curse = { Doom = { visible_to = "server" }, Dread = { meta = "Event.Dread" } }
Quest = { Progress = { initial = 1, visible_to = "team" } }
Fame = { Renown = "Progress * 2" }

[events."Event.Dread"]
params = ["amount"]

[effects.blessed]
duration = "infinite"

[effects.vigour]
duration = "infinite"
visible_to = "owner"
modifiers = [{ attribute = "Health", add = 20 }]

[effects.creeping]
duration = "infinite"
period = 0.25
tick_modifiers = [{ attribute = "Doom", add = 1 }]

[abilities]
sin = { tasks = ["owner.Doom += 1", "owner.Health -= 5"] }
stab.params = ["n"]
stab.from_client = { n = [0, 9] }
stab.tasks = ["target.Health -= n / target.Guard"]

[actors.mage]
attribute_sets = ["Body", "Purse"]
abilities = ["sin", "stab"]
"""
CONTENT = gas.loads(RULES)


def heard_by_bob(change):
    table = Table(CONTENT)
    ann, bob = table.pair()
    change(ann.real)
    table.run(0.5)
    ann.real.set_base("Health", 50)
    table.run(0.5)
    bob.connect()
    table.run(0.5)
    return bob.received


@pytest.mark.parametrize(
    "change",
    [
        lambda actor: actor.add_attribute_set("Curse"),
        lambda actor: actor.add_attribute_set("Quest"),
        lambda actor: actor.remove_attribute_set("Purse"),
    ],
)
def test_gaining_or_losing_a_hidden_set_changes_no_byte_that_others_are_sent(change):
    assert heard_by_bob(change) == heard_by_bob(lambda actor: None)


def test_each_viewer_has_the_sets_that_it_may_see():
    table = Table(CONTENT)
    ann, bob = table.pair()
    ann.real.add_attribute_set("Curse")
    ann.real.add_attribute_set("Quest")
    ann.real.remove_attribute_set("Purse")
    table.run(0.5)
    assert ann.me.attribute_sets == ("Body", "Quest")
    assert bob.sees(ann).attribute_sets == ("Body", "Purse")

    for name in ("ann", "bob"):
        table.server.set_team(name, "red")
    table.run(0.5)
    assert bob.sees(ann).attribute_sets == ("Body", "Purse", "Quest")


def test_a_hidden_set_is_told_while_a_visible_one_reads_it():
    table = Table(CONTENT)
    ann, bob = table.pair()
    for name in ("Curse", "Quest", "Fame"):
        ann.real.add_attribute_set(name)
    ann.real.set_base("Progress", 7)
    table.run(0.5)
    seen = bob.sees(ann)
    assert seen.attribute_sets == ("Body", "Fame", "Purse", "Quest")
    assert (seen["Renown"], seen["Progress"]) == (14, 1)

    ann.real.remove_attribute_set("Fame")
    table.run(0.5)
    assert seen.attribute_sets == ("Body", "Purse")


def test_a_sets_visible_to_covers_its_attributes_unless_they_are_stricter():
    table = Table(CONTENT)
    ann, bob = table.pair()
    ann.real.set_base("Gold", 99)
    ann.real.set_base("Debt", 5)
    table.run(0.5)
    assert (ann.me["Gold"], ann.me["Debt"], bob.sees(ann)["Gold"]) == (99, 0, 10)


def test_a_request_that_fails_for_want_of_a_secret_still_reaches_the_server():
    table = Table(CONTENT)
    ann, bob = table.pair()
    ann.real.add_attribute_set("Curse")
    bob.real.set_base("Guard", 2)
    sin = ann.client.activate(ann.me, "sin")
    stab = ann.client.activate(ann.me, "stab", ann.sees(bob), {"n": 8})
    assert sin and stab and ann.me["Health"] == 100

    table.run(0.5)
    assert (sin.outcome, stab.outcome) == ("started", "started")
    assert (ann.me["Health"], ann.sees(bob)["Health"]) == (95, 96)
    with pytest.raises(gas.GasError, match="needs the param 'n'"):
        ann.client.activate(ann.me, "stab")


def test_a_prediction_that_keeps_failing_is_logged_once(caplog):
    table = Table(CONTENT)
    table.sit("ann", latency=0.15)
    table.run(0.5)
    table.world[1].add_attribute_set("Curse")
    table.world[1].apply_effect("creeping")
    with caplog.at_level(logging.WARNING, "gas.net"):
        table.run(2)
    assert len(caplog.records) == 1 and "has no attribute 'Doom'" in caplog.text


def test_check_knows_what_shows_a_hidden_set_and_what_does_not():
    content = gas.loads(
        RULES,
        """
        [effects.hex]
        visible_to = "server"
        duration = 5
        on_apply = [{ add_attribute_set = "Curse" }, { add_attribute_set = "Fame" }]
        [effects.smite]
        on_apply = ["owner.Health -= 1 if has_attribute(owner, 'Doom')"]
        [effects.tap]
        on_apply = ["owner.Health -= 1 if has_attribute(owner, 'Guard')"]
        """,
    )
    warned = {path[1:]: text for path, text in exposures(content) if path[0] == "effects"}
    del warned["vigour", "modifiers", 0]
    assert warned.keys() == {("hex", "on_apply", 1), ("smite", "on_apply", 0)}
    assert "gives away Curse" in warned["smite", "on_apply", 0]


def test_a_despawned_actors_hidden_set_stays_hidden_through_a_reload():
    table = Table(CONTENT)
    ann, bob = table.pair()
    imp = table.world.spawn("mage")
    imp.add_attribute_set("Curse")
    bob.real.apply_effect("blessed", source=imp)
    table.run(0.5)
    table.world.despawn(imp)
    table.run(0.5)
    assert b"Curse" not in b"".join(bob.received)

    table.world.reload(gas.loads(RULES.replace("Health = 100", "Health = 90")))
    table.run(0.5)
    assert bob.me.effects[0].source.attribute_sets == ("Body", "Purse")


def test_a_clients_explanation_says_when_it_does_not_add_up():
    table = Table(CONTENT)
    ann, bob = table.pair()
    ann.real.apply_effect("vigour")
    table.run(0.5)
    assert str(bob.sees(ann).explain("Health")).splitlines() == [
        "Health of mage#1 is 120",
        "  base  100",
        "  that makes 100; the rest is not known here",
    ]
    assert "not known" not in str(ann.me.explain("Health"))
