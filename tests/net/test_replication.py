import pytest

import gas
from gas.net import Client, Link
from gas.net.patches import difference, patched
from gas.net.wire import pack, unpack
from tests.net.table import CONTENT, RULES, Table, cue_log


@pytest.fixture
def table():
    return Table()


def test_a_patch_holds_only_what_changed():
    old = {"a": 1, "b": {"c": 2, "d": [3]}, "e": {"f": 4}, "g": None}
    new = {"a": 1, "b": {"c": 5, "d": [3]}, "e": None, "h": {"i": 6}}
    patch = difference(old, new)
    assert patch == {"b": {"c": 5}, "e": None, "h": {"i": 6}, "": ["g"]}
    assert patched(old, patch) == new and old["b"]["c"] == 2


@pytest.mark.parametrize("new", [[], [{"a": 1}], [{"a": 2}, {"b": 2}, {"c": 3}], {"actor": 1}, [1]])
def test_a_list_of_tables_is_patched_by_position(new):
    old = {"list": [{"a": 1}, {"b": 2}]}
    patch = difference(old, {"list": new})
    assert patched(old, patch) == {"list": new} and "'b'" not in str(patch)


def test_a_change_sends_one_value_of_one_actor(table):
    ann, _ = table.pair()
    crowd = [table.world.spawn("mage") for _ in range(50)]
    table.run(0.2)
    ann.received.clear()
    crowd[7].set_base("Health", 3)
    table.run(0.2)
    updates = [each for each in map(unpack, ann.received) if "pong" not in each]
    assert [(each.get("actors"), each["values"]) for each in updates] == [
        (None, [[["Health"], [10], [3]]])
    ]


def test_an_idle_world_costs_one_small_message_a_second_though_effects_tick(table):
    ann, _ = table.pair()
    for _ in range(20):
        table.world.spawn("mage").apply_effect("regeneration")
    table.run(0.5)
    ann.received.clear()
    table.run(5)
    assert len(ann.received) <= 5 and sum(map(len, ann.received)) < 500

    table.world[3].set_base("Health", 900)
    table.run(1)
    table.freeze()
    assert ann.world[3]["Health"] == table.world[3]["Health"] == 910


def test_a_late_joiner_finds_everything_half_way_through(table):
    ann, bob = table.pair()
    ghost = table.world.spawn("mage")
    bob.real.apply_effect("burn", source=ghost)
    table.world.despawn(ghost)
    table.run(1.2)
    ann.real.activate("fireball", bob.real)
    cat = table.sit("cat", latency=0.1)
    cues = cue_log(cat.world)
    table.run(0.2)
    assert sorted(cues) == [("start", "Cue.Burn"), ("start", "Cue.Cast")]
    assert cat.sees(bob)["Health"] == 995 and not cat.sees(bob).effects[0].source.alive
    table.run(5)
    assert cat.sees(bob)["Health"] == bob.real["Health"] == 955


def test_a_despawned_actor_is_announced_and_then_forgotten(table):
    ann, _ = table.pair()
    heard = []
    ann.world.on_record(lambda it: isinstance(it, gas.ActorChange) and heard.append(it.kind))
    rat = table.world.spawn("mage")
    table.run(0.2)
    seen = ann.world[rat.id]
    rat.set_base("Health", 0)
    table.world.despawn(rat)
    table.run(0.2)
    assert heard == ["spawned", "despawned"] and not seen.alive and seen["Health"] == 0
    ann.real.apply_effect("haste")
    table.run(0.2)
    assert ann.client._mirror.inbox.views.keys() == {1, 2}
    assert [each["forget"] for each in map(unpack, ann.received) if "forget" in each] == [[3]]


def test_reconnecting_keeps_components_bodies_and_listeners(table):
    ann, bob = table.pair()
    me, foe, health, lost = ann.me, ann.sees(bob), [], []
    me.body = "sprite"
    me.on_attribute("Health", lambda change: health.append(change.new))
    ann.client.on_rejected(lost.append)
    request = ann.client.activate(me, "fireball")
    ann.link.close()
    table.run(0.1)
    assert lost == [request] and request.outcome == "lost" and me["Mana"] == 100
    assert ann.client.activate(me, "shoot").reasons == ("offline",)
    assert table.server.players == ("bob",)

    table.world[me.id].set_base("Health", 77)
    table.world.despawn(bob.real)
    ann.connect()
    table.run(0.5)
    assert ann.me is me and me.body == "sprite" and health == [77] and not foe.alive
    ann.client.activate(me, "shoot")
    table.run(0.5)
    assert ann.real["Shots"] == 1


def test_a_client_can_move_to_a_server_that_has_started_again(table):
    _, bob = table.pair()
    fresh = Table()
    bob.table, fresh.seats = fresh, [bob]
    bob.connect()
    fresh.run(0.5)
    assert [actor.id for actor in bob.world] == [bob.me.id] == [1] and bob.world.now < 1


