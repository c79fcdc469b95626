"""Finding a pack's files and reading each by its kind."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import webencodings

from gas import limits
from gas.loading.documents import Document, plain_text, unreadable
from gas.loading.formats import READERS
from gas.outputs import as_path as as_path

_IN_FOLDERS = tuple(suffix for suffix in READERS if suffix != ".txt")
_NOT_TEXT = "not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8"
# Each byte as `[` if it starts a line, list or table, as a space if it parts words, or else as `w`.
_SHAPES = bytes(
    ord("[" if char in "[{\n\r" else " " if char in " \t,;|=:+-*/" else "w")
    for char in map(chr, range(256))
)
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def _is_content(file: Path) -> bool:
    name = file.name.lower()
    tooling = name in ("pyproject.toml", "desktop.ini") or name.endswith(".schema.json")
    return name.endswith(_IN_FOLDERS) and not name.startswith((".", "~$")) and not tooling


def is_loaded_with(file: Path, pack: Path) -> bool:
    """Whether loading `pack` reads `file`, or would if it existed."""
    real, root = Path(os.path.realpath(file)), Path(os.path.realpath(pack))
    if real == root or not real.is_relative_to(root):
        return real == root
    hidden = any(part.startswith(".") for part in real.relative_to(root).parts)
    return _is_content(real) and not hidden


def content_files(path: Path) -> list[Path]:
    """A file itself, or the content files below a folder, in the same order on every system."""
    if not os.path.isdir(path):
        return [path]
    files: list[Path] = []
    for folder, folders, names in os.walk(path, onerror=_refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        if len(Path(folder).parts) - len(path.parts) > limits.CONTENT_DEPTH:
            raise unreadable(folder, None, f"folders may nest at most {limits.CONTENT_DEPTH} deep")
        links = (Path(folder, name) for name in folders if os.path.islink(Path(folder, name)))
        files += (link for link in links if _leads_out(link, path))  # to be refused, not skipped
        files += filter(_is_content, (Path(folder, name) for name in names))
        if len(files) > limits.PACK_FILES:
            raise unreadable(
                str(path), None, f"a pack may have at most {limits.PACK_FILES:,} files"
            )
    if not files:
        raise unreadable(
            str(path), None, f"no content files ({', '.join(_IN_FOLDERS)}) in this folder"
        )
    return sorted(files, key=lambda file: file.parts)


def check_size(pack: Path, files: list[Path]) -> None:
    """Parsing costs by the word, so words are counted first, which takes a moment."""
    plain = (file for file in files if os.path.isfile(file) and not _leads_out(file, pack))
    sizes = {file: size for file in plain if (size := os.path.getsize(file)) <= limits.FILE_BYTES}
    check_bulk(str(pack), sum(sizes.values()), map(_bytes_of, sizes))


def check_bulk(name: str, size: int, parts: Iterable[bytes]) -> None:
    if size > limits.PACK_BYTES:
        raise unreadable(name, None, f"a pack may be at most {limits.PACK_BYTES >> 20} MiB")
    if size > limits.PACK_WORDS and sum(map(_words, parts)) > limits.PACK_WORDS:
        message = f"a pack may have at most {limits.PACK_WORDS:,} words, numbers and lines"
        raise unreadable(name, None, message)


def _bytes_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:  # Reading it says why.
        return b""


def _words(data: bytes) -> int:
    shape = data.translate(_SHAPES, b"\0")  # Half of UTF-16 is zeros.
    return shape.count(b" w") + shape.count(b"[") + shape.count(b"[w")


def _refuse(error: OSError) -> None:
    raise unreadable(str(error.filename), None, f"cannot be read: {error.strerror}")


def _leads_out(file: Path, pack: Path) -> bool:
    return not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(pack))


def read_file(file: Path, pack: Path) -> Document:
    name, suffix = str(file), file.suffix.lower()
    if _leads_out(file, pack):
        raise unreadable(name, None, "this link leads out of the pack; load its target by name")
    if not os.path.isfile(file):
        missing = not os.path.exists(file)
        raise unreadable(name, None, "no such file or folder" if missing else "not a plain file")
    if suffix not in READERS:
        hint = "; save each sheet as CSV UTF-8" if suffix in _WORKBOOKS else ""
        raise unreadable(name, None, f"expected a file ending in one of {', '.join(READERS)}{hint}")
    document = READERS[suffix](name, read_text(file))
    if suffix == ".ini" and file == pack and not document.data:
        raise unreadable(name, 1, "expected a [/Script/GameplayTags...] section with tags")
    return document


def read_text(file: Path) -> str:
    """A file's text, with every line ending in LF."""
    name = str(file)
    try:
        if file.stat().st_size > limits.FILE_BYTES:
            raise unreadable(name, None, f"a file may be at most {limits.FILE_BYTES >> 20} MiB")
        text: str = webencodings.decode(file.read_bytes(), "utf-8", errors="strict")[0]
    except OSError as error:
        raise unreadable(name, None, f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise unreadable(name, line, _NOT_TEXT) from None
    if "\0" in text:
        raise unreadable(name, text.count("\n", 0, text.index("\0")) + 1, _NOT_TEXT)
    return plain_text(text)
