"""Save and replay files: JSON that says what it is, ends in a digest and is written atomically."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from pathlib import Path

import webencodings

from gas import limits
from gas.errors import GasError, printable, shown
from gas.loading.files import as_path
from gas.state.encode import Plain, canonical, digest, digest_text

FORMAT = 1
FilePath = str | os.PathLike[str]

_ENDING = re.compile(r'"digest"\s*:\s*"\w*"[\s,]*}')


def heading(kind: str) -> Plain:
    return {"gas": kind, "format": FORMAT}


def check_heading(data: object, kind: str, what: str) -> None:
    """Refuse what is not a `kind` in a format that this version reads."""
    found = data.get("gas") if isinstance(data, dict) else None
    if not isinstance(data, dict) or found != kind:
        other = f"; it holds a saved {found}" if found in ("world", "actor", "replay") else ""
        raise GasError(f"{what} is not a saved {kind}{other}")
    version = data.get("format")
    if type(version) is not int or version < 1:
        raise GasError(f"{what} is damaged: its format is {shown(version)}")
    if version > FORMAT:
        raise GasError(
            f"{what} has format {shown(version)}, which is newer than this version of gas reads"
            f" ({FORMAT}); upgrade gas"
        )


def writable(path: FilePath) -> Path:
    """Where a path leads, if a file can be put there."""
    name, target = printable(str(as_path(path))), Path(os.path.realpath(path))
    if not os.path.isdir(target.parent):
        raise GasError(f"cannot write {name}: its folder does not exist")
    if os.path.exists(target) and not os.path.isfile(target):
        raise GasError(f"cannot write {name}: it is a folder or a device, not a file")
    return target


def write(path: FilePath, data: Plain) -> None:
    """Until the new file is whole and on the disk, the old one is not touched."""
    target, name = writable(path), printable(str(path))
    kind = data["gas"]
    body = canonical({key: each for key, each in data.items() if key not in heading(kind)})
    text = f'{json.dumps(heading(kind))[:-1]},\n{body[1:-1]},\n"digest": "{digest_text(body)}"}}\n'
    _check_size(len(text), name)
    draft = target.parent / f".gas-{os.urandom(8).hex()}.tmp"
    try:
        with open(draft, "xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode & 0o777)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise GasError(f"cannot write {name}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def read(path: FilePath, kind: str) -> Plain:
    """What `write` was given."""
    file = as_path(path)
    name = printable(str(file))
    with suppress(MemoryError):  # Leaving the block frees what had been read.
        return _read(file, kind, name)
    raise GasError(f"cannot read {name}: there is not enough memory")


def _read(file: Path, kind: str, name: str) -> Plain:
    data = _parse(_text(file, name), kind, name)
    check_heading(data, kind, name)
    assert isinstance(data, dict)
    written = data.pop("digest", None)
    body = {key: each for key, each in data.items() if key not in heading(kind)}
    with suppress(RecursionError):
        if written == digest(body):
            return data
    raise GasError(f"{name} is damaged: it has changed since it was written")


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
    start = "".join(text[:100].split()).rstrip("\0")
    if not start:
        raise GasError(f"{name} is empty: it was cut short, or never written")
    if not '{"gas":'.startswith(start[:7]):
        raise GasError(f"{name} is not a saved {kind}")
    if not _ENDING.search(text[-200:]):
        raise GasError(f"{name} is cut short: its end is missing")
    place = f" at character {fault.pos:,}" if isinstance(fault, json.JSONDecodeError) else ""
    raise GasError(f"{name} is damaged: it is not valid JSON{place}")
