"""Structuring merged sources into a `Pack`, keeping as much of a faulty one as can be checked."""

from __future__ import annotations

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import TypeVar

from attrs import evolve

from gas.definitions import Pack
from gas.definitions.keys import Unchecked
from gas.loading.documents import KINDS, Inherited, Plain
from gas.loading.formats.numbers import narrow
from gas.loading.sources import Sources
from gas.loading.structure import Mismatch, Structurer

T = TypeVar("T")

_REPAIR_ROUNDS = 4
_SET_KEYS = ("extends", "description", "visible_to")  # the keys of a set that are not attributes
_NUMBER = re.compile(r"\s*[-+]?(?:\d+(?:_\d+)*+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*")


def structure_pack(sources: Sources, converter: Structurer) -> tuple[Pack, dict[str, set[str]]]:
    """The definitions that could be read, and by section the names of those that could not."""
    sections: dict[str, Mapping[str, Unchecked]] = {}
    broken: dict[str, set[str]] = {}
    for section, entries in sources.written.items():
        kind, definitions = KINDS[section], {}
        for name, own in entries.items():
            definition = _definition(sources, converter, section, name, kind)
            if definition is None:
                broken.setdefault(section, set()).add(name)
            elif parent := getattr(definition, "extends", None):
                definitions[name] = evolve(definition, extends=Inherited(parent))
            else:
                definitions[name] = definition
            if section == "attribute_sets" and isinstance(own, dict):
                kept = definition.attributes if definition else ()
                if lost := own.keys() - {*kept, *_SET_KEYS}:
                    broken.setdefault("attributes", set()).update(lost)
        sections[section] = MappingProxyType(definitions)
    return Pack(**sections), broken


def _definition(
    sources: Sources, converter: Structurer, section: str, name: str, kind: type[T]
) -> T | None:
    """None if it cannot be read, which has then been reported."""
    if sources.written[section][name] is None:
        sources.report((section, name), "expected a definition, got null")
    if sources.is_full or (written := sources.within_limits(section, name)) is None:
        return None
    if section == "attribute_sets" and isinstance(written, dict):
        written = {key: _initial(key, value) for key, value in written.items()}
    definition, mismatches = converter.structure(written, kind)
    if not mismatches:
        return definition
    for mismatch in mismatches:
        sources.report((section, name, *mismatch.path), mismatch.message)
    sources.doubtful.add((section, name))
    return _salvage(converter, kind, _copied(written), mismatches)


def _initial(key: str, value: Plain) -> Plain:
    """`Mana = "50"` is the number, not a formula that would make Mana read-only."""
    if isinstance(value, str) and key not in _SET_KEYS and _NUMBER.fullmatch(narrow(value)):
        return float(narrow(value))
    return value


def _copied(value: object) -> object:
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value


def _salvage(
    converter: Structurer, kind: type[T], written: object, mismatches: list[Mismatch]
) -> T | None:
    """Fix or drop the faulty keys, so that one run also finds the mistakes in the others."""
    for _ in range(_REPAIR_ROUNDS):
        misspelt = [mismatch for mismatch in mismatches if mismatch.meant]
        if not all(_repair(written, mismatch) for mismatch in misspelt or mismatches):
            return None
        definition, mismatches = converter.structure(written, kind)
        if not mismatches:
            return definition
    return None


def _repair(written: Unchecked, mismatch: Mismatch) -> bool:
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
