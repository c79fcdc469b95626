"""Generating the functions that write and read the objects of each stateful class."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Final, get_args

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import REQUIRED, Viewer, shared_fields
from gas.engine.core.instance import Instance
from gas.state.declarations import Key, per_class, record_of
from gas.state.kinds import Kind, Owned, Source
from gas.state.shapes import Plain

if TYPE_CHECKING:
    from gas.state.decode_instances import InstanceDecoder
    from gas.state.encode import Encoder

Writer = Callable[["Encoder", Any], Plain]
Reader = Callable[["InstanceDecoder", Plain, Any, Actor | None, object], None]
"""Takes the decoder, the plain data, the object to fill, its actor, and the object that owns it."""

_VIEWERS: Final = get_args(Viewer)


def owns_instances(key: Key) -> bool:
    return key.kind.contains(lambda kind: isinstance(kind, Owned))


class Writers(dict[type, Writer]):
    """The writer of each class for one viewer. With `frozen`, what is running is left out."""

    def __init__(self, viewer: Viewer, frozen: bool) -> None:
        self.viewer, self.frozen = viewer, frozen

    def __missing__(self, cls: type) -> Writer:
        record, source = record_of(cls), Source(filtered=self.viewer != "server")
        always, lines = [f"'kind': {record.kind!r}"] if record.kind else [], []
        for key in record.keys:
            hidden = _VIEWERS.index(key.visible_to) > _VIEWERS.index(self.viewer)
            if hidden or (self.frozen and owns_instances(key)):
                continue
            source.field = key.field or ""
            if key.default is REQUIRED:
                always.append(f"{key.name!r}: {key.kind.encode(f'({key.value})', source)}")
            else:
                lines += _unless_default(key, source)
        is_filtered = source.filtered and issubclass(cls, Instance)
        last = "return e.finish(this, plain)" if is_filtered else "return plain"
        lines = [f"plain = {{{', '.join(always)}}}", *lines, last]
        writer: Writer = source.function(f"write_{cls.__name__}", "e, this", lines)
        self[cls] = writer
        return writer


writers_for = cache(Writers)


def _unless_default(key: Key, source: Source) -> list[str]:
    """The plain value is tested too, since all the entries of a collection may be left out."""
    if key.default is None:
        test = "is not None"
    elif key.default in ((), {}):
        test = ""
    else:
        test = f"!= {source.constant(key.default)}"
    encoded = key.kind.encode("x", source)
    differs = f"(x := {key.value}) {test}" + f" and (y := {encoded}) {test}" * (encoded != "x")
    return [f"if {differs}:", f"    plain[{key.name!r}] = {'x' if encoded == 'x' else 'y'}"]


def _is_read_last(kind: Kind) -> bool:
    return kind.read_last


@per_class
def reader_of(cls: type) -> Reader:
    """It sets the fields directly. The caller journals them, if the object is in use."""
    record, source = record_of(cls), Source()
    shared = shared_fields(cls)

    def reset(field: str, default: object) -> str:
        line = f"this.{field} = {(value := source.constant(default))}"
        return f"if this.{field} is not {value}: {line}" if field in shared else line

    lines = [reset(name, each) for name, each in record.initial.items()]
    lines += [f"this.{name} = {value}" for name, value in record.assigned.items()]
    for key in sorted(record.keys, key=owns_instances):  # What it owns may need its rule.
        if key.field is None:
            continue
        target, read = f"this.{key.field}", key.kind.decode("x", source)
        if key.kind.contains(_is_read_last):
            later = f"d.later.append((this, {key.field!r}, lambda x=x: {read}))"
            body = [f"x = plain[{key.name!r}]", f"{target} = None", later]
        else:
            body = [f"x = plain[{key.name!r}]", f"{target} = {read}"]
        if key.default is REQUIRED:
            lines += body
        else:
            lines += [f"if {key.name!r} in plain:", *(f"    {line}" for line in body)]
            lines += ["else:", f"    {reset(key.field, key.default)}"]
    parameters = "d, plain, this, owner, parent"
    reader: Reader = source.function(f"read_{cls.__name__}", parameters, lines)
    return reader


@per_class
def fields_read(cls: type) -> tuple[str, ...]:
    """The fields that the reader sets. An instance's place in the schedule is never journalled."""
    record = record_of(cls)
    names = [*record.initial, *record.assigned, *(key.field for key in record.keys)]
    return tuple(name for name in names if name and name != "due")
