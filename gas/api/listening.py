"""The `on_*` methods, which an actor and the world share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gas.engine.actions.records import CommandChange, MontageChange
from gas.engine.actors.actor import Actor
from gas.engine.core.kernel import Kernel
from gas.engine.listeners import records
from gas.engine.listeners.dispatcher import Filter, Subscription
from gas.engine.listeners.records import (
    AbilityChange,
    ActorChange,
    AttributeChange,
    CooldownChange,
    EffectChange,
    GameplayEvent,
    Record,
    Refused,
    TagChange,
)
from gas.errors import GasError, unknown


class Listening:
    """On an actor these hear that actor. On the world they hear every actor."""

    __slots__ = ()
    _kernel: Kernel

    def _listen(
        self,
        topics: int,
        listener: Callable[[Any], object],
        accepts: Filter | None = None,
        about: Filter | None = None,
    ) -> Subscription:
        actor = self if isinstance(self, Actor) else None
        return self._kernel.dispatcher.listen(actor, topics, listener, about, accepts)

    def on_attribute(
        self, name: str, listener: Callable[[AttributeChange], object]
    ) -> Subscription:
        """Hear each change of an attribute's current value."""
        kinds = [self._kind] if isinstance(self, Actor) else self._kernel.rules.actors.values()
        known = list(dict.fromkeys(each for kind in kinds for each in kind.layout.attributes))
        if name not in known:
            raise GasError(unknown("attribute", name, known))
        rules = [kind.layout.attributes[name] for kind in kinds if name in kind.layout.attributes]
        if all(rule.meta for rule in rules):
            raise GasError(f"{name} is meta, so it never changes; use on_event({rules[0].meta!r})")
        return self._listen(records.ATTRIBUTES, listener, about=name.__eq__)

    def on_tag(self, tag: str, listener: Callable[[TagChange], object]) -> Subscription:
        """Hear a tag being gained or lost."""
        tag = self._kernel.rules.tags.canonical(tag)
        return self._listen(
            records.TAGS, listener, lambda change: not (change.old and change.new), tag.__eq__
        )

    def on_tag_count(self, tag: str, listener: Callable[[TagChange], object]) -> Subscription:
        """Hear each change of a tag's count."""
        tag = self._kernel.rules.tags.canonical(tag)
        return self._listen(records.TAGS, listener, about=tag.__eq__)

    def on_event(self, tag: str, listener: Callable[[GameplayEvent], object]) -> Subscription:
        """Hear events with this tag or one below it, unless a trigger cancelled them."""
        kernel = self._kernel
        if isinstance(tag, str) and tag.startswith("Gas.") and tag not in kernel.rules.tags:
            raise GasError(
                "hear built-in events with on_effect, on_ability, on_attribute or on_tag"
            )
        tag = kernel.rules.tags.canonical(tag)
        return self._listen(
            records.EVENTS,
            listener,
            lambda event: not event.cancelled,
            lambda emitted: tag in kernel.rules.tags.lineage[emitted],
        )

    def on_effect(self, listener: Callable[[EffectChange], object]) -> Subscription:
        """Hear effects being applied, stacked, retimed, inhibited, resumed, ticked and ended."""
        return self._listen(records.EFFECTS, listener)

    def on_ability(self, listener: Callable[[AbilityChange], object]) -> Subscription:
        """Hear abilities being granted, revoked, activated, committed, targeting and ended."""
        return self._listen(records.ABILITIES, listener)

    def on_cooldown(self, listener: Callable[[CooldownChange], object]) -> Subscription:
        """Hear cooldowns being started, recharged, retimed and ready."""
        return self._listen(records.COOLDOWNS, listener)

    def on_command(self, listener: Callable[[CommandChange], object]) -> Subscription:
        """Hear commands being pressed, recognised, stored and refused, and each one's outcome."""
        return self._listen(records.ACTIONS, listener, lambda each: type(each) is CommandChange)

    def on_montage(self, listener: Callable[[MontageChange], object]) -> Subscription:
        """Hear windows opening and closing, notifies, and sections being entered."""
        return self._listen(records.ACTIONS, listener, lambda each: type(each) is MontageChange)

    def on_actor(self, listener: Callable[[ActorChange], object]) -> Subscription:
        """Hear actors being spawned and despawned, and their clocks changing rate."""
        return self._listen(records.ACTORS, listener)

    def on_refusal(self, listener: Callable[[Refused], object]) -> Subscription:
        """Hear effects and abilities being refused."""
        return self._listen(records.REFUSALS, listener)

    def on_record(self, listener: Callable[[Record], object]) -> Subscription:
        """Hear everything that a trace would record."""
        return self._listen(records.EVERYTHING, listener)
