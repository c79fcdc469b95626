"""Whatever the game and the players do, over whatever line, clients come to agree with it."""

import random
import re
from contextlib import suppress

import pytest

import gas
from gas.net.patches import difference
from gas.net.secrets.levels import EVERYONE, OWNER, TEAM
from gas.net.wire import unpack
from gas.state import despawned_in_use
from tests.differential.conftest import small_and_quiet
from tests.differential.packs import content_for, seeds
from tests.differential.player import Glows, Hoarder, Player, host_for, params_for
from tests.net.oracle import secrets_of, view_of
from tests.net.table import FRAME, SEED, Table, encoded
from tests.net.test_agreement import Witness, disturb
from tests.state.play import run_on

FRAMES = 200
pytestmark = pytest.mark.usefixtures(small_and_quiet.__name__)


class Listener(Witness):
    def __init__(self, world):
        self.world, self.values, self.tags, self.effects, self.runs = world, {}, {}, set(), set()
        self.glows = Glows(world)
        self.heard = []
        world.on_record(self.heard.append)

    def check(self):
        """An actor that comes back is read afresh, and one that has gone is heard no more."""
        for record in self.heard:
            if isinstance(record, gas.ActorChange) and record.kind in ("spawned", "appeared"):
                self.values, self.tags = (
                    {key: each for key, each in told.items() if key[0] is not record.actor}
                    for told in (self.values, self.tags)
                )
            self.hear(record)
        assert all(
            a.attributes.get(name, v) == v for (a, name), v in self.values.items() if a.alive
        )
        assert all(a.tags.count(tag) == n for (a, tag), n in self.tags.items() if a.alive)
        assert self.effects == {(a, each.id, each.name) for a in self.world for each in a.effects}
        assert self.runs == {(a, each.id, each.name) for a in self.world for each in a.running}


def ask(client, dice):
    me, other = dice.choice(client.actors), dice.choice(client.world.actors)
    calls = [lambda: None]
    if me.abilities:
        rule = client.world._kernel.rules.abilities[dice.choice(sorted(me.abilities))]
        calls += [lambda: client.activate(me, rule.name, other, params_for(rule, dice, other))] * 4
        calls.append(lambda: client.release(me, rule.name))
        calls.append(lambda: client.give_target(me, rule.name, other))
    if moveset := me._kind.moveset:
        command = moveset.commands[dice.choice(sorted(moveset.commands))]
        params = params_for(command, dice, other)
        calls += [lambda: client.press(me, command.tag, other, params)] * 3
        calls += [lambda: client.let_go(me, command.tag)] * 2
    with suppress(gas.GasError):
        dice.choice(calls)()


class Fog(dict):
    """The actors that each player sees."""

    def __call__(self, player):
        return self.get(player, ())

    def drift(self, table, dice):
        actors = table.world.actors
        self[dice.choice(table.seats).name] = {each for each in actors if dice.random() < 0.5}


def level_of(server, player, actor):
    owner = server.owner_of(actor)
    allied = owner and server.team_of(player) and server.team_of(owner) == server.team_of(player)
    return OWNER if owner == player else TEAM if allied else EVERYONE


def check_told(server, fog):
    """At every update, since a later change to an actor would make up for one that was missed."""
    for player, session in server._sessions.by_player.items():
        told = session._sight._told
        seen = {*(server.world if fog is None else fog(player)), *server.actors_of(player)}
        assert {each for each in told if each.alive} == {each for each in seen if each.alive}
        for actor, view in told.items():
            unseen = [each for each in view.mentions if each not in told]
            wanted = view_of(actor, level_of(server, player, actor), unseen)
            wrong = actor.alive and difference(
                view.rest | {"serial": 0, "values": view.values}, wanted
            )
            assert not wrong, str(wrong)


def words_in(plain):
    if isinstance(plain, dict):
        plain = [*plain, *plain.values()]
    if isinstance(plain, list):
        return {word for each in plain for word in words_in(each)}
    return {plain, *re.findall(r"\w+", plain)} if isinstance(plain, str) else set()


def check_seat(table, seat):
    server, client = table.server, seat.client
    assert client.reason is None and seat.world.now == table.world.now
    assert seat.world._kernel._turns == table.world._kernel._turns
    assert [each.id for each in client.actors] == sorted(a.id for a in server.actors_of(seat.name))
    told = server._sessions.by_player[seat.name]._sight._told
    views = {actor.id: view for actor, view in told.items() if actor.alive}
    assert [actor.id for actor in seat.world] == sorted(views)
    for actor in seat.world:
        real, view = table.world[actor.id], views[actor.id]
        seen = view_of(actor, level_of(server, seat.name, real))
        for key, effect in seen.get("effects", {}).items():
            if effect["source"] == 0 and "next_tick" in effect:  # Its ticks are not predicted.
                sent = view.rest["effects"][key]
                effect.pop("ticks", None)
                effect |= {name: sent[name] for name in ("next_tick", "ticks") if name in sent}
        assert not difference(seen, view.rest | {"serial": 0, "values": view.values})
        for name in view.bases:
            assert actor._cells[actor._kind.layout.attributes[name].slot] == view.bases[name]
    most = EVERYONE if seat.name == "spectator" else OWNER
    hidden = secrets_of(table.world.content)[0].names.above(most) - {"aura"}  # It is a key too.
    for message in map(unpack, seat.received):
        assert not hidden & words_in(message), str((hidden & words_in(message), message))


