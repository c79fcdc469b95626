"""A match as a whole: the game's own messages, its pace, and a server that stays up."""

import pytest

import gas
from gas import limits
from gas.net import Client, Link, Server
from gas.net.wire import pack, unpack
from tests.net.table import CONTENT, FRAME, RULES, Table, cue_log


@pytest.fixture
def game():
    table = Table()
    return table, *table.pair()


def test_messages_reach_the_server_in_order_with_requests(game):
    table, ann, _ = game
    heard = []
    table.server.on_message(lambda player, data: heard.append((player, data, ann.real["Shots"])))
    ann.client.send({"at": (1, 2.5)}), ann.client.activate(ann.me, "shoot"), ann.client.send(None)
    table.run(0.3)
    assert heard == [("ann", {"at": [1, 2.5]}, 0), ("ann", None, 1)]


def test_a_client_hears_a_message_once_the_state_before_it_is_shown(game):
    table, ann, bob = game
    heard, data = [], ["hello"]
    for seat in (ann, bob):
        seat.client.on_message(lambda data, seat=seat: heard.append((data, seat.me["Health"])))
    ann.real.set_base("Health", 5)
    assert table.server.send("ann", data) and not table.server.send("nobody", data)
    data.clear()
    table.run(0.3)
    table.server.send("bob", "last words"), table.server.kick("bob")
    table.run(0.3)
    assert heard == [(["hello"], 5), ("last words", 1000)] and not bob.client.send(1)


def nested(depth):
    return [nested(depth - 1)] if depth else 0


BAD_DATA = ["x" * 16_377, [0] * 2048, nested(17), {1: 1}, b"x", float("nan"), 2**63, {"a": {1}}]


@pytest.mark.parametrize("data", BAD_DATA, ids=range(len(BAD_DATA)))
def test_a_message_past_the_limits_raises_or_costs_its_sender_the_connection(game, data):
    table, ann, _ = game
    with pytest.raises(gas.GasError, match="a message"):
        ann.client.send(data)
    assert ann.client.send("x" * 16_376) and ann.client.send(nested(16))
    table.run(0.2)
    connection = table.server._sessions.by_player["ann"].connection
    connection.receive({"kind": "message", "at": 0, "saw": 0, "data": data})
    assert table.server.players == ("bob",)


def test_a_flood_of_messages_is_held_back_or_costs_its_sender_the_connection(game):
    table, ann, _ = game
    ann.link.stall(8)
    for _ in range(600):
        sent = sum(ann.client.send(0) for _ in range(5))
        table.run(FRAME)
    assert sent == 2 and ann.client.connected
    connection = table.server._sessions.by_player["ann"].connection
    for _ in range(601):
        connection.receive({"kind": "message", "at": 0, "saw": 0, "data": 0})
    assert connection.reason == "too many messages" and table.server.players == ("bob",)


def test_a_message_listener_that_raises_stops_nobody(game, caplog):
    table, ann, bob = game
    heard = []
    table.server.on_message(lambda player, data: heard.append(1 / data))
    ann.client.send(0), bob.client.send(2), ann.client.send(4)
    table.run(0.3)
    assert (
        sorted(heard) == [0.25, 0.5]
        and len(table.server.players) == 2
        and "division" in caplog.text
    )
    assert not any(b"division" in data for data in ann.received)


def test_a_pause_stops_every_world_and_drops_nobody(game):
    table, ann, bob = game
    heard, cues = [], cue_log(ann.world)
    table.server.on_message(lambda player, data: table.server.send("bob", data))
    bob.client.on_message(heard.append)
    ann.client.activate(ann.me, "fireball", ann.sees(bob))
    table.run(0.5)
    ann.client.send("before")
    table.server.time_scale = 0
    table.run(12)
    ann.client.send("during"), table.run(0.3)
    assert ann.world.now == bob.world.now == table.world.now and ann.client.time_scale == 0
    assert heard == ["before", "during"] and ann.sees(bob)["Health"] == bob.real["Health"] == 1000
    table.server.time_scale = 1
    table.run(0.9)
    assert ann.sees(bob)["Health"] == 990 and cues.count(("burst", "Cue.Hit")) == 1
    assert 0.075 < ann.world.now - table.world.now < 0.2


