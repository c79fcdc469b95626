"""Recording all that reaches a world from outside."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any, Self

from gas.api import World
from gas.api.checks import checked_world
from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.dice import Dice
from gas.engine.core.values import game_value
from gas.engine.listeners.records import Record
from gas.errors import GasError
from gas.replay import entries, facts
from gas.replay.arguments import rules_text
from gas.replay.calls import CALLS, NAMES, compiled_calls
from gas.replay.tap import SILENT_TIMERS, Tap
from gas.state import Encoder, Plain, files

_UNKNOWN = "unknown"


class _Recorder(Tap):
    """The entries are a chain whose head is journalled, so restoring a snapshot rewinds them."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._compiled_calls = lru_cache(maxsize=1)(compiled_calls)
        self._head: tuple[Any, Any] | None = None  # the newest entry, and the chain before it
        self._answers: list[list[Any]] = []  # held back until the operation is over
        self._asking = False
        self._begin()
        super().__init__(world._kernel, _Host(self, world._kernel.host))

    def _begin(self) -> None:
        """Also when a snapshot from before the recording has been restored."""
        if self._head is None:
            self._link({"start": self._world.to_data(), "rules": rules_text(self._world.content)})

    def _link(self, item: object) -> None:
        self._world._kernel.history.put(self, "_head", (item, self._head))
        self.silent_timers = 0

    def _entry(self, kind: str, *parts: object) -> list[Any]:
        return [kind, self.kernel.now, *parts]

    def _records_for(self, encoder: Encoder) -> list[list[Any]]:
        """The game may hold a despawned actor that the world no longer does."""
        gone = [actor for actor in encoder.mentioned if not actor._alive]
        return [self._entry(entries.DESPAWNED, Encoder().actor(actor)) for actor in gone]

    def call(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        self._begin()
        if any(map(_is_over, arguments)):
            return
        name = NAMES.get(action)
        if name is None and (own := self._compiled_calls(self.kernel.rules).get(action)):
            name, arguments = own[0], (own[1], *arguments)
        if name is None:
            self._link(self._entry(_UNKNOWN))
            return
        encoder = Encoder()
        written = CALLS[name].write(encoder, arguments)
        kind = entries.REPLY if self._within_an_instant() else entries.CALL
        for entry in (*self._records_for(encoder), self._entry(kind, name, written)):
            self._link(entry)

    def _within_an_instant(self) -> bool:
        """In a listener, or back at a snapshot that one took while timers were still due."""
        kernel = self.kernel
        if kernel.dispatcher.delivering or kernel.schedule.soonest() > kernel.now:
            return kernel.dispatcher.delivering
        kernel.schedule.draw_near(kernel.now)
        due = takewhile(lambda listing: listing[0] <= kernel.now, kernel.schedule.near)
        return any(timer.due == time and timer.world_due() <= kernel.now for time, *_, timer in due)

    def timer(self) -> None:
        self._begin()
        if self.silent_timers >= SILENT_TIMERS:
            self._link(self._entry(entries.TIME))

    def finished(self) -> None:
        for answer in self._answers:
            self._link(answer)
        self._answers.clear()

    def saw(self, records: Iterable[Record]) -> None:
        self.finished()
        real = (record for record in records if not _is_over(record.actor))
        for fact in filter(None, map(facts.fact_of, real)):
            self._link(self._entry(entries.SAW, fact))

    def ask(self, name: str, function: Callable[..., Any] | None, *arguments: object) -> Any:
        kernel, question = self.kernel, (name, facts.plain(arguments))
        kept, was_asking = kernel.busy and not (self.probing or self._asking), self._asking
        self._asking = True
        try:
            if function is None:
                raise GasError(f"the world has no host function {name!r}")
            what, kind = f"the answer of {name}", kernel.rules.host[name]
            answer = game_value(kernel, function(*arguments), what, kind)
        except Exception as error:
            if kept:
                failure = f"{type(error).__name__}: {error}"
                self._answers.append(self._entry(entries.FAILURE, *question, failure))
            raise
        finally:
            self._asking = was_asking
        if kept:
            encoder = Encoder()
            entry = self._entry(entries.ANSWER, *question, encoder.value(answer))
            self._answers += [*self._records_for(encoder), entry]
        return answer

    def data(self, complete: bool) -> Plain:
        """Unless it is `complete`, it ends part-way through an instant and so has no checksum."""
        kernel = self.kernel
        if kernel.busy:
            raise GasError("a host function or task may not save or stop a recording")
        self._begin()
        items, node = [], self._head
        while node:
            item, node = node
            items.append(item)
        beginning = items.pop()
        complete = complete and kernel.errors is None
        ending = {"end": kernel.now, "checksum": self._world.checksum() if complete else None}
        return {**files.heading("replay"), **beginning, "entries": items[::-1], **ending}


def _is_over(argument: object) -> bool:
    """A call on what has ended, or on an actor from an undone timeline, changes nothing."""
    if isinstance(argument, ActiveRule):
        return not argument.state
    return isinstance(argument, Actor) and getattr(argument, "_alive", True) is None


class _Host(dict[str, Callable[..., Any]]):
    def __init__(self, recorder: _Recorder, functions: dict[str, Callable[..., Any]]) -> None:
        super().__init__(functions)
        self._recorder = recorder

    def get(self, name: str, /) -> Callable[..., Any]:  # type: ignore[override]
        return partial(self._recorder.ask, name, super().get(name))


class Recording:
    """A recording in progress. As a context manager it stops, and saves, even after an error."""

    def __init__(self, world: World, path: files.FilePath | None = None) -> None:
        if checked_world(world)._kernel.tape is not None:
            raise GasError("this world is already being recorded or played back")
        if type(world._kernel.dice) is not Dice:
            raise GasError("a client's world, or one with forced dice, cannot be recorded")
        self._path = None if path is None else files.writable(path)
        self._recorder = _Recorder(world)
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
            self._recorder.detach()
            if self._path:
                self.save(self._path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stop(complete=kind is None or issubclass(kind, Exception))


def record(world: World, path: files.FilePath | None = None) -> Recording:
    """Record a world from now on. With a `path`, stopping saves it there."""
    return Recording(world, path)
