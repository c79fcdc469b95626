"""Fog of war and teams."""

import pytest

import gas
from tests.net.table import CONTENT, RULES, Table, cue_log

MORE = """
[attribute_sets.Plans]
Plan = { initial = 0, visible_to = "team" }

[effects]
rally = { duration = 9, visible_to = "team", on_apply = [{ cue = "Cue.Cast" }] }
sword = { duration = "infinite", modifiers = [{ attribute = "Speed", add = 1 }] }
charm = { duration = "infinite", visible_to = "owner" }
glow = { duration = "infinite", aura = { apply = "warmth" } }
warmth = { duration = "infinite" }
drain = { duration = 9, modifiers = [{ attribute = "Speed", add = "-source.Speed / 5" }] }

[abilities]
call.tasks = [{ spawn = "scout" }]
leash.tasks = [{ apply = "haste", bound = true }, { wait = 9 }]
arm.tasks = [{ equip = "hand", effects = ["charm", "sword"], on = "owner" }]
mark.tasks = [{ wait = 0.5 }, "target.Health -= 1", { cue = "Cue.Hit" }, { wait = 9 }]
point = { params = ["at"], from_client = { at = "actor" } }

[actors.scout]
attribute_sets = ["Vitals", "Plans"]
abilities = ["call", "leash", "arm", "point", "shoot", "fireball"]
"""
SCOUTS = gas.loads(RULES.read_text(), MORE)


@pytest.fixture
def fog():
    """Ann is 1 and Bob is 2. They see the actors whose ids are in the list."""
    table = Table(SCOUTS, "scout", seen=(seen := []))
    return table, *table.pair(), seen


def comings_and_goings(seat):
    heard = []
    seat.world.on_actor(lambda change: heard.append((change.actor.id, change.kind)))
    return heard


def test_coming_into_sight_is_not_spawning(fog):
    table, ann, bob, seen = fog
    heard = comings_and_goings(ann)
    assert [each.id for each in ann.world] == [1]
    seen += [2, 3]
    rat = table.world.spawn("mage")
    table.run(0.2)
    foe = ann.sees(bob)
    seen.remove(2), table.world.despawn(rat)
    table.run(0.2)
    assert heard == [(2, "appeared"), (3, "spawned"), (2, "disappeared"), (3, "despawned")]
    bob.real.set_base("Health", 5)
    table.run(0.2)
    assert not foe.alive and foe["Health"] == 1000
    seen.append(2)
    table.run(0.2)
    assert ann.sees(bob) is foe and foe["Health"] == 5 and heard[4:] == [(2, "appeared")]


def test_lasting_cues_and_bodies_follow_sight(fog):
    table, ann, bob, seen = fog
    ann.client._mirror._make_body = lambda actor: object()
    cues, ends, bodies = cue_log(ann.world), [], []
    ann.world.on_effect(lambda change: change.reason and ends.append(change.reason))
    bob.real.apply_effect("burn")
    for _ in range(2):
        seen.append(2)
        table.run(0.3)
        bodies.append((foe := ann.sees(bob)).body)
        seen.clear()
        table.run(0.3)
    assert cues == [("start", "Cue.Burn"), ("stop", "Cue.Burn")] * 2 and ends == ["unseen"] * 2
    assert None not in bodies and bodies[0] is not bodies[1] and foe.body is None


def test_a_hit_from_an_unseen_attacker_lands_and_names_nobody(fog):
    table, ann, bob, seen = fog
    sources, ann.received = [], []
    ann.world.on_cue("Cue", lambda cue: sources.append(repr(cue.source)))
    bob.real.activate("fireball", ann.real)
    bob.real.activate("leash", ann.real)
    table.run(1.8)
    assert ann.me["Health"] == 985 and sources == ["<unseen #0>"]
    assert [each.source.id for each in ann.me.effects] == [0, 0]
    assert "scout #2" not in str(ann.me.explain("Speed")) + str(ann.me.explain("burn"))
    assert not any(b"fireball" in data or b"leash" in data for data in ann.received)
    seen.append(2)
    table.run(0.2)
    assert [each.source for each in ann.me.effects] == [ann.sees(bob)] * 2


def test_a_value_that_rests_on_an_unseen_source_stays_as_the_server_gave_it(fog):
    table, ann, bob, _ = fog
    ann.real.apply_effect("drain", source=bob.real)
    table.run(0.2)
    ann.client.activate(ann.me, "arm")
    assert ann.me["Speed"] == 400
    table.run(0.3)
    assert ann.me["Speed"] == 401


def test_what_a_seen_actor_does_to_an_unseen_one_does_not_name_it(fog):
    table, ann, bob, seen = fog
    seen.append(2)
    rats = [table.world.spawn("mage") for _ in range(2)]
    bob.real.activate("leash", rats[0])
    bob.real.apply_effect("glow").enter(*rats, ann.real)
    table.run(0.3)
    view = ann.client._mirror.inbox.views[2]
    (run,), (effect,) = view["runs"].values(), view["effects"].values()
    assert run["target"] == 0 and not run.get("bound")
    assert [member for member, _ in effect["aura"]["inside"]] == [1]