def test_a_component_outlives_its_body(table):
    bodies = iter(["first", "second"])
    client = Client(CONTENT, token="ann", make_body=lambda actor: next(bodies))
    link = Link(table.server, client)

    def run():
        for _ in range(10):
            client.tick(0.02), link.tick(0.02), table.server.tick(0.02)

    run()
    (me,), (real,) = client.actors, table.server.actors_of("ann")
    client.activate(me, "fireball")
    assert me.body == "first"
    me.body = real.body = None
    run()
    real.body = "respawned"
    assert client.actors == (me,) and me.body == "second"
    assert not me.cooldown("fireball").ready and me["Mana"] == real["Mana"] == 70


def test_different_content_is_refused_at_the_handshake(table):
    edited = gas.loads(RULES.read_text().replace("Mana = 30", "Mana = 0"))
    client = Client(edited)
    Link(table.server, client).tick(0)
    assert client.reason == "the client's content differs from the server's"
    assert table.server.players == () and table.world.actors == ()


def test_restoring_the_server_to_an_earlier_time_makes_clients_join_again(table):
    earlier = table.world.snapshot()
    ann, _ = table.pair()
    table.world.restore(earlier)
    table.run(0.2)
    assert ann.client.reason == "the server's world was restored"
    ann.connect()
    table.run(0.5)
    assert len(ann.world.actors) == 1 and ann.me.id == ann.real.id


def test_so_does_restoring_it_and_playing_the_same_time_another_way(table):
    ann, _ = table.pair()
    earlier = table.world.snapshot()
    table.world.spawn("mage")
    table.run(0.5)
    table.world.restore(earlier)
    table.world.tick(0.5)
    table.run(0.2)
    assert ann.client.reason == "the server's world was restored"


def test_the_server_may_try_something_and_take_it_back_between_ticks(table):
    ann, _ = table.pair()
    before, cues = table.world.snapshot(), cue_log(ann.world)
    table.world.spawn("mage").activate("fireball")
    table.world.tick(5)
    table.world.restore(before)
    table.run(0.5)
    assert ann.client.connected and len(ann.world.actors) == 2 and cues == []


def test_an_id_that_now_belongs_to_another_kind_gets_a_new_component():
    table = Table(gas.loads("actors = { mage = {}, wolf = {}, crate = {} }"))
    ann, _ = table.pair()
    earlier = table.world.snapshot()
    table.world.spawn("wolf")
    table.run(0.5)
    wolf = ann.world[3]
    wolf.body = "fur"
    table.world.restore(earlier)
    table.world.spawn("crate")
    table.run(0.5)
    ann.connect()
    table.run(0.5)
    assert (ann.world[3].kind, ann.world[3].body) == ("crate", None)
    assert (wolf.kind, wolf.alive) == ("wolf", False)


def test_a_tick_on_a_shared_clock_that_changed_nothing_is_not_predicted_later():
    rules = """
    clocks.round.scope = "world"
    attribute_sets.Stats.Health = { initial = 100, min = 0, max = 100 }
    abilities.bleed.tasks = ["owner.Health -= 50", { retime = "regrow", by = 1 }]
    actors.mage = { attribute_sets = ["Stats"], abilities = ["bleed"], effects = ["regrow"] }

    [effects.regrow]
    clock = "round"
    duration = 9
    period = 1
    tick_modifiers = [{ attribute = "Health", add = 10 }]
    """
    table = Table(gas.loads(rules))
    ann, _ = table.pair()
    table.world.advance_clock("round", 3)
    table.run(0.5)
    ann.client.activate(ann.me, "bleed")
    assert ann.me["Health"] == 50


def test_times_of_centuries_fit_on_the_wire():
    message = {"ends": 10**12 * 705_600_000, "started": -(2**70)}
    assert unpack(pack(message)) == message


def test_a_formula_that_fails_on_a_blank_does_not_stop_a_client():
    table = Table(
        gas.loads(
            """
            [attribute_sets.Set]
            Secret = { initial = 0, visible_to = "server" }
            Speed = 1
            [effects.boost]
            duration = 1
            active_while = "1 / owner.Secret > 0"
            modifiers = [{ attribute = "Speed", add = "10 / owner.Secret" }]
            [actors.mage]
            attribute_sets = ["Set"]
            """
        )
    )
    ann, _ = table.pair()
    ann.real.set_base("Secret", 5)
    ann.real.apply_effect("boost")
    table.run(0.5)
    assert ann.client.reason is None and ann.me["Speed"] == 3
    table.run(1)
    assert ann.me["Speed"] == 1


def test_each_tag_that_the_game_adds_or_removes_is_sent(table):
    ann, bob = table.pair()
    seen = []
    for change, tag in [("add", "Burning"), ("add", "Stunned"), ("remove", "Burning")]:
        getattr(bob.real.tags, change)(f"State.{tag}")
        table.run(0.5)
        seen.append(list(ann.sees(bob).tags))
    assert seen == [["State.Burning"], ["State.Burning", "State.Stunned"], ["State.Stunned"]]
