"""Compiling `from_client`: the params that a client may send to an ability or a command."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gas.definitions.abilities import ClientTag, FromClient
from gas.engine.abilities.client_params import ClientParam
from gas.engine.compiler.build import Build
from gas.engine.compiler.writer import names_of
from gas.engine.core.rules import Signature
from gas.errors import Path

_USABLE_AS = {
    "number": ("number", "boolean"),
    "boolean": ("boolean", "number"),
    "actor": ("actor", "boolean"),
    "tag": ("tag",),
}


def client_params(build: Build, path: Path, written: FromClient) -> dict[str, ClientParam]:
    params = {}
    for name, limit in written.items():
        at = (*path, "from_client", name)
        if isinstance(limit, ClientTag):
            params[name] = ClientParam("tag", tag=build.tag((*at, "tag"), limit.tag) or "")
        elif isinstance(limit, str):
            params[name] = ClientParam("actor" if limit == "actor" else "boolean")
        elif len(limit) != 2:
            build.report(at, f"a range is two numbers, [low, high], but this has {len(limit)}")
        elif limit[0] > limit[1]:
            build.report(at, f"the low end comes first; write [{limit[1]:g}, {limit[0]:g}]")
        else:
            params[name] = ClientParam("number", limit[0], limit[1])
    return params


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
                build.conflict(at, f"this allows {param.kind}s, but formulas use it as {used_as}")
