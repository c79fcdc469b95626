"""Playing cues: finding the handlers, and pairing each start with one stop."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from attrs import evolve

from gas.engine.listeners.records import GameplayCue
from gas.engine.listeners.subscriptions import Subscription, tag_and_parents

if TYPE_CHECKING:
    from gas.engine.core.active_rule import ActiveRule

logger = logging.getLogger("gas")

Players = dict[Subscription, object]
"""The object that each handler made for one lasting cue."""


class LastingCue:
    """Something to see or hear while an effect or ability lasts. One is made for each instance."""

    def start(self, cue: GameplayCue) -> None:
        """The effect or ability has become active."""

    def tick(self, cue: GameplayCue) -> None:
        """Its period has come round."""

    def stack(self, cue: GameplayCue) -> None:
        """Its stacks have changed to `cue.stacks`."""

    def update(self, cue: GameplayCue) -> None:
        """Its magnitude has moved to `cue.magnitude`."""

    def stop(self, cue: GameplayCue) -> None:
        """It has ended or been inhibited. This follows every `start`, once."""


def log_failure(cue: GameplayCue) -> None:
    logger.exception("the handler of cue %r failed", cue.tag)


class Handlers:
    """A tag is played by its own handlers, or else by those of its nearest parent that has any."""

    __slots__ = ("added", "certain", "_found", "_any_found", "_by_tag", "_renamed")

    def __init__(self) -> None:
        self.added = 0  # handlers so far
        # Answers that hold until a handler is added or removed. Those that are not `certain` also
        # rest on an object staying alive.
        self.certain: dict[str, tuple[Subscription, ...]] = {}
        self._found: dict[str, tuple[Subscription, ...]] = {}
        self._any_found: dict[tuple[str, ...], bool] = {}
        self._by_tag: dict[str, dict[Subscription, None]] = {}
        self._renamed: dict[str, str] = {}  # what handlers' tags are called since a reload

    def __bool__(self) -> bool:
        return bool(self._by_tag)

    def add(self, tag: str, subscription: Subscription) -> None:
        self.added += 1
        self._by_tag.setdefault(tag, {})[subscription] = None
        self._forget()

    def remove(self, tag: str, subscription: Subscription) -> None:
        del self._by_tag[tag][subscription]
        if not self._by_tag[tag]:
            del self._by_tag[tag]
        self._forget()

    def follow_renames(self, current: Callable[[str], str]) -> None:
        """`current` gives the name that a tag has under new rules."""
        self._renamed = {old: new for old in self._by_tag if (new := current(old)) != old}
        self._forget()

    def _own(self, tag: str) -> list[Subscription]:
        names = [tag, *(old for old, new in self._renamed.items() if new == tag)]
        return [each for name in names for each in self._by_tag.get(name, ())]

    def _forget(self) -> None:
        self.certain.clear()
        self._found.clear()
        self._any_found.clear()

    def play_any(self, tags: tuple[str, ...]) -> bool:
        """Whether any of these tags has a handler."""
        try:
            return self._any_found[tags]
        except KeyError:
            return self._any_found.setdefault(tags, any(map(self.of, tags)))

    def of(self, tag: str) -> tuple[Subscription, ...]:
        """A tag's handlers, some of whose objects may be gone."""
        found = self._found.get(tag)
        if found is None:
            own = (tuple(self._own(each)) for each in tag_and_parents(tag))
            found = self._found[tag] = next((each for each in own if each), ())
            if any(each.plain for each in found):
                self.certain[tag] = found
        return found

    def alive(self, tag: str) -> tuple[Subscription, ...]:
        """As `of`, but passing over a tag whose handlers' objects are all gone."""
        found = self.of(tag)
        for subscription in found:
            if subscription.function():
                return found
        return found and self.alive(tag)  # Asking has cancelled them.


