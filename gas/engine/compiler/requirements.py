"""Compiling a requirement of an effect or ability, with the reason that it gives when unmet."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress
from typing import Final

from gas.definitions.keys import Condition
from gas.engine.compiler.writer import Writer
from gas.engine.core.results import Fields, Reason
from gas.errors import Path
from gas.tags import TagQuery

_REASONS_KEPT: Final = 64


def unmet(
    w: Writer, path: Path, key: str, written: Condition, about: str = "owner"
) -> tuple[str, str]:
    """Code for a requirement being unmet, and for the reason to give then."""
    needed = key in ("requires", "target_requires", "if")
    test = w.condition((*path, key), written, "all" if needed else "any", about)
    wording = ", ".join(map(str, written)) if isinstance(written, tuple) else str(written)
    registry = w.build.rules.tags
    is_formula = isinstance(written, bool | str) and (
        str(written) not in registry or written in w.scope.names
    )
    signs = () if is_formula else _signs(written, needed)
    found = ((registry.find(name), wanted) for name, wanted in signs)
    suspects = tuple(dict.fromkeys(each for each in found if each[0]))
    tags = tuple(str(tag) for tag, _ in suspects)
    fields: Fields = {"condition": wording, "tags": tags}
    if len(tags) < 2:
        reason = w.ref(Reason(key, wording, fields), "reason")
    else:
        reasons = w.ref(_ByTagsAtFault(Reason(key, wording, fields)), "reasons")
        counts = f"{w.scope.names[about].code}._counts"
        faults = (f"{counts}[{tag!r}] {'<=' if wanted else '>'} 0" for tag, wanted in suspects)
        reason = f"{reasons}[{', '.join(faults)}]"
    return f"not {test}" if needed else test, reason


def _signs(written: object, wanted: bool) -> Iterator[tuple[str, bool]]:
    """Each tag of a condition, and whether having it helps to meet the requirement."""
    if isinstance(written, str):
        yield written, wanted
    elif isinstance(written, TagQuery):
        yield from _signs((*written.all, *(written.any or ())), wanted)
        yield from _signs(tuple(written.none), not wanted)
    elif isinstance(written, tuple):
        for item in written:
            yield from _signs(item, wanted)


class _ByTagsAtFault(dict[tuple[bool, ...], Reason]):
    """A reason that names only the tags at fault, given whether each of its tags is."""

    def __init__(self, reason: Reason) -> None:
        self._reason = reason

    def __missing__(self, faults: tuple[bool, ...]) -> Reason:
        whole = self._reason
        tags = tuple(compress(whole.tags, faults))
        reason = Reason(whole.kind, whole.detail, {**whole.fields, "tags": tags})
        if len(self) < _REASONS_KEPT:
            self[faults] = reason
        return reason