def test_nothing_is_predicted_for_an_unseen_target(fog, caplog):
    table, ann, bob, seen = fog
    seen.append(2)
    rat, cues = table.world.spawn("mage"), cue_log(ann.world)
    bob.real.grant_ability("mark"), bob.real.activate("mark", rat)
    table.run(1)
    assert ann.sees(bob).is_running("mark") and cues == [] and not caplog.text


def test_the_game_can_send_its_own_news_of_just_the_actors_in_each_update(fog):
    table, ann, _, seen = fog
    server, heard = table.server, set()
    server.on_update(lambda player, actors: server.send(player, [each.id for each in actors]))
    ann.client.on_message(lambda ids: heard.add((*ids, len(ann.world.actors))))
    for _ in range(2):
        table.run(0.2), seen.append(2)
    assert heard == {(1, 1), (1, 2, 2)}


def test_a_request_that_names_an_unseen_actor_is_refused_as_if_there_were_none(fog):
    table, ann, *_ = fog
    ann.client.activate(ann.me, "shoot")
    (honest,) = ann.client.outgoing()
    ann.link.tick(0)
    connection = table.server._sessions.by_player["ann"].connection
    for other in (2, 99):
        for change in ({"target": other}, {"actor": other}, {"params": {"at": {"actor": other}}}):
            connection.receive(honest | change | {"name": "point"})
    table.server.tick(0.3)
    answers = [each[1:] for update in connection.outgoing() for each in update.get("answers", ())]
    assert answers == [answers[0]] * 6 and answers[0][1][0][0] == "despawned"


@pytest.mark.parametrize(
    "answer", [lambda: 1 / 0, lambda: None, lambda: [1], lambda: [gas.World(CONTENT).spawn("mage")]]
)
def test_a_sees_that_fails_shows_that_player_only_its_own_actors(answer, caplog):
    table = Table(sees=lambda player: answer() if player == "ann" else table.world)
    ann, bob = table.pair()
    assert ann.world.actors == (ann.me,) and len(bob.world.actors) == 2
    assert "`sees` failed for ann" in caplog.text


def test_nothing_is_encoded_for_an_actor_that_nobody_sees(fog):
    table, *_ = fog
    for _ in range(20):
        table.world.spawn("mage").apply_effect("burn")
    table.run(0.2)
    assert sorted(each.id for each in table.server._feed._views) == [1, 2]


def test_a_summon_belongs_to_its_summoners_player(fog):
    table, ann, bob, _ = fog
    ann.client.activate(ann.me, "call")
    pet = ann.world[3]
    table.run(0.3)
    assert ann.client.actors == (ann.me, pet) and table.server.owner_of(table.world[3]) == "ann"
    assert ann.client.activate(pet, "call")
    table.run(0.3)
    assert [each.id for each in ann.world] == [1, 3, 4] and bob.world.actors == (bob.me,)


def test_allies_share_what_is_visible_to_the_team_and_no_more():
    table = Table(SCOUTS, "scout")
    (ann, bob), cat = table.pair(), table.sit("cat")
    table.run(0.2)
    for player, team in {"ann": "red", "bob": "red", "cat": "blue"}.items():
        table.server.set_team(player, team)
    cues = [cue_log(each.world) for each in (ann, bob, cat)]
    ann.real.set_base("Plan", 7), ann.real.set_base("Mana", 7), ann.real.apply_effect("rally")

    def shown():
        table.run(0.3)
        actors = (each.sees(ann) for each in (ann, bob, cat))
        return [(each["Plan"], each.stacks("rally"), each["Mana"]) for each in actors]

    assert shown() == [(7, 1, 7), (7, 1, 100), (0, 0, 100)]
    assert [len(each) for each in cues] == [1, 1, 0] and bob.client.allies == (bob.sees(ann),)
    table.server.set_team("bob", None), table.server.set_team("cat", "red")
    assert shown() == [(7, 1, 7), (0, 0, 100), (7, 1, 100)] and bob.client.allies == ()


def test_equipping_is_predicted_and_others_see_only_the_visible_entries():
    table = Table(SCOUTS, "scout")
    ann, bob = table.pair()
    ann.client.activate(ann.me, "arm")
    assert ann.me["Speed"] == 501
    table.run(0.5)
    assert ann.me.equipped == ann.real.equipped and len(ann.me.equipped["hand"]) == 2
    assert bob.sees(ann).equipped == {"hand": ann.real.equipped["hand"][1:]}
    (shown,) = bob.client._mirror.inbox.views[1]["effects"].values()
    assert shown["slot"][:2] == ["hand", 0]  # Position 1 would show that there is another.
