"""A Python module that tells editors and type checkers the names in a pack."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Final

import gas
from gas.engine.actors.owned_tags import OwnedTags
from gas.loading import Content
from gas.loading.content import checked_content

# The type of each parameter that takes a name: by its own name, or else with its method's.
_PARAMETERS: Final = {
    "effect": "Effect | Tag",
    "apply_effect.effect": "Effect",
    "make_spec.effect": "Effect",
    "equip.effects": "Effect",
    "ability": "Ability",
    **{f"{each}.ability": "Ability | Tag" for each in ("activate", "can_activate", "cancel")},
    **{f"{each}.ability": "Ability | Tag" for each in ("is_running", "release", "give_target")},
    "ability.name": "Ability",
    "tooltip.name": "Ability | Effect",
    **{f"{each}.name": "Attribute" for each in ("__getitem__", "base", "set_base", "value")},
    "on_attribute.name": "Attribute",
    "spawn.attributes": "Attribute",
    **{f"{each}_attribute_set.name": "AttributeSet" for each in ("add", "remove")},
    **dict.fromkeys(("tag", "tags", "event"), "Tag"),
    "on_cue.tag": "Cue",
    "on_lasting_cue.tag": "Cue",
    "command": "Command",
    "commands": "Tag",
    "clock": "Clock",
    "priority_list": "PriorityList",
    "spawn.actor": "Kind",
    "host_changed.name": "HostFunction",
}
# The type of the names in each property that gives some.
_PROPERTIES: Final = {
    "Actor.kind": "Kind",
    "Actor.attributes": "Attribute",
    "Actor.attribute_sets": "AttributeSet",
    "Actor.abilities": "Ability",
    "Actor.suppressed_abilities": "Ability",
    "Actor.following": "PriorityList",
    "EffectHandle.name": "Effect",
    "AbilityHandle.name": "Ability",
}
# What the module calls the types that it narrows, where they are results.
_RESULTS: Final = {
    **dict.fromkeys(("Actor", "AbilitySystemComponent"), "Actor"),
    **{each: each for each in ("World", "EffectHandle", "AbilityHandle", "SlotEntry")},
    "ActionBufferComponent": "Buffer",
}
_ARGUMENTS: Final = {"Actor": "gas.AbilitySystemComponent", "Params": "Mapping[str, object] | None"}
_IDENTIFIER: Final = re.compile(r"\b[A-Z]\w+")
_NAMED_TYPES: Final = ("Callable", "Iterable", "Iterator", "Mapping", "Sequence", "None")

_HEAD: Final = '''"""The names in a pack, for editors and type checkers."""

# The methods below take less than those that they override, which is their purpose.
# mypy: disable-error-code="override, assignment"
# pyright: reportIncompatibleMethodOverride=false, reportIncompatibleVariableOverride=false
# ruff: noqa
# fmt: off
from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

import gas
'''
_TAIL: Final = '''else:
    Actor, World = gas.AbilitySystemComponent, gas.World
    EffectHandle, AbilityHandle = gas.EffectHandle, gas.AbilityHandle


def typed(actor: gas.AbilitySystemComponent) -> Actor:
    """An actor from a record or a host function, with its names known."""
    return cast(Actor, actor)
'''


def typed_module(content: Content) -> str:
    """The source of a module with a `Literal` for each kind of name, and classes that use them."""
    aliases = [_alias(*each) for each in _names(checked_content(content)).items()]
    aliases.append("SlotEntry: TypeAlias = Effect | dict[str, Any]")
    classes = [
        *_subclass("Tags", "gas.OwnedTags", OwnedTags),
        "    def __contains__(self, tag: Tag) -> bool: ...",
        *_subclass("Buffer", "gas.ActionBufferComponent", gas.ActionBufferComponent),
        *_subclass("Actor", "gas.AbilitySystemComponent", gas.AbilitySystemComponent),
        "    tags: Tags",
        *_subclass("EffectHandle", "gas.EffectHandle", gas.EffectHandle),
        *_subclass("AbilityHandle", "gas.AbilityHandle", gas.AbilityHandle),
        *_subclass("World", "gas.World", gas.World),
    ]
    checked = [f"    {line}".rstrip() for line in classes[1:]]
    return "\n".join([_HEAD, *aliases, "", "if TYPE_CHECKING:", *checked, _TAIL])


def _names(content: Content) -> dict[str, Iterable[str]]:
    pack, tags = content.pack, content.tags
    return {
        "Attribute": (name for each in pack.attribute_sets.values() for name in each.attributes),
        "AttributeSet": pack.attribute_sets,
        "Tag": map(str, tags),
        "Cue": _cues(content),
        "Command": map(tags.canonical, pack.commands),
        "Effect": pack.effects,
        "Ability": pack.abilities,
        "Kind": pack.actors,
        "Clock": ["world", *pack.clocks],
        "PriorityList": pack.priority_lists,
        "HostFunction": pack.host,
    }


def _cues(content: Content) -> Iterator[str]:
    """The tags that are played as cues, with their parents, whose handlers take them too."""
    for path, usage in content.usage.items():
        if "magnitude" not in path and ("cue" in path[2:] or "cues" in path[2:]):
            for ref in usage.reads:
                if ref.name == "*":  # A formula chooses it.
                    yield from map(str, content.tags)
                elif ref.name in content.tags:
                    yield from content.tags.lineage[content.tags.canonical(ref.name)]


def _alias(name: str, values: Iterable[str]) -> str:
    names = sorted(set(map(str, values))) or ["(the pack has none)"]
    lines = [f"    {each!r}," for each in names]
    return "\n".join([f"{name}: TypeAlias = Literal[", *lines, "]"])


def _property(owner: str, name: str, getter: Callable[..., object]) -> list[str]:
    written = inspect.signature(getter).return_annotation
    kind = _qualified(written, _RESULTS)
    if names := _PROPERTIES.get(f"{owner}.{name}"):
        kind = re.sub(r"\bstr\b", names, kind, count=1)
    narrowed = names or _is_narrowed(written)
    return ["    @property", f"    def {name}(self) -> {kind}: ..."] if narrowed else []


def _is_narrowed(result: str) -> bool:
    return not _RESULTS.keys().isdisjoint(_IDENTIFIER.findall(result))


def _subclass(name: str, base: str, real: type) -> Iterator[str]:
    """A class with each member of `real` that takes a name, or gives one or a narrowed type."""
    yield from ("", f"class {name}({base}):")
    for method_name, method in inspect.getmembers(real, inspect.isfunction):
        is_public = not method_name.startswith("_") or method_name in ("__getitem__", "__iter__")
        if is_public and method_name != "explain" and (line := _method(method_name, method)):
            yield f"    {line}"
    for field, each in inspect.getmembers(real, lambda each: isinstance(each, property)):
        if not field.startswith("_"):
            yield from _property(name, field, each.fget)


def _method(name: str, method: Callable[..., object]) -> str | None:
    signature = inspect.signature(method)
    returns = _qualified(signature.return_annotation, _RESULTS)
    narrowed, parts = _is_narrowed(signature.return_annotation), ["self"]
    for each in list(signature.parameters.values())[1:]:
        kind = _qualified(each.annotation, _ARGUMENTS)
        if names := _PARAMETERS.get(f"{name}.{each.name}") or _PARAMETERS.get(each.name):
            kind, count = re.subn(r"\bstr\b", names, kind, count=1)
            narrowed |= bool(count)
        if each.kind is each.KEYWORD_ONLY and not any(part[0] == "*" for part in parts):
            parts.append("*")
        star = "*" if each.kind is each.VAR_POSITIONAL else ""
        parts.append(f"{star}{each.name}: {kind}{'' if each.default is each.empty else ' = ...'}")
    return f"def {name}({', '.join(parts)}) -> {returns}: ..." if narrowed else None


def _qualified(annotation: str, names: Mapping[str, str]) -> str:
    """An annotation of the library's, with the names that the module has for its classes."""

    def known_as(match: re.Match[str]) -> str:
        name = match[0]
        return name if name in _NAMED_TYPES else names.get(name, f"gas.{name}")

    return _IDENTIFIER.sub(known_as, annotation)
