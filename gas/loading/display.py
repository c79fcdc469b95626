"""The `display` tables of a pack: finding them and checking them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import attrs

from gas.definitions import Attribute, Pack
from gas.definitions.keys import Definition, Display
from gas.errors import Path, shown
from gas.loading.sources import Sources

_FIRST = ("abilities", "effects", "actors", "attribute_sets")  # where a bare name is looked for


def displays(pack: Pack) -> Iterator[tuple[Path, Display]]:
    """The place and `display` of each definition and attribute, even if that is empty."""
    for section in dict.fromkeys([*_FIRST, *attrs.fields_dict(Pack)]):
        for name, entry in getattr(pack, section).items():
            if isinstance(entry, Definition):
                yield (section, name), entry.display
            elif section == "attribute_sets":
                for key, each in entry.attributes.items():
                    yield (section, name, key), each.display if isinstance(each, Attribute) else {}


def displays_by_name(pack: Pack) -> dict[str, Display]:
    """Each under its name, and under `section.name`. An empty one gives way to a namesake."""
    found: dict[str, Display] = {}
    for path, display in displays(pack):
        section = "attributes" if path[0] == "attribute_sets" else path[0]
        for name in (str(path[-1]), f"{section}.{path[-1]}"):
            found[name] = found.get(name) or display
    return found


def check_displays(pack: Pack, sources: Sources) -> None:
    for place, display in displays(pack):
        for path, value in _not_plain((*place, "display"), display) if display else ():
            message = "expected text, a finite number, a boolean, a list or a table"
            sources.report(path, f"{message}, got {shown(value)}")


def _not_plain(path: Path, value: object) -> Iterator[tuple[Path, object]]:
    """Replays and servers pass display data on as JSON, which has no dates or Python objects."""
    if isinstance(value, Mapping | list):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _not_plain((*path, key), item)
    elif not (isinstance(value, str | int) or isinstance(value, float) and math.isfinite(value)):
        yield path, value
