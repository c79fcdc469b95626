"""`gas sim`."""

from __future__ import annotations

from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import gas
from gas.cli._options import check_output, tasks_option
from gas.cli._sim_options import function, number, numbers, pairs_option
from gas.errors import GasError
from gas.outputs import write_text

if TYPE_CHECKING:
    from gas.loading import Content
    from gas.loading.content import OwnTasks

_PACK = click.Path(path_type=Path)
_OUTPUT = click.Path(path_type=Path, dir_okay=False, writable=True, readable=False)


@click.command()
@click.argument("pack", type=_PACK)
@click.argument("name", required=False)
@click.option("--runs", type=int, metavar="N", help="Fights to play. [default: 1000]")
@click.option("--seed", default=0, metavar="S", show_default=True, help="Decides every result.")
@click.option("-j", "--jobs", type=int, metavar="J", help="Processes. [default: one per core]")
@click.option("--cluster", metavar="ADDRESS", help="Play on this dask scheduler instead.")
@click.option("--metric", metavar="NAME", help="What to judge by, such as win.mage or dps.mage.")
@click.option(
    "--precision",
    type=float,
    metavar="X",
    help="Stop once the metric is known to ±X. --runs is then the most, 100000 by default.",
)
@pairs_option("--set", "edits", metavar="PATH=N", read=number, help="Change a number of PACK.")
@pairs_option(
    "--vary",
    metavar="PATH=VALUES",
    read=numbers,
    help="Sweep a number over FIRST:LAST:STEP or A,B,C. Repeat it for every combination.",
)
@click.option("--compare", type=_PACK, metavar="OLD", help="Measure the change from this pack.")
@click.option("--weights", metavar="FIGHTER", help="Find what each of its attributes is worth.")
@pairs_option("--step", "steps", metavar="ATTRIBUTE=N", read=number, help="Weigh only this, by N.")
@click.option("--builds", metavar="FIGHTER", help="Rank each of its builds.")
@pairs_option("--build", "chosen", metavar="FIGHTER=NAME", read=str, help="Give it one build.")
@click.option("--replay", type=int, metavar="SEED", help="Print the full log of one run.")
@pairs_option(
    "--policy",
    "policies",
    metavar="FIGHTER=MODULE:FUNCTION",
    read=function,
    help="Let a Python function play a fighter.",
)
@click.option("--json", "as_json", is_flag=True, help="Print only the results, as JSON.")
@click.option("--csv", type=_OUTPUT, metavar="FILE", help="Write one row for each run.")
@click.option(
    "--html", type=_OUTPUT, metavar="FILE", help="Write a page with charts, or of the --replay."
)
@tasks_option
def command(
    pack: Path, name: str | None, edits: dict[str, float], tasks: OwnTasks, **given: Any
) -> None:
    """Play a fight many times, and report what happens.

    NAME is one of the pack's [simulations]; without it, they are listed. A PATH names a number as
    the files do: abilities.fireball.cost.Mana. Ctrl+C reports the runs finished so far. It fails
    if a run raises an error.
    """
    from gas import sim

    _check_together(name, given)
    content = gas.load(pack, tasks=tasks)
    content = sim.with_numbers(content, edits) if edits else content
    if name is None:
        _list(content)
        return
    for fighter, build in given["chosen"].items():
        content = sim.with_build(content, name, fighter, build)
    if given["replay"] is not None:
        raised = {given["weights"]: given["steps"]} if given["weights"] else None
        if given["html"]:
            from gas.sim.replaying import run_feed, setup_of
            from gas.view.page import PAGE, page

            check_output(given["html"], PAGE, [pack])
            setup = setup_of(content, name, given["policies"], raised=raised)
            write_text(given["html"], page(run_feed(setup, name, given["replay"])), PAGE)
            return
        run = sim.replay(content, name, given["replay"], policies=given["policies"], raised=raised)
        click.echo(run)
        raise SystemExit(1 if run.error else 0)
    else:
        _report(pack, content, name, tasks, given)


def _check_together(name: str | None, given: dict[str, Any]) -> None:
    used = {key for key, value in given.items() if value is not None and value not in ({}, ())}
    used -= set() if given["as_json"] else {"as_json"}
    flags = {key: f"--{key.removeprefix('as_')}" for key in used}
    clashes = [*combinations(("vary", "compare", "weights", "builds"), 2), ("jobs", "cluster")]
    beside_replay = ("vary", "compare", "builds", "as_json", "csv", "cluster")
    clashes += [("replay", key) for key in beside_replay]
    for one, other in clashes:
        if {one, other} <= used:
            raise click.UsageError(f"{flags[one]} and {flags[other]} cannot be used together")
    if "steps" in used and "weights" not in used:
        raise click.UsageError("--step needs --weights")
    if "csv" in used and given["csv"] == given["html"]:
        raise click.UsageError("--csv and --html name the same file")
    if name is None and used - {"seed"}:
        raise click.UsageError("give the NAME of a simulation; with only PACK, they are listed")


def _list(content: Content) -> None:
    from gas.explain.wording import columns

    if not content.pack.simulations:
        raise GasError("the pack declares no [simulations]")
    written = content.pack.simulations
    rows = [(name, str(each.get("description", ""))) for name, each in written.items()]
    click.echo("\n".join(columns(rows)))


def _report(
    pack: Path, content: Content, name: str, tasks: OwnTasks, given: dict[str, Any]
) -> None:
    from gas import sim
    from gas.cli._sim_output import CSV, csv_file, progress_bar
    from gas.sim.executors import all_cores
    from gas.sim.page import check_pages, require_plots
    from gas.view.page import PAGE

    if given["html"]:
        require_plots()
    for file, kind in ((given["csv"], CSV), (given["html"], PAGE)):
        if file:
            check_output(file, kind, [each for each in (pack, given["compare"]) if each])
    if given["html"]:
        check_pages(given["html"])
    passed_on = ("runs", "seed", "cluster", "metric", "precision", "policies")
    options = {key: given[key] for key in passed_on}
    options["jobs"] = all_cores() if given["jobs"] is None else given["jobs"]
    outcome: sim.Report | sim.Study
    with csv_file(given["csv"], content) as options["csv"], progress_bar() as options["progress"]:
        if given["vary"]:
            outcome = sim.sweep(content, name, given["vary"], **options)
        elif given["compare"]:
            outcome = sim.compare(gas.load(given["compare"], tasks=tasks), content, name, **options)
        elif given["builds"] is not None:
            outcome = sim.builds(content, name, given["builds"], **options)
        elif given["weights"] is not None:
            outcome = sim.weights(content, name, given["weights"], given["steps"], **options)
        else:
            outcome = sim.simulate(content, name, **options)
    click.echo(outcome.to_json() if given["as_json"] else outcome)
    if given["html"]:
        outcome.write_html(given["html"])
    if outcome.stopped == "interrupted":
        raise SystemExit(130)
    if outcome.stopped not in ("runs", "precision") or any(each.failed for each in outcome.reports):
        raise SystemExit(1)
