"""A server and its clients on simulated links. Every message goes through the real wire format."""

from pathlib import Path

import gas
from gas import state
from gas.net import Client, Link, Server
from gas.net.wire import pack, unpack

RULES = Path(__file__).with_name("rules.toml")
CONTENT = gas.load(RULES)
SEED = "a seed too long to guess"
FRAME = 1 / 60


class Seat:
    def __init__(self, table, name, **line):
        self.table, self.name, self.line = table, name, line
        self.client = Client(table.world.content, table.host, token=name)
        self.world = self.client.world
        self.received = []
        self.connect()

    def connect(self):
        self.link = Link(self.table.server, self.client, tap=self._tap, **self.line)

    def _tap(self, message):
        data = pack(message)
        if message["kind"] in ("update", "bye"):
            self.received.append(data)
        return unpack(data)

    @property
    def me(self):
        return self.client.actors[0]

    @property
    def real(self):
        """The server's copy of this player's actor."""
        return self.table.server.actors_of(self.name)[0]

    def sees(self, other):
        return self.world[other.real.id]


class Table:
    """A player's token is its name, and it gets an actor when it has none.

    If there is a list `seen`, every player sees just the actors whose ids are in it.
    """

    def __init__(self, content=CONTENT, kind="mage", seed=SEED, host=None, seen=None, **options):
        if seen is not None:
            options["sees"] = lambda player: [each for each in self.world if each.id in seen]
        self.world, self.host, self.kind = gas.World(content, seed, host), host, kind
        self.server = Server(self.world, **{"identify": str, "on_join": self._seat} | options)
        self.seats = []

    def _seat(self, player):
        if not self.server.actors_of(player):
            self.server.assign(self.world.spawn(self.kind), player)

    def sit(self, name, **line):
        self.seats.append(Seat(self, name, **line))
        return self.seats[-1]

    def pair(self, latency=0.15):
        ann, bob = self.sit("ann", latency=latency), self.sit("bob", latency=latency)
        self.run(1.5)
        return ann, bob

    def run(self, seconds):
        for _ in range(round(seconds / FRAME)):
            for seat in self.seats:
                seat.client.tick(FRAME)
                seat.link.tick(FRAME)
            self.server.tick(FRAME)

    def freeze(self, seconds=1.5):
        """Pause the server, which leaves each client at its very instant, with no prediction."""
        self._flush()
        self.server.tick(seconds)
        self.server.time_scale = 0
        self.server.tick(1 / 30)
        self._flush()
        for seat in self.seats:
            seat.client.tick(0)

    def _flush(self):
        for seat in self.seats:
            seat.link.tick(99)
            seat.link.tick(99)


def encoded(actor, viewer="owner"):
    """The fields that are declared visible, less the counter of ids, which alone is no news."""
    return state.Encoder(viewer).actor(actor) | {"serial": 0}


class Lasting(gas.LastingCue):
    """Writes each start and stop in a log."""

    def __init__(self, log):
        self.log = log

    def start(self, cue):
        self.log.append(("start", cue.tag))

    def stop(self, cue):
        self.log.append(("stop", cue.tag))


def cue_log(world):
    log = []
    world.on_cue("Cue", lambda cue: log.append(("burst", cue.tag)))
    world.on_lasting_cue("Cue", lambda: Lasting(log))
    return log
