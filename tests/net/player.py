"""One player in a process of its own: `python player.py URL LATENCY`."""

import asyncio
import json
import sys
from pathlib import Path

import gas
from gas.net import Client
from gas.net.websocket import connect, frames


async def play(url, latency):
    client = Client(gas.load(Path(__file__).with_name("rules.toml")))
    shots, settled = [], None
    async with connect(client, url, latency=latency):
        (me,) = client.actors
        async for step in frames(60):
            client.tick(step)
            assert client.connected, client.reason
            foes = [actor for actor in client.world if actor is not me]
            if foes and me["Shots"] < 3 and me.can_activate("shoot"):
                shots.append(client.activate(me, "shoot", foes[0]))
            if (
                foes
                and all(each.outcome for each in shots)
                and me["Shots"] == foes[0]["Shots"] == 3
            ):
                settled = settled or client.world.now
                if client.world.now > settled + 0.3:
                    break
    print(json.dumps({"me": me.id, "health": [actor["Health"] for actor in client.world]}))


asyncio.run(asyncio.wait_for(play(sys.argv[1], float(sys.argv[2])), 60))
