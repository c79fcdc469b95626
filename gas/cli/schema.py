"""`gas schema`."""

from __future__ import annotations

from pathlib import Path

import click

from gas.cli._options import tasks_option
from gas.loading.content import OwnTasks


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write it to this file, whose name must end in .schema.json.",
)
@tasks_option
def command(output: Path | None, tasks: OwnTasks) -> None:
    """Print the JSON Schema of content files.

    With it, an editor completes keys, shows what each means, and marks mistakes as you type.
    """
    from gas.authoring.schema import schema_text

    if output is None:
        click.echo(schema_text(tasks), nl=False)
    elif output.name.lower().endswith(".schema.json"):
        output.write_text(schema_text(tasks), encoding="utf-8")
    else:
        raise click.UsageError(
            "the file's name must end in .schema.json, or a pack would load it as content"
        )
