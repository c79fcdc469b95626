"""Finding a pack's files and reading each by its kind."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from gas import limits
from gas.loading.documents import Document, from_data, parse_json, parse_toml, unreadable

Reader = Callable[[str, str], Document]
"""From a file's name and text to its document. It raises `ContentError`."""


def _read_json(name: str, text: str) -> Document:
    document = from_data(name, parse_json(name, text), text)
    document.data.pop("$schema", None)
    return document


READERS: dict[str, Reader] = {".toml": parse_toml, ".json": _read_json}


def _is_content(file: Path) -> bool:
    name = file.name.lower()
    tooling = name == "pyproject.toml" or name.endswith(".schema.json")
    return file.suffix.lower() in READERS and not name.startswith((".", "~$")) and not tooling


def content_files(path: Path) -> list[Path]:
    """A file itself, or the content files below a folder, in the same order on every system."""
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        files += filter(_is_content, (Path(folder, name) for name in names))
        if len(files) > limits.PACK_FILES:
            raise unreadable(
                str(path), None, f"a pack may have at most {limits.PACK_FILES:,} files"
            )
    if not files:
        raise unreadable(str(path), None, f"no content files ({', '.join(READERS)}) in this folder")
    return sorted(files, key=lambda file: file.parts)


def read_file(file: Path, pack: Path) -> Document:
    name = str(file)
    if not file.resolve().is_relative_to(pack.resolve()):
        raise unreadable(name, None, "this link leads out of the pack; load its target by name")
    if not file.is_file():
        raise unreadable(name, None, "no such file or folder")
    reader = READERS.get(file.suffix.lower())
    if reader is None:
        raise unreadable(name, None, f"expected a file ending in one of {', '.join(READERS)}")
    try:
        if file.stat().st_size > limits.FILE_BYTES:
            raise unreadable(name, None, f"a file may be at most {limits.FILE_BYTES >> 20} MiB")
        return reader(name, file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise unreadable(name, None, f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise unreadable(name, line, "not UTF-8 text; save it as UTF-8") from None
