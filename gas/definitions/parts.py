"""Looking through a definition, however deeply it is nested."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import attrs


def parts(definition: Any) -> Iterator[Any]:
    """A definition and everything inside it."""
    yield definition
    if attrs.has(type(definition)):
        definition = attrs.astuple(definition, recurse=False)
    elif isinstance(definition, Mapping):
        definition = list(definition.values())
    if isinstance(definition, list | tuple):
        for part in definition:
            yield from parts(part)
