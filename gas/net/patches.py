"""The difference between two tables of plain data. Neither function changes its arguments."""

from __future__ import annotations

from typing import Final

from gas.state import Plain

GONE: Final = ""
"""The key under which a patch lists the keys that have gone. That of a list always has it."""


def _by_position(items: list[object]) -> Plain:
    return {str(index): item for index, item in enumerate(items)}


def difference(old: Plain, new: Plain) -> Plain:
    """A patch. Tables, and lists of tables, are compared part by part. All else is sent whole."""
    patch = {}
    for key, value in new.items():
        if key not in old:
            patch[key] = value
        elif (before := old[key]) == value:
            continue
        elif type(before) is type(value) is dict:
            patch[key] = difference(before, value)
        elif type(before) is type(value) is list and value and type(value[0]) is dict:
            patch[key] = {GONE: []} | difference(_by_position(before), _by_position(value))
        else:
            patch[key] = value
    if gone := [key for key in old if key not in new]:
        patch[GONE] = gone
    return patch


def patched(old: Plain, patch: Plain) -> Plain:
    new = dict(old)
    for key, value in patch.items():
        before = old.get(key)
        if key == GONE:
            for gone in value:
                del new[gone]
        elif type(value) is dict and type(before) is dict:
            new[key] = patched(before, value)
        elif type(value) is dict and type(before) is list and GONE in value:
            items = patched(_by_position(before), value)
            new[key] = [items[str(index)] for index in range(len(items))]
        else:
            new[key] = value
    return new
