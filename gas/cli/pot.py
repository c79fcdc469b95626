"""`gas pot`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import gas
from gas.cli._options import check_output, tasks_option
from gas.errors import counted
from gas.outputs import FileKind, write_text

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks

# A `.po` file starts just as its template does, and holds a translator's work.
_POT = FileKind("a .pot file", "(?!)", ".pot", streams=True)
_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("packs", metavar="PACK...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", metavar="FILE", type=_PATH, help="Write it to this file.")
@click.option("--key", "keys", multiple=True, help="Also take this key of `display`.")
@click.option(
    "--check",
    "translations",
    metavar="FILE.po",
    type=_PATH,
    multiple=True,
    help="Instead, check that this translation's tooltips will be accepted.",
)
@tasks_option
def command(
    packs: tuple[Path, ...],
    output: Path | None,
    keys: tuple[str, ...],
    translations: tuple[Path, ...],
    tasks: OwnTasks,
) -> None:
    """Print the names and tooltips of PACK as a gettext template, for translators.

    Several paths are loaded as one pack, as gas.load does.
    """
    from gas.authoring.translation import KEYS, check_translation, message_catalogue

    if translations and (output or keys):
        raise click.UsageError("--check writes nothing, so it takes no --output or --key")
    content = gas.load(*packs, tasks=tasks)
    if translations:
        problems = [each for file in translations for each in check_translation(content, file)]
        summary = counted(len(problems), "error") if problems else "no problems"
        click.echo("\n".join([*map(str, problems), summary]))
        raise SystemExit(1 if problems else 0)
    text = message_catalogue(content, dict.fromkeys([*KEYS, *keys]))
    if output:
        check_output(output, _POT, packs)
        write_text(output, text, _POT)
    else:
        click.echo(text.encode(), nl=False)  # Its header says UTF-8, whatever the terminal's is.
