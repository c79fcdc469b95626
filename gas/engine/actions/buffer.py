"""The action buffer: presses that wait, each for its TTL, until they can start."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from gas.engine.abilities import activation
from gas.engine.actions import recognition
from gas.engine.actions.records import CommandChange
from gas.engine.actions.routes import accepted, current_action, follow
from gas.engine.actions.rules import CommandRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import watch
from gas.engine.core.fields import (
    Length,
    OwnReading,
    Reading,
    Tag,
    Values,
    derived,
    saved,
    stateful,
)
from gas.engine.core.instance import BUFFER, ENDED, EXPIRY, Instance
from gas.engine.core.journal import EMPTY, put, without
from gas.engine.core.results import DESPAWNED, Reason
from gas.engine.events.emitting import announce, propose
from gas.engine.formula.changes import ANY_CHANGE
from gas.engine.listeners.records import ACTIONS
from gas.engine.time.clocks import WORLD, reading
from gas.engine.time.flicks import SECOND, to_flicks

_UNROUTED: Final = (Reason("route", "the moveset has none for this command"),)
_UNACCEPTED: Final = (Reason("accepts", "no window that accepts it is open"),)
_CANCELLED: Final = (Reason("cancelled", "a trigger cancelled it"),)
_FAILED: Final = (Reason("error", "the rules raised an error"),)


@stateful()
class Press(Instance):
    """One press, from the button going down until its outcome."""

    rule: CommandRule = saved(key="command", visible_to="owner")  # as recognised so far
    buttons: tuple[Tag, ...] = saved((), visible_to="owner")  # the commands that the game pressed
    target: Actor = saved(visible_to="owner")
    params: Values = saved(EMPTY, visible_to="owner")
    pressed: OwnReading = saved(visible_to="owner")
    let_go: OwnReading | None = saved(None, visible_to="owner")
    decide_at: OwnReading | None = saved(None, visible_to="owner")  # for recognition's next look
    stored: bool = saved(visible_to="owner")  # False while it could still become another command
    ends: Reading = saved(visible_to="owner")
    ttl: Length = saved(visible_to="owner")
    outcome: str | None = derived(None)
    reasons: tuple[Reason, ...] = saved((), visible_to="owner")

    @property
    def released(self) -> bool:
        return self.let_go is not None

    @property
    def repeats(self) -> bool:
        return self.rule.repeat and self.let_go is None

    @property
    def lingers(self) -> bool:
        """Whether it is past its TTL, and kept only because its button is down."""
        return self.repeats and self.stored and self.ends <= reading(self.owner, self.rule.clock)

    def held(self) -> float:
        until = reading(self.owner, None) if self.let_go is None else self.let_go
        return (until - self.pressed) / SECOND

    def become(self, rule: CommandRule) -> None:
        """Be another command, whose TTL starts now."""
        owner = self.owner
        log, ttl = owner._kernel.log, max(to_flicks(rule.ttl(owner)), 0)
        put(log, self, "rule", rule)
        put(log, self, "ttl", ttl)
        put(log, self, "ends", reading(owner, rule.clock) + ttl)

    def next_due(self) -> tuple[str | None, int | None, int]:
        if self.stored:
            return self.rule.clock, None if self.repeats else self.ends, EXPIRY
        return None, self.decide_at, BUFFER

    def fire(self) -> None:
        if self.stored:
            self.finish("expired")
        else:
            recognition.decide(self)

    def fail(self) -> None:
        self.finish("rejected", _FAILED)

    def store(self) -> None:
        """Enter the buffer, as the command that it now is."""
        rule, owner = self.rule, self.owner
        action, buffer = current_action(owner), owner._buffer
        if not rule.routes or (action and not accepted(rule.tag, action)):
            self.finish("rejected", _UNACCEPTED if rule.routes else _UNROUTED)
            return
        if len(buffer.presses) > 1:
            buffer.make_room(rule)
        log, now = owner._kernel.log, reading(owner, rule.clock)
        put(log, self, "stored", True)
        if self.ends <= now:  # However late it was recognised, it gets this one instant.
            put(log, self, "ends", now + 1)
        self.reschedule()
        self.report("stored")
        buffer.wake()

    def start(self, ability: str) -> None:
        fresh = not self.lingers
        self.finish("started", (), ability)
        for earlier in self.owner._buffer.presses if fresh else ():
            if earlier.stored and earlier.age < self.age and not earlier.repeats:
                earlier.finish("overtaken")
        if self.repeats:
            self._press_again()

    def _press_again(self) -> None:
        """Each press has one outcome, so another, with no TTL, stands for the held button."""
        again = _unlisted(self.owner, self.rule, self.target, self.params)
        again.buttons, again.pressed, again.stored = self.buttons, self.pressed, True
        again.ends = reading(self.owner, self.rule.clock)
        self.owner._buffer.add(again)
        again.report("pressed")
        again.report("stored")

    def come_up(self, target: Actor | None, params: dict[str, Any]) -> None:
        owner, lingered = self.owner, self.lingers
        log = owner._kernel.log
        put(log, self, "let_go", reading(owner, None))
        put(log, self, "target", target or self.target)
        put(log, self, "params", {**self.params, **params})
        if lingered:
            self.finish("expired")
        elif self.stored:
            self.reschedule()
            owner._buffer.wake()
        else:
            recognition.decide(self)

    def finish(
        self, outcome: str, reasons: tuple[Reason, ...] | None = None, ability: str | None = None
    ) -> None:
        log, buffer = self.owner._kernel.log, self.owner._buffer
        self.retire()
        log += (self, "outcome", None), (self, "reasons", self.reasons)
        self.outcome, self.reasons = outcome, self.reasons if reasons is None else reasons
        log.append((buffer, "presses", buffer.presses))
        buffer.presses = without(buffer.presses, self)
        if buffer.links and not buffer.presses:
            buffer.unlink()
        self.report(outcome, ability)

    def report(self, kind: str, ability: str | None = None) -> None:
        owner = self.owner
        if owner._subscribed_topics & ACTIONS:
            about = (kind, self.rule.tag, self.id, self.reasons, ability)
            owner._kernel.notices.append(CommandChange(owner._kernel.seconds, owner, *about))

    def __repr__(self) -> str:
        return f"{self.rule.tag} on {self.owner}"


@stateful()
class Buffer(Instance):
    """Made on an actor's first press. It is due only when something has changed for a press."""

    presses: tuple[Press, ...] = saved((), visible_to="owner")  # oldest first
    # The commands that a sequence may need, with their times.
    recent: tuple[tuple[Tag, OwnReading], ...] = saved(
        (), visible_to="owner", most=recognition.REMEMBERED
    )
    stirred: bool = saved(False, visible_to="owner")

    def read_conditions(self) -> None:
        self.hook_up()

    def timers(self) -> Iterator[Instance]:
        yield self
        yield from self.presses

    def next_due(self) -> tuple[str | None, int | None, int]:
        return WORLD, self.owner._kernel.now if self.stirred else None, BUFFER

    def add(self, press: Press) -> None:
        press.begin(self.owner)
        put(self.owner._kernel.log, self, "presses", (*self.presses, press))

    def wake(self) -> None:
        if self.presses and not self.stirred:
            kernel = self.owner._kernel
            put(kernel.log, self, "stirred", True)
            self.arm(WORLD, kernel.now, BUFFER)

    def hook_up(self) -> None:
        """Be woken by any change to the actor, or to those that its commands are aimed at."""
        for press in self.presses:
            if press.stored:
                watch(self, self.owner, ANY_CHANGE)
                watch(self, press.target, ANY_CHANGE)

    def _calm(self) -> None:
        kernel = self.owner._kernel
        put(kernel.log, self, "stirred", False)
        if self.due is not None:
            kernel.schedule.cancel(self)

    def fire(self) -> None:
        """Start the first command, in the policy's order, that can start."""
        owner, presses = self.owner, self.presses
        self._calm()
        if len(presses) > 1:
            order = owner._kind.moveset.order
            presses = tuple(sorted(presses, key=lambda it: (it.lingers, order and order(it))))
        action = current_action(owner)
        for press in presses:
            if press.stored:
                reasons = follow(press, action)
                if not reasons:
                    self.wake()
                    return
                if press.state and reasons != press.reasons:
                    put(owner._kernel.log, press, "reasons", reasons)
                    press.report("refused")
        self.hook_up()

    def fail(self) -> None:
        self._calm()
        for press in self.presses:
            if press.stored:
                press.fail()

    def make_room(self, rule: CommandRule) -> None:
        for press in self.presses:
            if press.stored and press.rule is rule and rule.replace:
                press.finish("replaced")
        stored = [press for press in self.presses if press.stored]
        if len(stored) >= self.owner._kind.moveset.capacity:
            stored[0].finish("overflowed")

    def flush(self, tags: tuple[str, ...] | None) -> int:
        """Drop the commands with these tags, or all. Returns how many there were."""

        def picked(tag: str) -> bool:
            lineage = self.owner._kernel.rules.tags.lineage[tag]
            return tags is None or any(each in lineage for each in tags)

        dropped = [press for press in self.presses if picked(press.rule.tag)]
        for press in dropped:
            press.finish("flushed")
        if self.recent:
            kept = tuple(each for each in self.recent if not picked(each[0]))
            put(self.owner._kernel.log, self, "recent", kept)
        return len(dropped)

    def shut_down(self) -> None:
        self.flush(None)
        self.retire()
        put(self.owner._kernel.log, self.owner, "_buffer", None)

    def __repr__(self) -> str:
        return f"the action buffer of {self.owner}"


