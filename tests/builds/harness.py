"""Plays a case plainly, and across saves, snapshots, a replay and a predicting client.

A case calls `play.pause()` between its steps. Each way of playing does its own thing there, and
the case must not be able to tell.
"""

import json

import gas
from gas import replay
from gas.net import Client, Link, Server
from gas.net.wire import pack, unpack


class Play:
    """Actors are reached by name, as `play.hero`, since a pause may replace the whole world."""

    def __init__(self, folder):
        self.folder, self.ids = folder, {}

    def start(self, content, **kinds):
        self.world = gas.World(content, seed="a seed long enough to share")
        self.begin()
        for name, kind in kinds.items():
            self.ids[name] = self.world.spawn(kind).id
        self.pause()

    def __getattr__(self, name):
        if name not in self.ids:
            raise AttributeError(name)
        return self.world[self.ids[name]]

    def cast(self, ability, target=None):
        """The hero activates an ability."""
        self.pause()
        result = self.hero.activate(ability, target=target and self.world[self.ids[target]])
        self.pause()
        return result

    def tick(self, seconds):
        self.world.tick(seconds)
        self.pause()

    def begin(self):
        pass

    def pause(self):
        pass

    def end(self):
        self.pause()


class Saved(Play):
    """The case goes on in a world that was loaded from text."""

    def pause(self):
        data = json.loads(json.dumps(self.world.to_data()))
        self.world = gas.World.from_data(data, self.world.content)


class Restored(Play):
    """Everything is taken off, time passes, and a snapshot brings it all back."""

    def pause(self):
        snapshot, checksum = self.world.snapshot(), self.world.checksum()
        for actor in self.world.actors:
            for slot in list(actor.equipped):
                actor.unequip(slot)
            for effect in actor.effects:
                actor.remove_effect(effect)
        self.world.tick(30)
        self.world.restore(snapshot)
        assert self.world.checksum() == checksum


class Replayed(Play):
    def begin(self):
        self.recording = replay.record(self.world)

    def end(self):
        self.recording.save(self.folder / "case.replay")
        played = replay.Replay(self.folder / "case.replay")
        assert played.play() is None and played.world.checksum() == self.world.checksum()


class Predicted(Play):
    """The case runs on a server. A client must see the same, and must foresee each cast."""

    def begin(self):
        self.server = Server(self.world, identify=str)
        self.server.time_scale = 0  # Only the case moves time, so both ends are at one instant.
        self.client = Client(self.world.content, token="player")
        self.link = Link(self.server, self.client, tap=lambda message: unpack(pack(message)))

    def pause(self):
        for actor in self.world.actors:
            self.server.assign(actor, "player")
        for _ in range(4):
            for part in (self.client, self.link, self.server):
                part.tick(0.05)
        assert builds(self.client.world) == builds(self.world), "the client sees otherwise"

    def tick(self, seconds):
        while seconds > 0:  # One long step would look like a silent client.
            self.server.time_scale = 1
            self.server.tick(min(seconds, 4))
            self.server.time_scale, seconds = 0, seconds - 4
            self.pause()

    def cast(self, ability, target=None):
        self.pause()
        mine = self.client.world
        aim = target and mine[self.ids[target]]
        request = self.client.activate(mine[self.ids["hero"]], ability, target=aim)
        predicted = builds(mine)
        self.pause()
        assert request.outcome and predicted == builds(self.world), "the client mispredicted"
        return request


def builds(world):
    """All that a character sheet would show, for each actor."""
    return [
        (
            world.now,
            actor.attributes,
            actor.equipped,
            sorted(actor.tags),
            [(each.name, each.stacks, each.level, each.remaining) for each in actor.effects],
            [(each.name, each.elapsed, each.remaining) for each in actor.running],
            {
                name: (actor.ability(name), actor.cooldown(name), actor.tooltip(name))
                for name in actor.abilities
            },
        )
        for actor in world.actors
    ]
