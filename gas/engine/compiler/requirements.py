"""Compiling a requirement of an effect or ability, with the reason that it gives when unmet."""

from __future__ import annotations

from collections.abc import Iterator

from gas.definitions.keys import Condition
from gas.engine.actors.actor import Actor
from gas.engine.compiler.writer import Writer
from gas.engine.core.helpers import helper
from gas.engine.core.results import Reason
from gas.errors import Path
from gas.tags import TagQuery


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
    reason = w.ref(Reason(key, wording, {"condition": wording, "tags": tags}), "reason")
    if len(tags) > 1:
        reason = f"with_tags_at_fault({reason}, {w.scope.names[about].code}, {suspects!r})"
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


@helper
def with_tags_at_fault(
    reason: Reason, actor: Actor, suspects: tuple[tuple[str, bool], ...]
) -> Reason:
    """The reason, naming only the tags that the actor wrongly has or lacks."""
    counts = actor._counts
    tags = tuple([tag for tag, wanted in suspects if (counts[tag] > 0) != wanted])
    return Reason(reason.kind, reason.detail, {"condition": reason.detail, "tags": tags})
