"""What the page shows of each definition: where it was written, its text, and what it reads."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypedDict

from gas.definitions import GameplayAbility, GameplayEffect
from gas.engine.formula.usage import Ref
from gas.errors import printable_lines
from gas.loading import Content

Name = tuple[str, str]
"""A section of the pack, and a name in it."""

_NOT_SHOWN = ("description", "display")


class Rule(TypedDict):
    name: str
    place: str | None
    description: str
    text: str


class Rulebook:
    """Nothing is worked out until a page asks."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self._rules: dict[Name, Rule] = {}

    @cached_property
    def _written(self) -> Mapping[str, Mapping[str, object]]:
        return self.content.to_data()

    @cached_property
    def _reads(self) -> Mapping[Name, list[Ref]]:
        found: dict[Name, set[Ref]] = {}
        for (section, name, *_), usage in self.content.usage.items():
            found.setdefault((str(section), str(name)), set()).update(usage.reads)
        return {name: sorted(reads, key=str) for name, reads in found.items()}

    @cached_property
    def tags(self) -> Mapping[str, Mapping[str, list[str]]]:
        """For filters: the tags that each ability and each effect has or grants."""
        sections: dict[str, Mapping[str, GameplayAbility | GameplayEffect]]
        sections = {"ability": self.content.abilities, "effect": self.content.effects}
        return {
            kind: {name: [*each.tags, *each.grants] for name, each in definitions.items()}
            for kind, definitions in sections.items()
        }

    def _keys(self, name: Name) -> Mapping[str, object] | None:
        written = self._written.get(name[0], {}).get(name[1])
        return written if isinstance(written, Mapping) else None

    def with_parts(self, name: Name) -> Iterator[Name]:
        """A definition, those that it extends, and the montages and formulas that it uses."""
        section, parent = name[0], name[1]
        while (keys := self._keys((section, parent))) is not None:
            yield section, parent
            parent = str(keys.get("extends", ""))
        for read in self._reads.get(name, ()):
            if read.kind in ("montage", "formula"):
                yield from filter(self._keys, [(f"{read.kind}s", read.name)])

    def attributes_read(self, name: Name) -> list[Ref]:
        return [
            each for each in self._reads.get(name, ()) if each.kind == "attribute" and each.whose
        ]

    def rule(self, name: Name) -> Rule:
        if name not in self._rules:
            keys = self._keys(name) or {}
            file, line = self.content.position(name)
            lines = [
                each for key in keys if key not in _NOT_SHOWN for each in _lines(key, keys[key])
            ]
            self._rules[name] = Rule(
                name=".".join(name),
                place=None if line is None else f"{file}:{line}",
                description=str(keys.get("description", "")),
                text=printable_lines(lines),
            )
        return self._rules[name]


def _lines(key: str, value: object) -> list[str]:
    if isinstance(value, list) and len(value) > 1 and len(_inline(value)) > 50:
        return [f"{key} = [", *(f"  {_inline(each)}," for each in value), "]"]
    return [f"{key} = {_inline(value)}"]


def _inline(value: object) -> str:
    """Much as TOML writes it."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {_inline(each)}' for key, each in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
