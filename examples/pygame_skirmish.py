"""Two teams in fog, over a network. Bots play the seats that no person has taken.

  WASD, mouse          move, aim
  Click, right click   sword, bolt
  Space, Q, E          dodge, cloak, ward
  Enter                chat to your team; with Shift, to everyone
"""

import argparse
import asyncio
from collections.abc import Callable, Sequence

import pygame
from arena_game.paint import SIZE
from skirmish_game.bot import Bot
from skirmish_game.controls import Controls
from skirmish_game.floor import load
from skirmish_game.player import Player
from skirmish_game.referee import Referee
from skirmish_game.view import View

import gas
from gas.net import Link
from gas.net.websocket import connect, frames, serve


async def play(player: Player, address: str, *also: Callable[[float], None]) -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Skirmish")
    screen = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE)
    controls, view = Controls(), None
    async for seconds in frames(60):
        intent = controls.read(pygame.event.get())
        if not controls.running:
            break
        player.tick(seconds)
        if player.client.connected:
            view = view or View(player)
            player.act(intent, seconds)
        for tick in also:
            tick(seconds)
        if view:
            view.draw(screen, controls, address)
            pygame.display.flip()
    pygame.quit()


async def host(address: str, port: int, latency: float, team_size: int) -> None:
    content = load()
    referee, player = Referee(content, team_size), Player(content)
    link = Link(referee.server, player.client, latency)
    link.tick(latency)
    link.tick(latency)  # Its hello has arrived, so the host has a seat before anyone else.
    bots = [Bot(referee, token) for token in referee.bot_tokens]
    async with serve(referee.server, address, port) as url:
        print(f"To join: python examples/pygame_skirmish.py --join {url}", flush=True)
        await play(player, url, link.tick, *(bot.tick for bot in bots), referee.tick)


async def join(url: str, latency: float) -> None:
    player = Player(load())
    async with connect(player.client, url, latency=latency):
        await play(player, url)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--join", nargs="?", const="", metavar="URL", help="by default, this machine"
    )
    parser.add_argument("--address", default="127.0.0.1", help="where the host listens")
    parser.add_argument("--port", type=int, default=7777)
    parser.add_argument("--team-size", type=int, choices=(1, 2, 3), default=2)
    parser.add_argument("--latency", type=float, default=0, metavar="MS", help="added round trip")
    options = parser.parse_args(arguments)
    latency = options.latency / 1000
    try:
        if options.join is None:
            asyncio.run(host(options.address, options.port, latency, options.team_size))
        else:
            asyncio.run(join(options.join or f"ws://{options.address}:{options.port}", latency))
    except gas.GasError as error:
        parser.exit(1, f"{error}\n")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
