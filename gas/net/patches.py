"""The difference between two tables of plain data. Neither function changes its arguments."""

from __future__ import annotations

from typing import Final

from gas.state import Plain

REMOVED: Final = ""
"""The key under which a patch lists the keys that have gone."""


def difference(old: Plain, new: Plain) -> Plain:
    """A patch. Tables are compared key by key, and any other value is replaced whole."""
    patch = {}
    for key, value in new.items():
        if key not in old:
            patch[key] = value
        elif (before := old[key]) != value:
            nested = type(before) is dict and type(value) is dict
            patch[key] = difference(before, value) if nested else value
    if gone := [key for key in old if key not in new]:
        patch[REMOVED] = gone
    return patch


def patched(old: Plain, patch: Plain) -> Plain:
    new = dict(old)
    for key, value in patch.items():
        if key == REMOVED:
            for gone in value:
                del new[gone]
        elif type(value) is dict and type(old.get(key)) is dict:
            new[key] = patched(old[key], value)
        else:
            new[key] = value
    return new
