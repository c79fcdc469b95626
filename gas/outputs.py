"""Writing a file: whole or not at all, and never over a file of another kind."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from gas._classes import frozen
from gas.errors import GasError, printable, shown

FilePath = str | os.PathLike[str]

_SAMPLE_BYTES = 400


@frozen
class FileKind:
    """A kind of file that `gas` writes."""

    name: str  # for messages, as in "a saved world"
    start: str  # a regular expression for how such a file starts, with its white space removed
    suffix: str | None = None  # given only if every file with this suffix is of this kind
    encoding: str = "utf-8"
    streams: bool = False  # whether it can also go to a pipe or a terminal


def as_path(path: object) -> Path:
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        raise GasError(f"expected the path of a file or folder, got {shown(path)}")
    return Path(text)


def check_writable(path: FilePath, kind: FileKind) -> None:
    """Raise `GasError` if `writing` would refuse the path. Call it before any long work."""
    file = as_path(path)
    with _reporting(file):
        if fault := _fault(file, kind):
            raise _cannot_write(file, fault)


def write_text(path: FilePath, text: str, kind: FileKind) -> None:
    """As `writing`, for text that is already made."""
    with writing(path, kind) as file:
        file.write(text)


@contextmanager
def writing(path: FilePath, kind: FileKind) -> Iterator[TextIO]:
    """A text file that takes the place of `path` once the block succeeds and it is on the disk.

    Until then an older file is untouched. An `OSError` in the block becomes a `GasError`.
    """
    check_writable(path, kind)
    file = as_path(path)
    with _reporting(file):
        if is_stream(file):
            with open(file, "w", encoding=kind.encoding, newline="") as stream:
                yield stream
            return
        target = Path(os.path.realpath(file))
        draft = target.parent / f".gas-{os.urandom(8).hex()}.tmp"
        try:
            with open(draft, "x", encoding=kind.encoding, newline="") as output:
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                yield output
                output.flush()
                os.fsync(output.fileno())
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _reporting(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _cannot_write(file, error.strerror or str(error)) from None


def _cannot_write(file: Path, reason: str) -> GasError:
    return GasError(f"cannot write {printable(str(file))}: {reason}")


def is_stream(file: Path) -> bool:
    return file.is_fifo() or file.is_char_device()


def _fault(file: Path, kind: FileKind) -> str | None:
    target = Path(os.path.realpath(file))
    if kind.streams and is_stream(file):
        return None
    if not os.path.isdir(target.parent):
        return "its folder does not exist"
    if not os.path.exists(target):
        return None
    if not os.path.isfile(target):
        return "it is a folder or a device, not a file"
    if not os.access(target, os.W_OK):
        return "it is read-only"
    if target.suffix.lower() == kind.suffix or _starts_as(target, kind):
        return None
    return f"it exists and is not {kind.name}; choose another name, or delete it first"


def _starts_as(file: Path, kind: FileKind) -> bool:
    """A file that is empty, or that a crash filled with zeros, has nothing to lose."""
    with file.open("rb") as old:
        sample = old.read(_SAMPLE_BYTES)
    # Dropping zeros and byte-order marks lets one pattern match UTF-8 and UTF-16.
    start = re.sub(rb"[\s\0]", b"", sample).lstrip(b"\xef\xbb\xbf\xff\xfe")
    is_blank = not start and (len(sample) < _SAMPLE_BYTES or not any(sample))
    return is_blank or re.match(kind.start.encode(), start) is not None
