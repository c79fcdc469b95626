"""Survive five waves. Your skills fire by themselves; you move, pick boons and choose your gear.

  WASD or arrows   move
  Space            dash
  L, P             language, pause

The game is saved between waves, and goes on from its save. Delete that file to start afresh.
Every rule is in examples/survivor/pack/.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import pygame

import gas

from .field import BOUNDS
from .game import Game
from .words import LANGUAGES


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m examples.survivor",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--save", type=Path, default=Path("survivor.save"), metavar="FILE")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--seed", type=int, default=random.getrandbits(32), help="for the dice")
    options = parser.parse_args(arguments)
    try:
        play(Game(options.save, options.seed, options.language))
    except gas.GasError as error:
        parser.exit(1, f"{error}\n")


def play(game: Game) -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption(game.words.name("interface"))
    screen = pygame.display.set_mode(BOUNDS.size, pygame.SCALED | pygame.RESIZABLE)
    clock = pygame.time.Clock()
    while game.running:
        game.update(pygame.event.get(), clock.tick(60) / 1000)
        game.draw(screen)
        pygame.display.flip()
    pygame.display.quit()


if __name__ == "__main__":
    main()
