"""Multiplayer: rollback, bytes sent, the cost of replication, and a full server on loopback."""

from __future__ import annotations

import asyncio
import gc
import itertools
import multiprocessing
import random
import time
from contextlib import AsyncExitStack
from multiprocessing.connection import Connection as Pipe

import websockets

import gas
from benchmarks import _arena as arena
from benchmarks._harness import FRAME, Bench, Staged, Target, at_most, memory, require, under
from gas.net import Client, Link, Server
from gas.net.websocket import frames, serve
from gas.net.wire import pack, unpack

SEED = "a seed too long to guess"
SECOND = 705_600_000
RATE = 30
SIGHT = 48
PLACES = """
attribute_sets.Place = { X = 0, Y = 0, Health = 100 }
actors.walker.attribute_sets = ["Place"]
"""


def run(bench: Bench) -> None:
    rollback(bench)
    traffic(bench)
    moving_crowd(bench)
    replication(bench)
    loopback(bench)


def seating(content: gas.Content, kind: str, rate: int = RATE, **options: object) -> Server:
    """A server that gives each player an actor who cannot fall."""
    world = gas.World(content, seed=SEED)

    def seat(player: str) -> None:
        server.assign(world.spawn(kind, {"MaxHealth": 1e9}), player)

    server = Server(world, identify=str, on_join=seat, rate=rate, **options)
    return server


class Duel:
    """Two heroes. Each presses a button of a four-hit combo five times a second."""

    def __init__(self, latency: float, rate: int) -> None:
        content = arena.load()
        self.server, self.sent, self.frame = seating(content, "hero", rate), 0, 0
        self.clients = [Client(content, token=name) for name in ("ann", "bob")]
        self.links = [Link(self.server, each, latency, tap=self._count) for each in self.clients]
        for client in self.clients:
            client.world.on_cue("Cue", lambda cue: None)
            client.world.on_lasting_cue("Cue", gas.LastingCue)
            client.world.on_attribute("Health", lambda change: None)
        for _ in range(120):
            self.step(fighting=False)

    def _count(self, message: dict) -> object:
        data = pack(message)
        self.sent += len(data) * (message["kind"] == "update")
        return unpack(data)

    def step(self, fighting: bool = True) -> None:
        self.frame += 1
        for index, client in enumerate(self.clients):
            client.tick(FRAME)
            turn, phase = divmod(self.frame + 5 * index, 12)
            if fighting and not phase:
                command = "Command.Heavy" if turn % 4 == 3 else "Command.Light"
                client.press(client.actors[0], command, client.world[2 - index])
            self.links[index].tick(FRAME)
        self.server.tick(FRAME)


def rollback(bench: Bench) -> None:
    duel, depths = Duel(latency=5.5 * FRAME, rate=60), []
    client = duel.clients[0]
    for _ in range(180):
        duel.step()

    def await_news() -> None:
        """Leave the client with an update that changes an actor, still to be applied."""
        duel.step()
        while not ((backlog := client._mirror.inbox._backlog) and backlog.patched):
            duel.step()
        depths.append(client.lead / FRAME)

    (cost,) = bench.race(Staged(await_news, lambda: client.tick(0)), rounds=8, seconds=0.3)
    depth = sum(depths) / len(depths)
    require(depth >= 7.95, f"rollbacks of 8 frames, not {depth:.2f}")
    require(any(actor["Health"] < 1e9 for actor in client.world), "blows to land")
    label = f"A client's correction in a duel, replaying {depth:.0f} frames"
    bench.row(label, cost, target=under(FRAME / 10))


def traffic(bench: Bench) -> None:
    duel, seconds = Duel(latency=0.1, rate=RATE), bench.size(30, quick=2)
    for label, fighting, target in (("idle", False, under(100, memory)), ("in a duel", True, None)):
        duel.sent = 0
        for _ in range(60 * seconds):
            duel.step(fighting)
        bench.row(
            f"Sent to a client each second, {label}",
            duel.sent / seconds / 2,
            target=target,
            unit=memory,
        )


def moving_crowd(bench: Bench) -> None:
    """A client of 110 actors, whose places the server's own code changes on every frame."""
    content = gas.loads(PLACES)
    server, client, dice, sent = Server(gas.World(content)), Client(content), random.Random(1), []
    crowd = [
        server.world.spawn("walker", {"X": dice.uniform(0, 100), "Y": dice.uniform(0, 100)})
        for _ in range(110)
    ]
    link = Link(server, client, 0.1, tap=lambda each: sent.append(pack(each)) or unpack(sent[-1]))

    def frame() -> None:
        for actor in crowd:
            actor.set_base("X", actor["X"] + dice.uniform(-0.1, 0.1))
            actor.set_base("Y", actor["Y"] + dice.uniform(-0.1, 0.1))
        server.tick(1 / RATE)
        link.tick(1 / RATE)

    for _ in range(2 * RATE):
        frame()
        client.tick(1 / RATE)
    each_second = sum(map(len, sent[-RATE:]))
    (cost,) = bench.race(Staged(frame, lambda: client.tick(1 / RATE)), rounds=5, seconds=0.05)
    require(client.connected and len(client.world.actors) == 110, "the client to see them all")
    label = "Sent each second to a client of 110 moving actors"
    bench.row(label, each_second, target=under(52_000, memory), unit=memory)
    bench.row("That client's tick", cost, target=under(0.0028))


