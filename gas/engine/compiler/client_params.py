"""Compiling `from_client`: the params that a client may send to an ability or a command."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from gas.definitions.abilities import ClientChoice, FromClient
from gas.engine.abilities.client_params import ClientParam
from gas.engine.compiler.build import Build
from gas.engine.compiler.writer import names_of
from gas.engine.core.rules import Signature
from gas.errors import Path

_USABLE_AS = {
    "number": ("number", "boolean"),
    "boolean": ("boolean", "number"),
    "actor": ("actor", "boolean"),
    "whole number": ("number", "boolean"),
    "tag": ("tag",),
    "effect": ("tag",),
    "ability": ("tag",),
}


def client_params(build: Build, path: Path, written: FromClient) -> dict[str, ClientParam]:
    params = {name: _param(build, (*path, "from_client", name), written[name]) for name in written}
    return {name: each for name, each in params.items() if each}


def _param(
    build: Build, path: Path, limit: Sequence[float] | str | ClientChoice
) -> ClientParam | None:
    if isinstance(limit, str):
        return ClientParam("actor" if limit == "actor" else "boolean")
    if not isinstance(limit, ClientChoice):
        return _range(build, path, "number", limit)
    given = (limit.tag, limit.effect, limit.ability, limit.whole)
    if sum(each is not None for each in given) != 1:
        build.conflict(path, "give one of `tag`, `effect`, `ability` and `whole`")
    elif limit.tag is not None:
        return ClientParam("tag", tag=build.tag((*path, "tag"), limit.tag) or "")
    elif limit.effect is not None:
        return ClientParam("effect", picker=build.picker("effect", (*path, "effect"), limit.effect))
    elif limit.ability is not None:
        picker = build.picker("ability", (*path, "ability"), limit.ability)
        return ClientParam("ability", picker=picker)
    elif limit.whole is not None:
        return _range(build, (*path, "whole"), "whole number", limit.whole)
    return None


def _range(
    build: Build, path: Path, kind: Literal["number", "whole number"], ends: Sequence[float]
) -> ClientParam | None:
    if len(ends) != 2:
        build.report(path, f"a range is two numbers, [low, high], but this has {len(ends)}")
    elif ends[0] > ends[1]:
        build.report(path, f"the low end comes first; write [{ends[1]:g}, {ends[0]:g}]")
    else:
        return ClientParam(kind, ends[0], ends[1])
    return None


def check_client_params(
    build: Build, path: Path, params: Mapping[str, ClientParam], signatures: Sequence[Signature]
) -> None:
    """Report an entry that no signature has, or that formulas use as another kind of value."""
    known = list(dict.fromkeys(name for each in signatures for name in names_of(each)))
    for name, param in params.items():
        at = (*path, "from_client", name)
        if name not in known and name != "held":
            advice = "declare it in the ability's `params` or `vars`"
            build.conflict(at, build.catalog.unknown("param", name, known, advice))
        for used_as in dict.fromkeys(each.types.get(name, "any") for each in signatures):
            if used_as != "any" and used_as not in _USABLE_AS[param.kind]:
                allowed = "abilities" if param.kind == "ability" else f"{param.kind}s"
                build.conflict(at, f"this allows {allowed}, but formulas use it as {used_as}")