@seeds
@pytest.mark.parametrize("mode", ["open", "secrets", "fog", "restores"])
def test_clients_agree_with_the_server_on_all_that_they_may_see(seed, mode):
    content, dice = content_for(seed, mode == "secrets"), random.Random(seed)
    fog = Fog() if mode == "fog" else None
    table = Table(content, seed=SEED, host=host_for(content), on_join=None, sees=fog)
    game, marks, listeners = Hoarder(table.world, ticks=False, listens=seed % 2), [], []
    for name in ("spectator", "ann", "bob"):
        line = {"latency": dice.uniform(0, 0.3), "jitter": dice.uniform(0, 0.08), "seed": seed}
        listeners.append(Listener(table.sit(name, **line).world))
    for _ in range(FRAMES):
        for seat in table.seats:
            disturb(seat, dice)
            if seat.client.connected and seat.client.actors and dice.random() < 0.1:
                ask(seat.client, dice)
        if dice.random() < 0.3:
            game.step(dice.random())
        if table.world.actors and dice.random() < 0.05:
            table.server.assign(dice.choice(table.world.actors), dice.choice(["ann", "bob", None]))
        if mode == "restores" and dice.random() < 0.05:
            marks.append(game.mark())
            for _ in range(dice.randint(0, 6)):
                game.step(dice.random())
            if dice.random() < 0.5:
                table.server.tick(0)
            now = table.world.now
            game.return_to(marks[-1] if dice.random() < 0.8 else dice.choice(marks))
            if dice.random() < 0.7:
                game.step(dice.random())
                run_on(table.world, max(now - table.world.now, 0))
        if mode == "restores" and dice.random() < 0.01:
            table.world.reload(content)
        if fog is not None and dice.random() < 0.2:
            fog.drift(table, dice)
        if dice.random() < 0.02:
            table.server.set_team(dice.choice(["ann", "bob"]), dice.choice(["red", "red", None]))
        if dice.random() < 0.02:
            table.server.time_scale = dice.choice([0, 0.25, 1, 1, 2])
        table.run(FRAME)
        if table.server._since_update == 0:
            check_told(table.server, fog)
        for seat in table.seats:
            assert "bad message" not in (seat.client.reason or "")
    table.server.time_scale = 1
    for _ in range(2):
        table.run(2)
        for seat in table.seats:
            if seat.client.reason is not None:
                seat.connect()
    table.run(1)
    table.freeze()
    for seat, listener in zip(table.seats, listeners, strict=True):
        check_seat(table, seat)
        listener.glows.check(seat.client._mirror._shows)
        if not secrets_of(content)[0].names:
            listener.check()


@seeds
def test_a_client_that_knows_everything_predicts_what_the_server_goes_on_to_do(seed):
    content, dice = content_for(seed), random.Random(seed)
    table = Table(content, seed=SEED, host=host_for(content), on_join=None, share_rolls=True)
    game = Player(table.world, ticks=False, listens=seed % 2)
    seat = table.sit("ann", latency=dice.uniform(0, 0.3))
    if secrets_of(content)[0].names:
        pytest.skip("the pack has secrets")
    for _ in range(6):
        for _ in range(12):
            game.step(dice.random())
            if seat.client.actors:
                ask(seat.client, dice)
            table.run(FRAME * dice.randint(0, 3))
        table.run(0.5)
        for _ in range(4):
            game.step(dice.random())
        for actor in table.world:
            table.server.assign(actor, "ann")
            actor.stop_following()  # A priority list is run only by the server, as a player is.
        marks, spawned = [], table.world._kernel.spawned
        table.freeze(seconds=0)
        table.server.time_scale = 1
        haunted = despawned_in_use(table.world._kernel)
        for actor in seat.world:  # Alone, the counter of ids is not sent.
            actor._serial = table.world[actor.id]._serial
        for world in (table.world, seat.world):
            marks.append((world, world.snapshot()))
            run_on(world, 2)
        # A client does not have the dice of an actor that has despawned or is yet to spawn.
        if table.world._kernel.spawned == spawned and not haunted:
            predicted, real = (
                {a.id: encoded(a) for a in each} for each in (seat.world, table.world)
            )
            assert not difference(predicted, real), str(difference(predicted, real))
        for world, mark in marks:
            world.restore(mark)
