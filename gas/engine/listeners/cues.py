"""Playing cues: finding the handler, and pairing each start with one stop."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from attrs import evolve

from gas.engine.listeners.records import GameplayCue

if TYPE_CHECKING:
    from gas.engine.core.active_rule import ActiveRule
    from gas.engine.listeners.dispatcher import Subscription

logger = logging.getLogger("gas")


class LastingCue:
    """Something to see or hear while an effect or ability lasts. One is made for each instance."""

    def start(self, cue: GameplayCue) -> None:
        """The effect or ability has become active."""

    def tick(self, cue: GameplayCue) -> None:
        """Its period has come round."""

    def stack(self, cue: GameplayCue) -> None:
        """Its stacks have changed to `cue.stacks`."""

    def stop(self, cue: GameplayCue) -> None:
        """It has ended or been inhibited. This follows every `start`, once."""


def _safely(function: Callable[..., Any] | None, cue: GameplayCue, given: bool = True) -> Any:
    """Call a handler, with the cue if it is `given`."""
    try:
        return None if function is None else function(cue) if given else function()
    except Exception:
        logger.exception("the handler of cue %r failed", cue.tag)
        return None


def _nearest(table: dict[str, tuple[Subscription, ...]], tag: str) -> tuple[Subscription, ...]:
    """The handlers of a tag, or else of its nearest parent that has any."""
    while tag:
        for subscription in table.get(tag, ()):
            if subscription.plain or subscription.function():
                return table[tag]
        tag = tag.rpartition(".")[0]
    return ()


class CuePlayer:
    def __init__(self) -> None:
        self.one_shot: dict[str, tuple[Subscription, ...]] = {}
        self.lasting: dict[str, tuple[Subscription, ...]] = {}
        self._playing: dict[object, tuple[GameplayCue, dict[Subscription, object]]] = {}

    def add(self, tag: str, subscription: Subscription, lasting: bool) -> None:
        table = self.lasting if lasting else self.one_shot
        table[tag] = (*table.get(tag, ()), subscription)

    def remove(self, tag: str, subscription: Subscription, lasting: bool) -> None:
        table = self.lasting if lasting else self.one_shot
        if rest := tuple(each for each in table.pop(tag) if each is not subscription):
            table[tag] = rest
        for instance, (cue, players) in list(self._playing.items()):
            if subscription in players:
                _safely(getattr(players.pop(subscription), "stop", None), _stop(cue))
                if not players:
                    self._playing.pop(instance, None)

    def play(self, cue: GameplayCue) -> None:
        if cue.instance is not None:
            self._play_lasting(cue)
            return
        for subscription in _nearest(self.one_shot, cue.tag):
            _safely(subscription.plain or subscription.function(), cue)

    def _play_lasting(self, cue: GameplayCue) -> None:
        players = self._playing.pop(cue.instance)[1] if cue.instance in self._playing else {}
        told = players
        if cue.phase == "start":
            makers = (each for each in _nearest(self.lasting, cue.tag) if each not in players)
            told = {each: _safely(make, cue, False) for each in makers if (make := each.function())}
            players = players | told
        if players and cue.phase != "stop":
            self._playing[cue.instance] = (cue, players)
        for player in list(told.values()):
            _safely(getattr(player, cue.phase, None), cue)

    def reconcile(self, holders: Iterable[ActiveRule]) -> None:
        """Make the lasting cues of these effects and runs match their state."""
        wanted: dict[object, GameplayCue] = {}
        unwanted: list[object] = []
        for holder in holders:
            unwanted += holder.cue_instances()
            wanted.update((cue.instance, cue) for cue in holder.standing_cues())
        for instance in unwanted:
            if instance not in wanted and instance in self._playing:
                self.play(_stop(self._playing[instance][0]))
        for instance, cue in wanted.items():
            playing = self._playing.get(instance)
            self.play(cue)
            if playing and playing[0].stacks != cue.stacks:
                self.play(evolve(cue, phase="stack"))


def _stop(cue: GameplayCue) -> GameplayCue:
    return evolve(cue, phase="stop", time=cue.actor._kernel.seconds)
