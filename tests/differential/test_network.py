"""Whatever the game and the players do, over whatever line, clients come to agree with it."""

import random
import re
from contextlib import suppress

import pytest

import gas
from gas.net.feed import Feed
from gas.net.views import as_state
from gas.net.wire import unpack
from gas.state import Encoder, despawned_in_use
from tests.differential.packs import content_for, seeds
from tests.differential.player import Glows, Hoarder, Player, host_for, params_for
from tests.net.table import FRAME, SEED, Table, encoded
from tests.net.test_agreement import Witness, disturb
from tests.state.play import run_on

FRAMES = 200


class Listener(Witness):
    def __init__(self, world):
        self.world, self.values, self.tags, self.effects, self.runs = world, {}, {}, set(), set()
        self.glows = Glows(world)
        self.heard = []
        world.on_record(self.heard.append)

    def check(self):
        """An actor that comes back is read afresh, and one that has gone is heard no more."""
        for record in self.heard:
            if isinstance(record, gas.ActorChange) and record.kind == "spawned":
                self.values, self.tags = (
                    {key: each for key, each in told.items() if key[0] is not record.actor}
                    for told in (self.values, self.tags)
                )
            self.hear(record)
        assert all(actor[name] == v for (actor, name), v in self.values.items() if actor.alive)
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


def views_of(world, viewer):
    """Worked out afresh, less the counter of ids, which alone is no news."""
    views = {str(each.id): viewer.view(each, Encoder().actor(each)) for each in world}
    return {key: as_state(view, views) | {"serial": 0} for key, view in views.items()}


def check_feed(server):
    """At every update, since a later change to an actor would make up for one that was missed."""
    feed = server._feed
    if server._since_update == 0:
        told = {key: as_state(view, feed.public) for key, view in feed.public.items()}
        told = {key: view | {"serial": 0} for key, view in told.items() if view["alive"]}
        assert told == views_of(server.world, feed._everyone)
        real = views_of(server.world, feed._owner)
        for key, view in feed.private.items():
            for part in ("abilities", "standby", "cooldowns", "buffer", "random", "values"):
                assert view[part] == real[key][part]


def words_in(plain):
    if isinstance(plain, dict):
        plain = [*plain, *plain.values()]
    if isinstance(plain, list):
        return {word for each in plain for word in words_in(each)}
    return {plain, *re.findall(r"\w+", plain)} if isinstance(plain, str) else set()


def check_seat(table, seat):
    feed = Feed(table.world, False)
    assert seat.client.reason is None and seat.world.now == table.world.now
    assert seat.world._kernel.spawned == table.world._kernel.spawned
    assert seat.world._kernel._turns == table.world._kernel._turns
    owned = {str(each.id) for each in table.server.actors_of(seat.name)}
    assert {str(each.id) for each in seat.client.actors} == owned
    for viewer, keys in ((feed._everyone, None), (feed._owner, owned)):
        real, seen = views_of(table.world, viewer), views_of(seat.world, viewer)
        assert real.keys() == seen.keys()
        for key in real if keys is None else keys:
            assert seen[key] == real[key]
    most = 0 if seat.name == "spectator" else 1
    hidden = {name for name, level in feed.secrecy.names.items() if level > most}
    for message in map(unpack, seat.received):
        assert not hidden & words_in(message)


@seeds
@pytest.mark.parametrize("mode", ["open", "secrets", "restores"])
def test_clients_agree_with_the_server_on_all_that_they_may_see(seed, mode):
    content, dice = content_for(seed, mode == "secrets"), random.Random(seed)
    table = Table(content, seed=SEED, host=host_for(content), on_join=None)
    game, marks, listeners = Hoarder(table.world, ticks=False), [], []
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
        table.run(FRAME)
        check_feed(table.server)
        for seat in table.seats:
            assert "bad message" not in (seat.client.reason or "")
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
        if not seat.client._mirror._secrecy.names:
            listener.check()


@seeds
def test_a_client_that_knows_everything_predicts_what_the_server_goes_on_to_do(seed):
    content, dice = content_for(seed), random.Random(seed)
    table = Table(content, seed=SEED, host=host_for(content), on_join=None)
    game, seat = Player(table.world, ticks=False), table.sit("ann", latency=dice.uniform(0, 0.3))
    if seat.client._mirror._secrecy.names:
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
        marks, spawned = [], table.world._kernel.spawned
        table.freeze(seconds=0)
        haunted = despawned_in_use(table.world._kernel)
        for actor in seat.world:  # Alone, the counter of ids is not sent.
            actor._serial = table.world[actor.id]._serial
        for world in (table.world, seat.world):
            marks.append((world, world.snapshot()))
            run_on(world, 2)
        # A client does not have the dice of an actor that has despawned or is yet to spawn.
        if table.world._kernel.spawned == spawned and not haunted:
            assert [*map(encoded, seat.world)] == [*map(encoded, table.world)]
        for world, mark in marks:
            world.restore(mark)
