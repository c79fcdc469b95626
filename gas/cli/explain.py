"""`gas explain`."""

from __future__ import annotations

from pathlib import Path

import click

from gas.cli._options import tasks_option
from gas.loading import load
from gas.loading.content import OwnTasks


@click.command()
@click.argument("pack", type=click.Path(path_type=Path))
@click.argument("scenario", required=False)
@click.argument("subjects", metavar="[ACTOR.NAME]...", nargs=-1)
@click.option("--case", type=int, metavar="N", help="Only this row of `cases`, counted from 1.")
@tasks_option
def command(
    pack: Path, scenario: str | None, subjects: tuple[str, ...], case: int | None, tasks: OwnTasks
) -> None:
    """Run a scenario, and print all that happened.

    Each ACTOR.NAME, such as ogre.Armor or hero.State.Stunned, is then explained as the scenario
    left it. Without SCENARIO, the pack's scenarios are listed. It fails if the scenario does.
    """
    from gas.authoring import explain_scenario
    from gas.errors import GasError, printable, shown
    from gas.testing import scenario_names

    content = load(pack, tasks=tasks)
    if scenario is None:
        if not (names := scenario_names(content)):
            raise GasError(f"no scenario in {shown(str(pack))}; write one as [scenarios.NAME]")
        click.echo("\n".join(map(printable, names)))
        return
    stories = explain_scenario(content, scenario, *subjects, case=case)
    click.echo("\n\n".join(map(str, stories)))
    if not all(story.result for story in stories):
        raise SystemExit(1)
