"""A duel over the network. Start one window with --host, and another with --join.

  WASD or arrows   move
  J, K             combo, heavy
  Space            dodge
  L                hold to draw the bow, let go to shoot
  U, I, O          fireball, ward, renew
  Tab              overlay
"""

import argparse
import asyncio
from collections.abc import Callable, Sequence

import pygame
from arena_game.paint import SIZE
from duel_game.floor import load
from duel_game.player import Player
from duel_game.referee import Referee

import gas
from gas.net import Link
from gas.net.websocket import connect, frames, serve


async def play(player: Player, title: str, *also: Callable[[float], None]) -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Duel")
    screen = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE)
    async for seconds in frames(60):
        player.update(pygame.event.get(), seconds)
        if not player.running:
            break
        for tick in also:
            tick(seconds)
        player.draw(screen, title)
        pygame.display.flip()
    pygame.quit()


async def host(address: str, port: int, latency: float) -> None:
    content = load()
    referee, player = Referee(content), Player(content)
    link = Link(referee.server, player.client, latency)
    link.tick(latency)
    link.tick(latency)  # Its hello has arrived, so the host has a seat before anyone else.
    async with serve(referee.server, address, port) as url:
        print(f"To join: python examples/pygame_duel.py --join {url}", flush=True)
        await play(player, url, link.tick, referee.tick)


async def join(url: str, latency: float) -> None:
    player = Player(load())
    async with connect(player.client, url, latency=latency):
        await play(player, url)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    side = parser.add_mutually_exclusive_group(required=True)
    side.add_argument("--host", action="store_true", help="run the server, and play")
    side.add_argument("--join", nargs="?", const="", metavar="URL", help="by default, this machine")
    parser.add_argument("--address", default="127.0.0.1", help="where the host listens")
    parser.add_argument("--port", type=int, default=7777)
    parser.add_argument("--latency", type=float, default=0, metavar="MS", help="added round trip")
    options = parser.parse_args(arguments)
    latency, url = options.latency / 1000, options.join or f"ws://{options.address}:{options.port}"
    try:
        asyncio.run(
            host(options.address, options.port, latency) if options.host else join(url, latency)
        )
    except gas.GasError as error:
        parser.exit(1, f"{error}\n")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
