"""Finding a pack's files and reading each by its kind."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import webencodings

from gas import limits
from gas.errors import shown
from gas.loading.documents import Document, plain_text, unreadable
from gas.loading.formats import READERS
from gas.outputs import as_path as as_path

_IN_FOLDERS = tuple(suffix for suffix in READERS if suffix != ".txt")
_NOT_TEXT = "not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8"
_NOT_TEXT_SHEET = f'{_NOT_TEXT}: in Excel, choose the type "CSV UTF-8"'
# Each byte as `[` if it starts a line, list or table, as a space if it parts words, or else as `w`.
_SHAPES = bytes(
    ord("[" if char in "[{\n\r" else " " if char in " \t,;|=:+-*/" else "w")
    for char in map(chr, range(256))
)
_EXCEL = (".xlsx", ".xlsm")
_WORKBOOKS = (*_EXCEL, ".xls", ".xlsb", ".ods", ".numbers")
_SHEETS = (".csv", ".tsv", ".txt")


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
    return find_files(path)[0]


def find_files(path: Path) -> tuple[list[Path], list[Path]]:
    """As `content_files`, and also the workbooks that a folder passes over."""
    if not os.path.isdir(path):
        return [path], []
    files: list[Path] = []
    workbooks: list[Path] = []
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
        workbooks += (Path(folder, name) for name in _unexported_workbooks(names))
        if len(files) > limits.PACK_FILES:
            raise unreadable(
                str(path), None, f"a pack may have at most {limits.PACK_FILES:,} files"
            )
    if not files:
        message = f"no content files ({', '.join(_IN_FOLDERS)}) in this folder"
        raise unreadable(str(path), None, "; ".join([message, *map(why_skipped, workbooks[:1])]))
    return sorted(files, key=lambda file: file.parts), sorted(workbooks)


def _unexported_workbooks(names: list[str]) -> list[str]:
    """One with a CSV of the same name beside it is taken to be that file's source."""
    paths = [Path(name) for name in names if not name.startswith((".", "~$"))]
    exported = {each.stem.lower() for each in paths if each.suffix.lower() in (".csv", ".tsv")}
    workbooks = (each for each in paths if each.suffix.lower() in _WORKBOOKS)
    return [each.name for each in workbooks if each.stem.lower() not in exported]


def why_skipped(workbook: Path) -> str:
    """That a workbook in a folder was not read, and what to do."""
    naming = "name it to gas.load, or " if workbook.suffix.lower() in _EXCEL else ""
    return f"the workbook {shown(workbook.name)} was skipped: {naming}save each sheet as CSV UTF-8"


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


def read_file(file: Path, pack: Path) -> list[Document]:
    """One document, or for a workbook one for each sheet."""
    name, suffix = str(file), file.suffix.lower()
    if _leads_out(file, pack):
        raise unreadable(name, None, "this link leads out of the pack; load its target by name")
    if not os.path.isfile(file):
        missing = not os.path.exists(file)
        raise unreadable(name, None, "no such file or folder" if missing else "not a plain file")
    if suffix in _EXCEL:
        from gas.loading.formats.workbook import read_workbook

        return read_workbook(name, _read_bytes(file))
    if suffix not in READERS:
        hint = "; save it as .xlsx, or each sheet as CSV UTF-8" if suffix in _WORKBOOKS else ""
        endings = ", ".join([*READERS, ".xlsx"])
        raise unreadable(name, None, f"expected a file ending in one of {endings}{hint}")
    document = READERS[suffix](name, read_text(file))
    if suffix == ".ini" and file == pack and not document.data:
        raise unreadable(name, 1, "expected a [/Script/GameplayTags...] section with tags")
    return [document]


def _read_bytes(file: Path) -> bytes:
    try:
        if file.stat().st_size > limits.FILE_BYTES:
            message = f"a file may be at most {limits.FILE_BYTES >> 20} MiB"
            raise unreadable(str(file), None, message)
        return file.read_bytes()
    except OSError as error:
        raise unreadable(str(file), None, f"cannot be read: {error.strerror}") from None


def read_text(file: Path) -> str:
    """A file's text, with every line ending in LF."""
    name, fault = str(file), _NOT_TEXT_SHEET if file.suffix.lower() in _SHEETS else _NOT_TEXT
    try:
        text: str = webencodings.decode(_read_bytes(file), "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        raise unreadable(name, error.object[: error.start].count(b"\n") + 1, fault) from None
    if "\0" in text:
        raise unreadable(name, text.count("\n", 0, text.index("\0")) + 1, fault)
    return plain_text(text)
