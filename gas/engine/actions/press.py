"""One press of a command, from the button going down until its outcome."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from gas.engine.actions import recognition
from gas.engine.actions.moments import Moment, moment, present
from gas.engine.actions.records import CommandChange, CommandKind, Outcome
from gas.engine.actions.routes import accepted, current_action
from gas.engine.actions.rules import CommandRule
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import (
    Length,
    OwnReading,
    Reading,
    Tag,
    Values,
    WorldReading,
    derived,
    parent,
    saved,
    stateful,
)
from gas.engine.core.instance import BUFFER, EXPIRY, Instance
from gas.engine.core.journal import EMPTY, put, without
from gas.engine.core.results import Reason
from gas.engine.listeners.records import ACTIONS
from gas.engine.time.clocks import WORLD, reading, world_time
from gas.engine.time.flicks import SECOND, to_flicks

if TYPE_CHECKING:
    from gas.engine.actions.buffer import Buffer

_UNROUTED: Final = (Reason("route", "the moveset has none for this command"),)
_UNACCEPTED: Final = (Reason("accepts", "no window that accepts it is open"),)
_FAILED: Final = (Reason("error", "the rules raised an error"),)


@stateful()
class Press(Instance):
    """Its times are kept on the actor's clock and the world's, as commands may use either."""

    rule: CommandRule = saved(key="command", visible_to="owner")  # as recognised so far
    buffer: Buffer = parent()
    buttons: tuple[Tag, ...] = saved((), visible_to="owner")  # the commands that the game pressed
    target: Actor = saved(visible_to="owner")
    params: Values = saved(EMPTY, visible_to="owner")
    pressed: OwnReading = saved(visible_to="owner")
    let_go: OwnReading | None = saved(None, visible_to="owner")
    decide_at: OwnReading | None = saved(None, visible_to="owner")  # for recognition's next look
    pressed_world: WorldReading | None = saved(None, visible_to="owner")
    let_go_world: WorldReading | None = saved(None, visible_to="owner")
    decide_at_world: WorldReading | None = saved(None, visible_to="owner")
    # When each charge began that it took over from another command.
    charged_since: dict[Tag, Moment] = saved(EMPTY, visible_to="owner")
    stored: bool = saved(visible_to="owner")  # False while it could still become another command
    ends: Reading = saved(visible_to="owner")
    ttl: Length = saved(visible_to="owner")
    outcome: Outcome | None = derived(None)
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

    @property
    def down_at(self) -> Moment:
        return moment(self.owner, self.pressed, self.pressed_world)

    @property
    def up_at(self) -> Moment | None:
        return None if self.let_go is None else moment(self.owner, self.let_go, self.let_go_world)

    def pressed_at(self, time: Moment) -> None:
        log = self.owner._kernel.log
        put(log, self, "pressed", time[0])
        put(log, self, "pressed_world", time[1])

    def let_go_at(self, time: Moment) -> None:
        log = self.owner._kernel.log
        put(log, self, "let_go", time[0])
        put(log, self, "let_go_world", time[1])

    def flicks_held(self, rule: CommandRule) -> int:
        """For how long it has been down, as the command `rule` counts it."""
        since = self.charged_since.get(rule.tag) or self.down_at
        return (self.up_at or present(self.owner))[rule.timed_by] - since[rule.timed_by]

    def held(self) -> float:
        return self.flicks_held(self.rule) / SECOND

    def become(self, rule: CommandRule) -> None:
        """Be another command, whose TTL starts now."""
        owner = self.owner
        ttl = rule.fixed_ttl or max(to_flicks(rule.ttl(owner)), 0)
        log = owner._kernel.log
        log += (self, "rule", self.rule), (self, "ttl", self.ttl), (self, "ends", self.ends)
        self.rule, self.ttl, self.ends = rule, ttl, reading(owner, rule.clock) + ttl

    def next_due(self) -> tuple[str | None, int | None, int]:
        if self.stored:
            return self.rule.clock, None if self.repeats else self.ends, EXPIRY
        if self.decide_at_world is not None:
            own = None if self.decide_at is None else world_time(self.owner, None, self.decide_at)
            if own is None or own > self.decide_at_world:
                return WORLD, self.decide_at_world, BUFFER
        return None, self.decide_at, BUFFER

    def fire(self) -> None:
        if self.stored:
            self.finish("expired")
        else:
            recognition.decide(self)

    def fail(self) -> None:
        self.finish("rejected", _FAILED)

    def store(self) -> None:
        """Enter the buffer, as the command that it now is, and be tried at this instant."""
        if self.admit():
            self.reschedule()
            self.buffer.wake()

    def admit(self) -> bool:
        """Become stored, or else be rejected. It is not yet due for anything."""
        rule, owner = self.rule, self.owner
        action = current_action(owner)
        if not rule.routes or (action and not accepted(rule.tag, action)):
            self.finish("rejected", _UNACCEPTED if rule.routes else _UNROUTED)
            return False
        if len(self.buffer.presses) > 1:
            self.buffer.make_room(rule)
        log, now = owner._kernel.log, reading(owner, rule.clock)
        log.append((self, "stored", self.stored))
        self.stored = True
        if self.ends <= now:  # However late it was recognised, it gets this one instant.
            put(log, self, "ends", now + 1)
        if owner._subscribed_topics:
            self.report("stored")
        return True

    def start(self, ability: str) -> None:
        repeats = self.rule.repeat and self.repeats
        fresh = not (repeats and self.lingers)
        self.finish("started", (), ability)
        for earlier in self.buffer.presses if fresh else ():
            if earlier.stored and earlier.age < self.age and not earlier.repeats:
                earlier.finish("overtaken")
        if repeats:
            self._press_again()

    def _press_again(self) -> None:
        """Each press has one outcome, so another, with no TTL, stands for the held button."""
        again = unlisted(self.owner, self.rule, self.target, self.params)
        again.buttons, again.pressed, again.stored = self.buttons, self.pressed, True
        again.pressed_world = self.pressed_world
        again.ends = reading(self.owner, self.rule.clock)
        self.buffer.add(again)
        again.report("pressed")
        again.report("stored")

    def come_up(self, target: Actor | None, params: Values) -> None:
        owner, lingered = self.owner, self.lingers
        log = owner._kernel.log
        self.let_go_at(present(owner))
        put(log, self, "target", target or self.target)
        put(log, self, "params", {**self.params, **params})
        if lingered:
            self.finish("expired")
        elif self.stored:
            self.reschedule()
            self.buffer.wake()
        else:
            recognition.decide(self)

    def finish(
        self,
        outcome: Outcome,
        reasons: tuple[Reason, ...] | None = None,
        ability: str | None = None,
    ) -> None:
        log, buffer = self.owner._kernel.log, self.buffer
        self.retire()
        log += (self, "outcome", None), (self, "reasons", self.reasons)
        self.outcome, self.reasons = outcome, self.reasons if reasons is None else reasons
        log.append((buffer, "presses", buffer.presses))
        buffer.presses = without(buffer.presses, self)
        if buffer.links and not (buffer.presses or buffer.held):
            buffer.unlink()
        if self.owner._subscribed_topics:
            self.report(outcome, ability)

    def report(self, kind: CommandKind, ability: str | None = None) -> None:
        owner = self.owner
        if owner._subscribed_topics & ACTIONS:
            about = (kind, self.rule.tag, self.id, self.reasons, ability)
            owner._kernel.notices.append(CommandChange(owner._kernel.seconds, owner, *about))

    def __repr__(self) -> str:
        return f"{self.rule.tag} on {self.owner}"


def unlisted(owner: Actor, rule: CommandRule, target: Actor, params: Values) -> Press:
    """A press that is not yet in a buffer."""
    new = Press()
    new.rule, new.buttons, new.target, new.params = rule, (rule.tag,), target, params
    new.let_go = new.let_go_world = new.decide_at = new.decide_at_world = new.outcome = None
    new.stored, new.reasons, new.charged_since = False, (), EMPTY
    new.pressed_world = now = owner._kernel.now
    new.pressed = new.ends = now if owner._clock is None else reading(owner, None)
    new.ttl = 0
    return new
