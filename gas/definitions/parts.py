"""Looking through a definition, however deeply it is nested."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import attrs

from gas.definitions.keys import fields_of, is_rule


def parts(definition: object) -> Iterator[object]:
    """A definition and all the rules inside it."""
    yield definition
    if attrs.has(type(definition)):
        fields = filter(is_rule, fields_of(type(definition)))
        definition = [getattr(definition, field.name) for field in fields]
    elif isinstance(definition, Mapping):
        definition = list(definition.values())
    if isinstance(definition, list | tuple):
        for part in definition:
            yield from parts(part)
