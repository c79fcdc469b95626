"""What the server does with a client that does not keep to the rules."""

import pytest

import gas
from gas.net import Client, Link, Server
from tests.net.table import CONTENT, FRAME, Table

SECOND = 705_600_000


class Raw:
    """A client that writes its own messages."""

    def __init__(self, table, token="eve"):
        self.table, self.connection = table, table.server.connect()
        hello = {"version": 2, "content": CONTENT.digest, "token": token, "sent": 0}
        self.connection.receive({"kind": "hello", **hello})

    def activation(self, name, **fields):
        (actor,) = self.table.server.actors_of("eve")
        plain = {
            "at": self.table.world._kernel.now,
            "saw": 0,
            "actor": actor.id,
            "target": None,
            "params": {},
        }
        return {"kind": "activate", "name": name, **plain, **fields}

    def answers(self, *messages, wait=0.1):
        for message in messages:
            self.connection.receive(message)
        self.table.run(wait)
        answers = [each for it in self.connection.outgoing() for each in it.get("answers", ())]
        return [reasons[0][0] if reasons else outcome for _, outcome, reasons in answers]


@pytest.fixture
def table():
    table = Table()
    table.sit("ann", latency=0.05)
    table.run(0.2)
    return table


@pytest.mark.parametrize(
    "name, fields, answer",
    [
        ("shoot", {}, "started"),
        ("shoot", {"actor": 1}, "not_owner"),
        ("shoot", {"actor": 99}, "despawned"),
        ("shoot", {"target": 99}, "despawned"),
        ("shoot", {"at": 5 * SECOND}, "timing"),
        ("vigilance", {}, "forbidden"),
        ("throw", {"params": {"far": 1, "damage": 999}}, "forbidden"),
        ("throw", {"params": {"far": "State.Burning"}}, "forbidden"),
        ("throw", {}, "invalid"),
        ("nonsense", {}, "invalid"),
        ("Command.Light", {"kind": "press"}, "invalid"),
    ],
)
def test_the_server_judges_each_request(table, name, fields, answer):
    eve = Raw(table)
    assert eve.answers(eve.activation(name, **fields)) == [answer]
    assert eve.connection.reason is None
    assert sum(actor["Shots"] for actor in table.world) == (answer == "started")


