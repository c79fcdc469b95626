"""Serve a game to web pages on this machine. Open the address in two windows."""

import argparse
import asyncio
import secrets
from pathlib import Path

import gas
from gas.bundled import bundled_pack
from gas.net import Server
from gas.net.websocket import frames, serve

from .site import Site


def new_server() -> Server:
    content = gas.load(bundled_pack("arena"), Path(__file__).with_name("yard.toml"))
    world = gas.World(content, seed=secrets.token_hex())
    world.spawn("scarecrow")

    def join(player: str) -> None:
        server.assign(world.spawn("apprentice"), player)

    def leave(player: str) -> None:
        for actor in server.actors_of(player):
            world.despawn(actor)

    def hear(player: str, data: object) -> None:
        if data == "stun me":
            server.actors_of(player)[0].apply_effect("stun", params={"seconds": 1})

    server = Server(world, on_join=join, on_leave=leave)
    server.on_message(hear)
    return server


async def run(port: int) -> None:
    server = new_server()
    with Site(port) as site:
        async with serve(server, origins=site.origins) as url:
            site.publish(url, server.world.content)
            print(f"Open {site.origins[0]}", flush=True)
            async for seconds in frames(30):
                server.tick(seconds)


def main() -> None:
    parser = argparse.ArgumentParser("python -m examples.browser_game", description=__doc__)
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    try:
        asyncio.run(run(parser.parse_args().port))
    except gas.GasError as error:
        parser.exit(1, f"{error}\n")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
