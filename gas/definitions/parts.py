"""Looking through a definition, however deeply it is nested."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from gas.definitions.keys import is_rule


def parts(definition: Any) -> Iterator[Any]:
    """A definition and all the rules inside it."""
    yield definition
    if attrs.has(type(definition)):
        fields = filter(is_rule, attrs.fields(type(definition)))
        definition = [getattr(definition, field.name) for field in fields]
    elif isinstance(definition, Mapping):
        definition = list(definition.values())
    if isinstance(definition, list | tuple):
        for part in definition:
            yield from parts(part)
