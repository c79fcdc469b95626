"""Recording all that reaches a world from outside."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, Self

from gas.api import World
from gas.api.checks import checked_world
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.instance import Instance
from gas.engine.core.observer import Action
from gas.engine.core.operations import BY_ACTION
from gas.engine.core.phases import READY
from gas.engine.listeners.records import EVERYTHING, Record
from gas.engine.tooling import Actor, Dice, Observer, is_alive, kernel_of, was_undone
from gas.errors import GasError
from gas.release import VERSION
from gas.replay import entries, facts
from gas.replay.arguments import rules_text
from gas.replay.calls import Arguments, call_named
from gas.replay.entries import SILENT_TIMERS, Entry
from gas.state import Encoder, Plain, files

_UNKNOWN = "unknown"

_Chain = tuple[Entry | Plain, "_Chain"] | None
"""The newest entry, and the chain before it. The oldest link holds the start."""


class _Step(NamedTuple):
    """A call, timer or batch that has not finished, with the entries that it has made so far."""

    entries: list[Entry]
    is_batch: bool = False


class _Recorder(Observer):
    """The entries are a chain whose head is journalled, so restoring a snapshot rewinds them."""

    topics = EVERYTHING
    needs_seeded_dice = True

    def __init__(self, world: World) -> None:
        self._world, self.kernel = world, kernel_of(world)
        self._head: _Chain = None
        self._open: list[_Step] = []
        self._silent_timers = 0
        self._begin()

    def _begin(self) -> None:
        """Also when a snapshot from before the recording has been restored."""
        if self._head is None:
            world, host = self._world, sorted(self.kernel.host)
            self._link({"start": world.to_data(), "rules": rules_text(world.content), "host": host})

    def _link(self, item: Entry | Plain) -> None:
        self.kernel.history.put(self, "_head", (item, self._head))
        self._silent_timers = 0

    def _entry(self, kind: str, *parts: object) -> Entry:
        return [kind, self.kernel.now, *parts]

    def _records_for(self, encoder: Encoder) -> list[Entry]:
        """The game may hold a despawned actor that the world no longer does."""
        gone = [actor for actor in encoder.mentioned if not is_alive(actor)]
        return [self._entry(entries.DESPAWNED, Encoder().actor(actor)) for actor in gone]

    def _start(self, step: _Step) -> None:
        if not self.kernel.busy:
            self._open.clear()  # An interrupt may have left one open.
            self._begin()
        self._open.append(step)

    def call_starting(self, action: Action, arguments: Arguments) -> None:
        self._start(_Step([] if any(map(_is_over, arguments)) else self._call(action, arguments)))

    def _call(self, action: Action, arguments: Arguments) -> list[Entry]:
        if action not in BY_ACTION:
            return [self._entry(_UNKNOWN)]
        name, encoder = BY_ACTION[action].name, Encoder()
        written = call_named(name).write(encoder, arguments)
        return [*self._records_for(encoder), self._entry(self._kind_of_call(), name, written)]

    def _kind_of_call(self) -> str:
        """A reply is made in a listener, or back at a snapshot with timers still due."""
        kernel = self.kernel
        if kernel.batching:
            return entries.CALL
        if kernel.dispatcher.delivering:
            return entries.REPLY
        if kernel.schedule.soonest() > kernel.now:
            return entries.CALL
        kernel.schedule.draw_near(kernel.now)
        due = takewhile(lambda listing: listing[0] <= kernel.now, kernel.schedule.near)
        late = any(timer.due == time and timer.world_due() <= kernel.now for time, *_, timer in due)
        return entries.REPLY if late else entries.CALL

    def batch_starting(self) -> None:
        heading = self._entry(self._kind_of_call(), entries.BATCH, {})
        self._start(_Step([] if self.kernel.batching else [heading], is_batch=True))

    def timer_firing(self, timer: Instance) -> None:
        self._start(_Step([]))
        self._silent_timers += 1
        if self._silent_timers >= SILENT_TIMERS:
            self._link(self._entry(entries.TIME))

    def finished(self, error: BaseException | None) -> None:
        if not self._open:
            return
        made, is_batch = self._open.pop()
        if error and (is_batch or not isinstance(error, Exception)):
            return  # It was undone, and for a reason that playback would not meet.
        if self._open:
            self._open[-1].entries.extend(made)
            return
        if is_batch:
            made[0][3]["calls"] = sum(entry[0] == entries.CALL for entry in made[1:])
        for entry in made:
            self._link(entry)

    def records_posted(self, records: Sequence[Record]) -> None:
        real = (record for record in records if not _is_over(record.actor))
        for fact in filter(None, map(facts.fact_of, real)):
            self._link(self._entry(entries.SAW, fact))

    def host_answered(self, name: str, arguments: Arguments, answer: object) -> None:
        encoder = Encoder()
        entry = self._entry(entries.ANSWER, name, facts.plain(arguments), encoder.value(answer))
        self._open[-1].entries.extend([*self._records_for(encoder), entry])

    def host_failed(self, name: str, arguments: Arguments, error: Exception) -> None:
        failure = f"{type(error).__name__}: {error}"
        entry = self._entry(entries.FAILURE, name, facts.plain(arguments), failure)
        self._open[-1].entries.append(entry)

    def data(self, complete: bool) -> Plain:
        """Unless it is `complete`, it ends part-way through an instant and so has no checksum."""
        kernel = self.kernel
        kernel.require_real("save or stop a recording")
        if kernel.busy and not kernel.damage:
            raise GasError("a host function or task may not save or stop a recording")
        self._begin()
        items, node = [], self._head
        while node:
            item, node = node
            items.append(item)
        beginning = items.pop()
        assert isinstance(beginning, dict)
        complete = complete and kernel.phase is READY and not kernel.damage
        ending = {"end": kernel.now, "checksum": self._world.checksum() if complete else None}
        heading = {**files.heading("replay"), "release": VERSION}
        return {**heading, **beginning, "entries": items[::-1], **ending}


def _is_over(argument: object) -> bool:
    """A call on what has ended, or on an actor from an undone timeline, changes nothing."""
    if isinstance(argument, ActiveRule):
        return not argument.state
    return isinstance(argument, Actor) and was_undone(argument)


class Recording:
    """A recording in progress. As a context manager it stops, and saves, even after an error."""

    def __init__(self, world: World, path: files.FilePath | None = None) -> None:
        kernel = kernel_of(checked_world(world))
        kernel.require_real("start a recording")
        if any(each.needs_seeded_dice for each in kernel.observers):
            raise GasError("this world is already being recorded or played back")
        if type(kernel.dice) is not Dice:
            raise GasError("a client's world, or one with forced dice, cannot be recorded")
        self._path = None if path is None else files.writable(path)
        self._recorder = _Recorder(world)
        kernel.observe(self._recorder)
        self._final: Plain | None = None

    def save(self, path: files.FilePath) -> None:
        """Write all that has been recorded so far. It can be called before or after `stop`."""
        data = self._final or self._recorder.data(complete=True)
        if any(entry[0] == _UNKNOWN for entry in data["entries"]):
            raise GasError("this world was changed in a way that a replay cannot hold")
        files.write(path, data)

    def stop(self) -> None:
        """Record nothing more, and save to the path that `record` was given, if any."""
        self._stop(complete=True)

    def _stop(self, complete: bool) -> None:
        if self._final is None:
            self._final = self._recorder.data(complete)
            self._recorder.kernel.stop_observing(self._recorder)
            if self._path:
                self.save(self._path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stop(complete=kind is None or issubclass(kind, Exception))


def record(world: World, path: files.FilePath | None = None) -> Recording:
    """Record a world from now on. With a `path`, stopping saves it there."""
    return Recording(world, path)