def test_dating_requests_in_the_past_or_the_future_gains_no_shot(table):
    eve = Raw(table)
    table.run(1)
    now = table.world._kernel.now
    early = [eve.activation("shoot", at=now - n * SECOND // 4) for n in (3, 2, 1)]
    assert eve.answers(*early) == ["started", "cooldown", "cooldown"]
    assert eve.answers(eve.activation("shoot", at=now + SECOND // 2), wait=0.3) == []
    assert eve.answers(wait=0.2) == ["started"]


def test_a_target_cannot_be_given_twice(table):
    (ann,) = table.seats
    request = ann.client.give_target(ann.me, "aim", ann.me, ann.me)
    assert (request.outcome, request.reasons) == ("refused", ("forbidden",))


def test_a_param_that_breaks_a_later_task_costs_only_that_run(table, caplog):
    eve = Raw(table)
    assert eve.answers(eve.activation("throw", params={"far": 0}), wait=0.3) == ["started"]
    assert "division by zero" in caplog.text and table.server.players == ("ann", "eve")


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "update"},
        {"kind": "hello"},
        {"extra": 1},
        {"at": -1},
        {"at": 0.5},
        {"actor": True},
        {"name": "x" * 1025},
        {"name": b"shoot"},
        {"params": {"far": float("nan")}},
        {"params": {"far": [1]}},
        {"params": {str(each): 1 for each in range(65)}},
        {"saw": None},
        {"params": {"far": {"actor": "1"}}},
        {"params": {1: 1}},
    ],
)
def test_a_malformed_message_costs_only_its_sender_the_connection(table, change):
    eve = Raw(table)
    eve.connection.receive(eve.activation("shoot") | change)
    table.run(0.1)
    assert [message["kind"] for message in eve.connection.outgoing()] == ["bye"]
    assert table.server.players == ("ann",) and table.world[2]["Shots"] == 0


@pytest.mark.parametrize(
    "count, kind, reason",
    [
        (200, "activate", None),
        (201, "activate", "too many requests at once"),
        (400, "ping", "too many messages"),
    ],
)
def test_a_flood_costs_only_its_sender_the_connection(table, count, kind, reason):
    eve = Raw(table)
    message = eve.activation("shoot") if kind == "activate" else {"kind": "ping", "sent": 0}
    eve.answers(*[message] * count)
    assert eve.connection.reason == reason and "ann" in table.server.players


def test_an_honest_client_holds_back_rather_than_be_dropped(table):
    (ann,) = table.seats
    ann.link.stall(2.5)
    refused = []
    for _ in range(200):
        refused += [ann.client.activate(ann.me, "pray").reasons for _ in range(5)]
        table.run(FRAME)
    assert ("rate",) in refused and ann.client.connected


def test_a_client_that_stops_reading_is_dropped_after_ten_seconds(table):
    eve = Raw(table)
    for second in range(11):
        assert eve.connection.reason is None, second
        eve.connection.receive({"kind": "ping", "sent": 0})
        table.run(1)
    assert eve.connection.reason == "the client has stopped reading"
    assert len(eve.connection.outgoing()) == 1 and table.server.players == ("ann",)


def test_silence_ends_a_connection_at_both_ends(table):
    (ann,), stranger = table.seats, table.server.connect()
    ann.link.stall(99)
    table.run(5.1)
    assert stranger.reason == "the client has gone silent" and table.server.players == ("ann",)
    table.run(5.1)
    assert table.server.players == () and ann.client.reason is not None


def test_nothing_is_sent_or_done_before_the_hello(table):
    stranger = table.server.connect()
    table.run(0.1)
    assert stranger.outgoing() == []
    stranger.receive({"kind": "ping", "sent": 0})
    assert stranger.reason == "a client must say hello first, and only once"


def test_another_version_is_told_so(table):
    stranger = table.server.connect()
    stranger.receive({"kind": "hello", "version": 1, "other": "fields"})
    assert stranger.reason == "the server speaks version 2 of the protocol"


def test_the_game_decides_who_a_connection_is():
    def identify(token):
        return 1 / 0 if token == "bug" else {"open sesame": "ali"}.get(token)

    table = Table(identify=identify)
    first, wrong, bug = (table.sit(token) for token in ("open sesame", "guess", "bug"))
    table.run(0.1)
    assert first.client.player == "ali" and table.server.players == ("ali",)
    assert wrong.client.reason == "the server did not accept the token"
    assert bug.client.reason == "the server could not let the client in"
    second = table.sit("open sesame")
    table.run(0.1)
    assert first.client.reason == "the player has connected again" and second.me.id == 1


def test_by_default_nobody_can_pose_as_another_player():
    server = Server(gas.World(CONTENT))
    first = Client(CONTENT)
    Link(server, first).tick(0)
    Link(server, Client(CONTENT, token=server.players[0])).tick(0)
    Link(server, first).tick(0)
    assert len(server.players) == 2


def test_the_game_can_veto_a_request():
    table = Table(allow=lambda player, order: (player, order.name) != ("ann", "shoot"))
    ann, bob = table.pair()
    requests = [seat.client.activate(seat.me, "shoot") for seat in (ann, bob)]
    table.run(0.5)
    assert [each.reasons for each in requests] == [("forbidden",), ()] and ann.me["Shots"] == 0


def test_a_full_server_turns_clients_away():
    table = Table(max_players=1)
    ann, bob = table.pair()
    assert ann.client.connected and bob.client.reason == "the server is full"


def test_a_player_can_reconnect_to_a_full_server():
    table = Table(max_players=1)
    old, new = Raw(table), Raw(table)
    assert old.connection.reason == "the player has connected again"
    assert new.connection.reason is None


def test_connections_that_never_say_hello_keep_nobody_out():
    table = Table(max_players=2)
    eve, idle = Raw(table), [table.server.connect() for _ in range(300)]
    Raw(table, "ann")
    assert table.server.players == ("eve", "ann") and eve.connection.reason is None
    assert [each.reason is None for each in idle] == [False] * 45 + [True] * 255


def test_one_address_holds_only_so_many_connections():
    server = Table(max_per_address=2).server
    first, second, third, other = map(server.connect, ["home", "home", "home", "work"])
    assert third.reason == "too many connections from this address"
    first.close()
    assert second.reason is other.reason is server.connect("home").reason is None


def test_leaving_lets_go_of_what_was_held():
    left = []
    table = Table(on_leave=left.append)
    ann, bob = table.pair()
    ann.client.activate(ann.me, "aim")
    table.run(0.3)
    table.server.kick("ann", "be gone")
    table.run(0.3)
    assert left == ["ann"] and ann.client.reason == "be gone"
    assert ann.real.give_target("aim", bob.real)


def test_a_client_asks_nothing_for_an_actor_of_another(table):
    bob = table.sit("bob")
    table.run(0.1)
    request = bob.client.activate(bob.sees(table.seats[0]), "shoot")
    assert (request.outcome, request.reasons) == ("refused", ("not_owner",))