def hello(content: gas.Content, token: str) -> dict:
    return {
        "kind": "hello",
        "version": 2,
        "content": content.digest,
        "token": token,
        "sent": 0,
    }


def replication(bench: Bench) -> None:
    content = arena.load()

    def update(idle: int, changing: int) -> Staged:
        server = seating(content, "bystander")
        crowd = [server.world.spawn("bystander") for _ in range(idle + changing)]
        for actor in crowd[:changing]:
            for name in arena.LONG_BUFFS:
                actor.apply_effect(name)
        connection = server.connect()
        connection.receive(hello(content, "ann"))
        server.tick(1 / RATE)

        def change() -> None:
            connection.receive({"kind": "ping", "sent": 0})
            for actor in crowd[:changing]:
                actor.set_base("Health", 150 if actor["Health"] != 150 else 160)

        def send() -> None:
            server.tick(1 / RATE)
            (message,) = connection.outgoing()
            require(len(message["values"][0][1]) == changing, "each change to be sent")
            pack(message)

        connection.outgoing()
        return Staged(change, send, changing)

    idle = bench.size(10_000, quick=100)
    small, large = bench.race(update(0, 10), update(idle, 10))
    bench.row("Replicating a changed actor that has three effects", small)
    bench.row(f"The same among {idle:,} idle actors", large, small, at_most(1.5))


def crowd(url: str, count: int, seconds: float, pipe: Pipe) -> None:
    """Players who try a spell twice a second. They do not predict, so one process can be all."""
    content = arena.load()
    updates, started = [0] * count, []

    async def play(index: int, socket: websockets.WebSocketClientProtocol) -> None:
        welcome = unpack(await socket.recv())
        (me,), now = welcome["owned"], welcome["world"]["now"]
        spells = itertools.cycle(["frostbolt", "fireball"])

        async def cast() -> None:
            await asyncio.sleep(index / count / 2)
            async for _ in frames(2):
                await socket.send(
                    pack(
                        {
                            "kind": "activate",
                            "at": now + SECOND // 10,
                            "saw": now,
                            "actor": me,
                            "name": next(spells),
                            "target": me + 1 if index % 2 == 0 else me - 1,
                            "params": {},
                        }
                    )
                )

        casting = asyncio.create_task(cast())
        async for data in socket:
            update = unpack(data)
            now = update.get("world", {}).get("now", now)
            updates[index] += counting
            started.extend(each for each in update.get("answers", ()) if each[1] == "started")
        casting.cancel()

    async def main() -> None:
        nonlocal counting
        async with AsyncExitStack() as stack:
            sockets = [
                await stack.enter_async_context(websockets.connect(url, max_queue=None))
                for _ in updates
            ]
            for index, socket in enumerate(sockets):  # in order, so that rivals are neighbours
                await socket.send(pack(hello(content, f"player {index}")))
                await (await socket.ping())
            playing = [asyncio.create_task(play(*each)) for each in enumerate(sockets)]
            await asyncio.sleep(1)
            counting = True
            pipe.send("begin")
            await asyncio.sleep(seconds)
            pipe.send((min(updates) / seconds, len(started), sum(each.done() for each in playing)))

    counting = False
    asyncio.run(main())


def loopback(bench: Bench) -> None:
    """Pairs of players fight in a large world. Each sees its rival, and a patch that drifts."""
    count, size, seconds = bench.size((100, 5000, 10), quick=(4, 200, 0.5))

    def sees(player: str) -> list[gas.AbilitySystemComponent]:
        index = int(player.split()[1])
        start = (index * (len(others) - SIGHT) // count + int(world.now * 2)) % (
            len(others) - SIGHT
        )
        return [*others[start : start + SIGHT], *server.actors_of(f"player {index ^ 1}")]

    server = seating(arena.load(), "mage", sees=sees)
    world, context = server.world, multiprocessing.get_context("spawn")
    others = [world.spawn("bystander") for _ in range(size - count)]
    gc.freeze()  # as the manual advises for a large world
    ours, theirs = context.Pipe()
    turns = itertools.cycle(range(10))

    async def main() -> tuple[float, float, float, int, int]:
        async with serve(server) as url:
            players = context.Process(target=crowd, args=(url, count, seconds, theirs), daemon=True)
            players.start()
            cpu = wall = ticks = 0.0
            async for step in frames(RATE):
                for actor in others[next(turns) :: 10]:  # A tenth of them change in each frame.
                    actor.set_base("Power", world.now)
                server.tick(step)
                ticks += 1
                if not ours.poll():
                    require(players.is_alive() or ours.poll(), "the clients' process to last")
                elif (word := ours.recv()) == "begin":
                    cpu, wall, ticks = time.process_time(), time.monotonic(), 0
                else:
                    cpu = time.process_time() - cpu
                    return cpu / (time.monotonic() - wall), cpu / ticks, *word

    load, each_tick, rate, casts, dropped = asyncio.run(main())
    require(not dropped and casts >= count, "every client to stay, and to cast")
    held = Target(f"{RATE} a second", lambda value: value > RATE - 0.5)
    bench.row(
        f"Fewest updates to one of {count} fighting clients among {size:,} actors",
        rate,
        target=held,
        unit="{:.1f} /s".format,
    )
    bench.row("The server's time for one update to them all", each_tick, target=under(1 / RATE))
    share = "{:.0%}".format
    bench.row("Share of one core that the server used", load, target=under(1, share), unit=share)
