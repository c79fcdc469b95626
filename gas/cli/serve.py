"""`gas serve`"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

import gas
from gas.cli._options import tasks_option
from gas.errors import GasError, printable, unknown

if TYPE_CHECKING:
    from ssl import SSLContext

    from gas.loading.content import OwnTasks


def _player_kind(content: gas.Content, kind: str | None) -> str:
    if kind is None:
        actors = content.actors.items()
        kind = next((name for name, each in actors if each.abilities or each.moveset), None)
        if kind is None:
            raise GasError("no actor in the pack has an ability; choose one with --actor")
    if kind not in content.actors:
        raise GasError(unknown("actor", kind, content.actors))
    return kind


def _tls(cert: Path | None, key: Path | None) -> SSLContext | None:
    import ssl

    if cert is None:
        if key is not None:
            raise GasError("--key needs --cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert, key)
    except OSError as error:
        files = f"{cert} and {key}" if key else str(cert)
        why = error.strerror
        if isinstance(error, ssl.SSLError):
            why = "expected a certificate and its own private key, in PEM format"
        raise GasError(printable(f"cannot use {files} for TLS: {why}")) from None
    return context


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
    "--origin",
    "origins",
    metavar="URL",
    multiple=True,
    help="Let web pages from here connect, such as https://game.example. Repeatable.",
)
@click.option("--cert", type=Path, help="Use TLS, with this PEM file of a certificate chain.")
@click.option("--key", type=Path, help="The certificate's private key, if it is in another file.")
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
@tasks_option
def command(
    packs: tuple[Path, ...],
    actor: str | None,
    spawn: tuple[str, ...],
    host: str,
    port: int,
    origins: tuple[str, ...],
    cert: Path | None,
    key: Path | None,
    players: int,
    rate: int,
    seed: str | None,
    seconds: float | None,
    tasks: OwnTasks,
) -> None:
    """Run a pack as a multiplayer server, until Ctrl-C.

    Each player who joins gets an actor. If the player drops out, the actor waits for as long as
    it was played, up to a minute. Host functions give their defaults. It needs the `net` extra.
    """
    import asyncio
    import secrets

    from gas.net.lobby import Lobby
    from gas.net.websocket import frames, serve

    tls = _tls(cert, key)
    content = gas.load(*packs, tasks=tasks)
    world = gas.World(content, seed=secrets.token_hex() if seed is None else seed)
    for each in spawn:
        world.spawn(each)
    lobby = Lobby(world, _player_kind(content, actor), players, rate, click.echo)

    async def run() -> None:
        async with serve(lobby.server, host, port, ssl=tls, origins=origins) as url:
            click.echo(f"Serving on {url}")
            async for step in frames(rate):
                lobby.tick(step)
                if seconds is not None and world.now >= seconds:
                    return

    with suppress(KeyboardInterrupt):
        asyncio.run(run())
