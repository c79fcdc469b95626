"""The text that goes with a failure: the trace, and explanations of what was involved."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping

from gas.engine.actors.actor import Actor
from gas.errors import printable
from gas.explain import explain, timeline
from gas.testing.fight import Fight

RECENT = 20  # records shown with a failure


def indented(text: str) -> str:
    return textwrap.indent(text, "  ")


def trace_section(fight: Fight, actors: Mapping[str, Actor], last: int | None) -> list[str]:
    """The `last` records (None for all), with actors going by the test's names for them."""
    if last == 0 or not fight.log:
        return []
    skipped = 0 if last is None else max(len(fight.log) - last, 0)
    note = f", after {skipped:,} earlier records" if skipped else ""
    names = {actor.id: name for name, actor in reversed(list(actors.items()))}
    heading = printable(f"Trace (seed {fight.seed}{note}):")
    return [heading, indented(timeline(fight.log[skipped:], names))]


def explanations(subjects: Iterable[tuple[Actor, str]]) -> list[str]:
    """Explain each attribute or tag of an actor, once."""
    return [str(explain(actor, name)) for actor, name in dict.fromkeys(subjects)]
