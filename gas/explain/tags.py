"""Explaining a tag: who grants it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import frozen

from gas.engine import tooling
from gas.engine.actions.playback import playbacks
from gas.engine.actors.actor import Actor
from gas.errors import counted
from gas.explain.effects import EffectInstance, instance_of
from gas.explain.wording import Explanation, Wording, columns


@frozen
class Grant:
    """`kind` is effect, ability, window, cooldown, actor (it spawned so) or game (`tags.add`)."""

    kind: str
    name: str
    tag: str  # the one asked about, or one below it
    count: int = 1
    instance: EffectInstance | None = None

    @property
    def off(self) -> str | None:
        """Why it grants nothing now."""
        return self.instance.off if self.instance else None

    def row(self, say: Wording) -> tuple[str, str]:
        who = f"{self.kind} {self.instance.text(say) if self.instance else self.name}"
        who = {"game": "added by the game", "actor": f"{who} starts with it"}.get(self.kind, who)
        times = f", {self.count} times" if self.count > 1 else ""
        return self.tag, who + times + (f"; off: {self.off}" if self.off else "")


@frozen(repr=False)
class TagExplanation(Explanation):
    """Whether an actor holds a tag, and through what."""

    actor: Actor
    tag: str
    count: int
    grants: tuple[Grant, ...]
    despawned: bool = False

    def lines(self, say: Wording) -> Iterator[str]:
        has = f"has {self.tag}" if self.count else f"does not have {self.tag}"
        times = f" ({counted(self.count, 'grant')})" if self.count > 1 else ""
        frozen_note = ", as when it was despawned" if self.despawned else ""
        yield f"{say(self.actor)} {has}{times}{frozen_note}"
        yield from columns([each.row(say) for each in self.grants], "  ")


def _explicit(with_parents: Sequence[str]) -> Counter[str]:
    """The tags that were written, from a list in which each is followed by its parents."""
    return Counter(with_parents) - Counter(tag.rpartition(".")[0] for tag in with_parents)


def _grants(actor: Actor) -> Iterator[Grant]:
    starting = Counter(tooling.kind_of(actor).grants)
    for tag, count in sorted(tooling.loose_tags_of(actor).items()):
        if own := min(starting[tag], count):
            yield Grant("actor", tooling.kind_of(actor).name, tag, own)
        if count > own:
            yield Grant("game", "", tag, count - own)
    for effect in tooling.effects_of(actor):
        for tag in _explicit(effect.rule.grants):
            yield Grant("effect", effect.rule.name, tag, 1, instance_of(effect))
    for run in tooling.runs_of(actor):
        for tag in _explicit(run.rule.grants):
            yield Grant("ability", run.rule.name, tag)
        for window in (each for playback in playbacks(run) for each in playback.windows):
            for tag in _explicit(window.rule.grants):
                yield Grant("window", f"{window.rule.name} of {run.rule.name}", tag)
    for cooldown in tooling.cooldowns_of(actor).values():
        if cooldown.rule.tag and cooldown.spent >= cooldown.charges:
            yield Grant("cooldown", cooldown.rule.ability, cooldown.rule.tag)


def explain_tag(actor: Actor, name: str) -> TagExplanation:
    registry = tooling.kernel_of(actor).rules.tags
    tag = registry.canonical(name)
    grants = tuple(each for each in _grants(actor) if tag in registry.lineage[each.tag])
    return TagExplanation(actor, tag, actor.tags.count(tag), grants, not tooling.is_alive(actor))
