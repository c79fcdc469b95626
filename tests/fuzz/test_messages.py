"""Whatever arrives, a server and a client go on, or close that one connection with a reason.

Each test tries a few seeded inputs. `GAS_FUZZ_RUNS=50000 pytest tests/fuzz` is a long run, and
`GAS_FUZZ_FIRST` is the seed to start from, which repeats a failure.
"""

import logging
import os
import random
from functools import cache

import msgpack
import pytest

import gas
from gas.net import Client, json_wire
from gas.net.wire import pack, unpack
from tests.actions import fixture
from tests.net.table import RULES, Table

FIRST = int(os.environ.get("GAS_FUZZ_FIRST", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("GAS_FUZZ_RUNS", 40)))

PLAYER = """
[movesets.sword]
routes = [{ROUTES}]
[actors.player]
attribute_sets = ["Vitals", "Body"]
abilities = ["fireball", "aim", "throw", "scheme", {ABILITIES}]
moveset = "sword"
""".format(
    ROUTES=fixture.ROUTES, ABILITIES=str(fixture.ABILITIES)[1:-1]
)
SWORD = fixture.RULES.replace("Health = 1000", "").replace("effects.stun", "effects.daze")
CONTENT = gas.loads(RULES.read_text(), fixture.COMMANDS + SWORD + PLAYER)
ODD = [
    *(None, True, False, 0, 1, 2, 3, -1, 0.5, -0.0, 1e-320, 1e308, float("nan"), float("inf")),
    *(
        2**63,
        2**64 - 1,
        2**99,
        -(2**99),
        "",
        "x" * 2000,
        b"x",
        "\x1b[2J",
        [],
        {},
        [[]],
        [1, 2],
    ),
    *({"actor": 1}, {"actor": 9}, {"": ["id"]}, {"event": 1}, {"far": 0}, {"far": {"actor": 2}}),
    *("hello", "ping", "activate", "press", "let_go", "release", "give_target", "update", "bye"),
    *("message", {"actor": 0}, [0], [[["Health"], [1], [1]]], {"x": {"y": [b""]}}),
    *("aim", "throw", "burn", "L", "L1", "player", "mage", "State.Burning", "play", "wait"),
]


@cache
def conversation():
    """The messages of an honest game: those to the server, and those to the client."""
    table = Table(CONTENT, "player", sees=lambda player: seen)
    seen = [table.world.spawn("mage") for _ in range(30)]
    ann, sent = table.sit("ann"), []
    ann.link._tap = lambda message: sent.append(message) or message
    table.run(0.1)
    client, me, foe = ann.client, ann.me, ann.world[1]
    client.activate(me, "fireball", foe), client.activate(me, "scheme", foe)
    client.activate(me, "aim"), client.release(me, "aim"), client.give_target(me, "aim", foe)
    client.activate(me, "throw", foe, {"far": 2}), client.press(me, "L", foe)
    table.run(0.1)
    client.press(me, "L"), client.let_go(me, "L"), client.send({"say": ["hi", 1.5]})
    table.server.send("ann", {"said": [None, True]})
    table.server.time_scale = 0.5
    ann.real.apply_effect("burn", source=seen.pop())
    for each in seen:
        each.set_base("Speed", each.id / 7)
    table.run(0.6)
    table.world.despawn(table.world[1])
    seen.append(table.world[30])
    table.run(0.2)
    down = [each for each in sent if each["kind"] == "update"]
    return [each for each in sent if each not in down], down


def mutated(value, dice):
    if not value or not isinstance(value, dict | list) or dice.random() < 0.08:
        return dice.choice(ODD)
    copy = value.copy()
    key = dice.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if dice.random() < 0.1:
        del copy[key]
    else:
        copy[key] = mutated(copy[key], dice)
    return copy


def big_integer(value):
    return msgpack.ExtType(1, value.to_bytes(16, "big", signed=True))


def garbled(messages, dice):
    """The conversation with a few messages changed, as a transport would deliver it."""
    wire = [pack(each) for each in messages]
    for index in dice.sample(range(len(wire)), dice.randint(1, 2)):
        if dice.random() < 0.7:
            wire[index] = msgpack.packb(mutated(messages[index], dice), default=big_integer)
        elif dice.random() < 0.3:
            wire[index] = dice.choice(wire)
        else:
            at = dice.randrange(len(wire[index]))
            wire[index] = wire[index][:at] + dice.randbytes(1) + wire[index][at + 1 :]
    for data in wire:
        try:
            yield unpack(data)
        except gas.GasError:
            return


@pytest.fixture(autouse=True)
def no_hook_fails(caplog):
    yield
    failures = [each for each in caplog.get_records("call") if each.exc_info]
    assert not [each.exc_text for each in failures if each.levelno >= logging.ERROR]


def test_a_server_outlasts_any_client():
    for seed in SEEDS:
        dice, table = random.Random(seed), Table(CONTENT, "player")
        for _ in range(30):
            table.world.spawn("mage")
        table.server.on_message(table.server.send)
        connection = table.server.connect()
        try:
            for message in garbled(conversation()[0], dice):
                connection.receive(message)
                table.server.tick(dice.choice([0, 0.02, 0.1]))
            table.server.tick(1.1)
            for message in connection.outgoing():
                pack(message)
            bob = table.sit("bob")
            table.run(0.1)
            assert bob.client.connected and len(bob.world.actors) == len(table.world.actors)
        except Exception as error:
            error.add_note(f"GAS_FUZZ_FIRST={seed}")
            raise


def test_a_client_outlasts_any_server():
    for seed in SEEDS:
        dice, client = random.Random(seed), Client(CONTENT)
        client.world.trace()
        client.world.on_lasting_cue("Cue", gas.LastingCue)
        client.open()
        try:
            for message in garbled([dict(each, answers=[]) for each in conversation()[1]], dice):
                client.receive(message)
                client.tick(dice.choice([0, 0.02, 0.1]))
            assert client.reason is None or client.reason.isprintable()
            client.open()
            client.receive(conversation()[1][0])
            client.tick(0.02)
            assert client.connected and len(client.world.actors) == 31, client.reason
        except Exception as error:
            error.add_note(f"GAS_FUZZ_FIRST={seed}")
            raise


def test_any_bytes_are_a_message_or_a_clear_error():
    formats = [(pack, unpack), (lambda each: json_wire.pack(each).encode(), json_wire.unpack)]
    with_columns = [each for each in conversation()[1] if "values" in each]
    for seed in SEEDS:
        dice = random.Random(seed)
        for write, read in formats * 10:
            data = bytearray(write(dice.choice(with_columns)))
            for _ in range(dice.randint(1, 4)):
                data[dice.randrange(len(data))] = dice.randrange(256)
            try:
                read(bytes(data[: dice.choice([None, dice.randrange(len(data))])]))
            except gas.GasError as error:
                assert str(error).startswith("a message is not"), seed
