"""Run groups of benchmarks, each in a process of its own."""

from __future__ import annotations

import multiprocessing
import os
import pkgutil
import platform
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import click

from benchmarks._harness import run_group

GROUPS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.name.startswith("_")
]


def hardware() -> str:
    described = subprocess.getoutput("LC_ALL=C lscpu") if shutil.which("lscpu") else ""
    model = re.search(r"^Model name: +(\w.*)", described, re.MULTILINE)
    processor = model[1] if model else platform.processor() or "unnamed processor"
    return (
        f"{processor} ({platform.machine()}), {os.cpu_count()} cores, {platform.system()}, "
        f"{platform.python_implementation()} {platform.python_version()}"
    )


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
@click.option("--quick", is_flag=True, help="Use tiny sizes, only to check that it all runs.")
@click.option("--rows", default="", help="In `release` and `width`, only rows with this text.")
def main(groups: tuple[str, ...], quick: bool, rows: str) -> None:
    """Measure the named groups, or all of them. Fails if a group does; a missed target does not."""
    click.echo(hardware())
    click.echo("Times are process CPU time, the best of several interleaved rounds, unless stated.")
    failed = []
    for name in groups or GROUPS:
        click.echo(f"\n[{name}]")
        started = time.monotonic()
        # A fresh interpreter, so that no group's garbage collections walk another's objects.
        child = multiprocessing.get_context("spawn").Process(
            target=run_group, args=(name, quick, rows)
        )
        child.start()
        child.join()
        click.echo(f"({name} took {time.monotonic() - started:.0f} s)")
        if child.exitcode:
            failed.append(name)
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
