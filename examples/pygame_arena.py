"""Fight an ogre chief. Every rule is in content/arena/: save a file there to change the fight.

  WASD or arrows   move
  J                three-hit combo
  K                heavy lunge; after the second or third hit, the finisher
  Space            dodge; roll through a blow, and your next hits are critical
  L                hold to draw the bow, let go to shoot
  U, I, O          fireball, ward, renew
  Tab, T, P, R     overlay, slow motion, pause, restart

In teams, over a network: python examples/pygame_skirmish.py
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import pygame
from arena_game.game import Game
from arena_game.paint import SIZE

import gas
from gas.bundled import bundled_pack


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pack", type=Path, default=bundled_pack("arena"), help="your own copy")
    parser.add_argument("--seed", type=int, default=0, help="for the dice and the ogre's choices")
    options = parser.parse_args(arguments)
    try:
        game = Game(options.pack, options.seed)
    except gas.GasError as error:
        parser.exit(1, f"{error}\n")

    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Arena")
    screen = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE)
    clock = pygame.time.Clock()
    while game.running:
        game.update(pygame.event.get(), clock.tick(60) / 1000)
        game.draw(screen)
        pygame.display.flip()
    pygame.display.quit()


if __name__ == "__main__":
    main()
