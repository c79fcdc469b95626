"""A short text that is equal for two packs with the same rules."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping

import attrs

from gas.definitions import AbilityTask, Attribute, Pack
from gas.definitions.keys import fields_of, is_rule

NOT_RULES = ("scenarios", "simulations")  # the sections that only test the rules


def rules_digest(pack: Pack, tags: Iterable[str]) -> str:
    """Order, files, descriptions, display data, scenarios and simulations do not count."""
    sections = {name: each for name, each in _keys(pack).items() if name not in NOT_RULES}
    text = json.dumps(sections | {"tags": sorted(tags)}, sort_keys=True, separators=(",", ":"))
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def plain_rules(value: object) -> object:
    """A definition, or a part of one, as JSON data that holds only what affects play."""
    if isinstance(value, str | bool | None):
        return value
    if isinstance(value, int | float):
        return float(value) if abs(value) < 1e308 else str(value)
    if isinstance(value, Attribute):
        return _shortest(_keys(value))
    if attrs.has(type(value)):
        return _keys(value)
    if isinstance(value, Mapping):
        return {str(key): plain_rules(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return [plain_rules(item) for item in value] if isinstance(value, list | tuple) else str(value)


def _keys(definition: object) -> dict[str, object]:
    """Keys at their defaults are left out, so a key that the format gains changes nothing."""
    keys = {}
    for field in fields_of(type(definition)):
        value = getattr(definition, field.name)
        is_default = value == ({} if hasattr(field.default, "factory") else field.default)
        # A game's own task may have an option that is called `display`.
        if not is_default and (is_rule(field) or isinstance(definition, AbilityTask)):
            keys[field.name] = plain_rules(value)
    return keys


def _shortest(keys: dict[str, object]) -> object:
    """`Health = 100` becomes a table when it gains `display`, and is still the same rule."""
    for name, kind in (("initial", float), ("derived", str)):
        if keys.keys() == {name} and isinstance(keys[name], kind):
            return keys[name]
    return keys