def _unlisted(owner: Actor, rule: CommandRule, target: Actor, params: dict[str, Any]) -> Press:
    new = Press()
    new.rule, new.buttons, new.target, new.params = rule, (rule.tag,), target, params
    new.let_go = new.decide_at = new.outcome = None
    new.stored, new.reasons = False, ()
    new.pressed = new.ends = reading(owner, None)
    new.ttl = 0
    return new


def press(owner: Actor, rule: CommandRule, target: Actor, params: dict[str, Any]) -> Press:
    kernel, moveset, new = (
        owner._kernel,
        owner._kind.moveset,
        _unlisted(owner, rule, target, params),
    )
    if not owner._alive:
        new.owner, new.id, new.state = owner, 0, ENDED
        new.outcome, new.reasons = "rejected", (DESPAWNED,)
        return new
    buffer = owner._buffer
    if buffer is None:
        buffer = Buffer()
        buffer.presses, buffer.recent, buffer.stirred = (), (), False
        buffer.begin(owner)
        put(kernel.log, owner, "_buffer", buffer)
    buffer.add(new)
    mirrored = rule.mirror and moveset.mirrored and moveset.mirrored(owner)
    new.become(moveset.commands[rule.mirror] if mirrored else rule)
    new.report("pressed")
    if event := kernel.rules.commands[new.rule.tag].pressed:
        fields = {"command": new.rule.tag, "aimed_at": target}
        if propose(event, owner, owner, fields, event.tags):
            announce(event, owner, owner, fields)
        elif new.state:
            new.finish("rejected", _CANCELLED)
    if new.state:
        recognition.offer(new)
    _try_now(buffer)
    return new


def release(owner: Actor, button: str, target: Actor | None, params: dict[str, Any]) -> None:
    """A button has come up. It may bring a newer target and params than its press did."""
    buffer = owner._buffer
    if owner._alive and (event := owner._kernel.rules.commands[button].released):
        announce(event, owner, owner, {"command": button})
    for run in owner._runs:
        if button in run.buttons and run.state and not run.released:
            if any(wait.release for wait in run.rule.waits.values()):
                activation.aim(run, target, params)
            activation.release(run)
    for each in buffer.presses if buffer else ():
        if button in each.buttons and each.state and not each.released:
            each.come_up(target, params)
    if buffer:
        _try_now(buffer)


def _try_now(buffer: Buffer) -> None:
    """Between ticks nothing else is due, so the buffer's turn is part of the game's own call."""
    kernel = buffer.owner._kernel
    if kernel.errors is None and not kernel.depth:
        kernel.react()
        if buffer.stirred and buffer.state:
            buffer.fire()
