"""The action buffer: presses that wait, each for its TTL, until they can start."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from gas.engine.abilities import activation
from gas.engine.actions import recognition, sequences
from gas.engine.actions.press import Press, unlisted
from gas.engine.actions.routes import current_action, follow, moveset_of
from gas.engine.actions.rules import CommandRule
from gas.engine.actions.sequences import REMEMBERED
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import watch
from gas.engine.core.fields import (
    OwnReading,
    Tag,
    Values,
    WorldReading,
    saved,
    stateful,
)
from gas.engine.core.instance import BUFFER, ENDED, Instance
from gas.engine.core.journal import put
from gas.engine.core.kernel import Kernel
from gas.engine.core.operations import Arg, operation, optional, several
from gas.engine.core.phases import READY
from gas.engine.core.results import DESPAWNED, Reason
from gas.engine.events.emitting import announce, propose
from gas.engine.formula.changes import ANY_CHANGE
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import FRAME

_CANCELLED: Final = (Reason("cancelled", "a trigger cancelled it"),)


class HeldButton(NamedTuple):
    """A button that is down, and whose meaning changes when the actor is mirrored."""

    button: Tag
    command: Tag  # what it now stands for
    target: Actor
    params: Values


@stateful()
class Buffer(Instance):
    """Made on an actor's first press. It is due only when something has changed for a press."""

    presses: tuple[Press, ...] = saved((), visible_to="owner")  # oldest first
    # The commands that a sequence may need, with their times.
    recent: tuple[tuple[Tag, OwnReading], ...] = saved((), visible_to="owner", most=REMEMBERED)
    recent_world: tuple[WorldReading, ...] = saved((), visible_to="owner", most=REMEMBERED)
    held: tuple[HeldButton, ...] = saved((), visible_to="owner")
    stirred: bool = saved(False, visible_to="owner")
    retry_at: WorldReading | None = saved(None, visible_to="owner")

    def read_conditions(self) -> None:
        self.hook_up()

    def timers(self) -> Iterator[Instance]:
        yield self
        yield from self.presses

    def next_due(self) -> tuple[str | None, int | None, int]:
        return WORLD, self.owner._kernel.now if self.stirred else self.retry_at, BUFFER

    def add(self, press: Press) -> None:
        press.buffer = self
        press.begin(self.owner)
        self.owner._kernel.log.append((self, "presses", self.presses))
        self.presses += (press,)

    def wake(self) -> None:
        if (self.presses or self.held) and not self.stirred:
            kernel = self.owner._kernel
            put(kernel.log, self, "stirred", True)
            self.arm(WORLD, kernel.now, BUFFER)

    def retry_next_frame(self) -> None:
        """Neither time nor a bystander wakes it, so a condition on those is asked on a timer."""
        kernel = self.owner._kernel
        put(kernel.log, self, "retry_at", (kernel.now // FRAME + 1) * FRAME)
        self.reschedule()

    def hook_up(self) -> None:
        """Be woken by any change to the actor, or to those that its commands are aimed at."""
        if self.held:
            watch(self, self.owner, ANY_CHANGE)
        for press in self.presses:
            if press.stored:
                watch(self, self.owner, ANY_CHANGE)
                watch(self, press.target, ANY_CHANGE)

    def _calm(self) -> None:
        kernel = self.owner._kernel
        put(kernel.log, self, "stirred", False)
        if self.retry_at is not None:
            put(kernel.log, self, "retry_at", None)
        if self.due is not None:
            kernel.schedule.cancel(self)

    def fire(self) -> None:
        if self.held:
            self.follow_mirror()
        self._calm()
        self.try_presses()

    def try_presses(self) -> None:
        """Start the first command, in the policy's order, that can start."""
        owner, presses = self.owner, self.presses
        if len(presses) > 1:
            order = moveset_of(owner).order
            presses = tuple(sorted(presses, key=lambda it: (it.lingers, order(it) if order else 0)))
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

    def follow_mirror(self) -> None:
        """After a side switch, each held button starts afresh as the command that it now is."""
        owner, moveset = self.owner, moveset_of(self.owner)
        for held in self.held:
            button = moveset.commands.get(held.button)  # A patch may have removed it.
            if button is None or (rule := _as_mirrored(owner, button)).tag == held.command:
                continue
            self.note_held(held.button, held._replace(command=rule.tag))
            before = [it for it in self.presses if held.button in it.buttons and not it.released]
            new = unlisted(owner, rule, held.target, held.params) if rule.is_held() else None
            if new:
                new.buttons = (held.button,)
                self.add(new)
                new.report("pressed")
                recognition.carry_charges(new)
            for press in before:
                if press.state and (press.repeats or not press.stored):
                    press.finish("replaced")
            if new:
                recognition.resume_holding(new)

    def note_held(self, button: str, held: HeldButton | None) -> None:
        others = [each for each in self.held if each.button != button]
        put(self.owner._kernel.log, self, "held", (*others, held) if held else tuple(others))
        self.hook_up()

    def fail(self) -> None:
        self._calm()
        put(self.owner._kernel.log, self, "held", ())
        for press in self.presses:
            if press.stored:
                press.fail()

    def make_room(self, rule: CommandRule) -> None:
        for press in self.presses:
            if press.stored and press.rule is rule and rule.replace:
                press.finish("replaced")
        stored = [press for press in self.presses if press.stored]
        if len(stored) >= moveset_of(self.owner).capacity:
            stored[0].finish("overflowed")

    @operation("flush", actor=Arg.BUFFER, commands=optional(several(Arg.TAG)))
    def flush(self, tags: tuple[str, ...] | None) -> int:
        """Drop the commands with these tags, or all. Returns how many there were."""

        def picked(tag: str) -> bool:
            lineage = self.owner._kernel.rules.tags.lineage[tag]
            return tags is None or any(each in lineage for each in tags)

        dropped = [press for press in self.presses if picked(press.rule.tag)]
        for press in dropped:
            press.finish("flushed")
        if self.recent:
            sequences.keep_only(
                self, [it for it in sequences.remembered(self) if not picked(it[0])]
            )
        for held in self.held:
            if picked(held.command):
                self.note_held(held.button, None)
        return len(dropped)

    def shut_down(self) -> None:
        self.flush(None)
        self.retire()
        put(self.owner._kernel.log, self.owner, "_buffer", None)

    def __repr__(self) -> str:
        return f"the action buffer of {self.owner}"


def _as_mirrored(owner: Actor, rule: CommandRule) -> CommandRule:
    moveset = moveset_of(owner)
    mirrored = rule.mirror and moveset.mirrored and moveset.mirrored(owner)
    return moveset.commands[rule.mirror] if mirrored and rule.mirror else rule


def _new_buffer(owner: Actor) -> Buffer:
    buffer = Buffer()
    buffer.presses = buffer.recent = buffer.recent_world = buffer.held = ()
    buffer.stirred, buffer.retry_at = False, None
    buffer.begin(owner)
    put(owner._kernel.log, owner, "_buffer", buffer)
    return buffer


@operation("press", actor=Arg.ACTOR, command=Arg.COMMAND, target=Arg.ACTOR, params=Arg.PARAMS)
def press(owner: Actor, rule: CommandRule, target: Actor, params: Values) -> Press:
    kernel, new = owner._kernel, unlisted(owner, rule, target, params)
    if not owner._alive:
        new.owner, new.id, new.state = owner, 0, ENDED
        new.outcome, new.reasons = "rejected", (DESPAWNED,)
        return new
    buffer = owner._buffer or _new_buffer(owner)
    if buffer.held:
        buffer.follow_mirror()
    buffer.add(new)
    new.become(_as_mirrored(owner, rule) if rule.mirror else rule)
    if owner._subscribed_topics:
        new.report("pressed")
    if event := kernel.rules.commands[new.rule.tag].pressed:
        fields = {"command": new.rule.tag, "aimed_at": target}
        if propose(event, owner, owner, fields, event.tags):
            announce(event, owner, owner, fields)
        elif new.state:
            new.finish("rejected", _CANCELLED)
    if new.state:
        if rule.follows_mirror:
            buffer.note_held(rule.tag, HeldButton(rule.tag, new.rule.tag, target, params))
        if len(buffer.presses) > 1 and moveset_of(owner).shares_charges:
            recognition.carry_charges(new)
    if new.state and not (new.rule.becomes or buffer.stirred or kernel.woken) and _is_turn(kernel):
        if new.admit():  # It most often starts at once, and then needs no timer.
            buffer.try_presses()
            if new.state:
                new.reschedule()
        return new
    if new.state:
        recognition.offer(new)
    _try_now(buffer)
    return new


@operation(
    "release", actor=Arg.ACTOR, command=Arg.TAG, target=optional(Arg.ACTOR), params=Arg.PARAMS
)
def release(owner: Actor, button: str, target: Actor | None, params: Values) -> None:
    """A button has come up. It may bring a newer target and params than its press did."""
    buffer = owner._buffer
    if buffer and buffer.held:
        buffer.follow_mirror()
        buffer.note_held(button, None)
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


def _is_turn(kernel: Kernel) -> bool:
    """Between ticks nothing else is due, so the buffer's turn is part of the game's own call."""
    return kernel.phase is READY and not kernel.depth


def _try_now(buffer: Buffer) -> None:
    kernel = buffer.owner._kernel
    if _is_turn(kernel):
        kernel.react()
        if buffer.stirred and buffer.state:
            buffer.fire()
