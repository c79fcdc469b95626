"""`gas explain`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.cli._options import tasks_option
from gas.errors import ContentError, GasError, printable_lines, shown, unknown
from gas.loading.content import OwnTasks

if TYPE_CHECKING:
    from gas.testing.discovery import FoundPack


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

    packs = _packs_by_scenario(pack, tasks)
    if scenario is None:
        click.echo(printable_lines(packs))
        return
    if scenario not in packs:
        raise GasError(unknown("scenario", scenario, packs))
    found, *others = packs[scenario]
    if others:
        places = ", ".join(str(each.path) for each in packs[scenario])
        raise GasError(f"several packs have {shown(scenario)}; name one of {places}")
    assert found.content
    stories = explain_scenario(found.content, scenario, *subjects, case=case)
    click.echo("\n\n".join(story.text(fps) for story in stories))
    if not all(story.result for story in stories):
        raise SystemExit(1)


def _packs_by_scenario(path: Path, tasks: OwnTasks) -> dict[str, list[FoundPack]]:
    from gas.testing import find_packs

    packs: dict[str, list[FoundPack]] = {}
    for pack in find_packs(path, tasks):
        if pack.problems:
            raise ContentError(pack.problems)
        for name in pack.scenarios(path):
            packs.setdefault(name, []).append(pack)
    if not packs:
        raise GasError(f"no scenario in {shown(str(path))}; write one as [scenarios.NAME]")
    return packs
