import json

import pytest

import gas
from gas.net import Client, Link, Server
from tests.actions.fixture import COMMANDS, Bout, applying, content

HELD = """
[abilities.Shot]
extends = "action"
params = ["held"]
cost = { Stamina = 10 }
tasks = ["target.Health = held * 60", { wait = 0.1 }]

[abilities.Guard]
interrupted_by = ["Stunned"]
tasks = [{ wait = { release = true } }]

[abilities.Sprint]
extends = "Guard"

[abilities.Instant]
tasks = [{ wait = 0 }]

[effects.daze]
params = ["frames"]
duration = "frames / 60"
grants = ["Stunned"]
"""
ROUTES = """
  { from = "idle", command = "Fire", to = "Shot" },
  { from = "any", command = "Block", to = "Guard" },
  { command = "Run", to = "Sprint", beside = true },
  { from = "idle", command = "Endless", to = "Instant" },
"""


def pack(fire="repeat = true, priority = 50", light="priority = 10"):
    commands = f"""
Fire = {{ {fire} }}
Block = {{ repeat = true }}
Endless = {{ repeat = true }}
B = {{}}
Run = {{ hold = "B", time = 0.2, repeat = true }}
"""
    usual = COMMANDS.replace("L = { priority = 10 }", f"L = {{ {light} }}")
    return content(HELD, ROUTES, ("Shot", "Guard", "Sprint", "Instant"), commands=usual + commands)


def test_a_held_button_starts_its_ability_whenever_it_can(bout):
    played = bout(pack()).play("Fire@0 ^Fire@20")
    assert (played.starts, played.lost) == ("Shot@0 Shot@6 Shot@12 Shot@18", "Fire expired@20")
    assert played.fighter["Health"] == pytest.approx(18)


def test_it_outlasts_its_ttl_only_while_the_button_is_down(bout):
    assert bout(pack()).play("H@0 Fire@1 ^Fire@50").starts == "Heavy@0 Shot@48"
    assert bout(pack()).play("H@0 Fire@1 ^Fire@40").lost == "Fire expired@40"
    assert bout(pack()).play("H@0 Fire@1 ^Fire@2").lost == "Fire expired@19"
    assert bout(pack()).play("H@0 Fire@40 ^Fire@41").starts == "Heavy@0 Shot@48"


def test_fresh_presses_go_first_and_the_held_one_goes_on_after_them(bout):
    played = bout(pack()).play("Fire@0 D@2 ^Fire@38")
    assert played.starts == "Shot@0 Dodge@6 Shot@30 Shot@36"


def test_repeats_do_not_overtake_a_press_that_waits(bout):
    played = bout(pack(), Stamina=35).play("Fire@0 L@0", until=0)
    played.fighter.revoke_ability("L1")
    played.play((15, lambda fighter: fighter.grant_ability("L1")), until=18)
    assert (played.starts, played.lost) == ("Shot@0 Shot@6 Shot@12", "L expired@18")


def test_it_goes_on_when_the_cost_can_be_paid_again(bout):
    refill = (100, lambda fighter: fighter.set_base("Stamina", 10))
    assert bout(pack(), Stamina=20).play("Fire@0", refill).starts == "Shot@0 Shot@6 Shot@100"


def test_hit_stop_delays_it(bout):
    played = bout(pack()).play("Fire@0 ^Fire@12", (2, applying("hit_stop", 5)))
    assert played.starts == "Shot@0 Shot@11"


def test_what_is_held_comes_back_after_a_stun_unless_that_flushes(bout):
    played = bout(pack()).play("B@0 Block@0 ^B@90 ^Block@80", (20, applying("daze", 30)))
    assert played.starts == "Guard@0 Sprint@12 Guard@50 Sprint@50"
    assert played.ends == "Guard@20 Sprint@20 Guard@80 Sprint@90"
    assert bout(pack()).play("Block@0", (20, applying("stun", 30))).starts == "Guard@0"


def test_holding_follows_a_combo_through_its_windows(bout):
    played = bout(pack(light="repeat = true")).play("L@0 ^L@75")
    assert played.starts == "L1@0 L2@14 L3@30 L1@70"


def test_an_ability_that_takes_no_time_cannot_repeat_without_end():
    with pytest.raises(gas.ContentError, match="Fire repeats 'Zap', which takes no time"):
        commands = COMMANDS + "Fire = { repeat = true }"
        content("[abilities.Zap]", '{ command = "Fire", to = "Zap" }', ("Zap",), commands=commands)
    played = Bout(None, pack())
    with pytest.raises(gas.GasError, match="timers keep starting one another"):
        played.play("Endless@0")
    assert played.fighter.buffer.commands == ()


def test_a_command_of_a_button_that_is_up_cannot_repeat():
    with pytest.raises(gas.ContentError, match="a tap's button is already up"):
        pack('tap = "B", repeat = true')


def test_a_held_button_survives_saves_and_snapshots():
    played = Bout(None, pack()).play("H@0 Fire@1", until=30)
    world, snapshot = played.world, played.world.snapshot()
    loaded = gas.World.from_data(json.loads(json.dumps(world.to_data())), pack())
    played.play("^Fire@31")
    world.restore(snapshot)
    for each in (world, loaded):
        each.advance_to(61 / 60)
    assert world.checksum() == loaded.checksum() and loaded[1]["Stamina"] == 70


def test_a_reload_that_takes_repeat_away_lets_the_press_expire():
    played = Bout(None, pack()).play("H@0 Fire@1", until=30)
    played.world.reload(pack("priority = 50"))
    played.to(100)
    assert (played.starts, played.lost) == ("Heavy@0", "Fire expired@30")


def test_a_client_predicts_repeats_and_a_lost_connection_stops_them():
    world = gas.World(pack())
    fighter = world.spawn("fighter", {"Stamina": 1000})
    server, client = Server(world, on_join=lambda who: server.assign(fighter, who)), Client(pack())
    link = Link(server, client, latency=0.1)

    def play(frames):
        for _ in range(frames):
            for part in (client, link, server):
                part.tick(1 / 60)

    play(60)
    (me,) = client.actors
    client.press(me, "Fire")
    play(27)
    assert me["Stamina"] == 950
    client.let_go(me, "Fire")
    play(30)
    assert me["Stamina"] == fighter["Stamina"] == 950

    client.press(me, "Fire")
    play(15)
    link.close()
    play(15)
    assert (fighter.buffer.commands, fighter.running) == ((), ())
