"""Patching a running match, restarting it, and mixing up the server's things with a client's."""

import pytest

import gas
from gas.net import Client, Link, Server
from tests.net.table import Table


def rules(damage=10, text="Deals"):
    return gas.loads(
        f"""
        abilities.bolt = {{ vars = {{ damage = {damage} }}, display.text = "{text} {{damage}}" }}
        actors.mage.abilities = ["bolt"]
        """
    )


def test_a_reload_of_text_alone_reaches_clients():
    table = Table(rules())
    ann, _ = table.pair()
    table.world.reload(rules(text="Hits for"))
    table.run(0.5)
    assert ann.me.tooltip("bolt") == "Hits for 10"

    ann.received.clear()
    table.world.reload(rules(text="Hits for"))
    table.run(0.5)
    assert b"Hits for" not in b"".join(ann.received)


def test_a_client_that_hears_of_two_reloads_at_once_plays_on():
    table = Table(rules())
    ann, _ = table.pair()
    ann.link.stall(1)
    for _ in range(2):
        table.world.reload(rules(20))
        table.run(0.2)
    table.run(1)
    assert ann.client.connected and ann.me.tooltip("bolt") == "Deals 20"


@pytest.mark.parametrize("damage, joins", [(10, True), (20, True), (30, True), (40, False)])
def test_a_restarted_server_knows_the_rules_that_it_ran_before(damage, joins):
    table = Table(rules(10))
    table.pair()
    table.world.reload(rules(20))
    table.run(0.1)
    server = Server(gas.World.from_data(table.world.to_data(), rules(30)), identify=str)

    client = Client(rules(damage), token="ann")
    link = Link(server, client)
    for _ in range(5):
        for part in (client, link, server):
            part.tick(1 / 30)
    assert client.connected == joins
    assert [each.tooltip("bolt") for each in client.actors] == ["Deals 30"] * joins


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda server, ann: server.view_time("ann"), "must be an actor, not 'ann'"),
        (lambda server, ann: server.view_time(ann.me), "belongs to another world"),
        (lambda server, ann: server.owner_of(ann.me), "belongs to another world"),
        (lambda server, ann: server.send(ann.real, "hi"), "named by text, not <mage #1>"),
        (lambda server, ann: server.kick(ann.real), "named by text"),
        (lambda server, ann: server.team_of(ann.real), "named by text"),
        (lambda server, ann: server.actors_of(ann.client), "named by text"),
        (lambda server, ann: Server(ann.world), "cannot be served"),
        (lambda server, ann: ann.world.reload(rules(20)), "reload the server's"),
    ],
)
def test_a_mix_up_is_an_error_and_not_a_wrong_answer(mistake, message):
    table = Table(rules())
    ann = table.sit("ann")
    table.run(0.1)
    with pytest.raises(gas.GasError, match=message):
        mistake(table.server, ann)
    assert table.server.send(table.server.owner_of(table.world.spawn("mage")), "hi") is False
    assert ann.me.tooltip("bolt") == "Deals 10"
