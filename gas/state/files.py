"""Save and replay files: JSON that says what it is, ends in a digest and is written atomically."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Final

import webencodings

from gas import limits
from gas.errors import GasError, printable, shown
from gas.outputs import FileKind, as_path, check_writable, write_text
from gas.outputs import FilePath as FilePath
from gas.state.encode import canonical, digest, digest_text
from gas.state.shapes import Plain

FORMAT: Final = 2

_KINDS: Final = ("world", "actor", "party", "replay")
_ENDING: Final = re.compile(r'"digest"\s*:\s*"\w*"[\s,]*}')
_HEAD: Final = re.compile(r'\{"gas": "(\w+)", "format": \d+,\r?\n')
_TAIL: Final = re.compile(r',\r?\n"digest": "(\w+)"\}\s*\Z')
_LARGE: Final = 8 << 20  # characters; parsing more than this takes too much memory to do on trust
_CHARACTERS_PER_BRACKET: Final = 5  # the fewest allowed; real saves have dozens


def heading(kind: str) -> Plain:
    return {"gas": kind, "format": FORMAT}


def check_heading(data: object, kind: str, what: str) -> Plain:
    """Refuse what is not a `kind` in a format that this version reads."""
    found = data.get("gas") if isinstance(data, dict) else None
    if not isinstance(data, dict) or found != kind:
        other = f"; it holds a saved {found}" if found in _KINDS else ""
        raise GasError(f"{what} is not a saved {kind}{other}")
    version = data.get("format")
    if type(version) is not int or version < 1:
        raise GasError(f"{what} is damaged: its format is {shown(version)}")
    if version > FORMAT:
        raise GasError(
            f"{what} has format {shown(version)}, which is newer than this version of gas reads"
            f" ({FORMAT}); upgrade gas"
        )
    return data


def _file_kind(kind: str) -> FileKind:
    """A file that was cut short inside its heading may be replaced too."""
    start = f'{{"gas":"{kind}"'
    cut_short = "|".join(re.escape(start[:length]) for length in range(1, len(start)))
    return FileKind(f"a saved {kind}", rf'\{{.*?"gas":"{kind}"|\{{"carry":|(?:{cut_short})\Z')


def writable(path: FilePath, kind: str = "replay") -> Path:
    """The path, if a file of this kind can be put there."""
    check_writable(path, _file_kind(kind))
    return as_path(path).absolute()


def write(path: FilePath, data: Plain) -> None:
    """Until the new file is whole and on the disk, the old one is not touched."""
    kind = data["gas"]
    head = {key: data[key] for key in heading(kind)}
    body = canonical({key: each for key, each in data.items() if key not in head})
    text = f'{json.dumps(head)[:-1]},\n{body[1:-1]},\n"digest": "{digest_text(body)}"}}\n'
    _check_size(len(text), printable(str(path)))
    write_text(path, text, _file_kind(kind))


def read(path: FilePath, kind: str) -> Plain:
    """What `write` was given."""
    file = as_path(path)
    name = printable(str(file))
    with suppress(MemoryError):  # Leaving the block frees what had been read.
        return _read(file, kind, name)
    raise GasError(f"cannot read {name}: there is not enough memory")


def _read(file: Path, kind: str, name: str) -> Plain:
    text = _text(file, name)
    is_intact = _is_as_written(text)
    if len(text) > _LARGE:
        _check_large(text, is_intact, kind, name)
    data = check_heading(_parse(text, kind, name), kind, name)
    written = data.pop("digest", None)
    with suppress(RecursionError):
        # An editor may have laid the file out afresh, without changing what it says.
        if is_intact or written == digest(
            {k: v for k, v in data.items() if k not in heading(kind)}
        ):
            return data
    raise GasError(f"{name} is damaged: it has changed since it was written")


def _is_as_written(text: str) -> bool:
    head, tail = _HEAD.match(text), _TAIL.search(text, max(len(text) - 200, 0))
    if not head or not tail:
        return False
    return digest_text(f"{{{text[head.end() : tail.start()]}}}") == tail[1]


def _check_large(text: str, is_intact: bool, kind: str, name: str) -> None:
    """Junk can take thirty times its size to parse, so a large file is judged by its text first."""
    if not is_intact:
        _check_ends(text, kind, name)
        raise GasError(
            f"{name} is damaged: it has changed since it was written (a file of more than"
            f" {_LARGE >> 20} MiB may not be laid out afresh either)"
        )
    if (text.count("[") + text.count("{")) * _CHARACTERS_PER_BRACKET > len(text):
        raise GasError(f"{name} is damaged: it has more lists and tables than a {kind} can")


def _check_size(size: int, name: str) -> None:
    if size > limits.SAVE_BYTES:
        raise GasError(f"{name}: a save or replay may be at most {limits.SAVE_BYTES >> 20} MiB")


def _text(file: Path, name: str) -> str:
    try:
        _check_size(file.stat().st_size, name)
        if not file.is_file():
            raise GasError(f"cannot read {name}: it is a folder or a device, not a file")
        text: str = webencodings.decode(file.read_bytes(), "utf-8")[0]
    except OSError as error:
        raise GasError(f"cannot read {name}: {error.strerror or error}") from None
    return text


def _parse(text: str, kind: str, name: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        fault = error
    _check_ends(text, kind, name)
    place = f" at character {fault.pos:,}" if isinstance(fault, json.JSONDecodeError) else ""
    raise GasError(f"{name} is damaged: it is not valid JSON{place}")


def _check_ends(text: str, kind: str, name: str) -> None:
    start = "".join(text[:100].split()).rstrip("\0")
    if not start:
        raise GasError(f"{name} is empty: it was cut short, or never written")
    if not '{"gas":'.startswith(start[:7]):
        raise GasError(f"{name} is not a saved {kind}")
    if not _ENDING.search(text[-200:]):
        raise GasError(f"{name} is cut short: its end is missing")
