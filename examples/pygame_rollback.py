"""A fighting game with peer-to-peer rollback. One window shows the screens of both peers.

  A, D   walk; holding back blocks        S, S+D, D, J   wave
  J, K   punch, kick                      D, S, S+D, K   uppercut
  X      corrupt your peer's world, to see the desync check notice
"""

import argparse
from collections.abc import Iterator, Sequence

import pygame
from arena_game.paint import GREY, NIGHT, write
from rollback_game.bot import bot
from rollback_game.bout import Pad, load
from rollback_game.line import Line
from rollback_game.peer import Peer
from rollback_game.view import SIZE, View

FRAME_RATE = 60
KEYS = {
    pygame.K_a: Pad.BACK,
    pygame.K_d: Pad.FORWARD,
    pygame.K_s: Pad.DOWN,
    pygame.K_j: Pad.PUNCH,
    pygame.K_k: Pad.KICK,
}
HINT = "A D walk, block     J punch     K kick     S, S+D, D, J wave     D, S, S+D, K uppercut"


def keyboard() -> Iterator[Pad]:
    while True:
        held = pygame.key.get_pressed()
        yield Pad(sum(pad for key, pad in KEYS.items() if held[key]))


def play(peers: list[Peer], line: Line, pads: list[Iterator[Pad]]) -> None:
    (width, height), clock = SIZE, pygame.time.Clock()
    screen = pygame.display.set_mode((width, 2 * height + 32), pygame.SCALED | pygame.RESIZABLE)
    views = [View(peers[0], "Blue's screen"), View(peers[1], "Red's screen")]
    corrupt = False
    while True:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            corrupt |= key == pygame.K_x
        if corrupt:  # On every frame, since a rollback would undo a single change.
            peers[0].world.actors[0].set_base("Wins", 99)
        for peer, pad in zip(peers, pads, strict=True):
            peer.advance(next(pad))
        line.tick()
        screen.fill(NIGHT)
        for index, view in enumerate(views):
            view.draw(screen.subsurface((0, index * height), SIZE))
        write(screen, HINT, GREY, 19, center=(width / 2, 2 * height + 14))
        pygame.display.flip()
        clock.tick(FRAME_RATE)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--latency", type=float, default=150, metavar="MS", help="the round trip")
    parser.add_argument("--jitter", type=float, default=30, metavar="MS")
    parser.add_argument("--loss", type=float, default=10, metavar="PERCENT")
    parser.add_argument("--watch", action="store_true", help="let a bot play blue too")
    options = parser.parse_args(arguments)
    content = load()
    peers = [Peer(content, side) for side in (0, 1)]
    line = Line(peers, options.latency / 1000, options.jitter / 1000, options.loss / 100)
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Rollback")
    play(peers, line, [bot(peers[0]) if options.watch else keyboard(), bot(peers[1])])
    pygame.quit()


if __name__ == "__main__":
    main()
