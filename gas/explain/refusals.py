"""Explaining a refusal: each reason, with the tags and attributes behind it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, cast

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.core.results import Reason
from gas.engine.formula.usage import Ref, Whose
from gas.engine.tooling import kernel_of, values_of
from gas.explain.attributes import explain_attribute
from gas.explain.stats import StatExplanation
from gas.explain.tags import explain_tag
from gas.explain.wording import Explanation, Wording, indented

if TYPE_CHECKING:
    from gas.api import AbilitySystemComponent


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


def _depends_on(actor: Actor, name: str, reason: Reason) -> list[Ref]:
    """The attributes and tags behind a reason. Of a list of tags, only those in the way count."""
    about: Whose = "target" if reason.startswith("target") else "owner"
    if reason == "cost":
        return [Ref("attribute", reason.attribute, about)] if reason.fields else []
    if reason.fields.get("tags") and reason != "not_granted":
        return [Ref("tag", tag, about) for tag in reason.tags]
    usage = cast("AbilitySystemComponent", actor).world.content.usage
    places = [(section, name, reason.kind) for section in ("abilities", "effects")]
    reads = {each for place in places if place in usage for each in usage[place].reads}
    return sorted(each for each in reads if each.whose)


def _causes(reads: list[Ref], parties: Mapping[str | None, Actor | None]) -> Iterator[Explanation]:
    """What belongs to a party that is not known is left out."""
    found = ((each.kind, each.name, parties.get(each.whose)) for each in reads)
    for kind, name, party in dict.fromkeys(found):
        if party and kind == "attribute" and name in values_of(party):
            yield explain_attribute(party, name)
        elif party and kind == "tag" and name in kernel_of(party).rules.tags:
            yield explain_tag(party, name)


def explain_refusal(
    actor: Actor, name: str, reasons: Sequence[Reason], source: Actor | None, target: Actor | None
) -> RefusalExplanation:
    parties: dict[str | None, Actor | None] = {"owner": actor, "source": source, "target": target}
    obstacles = (
        Obstacle(each, tuple(_causes(_depends_on(actor, name, each), parties))) for each in reasons
    )
    return RefusalExplanation(actor, name, tuple(obstacles))
