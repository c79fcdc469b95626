"""Writing a pack's typed module, and noticing when one no longer matches its pack."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from gas.authoring.typed_names import typed_module
from gas.errors import GasError, Problem
from gas.loading import Content, load
from gas.loading.content import OwnTasks
from gas.outputs import FileKind, FilePath, as_path, write_text

_MARK: Final = "# Written by `gas names`. Run it again after changing the pack: "
_MODULE: Final = FileKind("a module from `gas names`", r"#Writtenby`gasnames`")
_LONGEST_HEADER: Final = 10_000


def write_names(file: FilePath, *packs: FilePath, tasks: OwnTasks = ()) -> None:
    """Write the typed module of a pack. Several paths are loaded as one pack."""
    content, folder = load(*packs, tasks=tasks), as_path(file).resolve().parent
    sources = [_seen_from(folder, as_path(each).resolve()) for each in packs]
    write_text(file, f"{_MARK}{json.dumps(sources)}\n{typed_module(content)}", _MODULE)


def _seen_from(folder: Path, pack: Path) -> str:
    same_drive = folder.anchor == pack.anchor
    return (Path(os.path.relpath(pack, folder)) if same_drive else pack).as_posix()


def stale_modules(pack: Path, content: Content) -> Iterator[Problem]:
    """The modules near a pack that were written from it, and now differ from what it would give."""
    pack = pack.resolve()
    for file, sources in _modules_near(pack):
        if pack in sources:
            with suppress(GasError, OSError):  # The other packs report their own errors.
                whole = content if len(sources) == 1 else load(*sources, tasks=content.tasks)
                written = file.read_text(encoding="utf-8-sig", errors="replace").partition("\n")[2]
                if written.split() != typed_module(whole).split():
                    message = "its names no longer match the pack; run `gas names` again"
                    yield Problem(_seen_from(Path.cwd(), file), None, (), message)


def _modules_near(pack: Path) -> Iterator[tuple[Path, Sequence[Path]]]:
    """Those in the pack, beside it, in a folder beside it, or in the current folder."""
    files = {*pack.parent.glob("*.py"), *pack.parent.glob("*/*.py"), *Path.cwd().glob("*.py")}
    for file in sorted(filter(Path.is_file, files)):
        with suppress(OSError, ValueError, TypeError), file.open(encoding="utf-8-sig") as text:
            first = text.readline(_LONGEST_HEADER)
            if first.startswith(_MARK):
                sources = json.loads(first.removeprefix(_MARK))
                yield file, [(file.parent / each).resolve() for each in sources]
