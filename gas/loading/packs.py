"""Structuring merged sources into a `Pack`, keeping as much of a faulty one as can be checked."""

from __future__ import annotations

import copy
from types import MappingProxyType
from typing import Any, get_args, get_type_hints

import attrs

from gas.definitions import Pack
from gas.loading.sources import Sources
from gas.loading.structure import Mismatch, Structurer

_REPAIR_ROUNDS = 4
_TYPES = get_type_hints(Pack)


def structure_pack(sources: Sources, converter: Structurer) -> tuple[Pack, dict[str, set[str]]]:
    """The definitions that could be read, and by section the names of those that could not."""
    sections: dict[str, Any] = {}
    broken: dict[str, set[str]] = {}
    for field in attrs.fields(Pack):
        section, kind, definitions = field.name, get_args(_TYPES[field.name])[1], {}
        for name in sources.written[section]:
            written = sources.resolved(section, name)
            definition, mismatches = (
                (None, []) if written is None else converter.structure(written, kind)
            )
            for mismatch in mismatches:
                sources.report((section, name, *mismatch.path), mismatch.message)
            if mismatches:
                sources.doubtful.add((section, name))
                definition = _salvage(converter, kind, copy.deepcopy(written), mismatches)
            if definition is None:
                broken.setdefault(section, set()).add(name)
                if sources.written[section][name] is None:
                    sources.report((section, name), "expected a definition, got null")
            else:
                definitions[name] = definition
            own = sources.written[section][name]
            if (
                section == "attribute_sets"
                and (mismatches or not definition)
                and isinstance(own, dict)
            ):
                kept = definition.attributes if definition else ()
                broken.setdefault("attributes", set()).update(
                    set(own) - {*kept, "extends", "description"}
                )
        sections[section] = MappingProxyType(definitions)
    return Pack(**sections), broken


def _salvage(converter: Structurer, kind: Any, written: Any, mismatches: list[Mismatch]) -> Any:
    """Fix or drop the faulty keys, so that one run also finds the mistakes in the others."""
    for _ in range(_REPAIR_ROUNDS):
        misspelt = [mismatch for mismatch in mismatches if mismatch.meant]
        if not all(_repair(written, mismatch) for mismatch in misspelt or mismatches):
            return None
        definition, mismatches = converter.structure(written, kind)
        if not mismatches:
            return definition
    return None


def _repair(written: Any, mismatch: Mismatch) -> bool:
    path = list(mismatch.path)
    while path and isinstance(path[-1], int):
        path.pop()
    if not path or (path[0] in ("params", "vars") and not mismatch.meant):
        return False
    try:
        for step in path[:-1]:
            written = written[step]
        value = written.pop(path[-1])
    except LookupError:  # An earlier repair took the table around it.
        return True
    if mismatch.meant:
        written.setdefault(mismatch.meant, value)
    return True