@pytest.mark.parametrize("scale", [0.25, 8])
def test_clients_keep_the_servers_pace_and_requests_keep_their_instants(game, scale):
    table, ann, _ = game
    table.server.time_scale, started = scale, []
    ann.real.on_attribute("Shots", lambda change: started.append(change.time))
    table.run(2)
    before = table.world.now, ann.world.now
    ann.client.activate(ann.me, "shoot")
    table.run(2)
    passed = table.world.now - before[0], ann.world.now - before[1]
    assert passed == pytest.approx((2 * scale, 2 * scale), rel=0.02) and started == [before[1]]


@pytest.mark.parametrize("scale", [-1, 101, float("nan"), "1"])
def test_a_time_scale_out_of_range_is_refused(game, scale):
    with pytest.raises(gas.GasError, match="time scale must be"):
        game[0].server.time_scale = scale


@pytest.mark.parametrize("latency, delay, lag", [(0.1, 0, 0.16), (0.1, 0.1, 0.26), (0.9, 0, 0.5)])
def test_a_host_function_can_learn_the_moment_that_the_player_saw(latency, delay, lag):
    rules = """
    host.ago = { params = ["actor"], returns = "number", default = 0 }
    attribute_sets.Stats = { First = 0, Later = 0, Pulse = 0 }
    abilities.shoot.tasks = ["owner.First = ago(owner)", { wait = 0.2 }, "owner.Later = ago(owner)"]
    actors.mage = { attribute_sets = ["Stats"], abilities = ["shoot"] }
    """
    table = Table(gas.loads(rules))
    table.world._kernel.host["ago"] = lambda actor: table.world.now - table.server.view_time(actor)
    ann, rat = table.sit("ann", latency=latency), table.world.spawn("mage")
    ann.client.view_delay = delay
    for _ in range(120):
        rat.set_base("Pulse", table.world.now)
        table.run(2 * FRAME)
    looking_at, asked_at = ann.client.view_time, ann.world.now
    ann.client.activate(ann.me, "shoot"), rat.activate("shoot")
    table.run(1.5)
    assert ann.real["First"] == pytest.approx(min(asked_at - looking_at, limits.NET_REWIND))
    assert ann.real["Later"] == pytest.approx(lag, abs=0.04) and rat["First"] == 0


EDITED = gas.loads(RULES.read_text().replace("Mana = 30", "Mana = 40"))


def test_a_reload_gives_clients_the_new_rules_and_drops_nobody(game):
    table, ann, bob = game
    me, heard, cues = ann.me, [], cue_log(ann.world)
    ann.real.apply_effect("burn")
    table.run(0.2)
    ann.world.on_record(heard.append)
    bob.link.close()
    table.world.reload(EDITED)
    table.run(0.2)
    assert ann.me is me and heard == [] and cues == [("start", "Cue.Burn")]
    bob.connect()
    table.run(0.5)
    for seat in (ann, bob):
        assert seat.world.content.digest == EDITED.digest
        assert seat.client.activate(seat.me, "fireball") and seat.me["Mana"] == 60
    table.run(0.3)
    assert ann.real["Mana"] == bob.real["Mana"] == 60


def test_a_client_that_lacks_a_new_task_is_told_why_it_cannot_go_on(game):
    from tests.state.play import Linger

    table, ann, _ = game
    added = "[abilities.idle]\ntasks = [{ linger = 1 }]"
    table.world.reload(gas.loads(RULES.read_text(), added, tasks=[Linger]))
    table.run(0.3)
    assert ann.client.reason.startswith("the client cannot use the server's new rules")
    assert "linger" in ann.client.reason


