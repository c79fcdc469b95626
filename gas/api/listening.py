"""The `on_*` methods, which an actor and the world share."""

from __future__ import annotations

from collections.abc import Callable

from gas.engine.actions.records import CommandChange, MontageChange
from gas.engine.actors.actor import Actor
from gas.engine.core.kernel import Kernel
from gas.engine.listeners import records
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
from gas.engine.listeners.subscriptions import Handler, Subscription
from gas.errors import GasError, unknown


class Listening:
    """On an actor these hear that actor. On the world they hear every actor.

    With `causes=True`, each record's `cause` names the ability and the effect behind it.
    """

    __slots__ = ()
    _kernel: Kernel

    def _listen(
        self,
        topics: int,
        listener: Handler,
        accepts: Handler | None = None,
        subject: str | None = None,
        causes: bool = False,
    ) -> Subscription:
        actor = self if isinstance(self, Actor) else None
        topics |= records.CAUSES if causes else 0
        return self._kernel.dispatcher.listen(actor, topics, listener, subject, accepts)

    def on_attribute(
        self, name: str, listener: Callable[[AttributeChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear each change of an attribute's current value."""
        rules = self._kernel.rules
        # Any set will do, since an actor can be given one later.
        sets = [each.attributes for each in rules.pack.attribute_sets.values()]
        found = [each[name] for each in sets if isinstance(name, str) and name in each]
        if not found:
            raise GasError(unknown("attribute", name, {each: 0 for one in sets for each in one}))
        if all(events := [getattr(each, "meta", None) for each in found]):
            raise GasError(f"{name} is meta, so it never changes; use on_event({events[0]!r})")
        return self._listen(records.ATTRIBUTES, listener, subject=name, causes=causes)

    def on_tag(
        self, tag: str, listener: Callable[[TagChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear a tag being gained or lost."""
        tag = self._kernel.rules.tags.canonical(tag)
        return self._listen(
            records.TAGS,
            listener,
            lambda change: not (change.old and change.new),
            tag,
            causes=causes,
        )

    def on_tag_count(
        self, tag: str, listener: Callable[[TagChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear each change of a tag's count."""
        tag = self._kernel.rules.tags.canonical(tag)
        return self._listen(records.TAGS, listener, subject=tag, causes=causes)

    def on_event(
        self, tag: str, listener: Callable[[GameplayEvent], object], *, causes: bool = False
    ) -> Subscription:
        """Hear events with this tag or one below it, unless a trigger cancelled them."""
        kernel = self._kernel
        if isinstance(tag, str) and tag.startswith("Gas.") and tag not in kernel.rules.tags:
            raise GasError(
                "hear built-in events with on_effect, on_ability, on_attribute or on_tag"
            )
        tag = kernel.rules.tags.canonical(tag)
        return self._listen(
            records.EVENTS, listener, lambda event: not event.cancelled, tag, causes=causes
        )

    def on_effect(
        self, listener: Callable[[EffectChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear effects being applied, stacked, retimed, inhibited, resumed, ticked and ended."""
        return self._listen(records.EFFECTS, listener, causes=causes)

    def on_ability(
        self, listener: Callable[[AbilityChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear abilities being granted, revoked, activated, committed, targeting and ended."""
        return self._listen(records.ABILITIES, listener, causes=causes)

    def on_cooldown(
        self, listener: Callable[[CooldownChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear cooldowns being started, recharged, retimed and ready."""
        return self._listen(records.COOLDOWNS, listener, causes=causes)

    def on_command(
        self, listener: Callable[[CommandChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear commands being pressed, recognised, stored and refused, and each one's outcome."""
        return self._listen(
            records.ACTIONS, listener, lambda each: type(each) is CommandChange, causes=causes
        )

    def on_montage(
        self, listener: Callable[[MontageChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear windows opening and closing, notifies, and sections being entered."""
        return self._listen(
            records.ACTIONS, listener, lambda each: type(each) is MontageChange, causes=causes
        )

    def on_actor(
        self, listener: Callable[[ActorChange], object], *, causes: bool = False
    ) -> Subscription:
        """Hear actors being spawned and despawned, and their clocks changing rate."""
        return self._listen(records.ACTORS, listener, causes=causes)

    def on_refusal(
        self, listener: Callable[[Refused], object], *, causes: bool = False
    ) -> Subscription:
        """Hear effects and abilities being refused."""
        return self._listen(records.REFUSALS, listener, causes=causes)

    def on_record(
        self, listener: Callable[[Record], object], *, causes: bool = False
    ) -> Subscription:
        """Hear everything that a trace would record."""
        return self._listen(records.EVERYTHING, listener, causes=causes)
