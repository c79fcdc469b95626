"""Commands, movesets and montages as the runtime uses them."""

from __future__ import annotations

from typing import Any

from attrs import Factory, define

from gas.engine.abilities.client_params import ClientParam
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actions.timeline import Frames, Timeline
from gas.engine.core.results import Reason
from gas.engine.core.rules import Code, LastingRule, Signature
from gas.engine.effects.rules import EffectRule
from gas.engine.events.rules import EventRule

_TIMELINES_KEPT = 64


@define(eq=False, repr=False)
class WindowRule(LastingRule):
    index: int = 0  # in its montage
    accepts: frozenset[str] = frozenset()
    effects: tuple[EffectRule, ...] = ()
    on_open: Code | None = None  # (run, branch, window)
    on_close: Code | None = None  # (run, branch, reason)


@define(eq=False, repr=False)
class NotifyRule:
    name: str
    do: Code | None  # (run, branch)


@define(eq=False, repr=False)
class SectionRule:
    """A montage with no sections has one, with no name. Positions are flicks at rate 1."""

    name: str | None
    start: int
    end: float  # infinite if the game says when it ends
    next: str | None
    rate: float


@define(eq=False, repr=False)
class MontageRule:
    """A montage, compiled for one `play` task."""

    name: str
    fps: float
    length: float
    windows: tuple[WindowRule, ...]
    notifies: tuple[NotifyRule, ...]
    sections: dict[str | None, SectionRule]
    gated: frozenset[str]  # the commands that some window accepts
    frames: Frames  # unless they are formulas
    read_frames: Code | None  # (run, branch) -> frames
    timelines: dict[Frames | None, Timeline] = Factory(dict)

    def timeline(self, frames: Frames | None) -> Timeline:
        timeline = self.timelines.get(frames)
        if timeline is None:
            if len(self.timelines) > _TIMELINES_KEPT:
                self.timelines.clear()
            given = self.frames if frames is None else frames
            timeline = self.timelines[frames] = Timeline(given, len(self.windows), self.fps)
        return timeline


@define(eq=False, repr=False)
class RouteRule:
    sources: frozenset[AbilityRule | None]  # None is idle
    window: str | None
    test: Code | None  # (owner, target, the action's vars)
    ability: AbilityRule | None
    section: str | None
    queue: bool
    beside: bool
    counts: bool
    closed: tuple[Reason, ...]  # why not, while its window is closed
    unmet: tuple[Reason, ...]  # why not, while its `if` fails


@define(eq=False, repr=False)
class CommandRule:
    """A command. Each moveset has its own copy, with the second group of fields filled in."""

    tag: str
    lineage: tuple[str, ...]
    ttl: Code  # (owner)
    priority: float
    replace: bool
    repeat: bool
    clock: str | None
    mirror: str | None
    kind: str | None  # how it is recognised: tap, hold, charge, chord or sequence
    parts: tuple[str, ...]
    time: Code | None  # (owner)
    last_step: Code | None  # (owner)
    from_client: dict[str, ClientParam]
    pressed: EventRule | None = None  # built-in events, if any content listens to them
    released: EventRule | None = None

    routes: tuple[RouteRule, ...] = ()
    signature: Signature = Factory(lambda: Signature(""))
    becomes: dict[str | None, list[CommandRule]] = Factory(dict)  # by kind

    def __repr__(self) -> str:
        return self.tag


@define(eq=False, repr=False)
class MovesetRule:
    name: str
    order: Any  # the sort key of presses; None for oldest first
    capacity: int
    mirrored: Code | None  # (owner)
    actions: frozenset[AbilityRule]
    commands: dict[str, CommandRule]