def test_owners_and_teams_survive_a_save_and_a_restart(game, tmp_path):
    table, ann, bob = game
    table.server.set_team("bob", "blue")
    checksum = table.world.checksum()
    table.world.save(tmp_path / "match.save")
    table.world = gas.World.load(tmp_path / "match.save", CONTENT)
    table.server = server = Server(table.world, identify=str)
    assert table.world.checksum() == checksum
    assert [server.owner_of(each) for each in table.world] == ["ann", "bob"]
    assert (server.team_of("ann"), server.team_of("bob")) == (None, "blue")
    me = bob.me
    ann.connect(), bob.connect(), table.run(0.5)
    assert bob.client.actors == (me,) and bob.client.activate(me, "shoot")


def test_reconnecting_is_limited_to_a_burst_and_then_one_a_second():
    server, client = Table().server, Client(CONTENT, token="eve")

    def join():
        Link(server, client).tick(0)
        return client.reason

    assert [join() for _ in range(11)] == [None] * 10 + [
        "connecting too often; try again in a second"
    ]
    server.tick(1)
    assert join() is None and join() is not None


def test_one_address_cannot_get_round_that_with_new_tokens():
    server = Table(max_per_address=2).server
    hello = {"kind": "hello", "version": 2, "content": CONTENT.digest, "sent": 0}
    joined = 0
    for number in range(20):
        (connection := server.connect("home")).receive(hello | {"token": str(number)})
        joined += connection.reason is None
        connection.close()
    assert joined == 12


def test_a_crowd_that_moves_costs_under_16_bytes_an_actor_and_loses_no_digit():
    table = Table()
    ann, crowd = table.sit("ann"), [table.world.spawn("mage") for _ in range(110)]
    table.run(0.5)
    ann.received.clear()
    for actor in crowd:
        actor.set_base("Speed", 100 / (actor.id + 0.1)), actor.set_base("Loot", actor.id / 7.3)
    table.run(2 * FRAME), table.freeze(0)
    assert len(max(ann.received, key=len)) < 16 * 110
    assert all(ann.world[each.id].attributes["Loot"] == each["Loot"] for each in crowd)


def test_a_client_cannot_send_a_compressed_column():
    data = pack({"values": [[["X"], [1] * 99, [0.0] * 99]]})
    assert unpack(data) == {"values": [[["X"], [1] * 99, [0.0] * 99]]}
    with pytest.raises(gas.GasError, match="not MessagePack"):
        unpack(data, from_client=True)


def test_a_preview_reaches_no_client_and_can_send_nothing(game):
    table, ann, bob = game
    cues = cue_log(bob.world)
    with table.world.preview():
        ann.real.activate("shoot", bob.real)
    with ann.world.preview():
        ann.me.apply_effect("hit")
        assert ann.me["Health"] == 990
        with pytest.raises(gas.GasError, match="inside a preview"):
            ann.client.activate(ann.me, "shoot")
    table.run(0.3)
    assert cues == [] and ann.me["Health"] == bob.me["Health"] == 1000


def test_resimulating_a_clients_world_sends_nothing_and_the_next_update_undoes_it(game):
    table, ann, bob = game
    before = ann.world.snapshot()
    bob.real.set_base("Health", 500)
    table.run(0.5)
    with ann.world.resimulate(before):
        ann.me.apply_effect("hit")
        client = ann.client
        for call in (lambda: client.tick(0), lambda: client.activate(ann.me, "shoot")):
            with pytest.raises(gas.GasError, match="inside `resimulate`"):
                call()
    assert (ann.me["Health"], ann.sees(bob)["Health"]) == (990, 1000)
    table.run(1.5)
    assert (ann.me["Health"], ann.sees(bob)["Health"]) == (1000, 500)
    assert ann.world.now == pytest.approx(bob.world.now, abs=0.05)
