"""The one-shot cues that the server has played since the last update, as each client may hear."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from operator import attrgetter
from typing import Protocol

from attrs import Factory, define

from gas.api import World
from gas.engine.core.active_rule import ActiveRule
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.listeners.records import CUES, GameplayCue
from gas.engine.tooling import Actor, kernel_of
from gas.net.secrets.levels import Level
from gas.net.secrets.secrecy import Secrecy
from gas.net.serving.views import Viewer
from gas.state.replication.timers import Timer, firing

Row = list[object]


class Audience(Protocol):
    def knows(self, actor: Actor) -> bool:
        ...

    def level(self, actor: Actor) -> Level:
        ...


def _actors_in(value: object) -> Iterator[Actor]:
    if isinstance(value, Actor):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _actors_in(item)


@define(eq=False)
class _Played:
    cue: GameplayCue
    fired: tuple[ActiveRule, Timer] | None
    earlier: _Played | None
    order: int = 0
    mentions: tuple[Actor, ...] = ()
    rows: dict[object, tuple[Row, list[Actor]]] = Factory(dict)  # for each kind of audience


class CueFeed:
    def __init__(
        self,
        world: World,
        secrecy: Secrecy,
        viewer: Callable[[Actor, Level, Collection[Actor]], Viewer],
    ) -> None:
        self._kernel, self._secrecy, self._viewer = kernel_of(world), secrecy, viewer
        self._newest: _Played | None = None  # journalled, so that a restore takes its cues back
        self._by_target: dict[Actor, list[_Played]] = {}
        topics = CUES | secrecy.topics_for_cues
        self.subscription = self._kernel.dispatcher.listen(None, topics, self._hear)

    def _hear(self, cue: GameplayCue) -> None:
        if cue.instance is None:
            played = _Played(cue, firing(self._kernel), self._newest)
            self._kernel.history.put(self, "_newest", played)

    def refresh(self) -> None:
        self._by_target, order = {}, 0
        while played := self._newest:
            self._newest, played.earlier, cue = played.earlier, None, played.cue
            played.order = order = order - 1
            played.mentions = tuple(_actors_in((cue.source, *cue.params.values())))
            self._by_target.setdefault(cue.actor, []).append(played)

    def rows(
        self, audience: Audience, among: Collection[Actor] | None
    ) -> tuple[list[Row], set[Actor]]:
        """The cues on those actors, or on all, that a client may hear, and the actors they name."""
        by_target = self._by_target
        targets = by_target.keys() if among is None else by_target.keys() & among
        rows: list[Row] = []
        named: set[Actor] = set()
        heard = [each for target in targets for each in by_target[target]]
        for played in sorted(heard, key=attrgetter("order")):
            if self._secrecy.shows_cue(played.cue, audience.level):
                row, actors = self._row(played, audience)
                rows.append(row)
                named.update(actors)
        return rows, named

    def _row(self, played: _Played, audience: Audience) -> tuple[Row, list[Actor]]:
        cue, level = played.cue, audience.level(played.cue.actor)
        unseen = tuple([each for each in played.mentions if not audience.knows(each)])
        timer = self._timer(played, audience)
        if (key := (level, unseen, timer)) not in played.rows:
            viewer = self._viewer(cue.actor, level, unseen)
            tags = [tag for tag in sorted(cue.tags.explicit) if viewer.shows_name("tags", tag)]
            row: Row = [cue.time, viewer.ref(cue.actor), cue.tag, viewer.ref(cue.source)]
            row += [float(cue.magnitude), tags, viewer.values(cue.params)]
            row.append(timer and [*timer.activity, timer.step])
            played.rows[key] = row, viewer.mentioned
        return played.rows[key]

    def _timer(self, played: _Played, audience: Audience) -> Timer | None:
        """A client can have predicted the cue only from an effect or a run that it can see."""
        if played.fired is None:
            return None
        rule, timer = played.fired
        level = self._secrecy.of(
            "effect" if isinstance(rule, ActiveEffect) else "ability", timer.activity.name
        )
        return timer if audience.knows(rule.owner) and level <= audience.level(rule.owner) else None
