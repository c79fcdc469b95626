"""`gas serve`"""

from __future__ import annotations

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path

import click

import gas
from gas.errors import GasError, unknown
from gas.net import Server
from gas.net.server import guest

_KEPT = 60.0  # seconds for which an actor waits for its player to come back


class Lobby:
    """Gives each player an actor, and takes it out when the player has been away too long."""

    def __init__(self, world: gas.World, kind: str, places: int, rate: int) -> None:
        self._world, self._kind, self._places = world, kind, places
        self._away_since: dict[str, float] = {}
        self.server = Server(world, identify=self._identify, on_join=self._join, on_leave=self._leave, rate=rate)

    def _identify(self, token: str) -> str | None:
        player, seated = guest(token), {*self.server.players, *self._away_since}
        return player if player in seated or len(seated) < self._places else None

    def _join(self, player: str) -> None:
        self._away_since.pop(player, None)
        if not self.server.actors_of(player):
            self.server.assign(self._world.spawn(self._kind), player)
        click.echo(f"{player} joined as {self.server.actors_of(player)[0]}")

    def _leave(self, player: str) -> None:
        self._away_since[player] = self._world.now
        click.echo(f"{player} left")

    def tick(self, seconds: float) -> None:
        self.server.tick(seconds)
        for player, since in list(self._away_since.items()):
            if self._world.now - since > _KEPT:
                del self._away_since[player]
                for actor in self.server.actors_of(player):
                    self._world.despawn(actor)


async def _run(lobby: Lobby, host: str, port: int, seconds: float | None) -> None:
    from gas.net.websocket import frames, serve

    async with serve(lobby.server, host, port) as url:
        click.echo(f"Serving on {url}")
        async for step in frames(lobby.server.rate):
            lobby.tick(step)
            if seconds is not None and lobby.server.world.now >= seconds:
                return


def _player_kind(content: gas.Content, kind: str | None) -> str:
    if kind is None:
        actors = content.actors.items()
        kind = next((name for name, each in actors if each.abilities or each.moveset), None)
        if kind is None:
            raise GasError("no actor in the pack has an ability; choose one with --actor")
    if kind not in content.actors:
        raise GasError(unknown("actor", kind, content.actors))
    return kind


@click.command()
@click.argument("packs", metavar="PACK...", nargs=-1, required=True, type=Path)
@click.option(
    "--actor",
    metavar="KIND",
    help="What each player gets. By default, the first actor that has abilities.",
)
@click.option("--spawn", metavar="KIND", multiple=True, help="Start with this actor. Repeatable.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Anyone who can reach it can join.",
)
@click.option(
    "--port",
    default=7777,
    show_default=True,
    type=click.IntRange(0, 65535),
    help="0 picks a free one.",
)
@click.option(
    "--players",
    default=64,
    show_default=True,
    type=click.IntRange(1, 200),
    help="The most players.",
)
@click.option(
    "--rate", default=30, show_default=True, type=click.IntRange(1, 240), help="Updates a second."
)
@click.option("--seed", help="For repeatable rolls. By default it is random and secret.")
@click.option("--seconds", type=click.FloatRange(0), help="Stop after this long.")
def command(
    packs: tuple[Path, ...],
    actor: str | None,
    spawn: tuple[str, ...],
    host: str,
    port: int,
    players: int,
    rate: int,
    seed: str | None,
    seconds: float | None,
) -> None:
    """Run a pack as a multiplayer server, until Ctrl-C.

    Each player who joins gets an actor, and gets it back by reconnecting within a minute.
    Host functions give their defaults. It needs the `net` extra.
    """
    content = gas.load(*packs)
    kind = _player_kind(content, actor)
    world = gas.World(content, seed=secrets.token_hex() if seed is None else seed)
    for each in spawn:
        world.spawn(each)
    with suppress(KeyboardInterrupt):
        asyncio.run(_run(Lobby(world, kind, players, rate), host, port, seconds))
