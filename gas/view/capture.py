"""Following a world, and keeping what a page needs of each operation."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from itertools import count
from typing import Final, Literal, NamedTuple

from gas.api import World
from gas.engine.abilities.branches import Pause
from gas.engine.core.error_locations import explained
from gas.engine.core.instance import Instance
from gas.engine.core.observer import Action
from gas.engine.core.previews import FixedDice
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.listeners.records import CAUSES, EVERYTHING, WRITES, Record
from gas.engine.tooling import OPERATIONS, Actor, Observer, is_alive, kernel_of, kind_of
from gas.errors import GasError, printable_lines, unknown
from gas.loading import Content
from gas.view import tracks
from gas.view.changes import Changes
from gas.view.rulebook import Rulebook
from gas.view.steps import Row, Step, StepLog, Track

Level = Literal["info", "error"]

_MOST_NOTES: Final = 200
_MOST_NOTE_CHARACTERS: Final = 20_000
_HEALTH_NAMES: Final = ("health", "hp", "hitpoints", "life")
# These can change an actor without making a record.
_UNRECORDED: Final = tuple(
    OPERATIONS[name].action for name in ("follow", "stop_following", "equip")
)


class Note(NamedTuple):
    """A message that belongs to a moment, such as an error or a reload."""

    time: float
    step: int
    level: Level
    text: str


class _Head(NamedTuple):
    """The newest step, and what reads the rules that were then in force."""

    number: int
    rulebook: Rulebook
    reader: tracks.Tracks


class Capture(Observer):
    """It only reads. `_head` is journalled, so a restored snapshot shows in it."""

    topics = EVERYTHING | CAUSES | WRITES

    def __init__(self, world: World, health: str | None = None, limit: float = math.inf) -> None:
        self.world, self._kernel = world, kernel_of(world)
        self._kernel.require_rest("attach a viewer")
        self.health = _health_attribute(world.content, health)
        self.log = StepLog(limit)
        self.notes: deque[Note] = deque(maxlen=_MOST_NOTES)
        self.newest = 0  # the number of the step that the log ends with
        self._numbers = count(1)
        self._head = _Head(0, Rulebook(world.content), tracks.Tracks(world.content))
        self._timer: tuple[Track, int, int] | None = None
        self._restating: list[Actor] = []
        self.restate()
        self._kernel.observe(self)

    def stop(self) -> None:
        self._kernel.stop_observing(self)

    @property
    def rulebook(self) -> Rulebook:
        return self._head.rulebook

    def note(self, text: str, level: Level, time: float | None = None, step: int = 0) -> None:
        """By default it is at the present moment. An error that repeats is kept once."""
        text = printable_lines(text[:_MOST_NOTE_CHARACTERS].split("\n"))
        if level == "info" or not self.notes or self.notes[-1].text != text:
            time = self._kernel.seconds if time is None else time
            self.notes.append(Note(time, step or self.newest, level, text))

    def restate(self) -> None:
        """Add a step that holds the whole state."""
        self._add((), whole=True)

    def time_passing(self) -> None:
        if self._head.number != self.newest and not self._kernel.busy:
            self._follow_restore()

    def restored(self) -> None:
        self.time_passing()

    def call_starting(self, action: Action, arguments: tuple[object, ...]) -> None:
        self.time_passing()
        self._timer = None
        if action in _UNRECORDED:
            self._restating += [each for each in arguments if isinstance(each, Actor)]

    def batch_starting(self) -> None:
        self.time_passing()

    def timer_firing(self, timer: Instance) -> None:
        self._timer = None
        if isinstance(timer, ActiveEffect):
            self._timer = "effect", timer.owner.id, timer.id
        elif isinstance(timer, Pause):
            self._timer = "ability", timer.owner.id, timer.branch.run.id

    def finished(self, error: BaseException | None) -> None:
        kernel = self._kernel
        if isinstance(error, Exception):
            self.note(str(explained(error)), "error")
        if not (kernel.busy or kernel.notices) and (self._restating or self._was_reloaded()):
            self._add(())

    def sets_changed(self, actor: Actor) -> None:
        self._restating.append(actor)

    def reload_refused(self, error: Exception) -> None:
        self.note(f"The new rules were not taken up.\n{error}", "error")

    def records_posted(self, records: Sequence[Record]) -> None:
        self._add(records)

    def _was_reloaded(self) -> bool:
        return self.world.content is not self._head.rulebook.content

    def _follow_restore(self) -> None:
        if self.log.rewind(self._head.number, self._kernel.seconds):
            self.newest = self._head.number
        else:
            self.restate()

    def _add(self, records: Sequence[Record], whole: bool = False) -> None:
        kernel, (_, rulebook, reader) = self._kernel, self._head
        if reloaded := self._was_reloaded():
            rulebook, reader = Rulebook(self.world.content), tracks.Tracks(self.world.content)
        whole = whole or reloaded
        # Fixed dice, so that reading a formula uses up none that a test has forced.
        rows, restated = kernel.probe_with(FixedDice(None), self._read, reader, records, whole)
        self.newest = next(self._numbers)
        self.log.add(
            Step(self.newest, kernel.seconds, rows, records, rulebook, self._timer, restated)
        )
        kernel.history.put(self, "_head", _Head(self.newest, rulebook, reader))
        self._timer, self._restating = None, []
        if reloaded:
            lines = ["The rules were reloaded.", *map(str, self.world.adjustments)]
            self.note("\n".join(lines), "info")

    def _read(
        self, reader: tracks.Tracks, records: Sequence[Record], whole: bool
    ) -> tuple[list[Row], Sequence[int] | Literal["all"]]:
        changes = Changes(reader, self.health, records)
        rows, touched = changes.rows, dict.fromkeys(changes.spawned + self._restating)
        actors = self.world.actors if whole else [self.world[e.id] for e in touched if is_alive(e)]
        for actor in actors:
            rows += reader.everything(actor, actor.clock_rate)
        if whole:
            rows += tracks.hand_clocks(self._kernel)
        rows += [tracks.ended("actor", e, "", kind_of(e).name) for e in changes.despawned]
        return rows, "all" if whole else [actor.id for actor in actors] or ()


def _health_attribute(content: Content, given: str | None) -> str:
    """The name that was given, or else a usual one. It is empty if the pack has neither."""
    names = [name for each in content.pack.attribute_sets.values() for name in each.attributes]
    if given is None:
        found = (n for usual in _HEALTH_NAMES for n in names if n.lower().replace("_", "") == usual)
        return next(found, "")
    if given not in names:
        raise GasError(unknown("attribute", given, names))
    return given
