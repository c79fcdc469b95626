"""Starting a new pack."""

from __future__ import annotations

import os
from pathlib import Path

from gas.authoring.schema import schema_text
from gas.bundled import bundled_pack
from gas.errors import ContentError, GasError, shown
from gas.loading.files import content_files
from gas.outputs import as_path

SCHEMA_FILE = "gas.schema.json"


def init_pack(folder: str | os.PathLike[str]) -> list[Path]:
    """Write the starter pack, and return its files. It writes all of them or none."""
    folder = as_path(folder)
    files = {
        folder / each.name: each.read_bytes()
        for each in sorted(bundled_pack("starter").iterdir())
        if each.suffix in (".toml", ".py")
    }
    files[folder / SCHEMA_FILE] = schema_text().encode()
    if os.path.lexists(folder) and not folder.is_dir():
        raise GasError(f"{shown(str(folder))} is not a folder")
    if taken := [path for path in files if os.path.lexists(path)] or _content_in(folder):
        raise GasError(
            f"{shown(str(folder))} already has {shown(str(taken[0].relative_to(folder)))}, "
            "so nothing was written; choose a new folder"
        )
    if outer := _started_pack_around(folder):
        raise GasError(f"it would become part of the pack {shown(str(outer))}; choose another")
    written: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            with path.open("xb") as file:
                written.append(path)
                file.write(data)
    except OSError as error:
        for path in written:
            path.unlink()
        raise GasError(f"cannot write to {shown(str(folder))}: {error.strerror}") from None
    return written


def _started_pack_around(folder: Path) -> Path | None:
    """A pack loads its subfolders, so a second starter inside one would define all twice."""
    marks = ("rules.toml", SCHEMA_FILE)
    around = folder.resolve().parents
    return next((each for each in around if all((each / m).is_file() for m in marks)), None)


def _content_in(folder: Path) -> list[Path]:
    """The files that would be loaded as part of the new pack."""
    try:
        return content_files(folder) if folder.is_dir() else []
    except ContentError:  # It has none.
        return []
