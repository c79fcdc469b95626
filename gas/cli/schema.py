"""`gas schema`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.cli._options import tasks_option
from gas.outputs import FileKind, write_text

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks

# Another tool's schema has the same suffix, so the title tells them apart.
_SCHEMA = FileKind("a schema of gas", r'\{"\$schema":"[^"]*","title":"Afileofagaspack"')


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
        write_text(output, schema_text(tasks), _SCHEMA)
    else:
        raise click.UsageError(
            "the file's name must end in .schema.json, or a pack would load it as content"
        )
