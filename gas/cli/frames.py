"""`gas frames`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import gas
from gas.cli._options import check_output, tasks_option
from gas.outputs import FileKind, write_text

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks

_SVG = FileKind("an SVG picture", "<svg", ".svg", streams=True)
_COLOURS = {"active": "red", "route": "green", "window": "blue", "notify": "yellow"}


def _paint(text: str, role: str) -> str:
    bold, dim = role == "title" or None, role == "note" or None
    return click.style(text, fg=_COLOURS.get(role), bold=bold, dim=dim)


@click.command()
@click.argument("pack", type=click.Path(path_type=Path))
@click.argument("moveset", required=False)
@click.option(
    "--svg",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also draw the combo graph and the timelines into FILE.",
)
@click.option("--actor", help="Who attacks. By default the first actor with the moveset.")
@click.option("--against", metavar="ACTOR", help="Who is hit. By default the attacker's twin.")
@click.option("--guard", metavar="NAME", help="A tag, effect or ability with which to block.")
@click.option("--hold", default=1, show_default=True, help="Frames before the button is let go.")
@click.option("--fps", type=float, help="Frames in a second. By default the montages' own.")
@tasks_option
def command(
    pack: Path,
    moveset: str | None,
    svg: Path | None,
    actor: str | None,
    against: str | None,
    guard: str | None,
    hold: int,
    fps: float | None,
    tasks: OwnTasks,
) -> None:
    """Show the frame data of MOVESET, or of every moveset that an actor in PACK has.

    Each action is played, to measure its startup, active and recovery frames, its advantage,
    and when its windows open. Each window is shown with the routes that leave through it.
    """
    from gas.frames import as_svg, as_text, frame_data

    if svg:
        check_output(svg, _SVG, [pack])
    content = gas.load(pack, tasks=tasks)
    in_use = dict.fromkeys(each.moveset for each in content.actors.values() if each.moveset)
    names = [moveset] if moveset or actor or not in_use else list(in_use)
    tables = [
        frame_data(content, name, actor=actor, against=against, guard=guard, hold=hold, fps=fps)
        for name in names
    ]
    if svg:
        write_text(svg, as_svg(*tables), _SVG)
    click.echo("\n\n".join(as_text(each, _paint) for each in tables))
