"""Recipes that grant abilities, pass turns and pay exact rates, over a network and in a replay."""

import gas
from gas import replay
from gas.bundled import bundled_pack
from tests.net.table import Table

FOLDERS = ("initiative", "spell_steal", "sprint")
CONTENT = gas.loads(
    *((bundled_pack("recipes") / name / "rules.toml").read_text("utf-8") for name in FOLDERS),
    """
    attribute_sets.Legs = { Speed = 600, Stamina = 100 }
    abilities.blink.tags = ["Ability.Stealable"]

    [actors.mage]
    attribute_sets = ["Combatant", "Legs"]
    grants = ["State.InCombat"]
    abilities = ["end_turn", "spell_steal", "stamina_sprint"]
    effects = ["remembers_last_spell"]
    """,
)


def facts(actor):
    on_turn, stamina = "State.OnTurn" in actor.tags, round(actor["Stamina"], 6)
    return on_turn, actor.time("round"), stamina, "blink" in actor.abilities


def test_clients_end_where_the_server_does():
    table = Table(CONTENT)
    ann, bob = table.pair()
    bob.real.grant_ability("blink")
    bob.real.activate("blink")
    ann.real.set_base("Initiative", 20)
    ann.real.emit("Event.NextTurn")
    table.run(1)
    for seat in (ann, bob):
        assert seat.client.activate(seat.me, "end_turn") and "State.OnTurn" not in seat.me.tags
        table.run(1)
    ann.client.activate(ann.me, "spell_steal", target=ann.sees(bob))
    ann.client.activate(ann.me, "stamina_sprint")
    table.run(0.4)
    ann.client.release(ann.me, "stamina_sprint")
    table.run(1)
    assert facts(ann.me) == facts(ann.real) == facts(bob.sees(ann))[:3] + (True,)
    assert facts(ann.real) == (True, 1, 92, True)


def test_a_replay_ends_where_the_fight_did(tmp_path):
    world = gas.World(CONTENT)
    with replay.record(world, tmp_path / "fight"):
        ann, bob = world.spawn("mage"), world.spawn("mage")
        ann.emit("Event.NextTurn")
        ann.activate("stamina_sprint")
        world.tick(0.4)
        ann.release("stamina_sprint")
        assert ann.activate("end_turn") and bob.activate("end_turn")
    played = replay.Replay(tmp_path / "fight")
    assert played.play() is None
    assert facts(played.world[ann.id]) == (True, 1, 92, False)
