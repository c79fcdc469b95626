"""The action buffer, as a game sees it."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from gas._classes import frozen
from gas.api.emitting import Params
from gas.engine.abilities.activation import Run
from gas.engine.actions import animation, buffer, playback
from gas.engine.actions.playback import Playback, playbacks
from gas.engine.actions.press import Press
from gas.engine.actions.routes import combo_of, current_action, moveset_of
from gas.engine.actions.rules import CommandRule
from gas.engine.actors.actor import Actor
from gas.engine.core.journal import EMPTY
from gas.engine.core.results import Reason
from gas.engine.core.rules import Signature
from gas.engine.core.values import checked_params, member, number
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND
from gas.errors import GasError, unknown


def all_optional(signature: Signature) -> Signature:
    return evolve(signature, required=(), optional=signature.required + signature.optional)


class PressHandle:
    """One press. It is truthy while it waits and once it has started."""

    __slots__ = ("_press",)

    def __init__(self, press: Press) -> None:
        self._press = press

    @property
    def command(self) -> str:
        """What it has been recognised as, so far."""
        return self._press.rule.tag

    @property
    def id(self) -> int:
        """As in the records that listeners get. Unique within its actor."""
        return self._press.id

    @property
    def outcome(self) -> str | None:
        """How it ended, or None while it waits."""
        return self._press.outcome

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """Why it was last refused."""
        return self._press.reasons

    @property
    def stored(self) -> bool:
        """Whether it is in the buffer, rather than ended or still to be recognised."""
        return bool(self._press.state and self._press.stored)

    @property
    def ttl(self) -> float:
        return self._press.ttl / SECOND

    @property
    def remaining(self) -> float:
        """What is left of its TTL."""
        press = self._press
        left = press.ends - reading(press.owner, press.rule.clock) if press.state else 0
        return max(left, 0) / SECOND

    @property
    def held(self) -> float:
        """Seconds for which its button has been, or was, down."""
        return self._press.held()

    def __bool__(self) -> bool:
        return bool(self._press.state) or self.outcome == "started"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PressHandle) and other._press is self._press

    def __hash__(self) -> int:
        return id(self._press)

    def __repr__(self) -> str:
        why = f" ({'; '.join(map(str, self.reasons))})" if self.reasons else ""
        return f"<{self.command} {self.outcome or 'waiting'}{why}>"


@frozen
class WindowStatus:
    """A window of the playing montage. `frames` is None if only the game opens it."""

    name: str
    frames: tuple[float, float] | None
    open: bool


@frozen
class Playhead:
    """Where a montage has got to, in frames. `length` is infinite if the game ends it."""

    ability: str
    montage: str
    frame: float
    length: float
    section: str | None
    rate: float
    windows: tuple[WindowStatus, ...]


class ActionBufferComponent:
    """An actor's commands and montages: `actor.buffer`.

    The calls that drive a montage act on the playing one, or with `ability` on that ability's.
    They return False if it has ended or has no such name, as when an animation event comes late.
    """

    __slots__ = ("_actor",)

    def __init__(self, actor: Actor) -> None:
        self._actor = actor

    def press(
        self, command: str, target: Actor | None = None, params: Params = None
    ) -> PressHandle:
        """A button has gone down. `target` and `params` go to the ability that it starts."""
        actor, rule = self._actor, self._command(command)
        kernel, given = actor._kernel, EMPTY
        if params is not None or rule.signature.required:
            given = checked_params(kernel, rule.signature, params)
        target = actor if target is None else member(kernel, target, "the target")
        return PressHandle(kernel.operate(buffer.press, actor, rule, target, given))

    def release(self, command: str, target: Actor | None = None, params: Params = None) -> None:
        """A button has come up. A `target` or `params` replace those of its press."""
        actor, rule = self._actor, self._command(command)
        kernel, given = actor._kernel, EMPTY
        if params is not None:
            given = checked_params(kernel, all_optional(rule.signature), params)
        target = None if target is None else member(kernel, target, "the target")
        kernel.operate(buffer.release, actor, rule.tag, target, given)

    def _command(self, name: str) -> CommandRule:
        commands = moveset_of(self._actor).commands
        if type(name) is str and name in commands:
            return commands[name]
        tag = self._actor._kernel.rules.tags.find(name)
        if tag is None or tag not in commands:
            raise GasError(unknown("command", name, commands))
        return commands[tag]

    def flush(self, *commands: str) -> int:
        """Drop the commands with these tags, or all of them. Returns how many there were."""
        actor = self._actor
        tags = tuple(map(actor._kernel.rules.tags.canonical, commands)) or None
        return (
            actor._kernel.operate(buffer.Buffer.flush, actor._buffer, tags) if actor._buffer else 0
        )

    @property
    def commands(self) -> tuple[PressHandle, ...]:
        """The presses that have no outcome yet, oldest first."""
        held = self._actor._buffer
        return tuple(map(PressHandle, held.presses)) if held else ()

    @property
    def action(self) -> str | None:
        """The running action's ability, or None when idle."""
        action = current_action(self._actor)
        return action.rule.name if action else None

    @property
    def combo(self) -> int:
        """How many routes in a row led to the running action. 0 when idle."""
        return int(combo_of(self._actor))

    @property
    def playhead(self) -> Playhead | None:
        """The action's montage, or else the newest that any ability is playing."""
        run = self._playing(None)
        return _playhead(playbacks(run)[0]) if run else None

    def _playing(self, ability: str | None) -> Run | None:
        actor = self._actor
        rule = None if ability is None else actor._kernel.rules.abilities.named(ability)
        runs = (current_action(actor), *reversed(actor._runs))
        return next(
            (run for run in runs if run and rule in (None, run.rule) and playbacks(run)), None
        )

    def _drive(self, ability: str | None, call: Callable[..., bool], *arguments: object) -> bool:
        run = self._playing(ability)
        return run is not None and self._actor._kernel.operate(call, run, *arguments)

    def _named(self, kind: str, name: str) -> str:
        known = self._actor._kernel.rules.montage_parts[kind]
        known.named(name)
        return name

    def open_window(self, name: str, ability: str | None = None) -> bool:
        return self._drive(ability, animation.open_window, self._named("window", name))

    def close_window(self, name: str, ability: str | None = None) -> bool:
        return self._drive(ability, animation.close_window, self._named("window", name))

    def hit(self, window: str, *targets: Actor, ability: str | None = None) -> bool:
        """An open window has reached these actors. False if it had already hit them all."""
        checked = tuple(member(self._actor._kernel, each, "the target") for each in targets)
        return self._drive(ability, animation.hit, self._named("window", window), checked)

    def notify(self, name: str, ability: str | None = None) -> bool:
        """Fire a notify."""
        return self._drive(ability, animation.notify, self._named("notify", name))

    def jump(self, section: str, queue: bool = False, ability: str | None = None) -> bool:
        """Go to a section at once or, with `queue`, when the current one ends."""
        return self._drive(ability, playback.jump, self._named("section", section), bool(queue))

    def set_play_rate(self, rate: float, ability: str | None = None) -> bool:
        return self._drive(ability, playback.set_play_rate, number(rate, "the rate"))

    def end_montage(self, ability: str | None = None) -> bool:
        """Close the montage's windows, and go on to the ability's next task."""
        return self._drive(ability, animation.end_montage)

    def __repr__(self) -> str:
        return f"<action buffer of {self._actor}: {self.action or 'idle'}, {list(self.commands)}>"


def _playhead(playing: Playback) -> Playhead:
    montage = playing.montage
    spans, opened = montage.timeline(playing.frames).spans, [each.rule for each in playing.windows]

    def frame(position: float) -> float:
        return round(position * montage.fps / SECOND, 6)

    windows = tuple(
        WindowStatus(rule.name, span and (frame(span[0]), frame(span[1])), rule in opened)
        for rule in montage.windows
        for span in [spans.get(rule.index)]
    )
    where = (frame(playing.position()), frame(montage.length), playing.section.name, playing.rate)
    return Playhead(playing.branch.run.rule.name, montage.name, *where, windows)
