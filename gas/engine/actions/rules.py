"""Commands, movesets and montages as the runtime uses them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from attrs import Factory, define, field

from gas.engine.abilities.client_params import ClientParam
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actions.timeline import Frames, Timeline
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Values
from gas.engine.core.results import Reason
from gas.engine.core.rules import LastingRule, Signature
from gas.engine.effects.rules import EffectRule
from gas.engine.events.rules import EventRule

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run
    from gas.engine.abilities.branches import Branch
    from gas.engine.actions.press import Press
    from gas.engine.actions.windows import Window

Seconds = Callable[[Actor], float]
Recognition = Literal["tap", "hold", "charge", "chord", "sequence"]
Rivals = dict[Recognition | None, list["CommandRule"]]
"""The commands that one could be recognised as, by how."""

_TIMELINES_KEPT = 64


@define(eq=False, repr=False)
class WindowRule(LastingRule):
    index: int = 0  # in its montage
    accepts: frozenset[str] = frozenset()
    effects: tuple[EffectRule, ...] = ()
    on_open: Callable[[Run, Branch, Window], None] | None = None
    on_close: Callable[[Run, Branch, str], None] | None = None  # with the reason
    hits: Callable[[Run, Branch], list[Actor]] | None = None
    on_hit: Callable[[Run, Branch, Window, Actor], None] | None = None


@define(eq=False, repr=False)
class NotifyRule:
    name: str
    do: Callable[[Run, Branch], None] | None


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
    polls: bool  # whether any window has `hits`
    frames: Frames  # unless they are formulas
    read_frames: Callable[[Run, Branch], Frames] | None
    fixed: Timeline = field(init=False)  # of `frames`
    timelines: dict[Frames, Timeline] = Factory(dict)  # of those that formulas have given

    def __attrs_post_init__(self) -> None:
        self.fixed = Timeline(self.frames, len(self.windows), self.fps)

    def timeline(self, frames: Frames | None) -> Timeline:
        if frames is None:
            return self.fixed
        if frames not in self.timelines:
            if len(self.timelines) > _TIMELINES_KEPT:
                self.timelines.clear()
            self.timelines[frames] = Timeline(frames, len(self.windows), self.fps)
        return self.timelines[frames]


@define(eq=False, repr=False)
class RouteRule:
    sources: frozenset[AbilityRule | None]  # None is idle
    window: str | None
    test: Callable[[Actor, Actor, Values], bool] | None  # of owner, target and the action's vars
    ability: AbilityRule | None
    section: str | None
    queue: bool
    beside: bool
    counts: bool
    closed: tuple[Reason, ...]  # why not, while its window is closed
    unmet: tuple[Reason, ...]  # why not, while its `if` fails
    polled: bool  # whether its `if`, or its ability's requirements, read the time or a bystander


@define(eq=False, repr=False)
class CommandRule:
    """A command. Each moveset has its own copy, with the second group of fields filled in."""

    tag: str
    lineage: tuple[str, ...]
    ttl: Seconds
    fixed_ttl: int  # in flicks, or 0 if `ttl` must be asked
    priority: float
    replace: bool
    repeat: bool
    clock: str | None
    mirror: str | None
    kind: Recognition | None
    steps: tuple[frozenset[str], ...]  # what it is recognised from: any one command of each
    parts: tuple[str, ...]  # the commands of all its steps
    timed_by: int  # `OWN_TIME` or `WORLD_TIME`: the clock that it is recognised on
    time: Seconds | None
    last_step: Seconds | None
    from_client: dict[str, ClientParam]
    pressed: EventRule | None = None  # built-in events, if any content listens to them
    released: EventRule | None = None

    routes: tuple[RouteRule, ...] = ()
    signature: Signature = Factory(lambda: Signature(""))
    becomes: Rivals = Factory(dict)
    ends: tuple[CommandRule, ...] = ()  # the sequences whose last step it is, best first
    follows_mirror: bool = False  # whether holding it through a side switch matters

    def is_held(self) -> bool:
        """Whether keeping its button down does anything."""
        return self.repeat or "hold" in self.becomes or "charge" in self.becomes

    def __repr__(self) -> str:
        return self.tag


@define(eq=False, repr=False)
class MovesetRule:
    name: str
    order: Callable[[Press], float] | None  # the sort key of presses; None for oldest first
    capacity: int
    mirrored: Callable[[Actor], bool] | None
    shares_charges: bool  # whether any charge accepts several commands
    routes: tuple[RouteRule, ...]  # in the order written
    actions: frozenset[AbilityRule]
    commands: dict[str, CommandRule]
