"""Actors that the rules spawn, as a predicting client sees them."""

import pytest

import gas
from gas.net import Client
from tests.net.table import Table

CONTENT = gas.loads(
    """
    attribute_sets.Stats = { Health = 100, Crowd = 0 }

    [effects.leash]
    duration = 2
    on_end = [{ despawn = "owner" }]

    [effects.census]
    duration = "infinite"
    modifiers = [{ attribute = "Crowd", add = "len(actors())" }]

    [abilities.call]
    if = "owner.Health > 0"
    tasks = [{ spawn = "wolf", into = "pet" }, { apply = "leash", on = "pet" }]

    [actors]
    wolf = { attribute_sets = ["Stats"] }
    crate = { attribute_sets = ["Stats"] }
    mage = { attribute_sets = ["Stats"], abilities = ["call"], effects = ["census"] }
    """
)


@pytest.fixture
def seated():
    table = Table(CONTENT)
    ann, bob = table.pair()
    heard = []

    def note(change):
        heard.append((change.actor.kind, change.kind))
        change.actor.body = change.actor.body or change.actor.kind

    ann.world.on_actor(note)
    return table, ann, bob, heard


def test_a_predicted_summon_is_the_one_that_the_server_confirms(seated):
    table, ann, bob, heard = seated
    ann.client.activate(ann.me, "call")
    wolf, wounds = ann.world[3], []
    wolf.on_attribute("Health", lambda change: wounds.append(change.new))
    assert ann.me["Crowd"] == 3
    for health in range(99, 89, -1):  # Each is an update, and so a correction.
        bob.real.set_base("Health", health)
        table.run(0.1)
        assert ann.world[3] is wolf and wolf.body == "wolf"
    table.world[3].set_base("Health", 60)
    table.run(0.5)
    assert wounds == [60] and bob.world[3].kind == "wolf" and bob.me["Crowd"] == 3
    table.run(1.5)
    assert heard == [("wolf", "spawned"), ("wolf", "despawned")] and ann.me["Crowd"] == 2


def test_a_summon_that_the_server_refuses_leaves(seated):
    table, ann, _, heard = seated
    ann.real.set_base("Health", 0)
    ann.client.activate(ann.me, "call")
    table.run(1)
    assert heard == [("wolf", "spawned"), ("wolf", "despawned")]
    assert len(ann.world.actors) == 2 == ann.me["Crowd"]


def test_a_summon_whose_id_goes_to_another_actor_comes_again_under_its_own(seated):
    table, ann, _, heard = seated
    table.world.spawn("crate")
    ann.client.activate(ann.me, "call")
    table.run(1)
    assert [each.body for each in ann.world.actors[2:]] == ["crate", "wolf"]
    assert heard.count(("wolf", "spawned")) == heard.count(("wolf", "despawned")) + 1 == 2
    assert [each["Crowd"] for each in ann.world] == [4, 4, 0, 0]


def test_a_predicted_summon_is_given_a_body():
    table = Table(CONTENT)
    ann = table.sit("ann", latency=0.15)
    ann.link.close()
    ann.client = Client(CONTENT, token="ann", make_body=lambda actor: actor.kind)
    ann.connect()
    table.run(1.5)
    ann.client.activate(ann.me, "call")
    assert ann.client.world[2].body == "wolf"