class CuePlayer:
    def __init__(self) -> None:
        self.one_shot = Handlers()
        self.lasting = Handlers()
        self._playing: dict[object, tuple[GameplayCue, Players]] = {}  # with its latest record

    def stop_all_of(self, subscription: Subscription) -> None:
        for instance, (cue, players) in list(self._playing.items()):
            if subscription in players:
                _stop_one(players, subscription, _stop(cue))
                if not players:
                    self._playing.pop(instance, None)

    def play(self, cue: GameplayCue) -> None:
        """Play one phase of a lasting cue.

        Each step leaves `_playing` true, so that `match` can finish what an interrupt cut.
        """
        players = self._playing[cue.instance][1] if cue.instance in self._playing else {}
        self._playing[cue.instance] = (cue, players)
        if cue.phase == "start":
            for subscription in self.lasting.alive(cue.tag):
                if subscription not in players:
                    _start_one(players, subscription, cue)
        elif cue.phase == "stop":
            while players:
                _stop_one(players, next(iter(players)), cue)
        else:
            for player in list(players.values()):
                try:
                    getattr(player, cue.phase, _ignore)(cue)
                except Exception:
                    log_failure(cue)
        if not players:
            self._playing.pop(cue.instance, None)

    def reconcile(self, holders: Iterable[ActiveRule]) -> None:
        """Make the lasting cues of these effects and runs match their state."""
        holders = list(holders)
        instances = [each for holder in holders for each in holder.cue_instances()]
        self._follow([cue for holder in holders for cue in holder.standing_cues()], instances)

    def match(self, standing: list[GameplayCue], among: Iterable[object] | None = None) -> None:
        """Play just the `standing` cues, in place of the instances `among`, or of all.

        One that is already playing under another id plays on, if its actor and source are the same.
        """
        former = [*self._playing] if among is None else [*dict.fromkeys(among)]
        wanted: dict[object, GameplayCue] = {cue.instance: cue for cue in standing}
        spare: dict[object, list[tuple[GameplayCue, Players]]] = {}
        for instance in filter(self._playing.__contains__, former):
            likeness = _likeness(self._playing[instance][0])
            if instance not in wanted or _likeness(wanted[instance]) != likeness:
                spare.setdefault(likeness, []).append(self._playing.pop(instance))
        for cue in standing:
            if cue.instance not in self._playing and spare.get(_likeness(cue)):
                old, players = spare[_likeness(cue)].pop(0)
                self._playing[cue.instance] = (evolve(old, instance=cue.instance), players)
        for old, players in (each for left in spare.values() for each in left):
            while players:
                _stop_one(players, next(iter(players)), _stop(old))
        self._follow(standing, ())

    def _follow(self, standing: list[GameplayCue], former: Iterable[object]) -> None:
        wanted = {cue.instance: cue for cue in standing}
        for instance in former:
            if instance not in wanted and instance in self._playing:
                self.play(_stop(self._playing[instance][0]))
        for cue in wanted.values():
            old = self._playing[cue.instance][0] if cue.instance in self._playing else cue
            self.play(cue)
            if old.stacks != cue.stacks:
                self.play(evolve(cue, phase="stack"))
            elif old.magnitude != cue.magnitude and old.phase != "tick":
                self.play(evolve(cue, phase="update"))


def _start_one(players: Players, subscription: Subscription, cue: GameplayCue) -> None:
    try:
        if make := subscription.function():
            player = make()
            start = getattr(player, "start", _ignore)
            players[subscription] = player
            start(cue)
    except Exception:
        players.setdefault(subscription, None)
        log_failure(cue)


def _stop_one(players: Players, subscription: Subscription, cue: GameplayCue) -> None:
    stop = getattr(players[subscription], "stop", _ignore)
    try:
        del players[subscription]
        stop(cue)
    except Exception:
        log_failure(cue)


def _ignore(cue: GameplayCue) -> None:
    """Stands for a method that a handler's object lacks."""


def _likeness(cue: GameplayCue) -> object:
    assert cue.instance
    return cue.actor, cue.tag, cue.source, cue.instance[2:]


def _stop(cue: GameplayCue) -> GameplayCue:
    return evolve(cue, phase="stop", time=cue.actor._kernel.seconds)
