"""`gas view`."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import gas
from gas.cli._options import check_output, tasks_option
from gas.cli._scenarios import content_with, packs_by_name
from gas.errors import printable_lines
from gas.outputs import write_text

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks
    from gas.testing.discovery import FoundPack
    from gas.view.feed import Feed

_SIMULATION = "simulations."


@click.command()
@click.argument("source", metavar="FILE|PACK", type=click.Path(path_type=Path))
@click.argument("names", metavar="[PACK...|NAME]", nargs=-1)
@click.option("--case", type=int, metavar="N", help="This row of a scenario's `cases`, from 1.")
@click.option("--seed", type=int, metavar="SEED", help="The run of a simulation with this seed.")
@click.option("--health", metavar="ATTRIBUTE", help="What damage and healing change.")
@click.option("--fps", default=60.0, show_default=True, help="Count frames at this rate.")
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False, writable=True, readable=False),
    metavar="OUT",
    help="Write one page that works offline, and do not serve.",
)
@click.option("--port", default=0, metavar="N", help="Listen on this port. [default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@tasks_option
def command(
    source: Path,
    names: tuple[str, ...],
    case: int | None,
    seed: int | None,
    health: str | None,
    fps: float,
    html: Path | None,
    port: int,
    no_browser: bool,
    tasks: OwnTasks,
) -> None:
    """See a fight on a timeline in the browser.

    `gas view FILE` opens a replay; add a PACK to play it under those rules. `gas view PACK NAME`
    opens a scenario, at its failure if it has one, or one run of a simulation. With only PACK,
    their names are listed. It serves on 127.0.0.1 until Ctrl+C.
    """
    from gas.replay import Replay
    from gas.view.page import PAGE, page
    from gas.view.sources import play_replay, replay_feed

    is_pack = source.is_dir() or source.suffix.lower() == ".toml"
    if html:
        check_output(html, PAGE, [source] if is_pack else map(Path, names))
    play: Callable[[], None] | None = None
    if not is_pack:
        _refuse("a replay", case=case, seed=seed)
        replay = Replay(source, gas.load(*names, tasks=tasks) if names else None, tasks)
        feed = replay_feed(replay, source.name, health, fps)
        play = partial(play_replay, replay, feed)
    elif len(names) == 1:
        feed = _named(source, names[0], case, seed, health, fps, tasks)
    elif names or html:
        raise click.UsageError("after PACK, give the NAME of one scenario or simulation")
    else:
        click.echo(printable_lines(packs_by_name(source, tasks, partial(_fights, source))))
        return
    if html is None:
        _serve(feed, play, port, not no_browser)
        return
    if play:
        play()
    write_text(html, page(feed), PAGE)


def _refuse(kind: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise click.UsageError(f"--{name} is not for {kind}")


def _fights(source: Path, pack: FoundPack) -> Iterator[str]:
    """A simulation that shares its name with a scenario has its section in front."""
    assert pack.content
    yield from pack.scenarios(source)
    for name in pack.content.pack.simulations:
        yield _SIMULATION + name if name in pack.content.pack.scenarios else name


def _named(
    source: Path,
    name: str,
    case: int | None,
    seed: int | None,
    health: str | None,
    fps: float,
    tasks: OwnTasks,
) -> Feed:
    from gas.sim.batches import run_seed
    from gas.sim.replaying import run_feed, setup_of
    from gas.view.sources import scenario_feed

    packs = packs_by_name(source, tasks, partial(_fights, source))
    content = content_with(packs, "scenario or simulation", name)
    if name in content.pack.scenarios:
        _refuse("a scenario", seed=seed)
        return scenario_feed(content, name, case, health, fps)
    _refuse("a simulation", case=case)
    name = name if name in content.pack.simulations else name.removeprefix(_SIMULATION)
    seed = run_seed(0, 0) if seed is None else seed
    return run_feed(setup_of(content, name), name, seed, health, fps)


def _serve(feed: Feed, play: Callable[[], None] | None, port: int, browser: bool) -> None:
    """The page opens first, and fills while a long replay is played."""
    from gas.view.live import open_browser
    from gas.view.server import Server

    with closing(Server(feed, port)) as server, suppress(KeyboardInterrupt):
        click.echo(f"{server.url}\nPress Ctrl+C to stop.")
        if browser:
            open_browser(server.url)
        if play:
            play()
        while True:
            time.sleep(60)
