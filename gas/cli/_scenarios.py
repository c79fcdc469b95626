"""Finding a scenario or a simulation by name, among the packs under a path."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from gas.errors import ContentError, GasError, shown, unknown

if TYPE_CHECKING:
    from gas.loading import Content
    from gas.loading.content import OwnTasks
    from gas.testing.discovery import FoundPack


def packs_by_name(
    path: Path, tasks: OwnTasks, names_in: Callable[[FoundPack], Iterable[str]]
) -> dict[str, list[FoundPack]]:
    from gas.testing import find_packs

    packs: dict[str, list[FoundPack]] = {}
    for pack in find_packs(path, tasks):
        if pack.problems:
            raise ContentError(pack.problems)
        for name in names_in(pack):
            packs.setdefault(name, []).append(pack)
    if not packs:
        raise GasError(f"no scenario in {shown(str(path))}; write one as [scenarios.NAME]")
    return packs


def content_with(packs: Mapping[str, list[FoundPack]], kind: str, name: str) -> Content:
    if name not in packs:
        raise GasError(unknown(kind, name, packs))
    found, *others = packs[name]
    if others:
        places = ", ".join(str(each.path) for each in packs[name])
        raise GasError(f"several packs have {shown(name)}; name one of {places}")
    assert found.content
    return found.content
