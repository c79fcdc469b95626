"""Explaining a refusal: each reason, with the tags and attributes behind it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.core.results import Reason
from gas.explain.attributes import explain_attribute
from gas.explain.stats import StatExplanation
from gas.explain.tags import explain_tag
from gas.explain.wording import Explanation, Wording, indented

_CONDITIONS = {
    "requires": "owner",
    "blocked_by": "owner",
    "interrupted_by": "owner",
    "ends_when": "owner",
    "if": "owner",
    "target_requires": "target",
    "target_blocked_by": "target",
}
"""The reasons whose detail is a written condition, and whose tags a plain list of tags tests."""

_ATTRIBUTE = re.compile(r"\b(\w+)\.(\w+)")
_HAS = re.compile(r"""\(\s*(\w+)\s*,\s*['"]([^'"]+)['"]""")


@frozen
class Obstacle:
    """One reason, and what it depends on."""

    reason: Reason
    causes: tuple[Explanation, ...]


@frozen(repr=False)
class RefusalExplanation(Explanation):
    """Why an ability or an effect is refused. With no obstacles, it is not."""

    actor: Actor
    name: str
    obstacles: tuple[Obstacle, ...]
    stats: tuple[StatExplanation, ...] = ()  # the numbers that an ability would use

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return tuple(each.reason for each in self.obstacles)

    def lines(self, say: Wording) -> Iterator[str]:
        if self.obstacles:
            yield f"{self.name} is refused for {say(self.actor)}"
        else:
            yield f"{say(self.actor)} can activate {self.name}"
        for obstacle in self.obstacles:
            yield f"  {say.reasons([obstacle.reason])}"
            for cause in obstacle.causes:
                yield from indented(indented(cause.lines(say)))
        for each in self.stats if any(each.modifiers for each in self.stats) else ():
            yield from each.lines(say)


def _causes(reason: Reason, parties: Mapping[str, Actor | None], actor: Actor) -> list[Explanation]:
    """The detail of a reason names what it read. A party that is not known is left out."""
    registry, detail = actor._kernel.rules.tags, reason.detail
    attributes, tags = [], []
    if reason == "cost":
        attributes = [("owner", name) for name in re.findall(r"(\w+),", detail)]
    elif reason == "cooldown":
        tags = [("owner", detail.removeprefix(f"{actor} has "))]
    elif about := _CONDITIONS.get(reason.kind):
        attributes = _ATTRIBUTE.findall(detail)
        tags = _HAS.findall(detail) + [(about, each.strip()) for each in re.split("[(),]", detail)]
    causes: list[Explanation] = []
    for party, name in dict.fromkeys((parties.get(word), name) for word, name in attributes):
        if party is not None and name in party._values:
            causes.append(explain_attribute(party, name))
    for party, name in dict.fromkeys((parties.get(word), name) for word, name in tags):
        if party is None or name not in registry:
            continue
        # Of a plain list of tags, only those that are in the way matter.
        if "(" in detail or (name in party.tags) != reason.endswith(("requires", "if")):
            causes.append(explain_tag(party, name))
    return causes


def explain_refusal(
    actor: Actor, name: str, reasons: Sequence[Reason], source: Actor | None, target: Actor | None
) -> RefusalExplanation:
    parties = {"owner": actor, "source": source, "target": target}
    obstacles = (Obstacle(each, tuple(_causes(each, parties, actor))) for each in reasons)
    return RefusalExplanation(actor, name, tuple(obstacles))
