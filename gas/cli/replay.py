"""`gas replay`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import gas
from gas.cli._options import tasks_option
from gas.errors import printable

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks
    from gas.replay import Replay

_MOST_CHANGES = 20


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("packs", metavar="[PACK]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--at", type=float, metavar="SECONDS", help="Stop at this time.")
@click.option("--clock", metavar="NAME", help="Count --at on this hand clock, as in turns.")
@click.option(
    "--explain",
    "subjects",
    metavar="ACTOR.NAME",
    multiple=True,
    help="Explain an attribute, tag or effect where it stops: ogre.Armor, ogre#2.Armor or 2.Armor.",
)
@click.option("-q", "--quiet", is_flag=True, help="Leave out the combat log.")
@tasks_option
def command(
    file: Path,
    packs: tuple[Path, ...],
    at: float | None,
    clock: str | None,
    subjects: tuple[str, ...],
    quiet: bool,
    tasks: OwnTasks,
) -> None:
    """Play a recorded fight, and print its combat log.

    FILE holds the rules that it was recorded under. Give PACK to play it under other rules: it
    then stops at the first thing that happens differently, names it, and fails.
    """
    from gas.explain import timeline
    from gas.replay import Replay

    replay = Replay(file, gas.load(*packs, tasks=tasks) if packs else None, tasks)
    divergence = replay.play(at, clock)
    parts = [] if quiet else [timeline(replay.log)]
    parts.append("\n".join(f"Error at {time:.3f}s: {text}" for time, text in replay.errors))
    parts += [str(replay.explain(subject)) for subject in subjects]
    place = f"{replay.world.now:.3f}s of {replay.end:.3f}s"
    if clock is not None:
        latest = max((each.time(clock) for each in replay.world), default=0)
        place = f"{printable(clock)} {latest:g}"
    verdict = f"Played to {place}, as recorded."
    parts.append("\n".join([*_changes(replay), str(divergence or verdict)]))
    click.echo("\n\n".join(filter(None, parts)))
    if divergence:
        raise SystemExit(1)


def _changes(replay: Replay) -> list[str]:
    names, more = replay.changed[:_MOST_CHANGES], len(replay.changed) - _MOST_CHANGES
    listing = ", ".join([*map(printable, names), *([f"{more:,} more"] if more > 0 else [])])
    return [f"Changed since the recording: {listing}"] if names else []
