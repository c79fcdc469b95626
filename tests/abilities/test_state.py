"""The same random play gives the same fight through saves, snapshots, reloads and replays."""

import copy
import os
import random

import pytest

import gas
from gas import replay
from gas.net import Client, Link, Server
from tests.scene import content

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 6))

RULES = """
[commands]
Back = { mirror = "Forward" }
Forward = {}
DownBack = {}
"Punch.Light" = {}
"Punch.Heavy" = {}
Charged = { charge = ["Back", "DownBack"], time = 0.2, clock = "world" }
Both = { chord = ["Punch.Light", "Punch.Heavy"], time = 0.05 }
Boom = { sequence = ["Charged", "Punch"], time = 0.5 }
Super = { sequence = ["Charged", "Both"], time = 0.5, priority = 1, clock = "world" }

[abilities.jab]
tags = ["Damage.Ice"]
cost = { Mana = 3 }
interrupted_by = ["Stunned"]
tasks = [{ play = "'long' if has(owner, 'Wet') else 'short'" }]
on_end = ["owner.Mana += paid.Mana"]

[abilities.rune]
tags = ["Damage.Fire"]
cost = { Mana = 1 }
cooldown = { time = 1, charges = "level + 2", parallel = 2 }
tasks = [{ wait = 0.5 }, "target.Gold += level"]

[abilities.boom]
tasks = [{ learn = "rune", on = "owner" }, { retime = { cooldown = "rune" }, to = 0.3 }]

[montages.short]
length = 12
windows = [{ name = "hit", frames = [3, 6], hits = "[target]", on_hit = [{ apply = "stun" }] }]

[montages.long]
length = 30
windows = [{ name = "hit", frames = [3, 25], on_hit = ["target.X += 1"] }]

[effects.stun]
duration = 0.1
grants = ["Stunned"]
on_apply = ["target.X += 10"]

[effects.wand]
duration = 1
active_while = { none = ["Stunned"] }
abilities = [{ ability = "rune", level = "level + 1" }]
modifiers = [{ of = "rune", stat = "level", add = 1 }]

[effects.slow]
duration = 0.2
clock_rate = 0.5

[movesets.fists]
mirrored_while = ["Wet"]
routes = [
  { from = "idle", command = "Punch", to = "jab" },
  { command = "Boom", to = "boom" },
  { command = "Super", to = "rune" },
]

[actors.fighter]
extends = "unit"
abilities = ["jab", "boom"]
moveset = "fists"
"""
PACK = content(RULES)
BUTTONS = ["Back", "Forward", "DownBack", "Punch.Light", "Punch.Heavy"]


def act(dice, world):
    me, foe = dice.sample(list(world), 2)
    button = dice.choice(BUTTONS)
    calls = [
        *[lambda: me.buffer.press(button, foe), lambda: me.buffer.release(button)] * 4,
        *[lambda: world.tick(dice.choice([1, 3, 15]) / 60)] * 4,
        lambda: me.tags.remove("Wet") if "Wet" in me.tags else me.tags.add("Wet"),
        lambda: me.activate(dice.choice(["Damage", "Damage.Fire"]), foe),
        lambda: me.apply_effect(dice.choice(["wand", "slow"])),
        lambda: me.buffer.hit("hit", foe),
        lambda: me.revoke_ability("rune"),
    ]
    dice.choice(calls)()


def rewound(world):
    snapshot, dice = world.snapshot(), random.Random(world.now)
    for _ in range(4):
        act(dice, world)
    world.restore(snapshot)
    return world


def reloaded(world):
    assert world.reload(PATCHED if world.content is PACK else PACK) == ()
    return world


def travelled(world):
    later = gas.World(PACK)
    later.tick(world.now + 7)
    later.import_actors(world.export_actors(list(world)))
    return later


PATCHED = content(RULES + "[effects.unused]")


def fight(seed, world, carry=None):
    dice, seen = random.Random(seed), []
    world.spawn("fighter"), world.spawn("fighter")
    for step in range(150):
        act(dice, world)
        world = carry(world) if carry and step % 5 == seed % 5 else world
        for each in world:
            presses = [(it.command, it.held, it.reasons) for it in each.buffer.commands]
            numbers = [each[name] for name in ("X", "Gold", "Mana")]
            seen += [(numbers, presses, [*each.abilities.items()], each.cooldown("rune"))]
    return seen


@pytest.mark.parametrize("seed", range(RUNS))
def test_a_fight_goes_the_same_however_it_is_carried(seed):
    expected = fight(seed, gas.World(PACK))
    for carry in (copy.deepcopy, rewound, reloaded, travelled):
        assert fight(seed, gas.World(PACK), carry) == expected, carry


@pytest.mark.parametrize("seed", range(RUNS))
def test_a_fight_replays(seed, tmp_path):
    world = gas.World(PACK)
    with replay.record(world, tmp_path / "fight.replay"):
        fight(seed, world)
    played = replay.Replay(tmp_path / "fight.replay")
    assert played.play() is None and played.world.checksum() == world.checksum()


def test_a_client_sees_its_levels_its_cast_bar_and_the_fields_of_a_refusal():
    world = gas.World(PACK)
    fighter = world.spawn("unit", {"Mana": 1})
    fighter.grant_ability("rune", 3)
    fighter.grant_ability("jab")
    server, client = Server(world, on_join=lambda who: server.assign(fighter, who)), Client(PACK)
    link = Link(server, client, latency=0.05)

    def play(frames):
        for _ in range(frames):
            for part in (client, link, server):
                part.tick(1 / 60)

    play(60)
    fighter.apply_effect("wand")
    play(12)
    (me,) = client.actors
    assert (me.ability("rune").level, me.ability("rune").base_level) == (4, 3)

    client.activate(me, "rune")
    play(12)
    (run,) = me.running
    assert (run.elapsed, run.remaining) == pytest.approx((0.2, 0.3), abs=0.02)
    assert run.paid == {"Mana": 1}

    request = client.activate(me, "jab")
    play(12)
    assert dict(request.reasons[0].fields) == {"attribute": "Mana", "needed": 3, "have": 0}
