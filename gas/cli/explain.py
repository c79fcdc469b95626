"""`gas explain`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.cli._options import tasks_option
from gas.cli._scenarios import content_with, packs_by_name
from gas.errors import printable_lines

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks


@click.command()
@click.argument("pack", type=click.Path(path_type=Path))
@click.argument("scenario", required=False)
@click.argument("subjects", metavar="[ACTOR.NAME]...", nargs=-1)
@click.option("--case", type=int, metavar="N", help="Only this row of `cases`, counted from 1.")
@click.option("--fps", type=float, help="Give moments as frames at this rate.")
@tasks_option
def command(
    pack: Path,
    scenario: str | None,
    subjects: tuple[str, ...],
    case: int | None,
    fps: float | None,
    tasks: OwnTasks,
) -> None:
    """Run a scenario, and print all that happened.

    Each ACTOR.NAME, such as ogre.Armor or hero.State.Stunned, is then explained as the scenario
    left it. Without SCENARIO, the pack's scenarios are listed. It fails if the scenario does.
    """
    from gas.authoring import explain_scenario

    packs = packs_by_name(pack, tasks, lambda found: found.scenarios(pack))
    if scenario is None:
        click.echo(printable_lines(packs))
        return
    content = content_with(packs, "scenario", scenario)
    stories = explain_scenario(content, scenario, *subjects, case=case)
    click.echo("\n\n".join(story.text(fps) for story in stories))
    if not all(story.result for story in stories):
        raise SystemExit(1)
