"""Making a replay's calls again, and finding where the world first answers differently."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NoReturn

from attrs import frozen

from gas.engine.core.instance import Instance
from gas.engine.core.kernel import HostFunction
from gas.engine.core.observer import Action
from gas.engine.listeners.records import EVERYTHING, Record
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import Halt, Observer, kind_of
from gas.errors import GasError, printable
from gas.replay import entries, facts
from gas.replay.arguments import Reader
from gas.replay.calls import Arguments, call_named
from gas.replay.entries import SILENT_TIMERS, Entry
from gas.state import Plain

_NOTHING = "nothing"
# The first release rounded each timer to the nearest flick, where later ones round it down. So in
# its replays a chain of timers may now end a little early or, on an actor's own clock, late.
_ROUNDING_DRIFT = SECOND // 100_000


@frozen
class Divergence:
    """The first difference: at `time` the recording has `recorded`, but playback gave `played`."""

    time: float
    recorded: str
    played: str

    def __str__(self) -> str:
        lines = f"  recorded: {self.recorded}", f"  played:   {self.played}"
        return "\n".join([f"Diverged at {self.time:.3f}s", *lines])


class Playback(Observer):
    """Makes the recorded calls, and takes an entry off for each thing that the world then does."""

    topics = EVERYTHING
    needs_seeded_dice = True

    def __init__(self, reader: Reader, data: Plain, renaming: bool) -> None:
        self.kernel = kernel = reader.kernel
        self.errors: list[tuple[float, str]] = []
        self.divergence: Divergence | None = None
        self.playing = False
        self._reader, self._data, self._renaming = reader, data, renaming
        self._left: list[Entry] = data["entries"][::-1]
        self._error = ""  # since the last entry that matched
        self._silent_timers = 0
        self._first_release = data["release"] is None
        self._drift = _ROUNDING_DRIFT if self._first_release else 0
        kernel.host = _RecordedAnswers(self, data.get("host", ()))
        kernel.observe(self)
        reader.playing.on_record(self._reply)

    def next(self) -> Entry | None:
        left = self._left
        self._reader.follow_reload()
        while left and left[-1][0] == entries.DESPAWNED:
            record = left.pop()[2]
            self._reader.records[record["id"]] = record
        return left[-1] if left else None

    def _take(self) -> Entry:
        self._silent_timers, self._error = 0, ""
        return self._left.pop()

    def play(self, until: int, reached: Callable[[], bool]) -> bool:
        """False if it stopped short of `until`, because something else was `reached`."""
        kernel = self.kernel
        while (entry := self.next()) and entry[1] <= until:
            if reached():
                return False
            count, calls = len(self._left), entry[0] in (entries.CALL, entries.REPLY)
            if entry[1] < kernel.now - self._drift:
                self._diverge(_NOTHING)
            if entry[0] == entries.TIME:
                self._take()
            if entry[1] > kernel.now or entry[0] != entries.REPLY:
                self._try(partial(kernel.advance, max(entry[1], kernel.now), 0.0))
            if len(self._left) != count:
                continue
            if calls:
                self._make_call()
            elif kernel.now < entry[1] + self._drift:
                self._try(partial(kernel.advance, kernel.now + 1, 0.0))
            else:
                self._diverge(_NOTHING)
        if until > kernel.now:
            if reached():
                return False
            self._try(partial(kernel.advance, until, 0.0))
        return True

    def _try(self, step: Callable[[], object]) -> None:
        """The game met the same errors, and went on."""
        try:
            step()
        except GasError as error:
            self._error = "; ".join(map(printable, str(error).splitlines()))
            self.errors.append((self.kernel.seconds, self._error))

    def _make_call(self) -> None:
        _, _, name, arguments = self._take()
        if name == entries.BATCH:
            self._try(partial(self._make_batch, arguments["calls"]))
        else:
            self._try(partial(call_named(name).make, self._reader, arguments))

    def _make_batch(self, calls: int) -> None:
        with self.kernel.batch():
            for _ in range(calls):
                if not self._matches((entries.CALL,)) or self._left[-1][2] == entries.BATCH:
                    self._diverge(_NOTHING)
                self._make_call()

    def _reply(self, _: Record) -> None:
        while self.playing and self._matches((entries.REPLY,)):
            self._make_call()

    def call_starting(self, action: Action, arguments: Arguments) -> None:
        self.time_passing()

    def time_passing(self) -> None:
        if not self.playing:
            raise GasError("a replay's world can only be read; to play on from it, make a copy")

    def timer_firing(self, timer: Instance) -> None:
        self._silent_timers += 1
        if self._matches((entries.TIME,)):
            self._take()
        if self._silent_timers > 2 * SILENT_TIMERS:
            self._diverge("timers that keep firing")

    def _matches(self, kinds: tuple[str, ...], *parts: object) -> bool:
        """Whether the next entry is of one of these kinds, is due now, and starts with `parts`."""
        entry, drift = self.next(), self._drift
        if not entry or entry[0] not in kinds or abs(entry[1] - self.kernel.now) > drift:
            return False
        recorded, played = entry[2 : 2 + len(parts)], list(parts)
        if recorded == played:
            return True
        if self._renaming:
            recorded, played = map(self._reader.renamer.value, (recorded, played))
        return facts.near(recorded, played, drift / SECOND) if drift else recorded == played

    def records_posted(self, records: Sequence[Record]) -> None:
        for record in records if self.playing else ():
            if record.actor is not None:
                self._reader.known[record.actor.id] = record.actor
            fact = facts.fact_of(record)
            if fact and (not self._first_release or facts.in_first_release(record)):
                if not self._matches((entries.SAW,), fact):
                    self._diverge(facts.describe(fact, self._name))
                self._take()

    def has_answer(self, name: object) -> bool:
        return self._matches((entries.ANSWER, entries.FAILURE), name)

    def ask(self, name: str, *arguments: object) -> object:
        if not (self.playing and self.kernel.busy and self in self.kernel.observers):
            raise GasError(f"a replay has no game to ask for {name}")
        question = facts.plain(arguments)
        if not self._matches((entries.ANSWER, entries.FAILURE), name, question):
            self._diverge(self._question(name, question))
        kind, _, _, _, answer = self._take()
        if kind == entries.FAILURE:
            raise GasError(f"the game's {name} failed with {answer}")
        return self._reader.value(self._reader.renamer.value(answer))

    def _name(self, actor_id: int) -> str:
        actor = self._reader.known.get(actor_id)
        return f"{printable(kind_of(actor).name) if actor else 'actor'}#{actor_id}"

    def _question(self, name: str, arguments: object) -> str:
        return f"the game is asked {printable(name)}({facts.said(arguments, self._name)[1:-1]})"

    def _diverge(self, played: str) -> NoReturn:
        entry, now, recorded = self.next(), self.kernel.now, _NOTHING
        if entry and entry[0] == entries.SAW:
            recorded = facts.describe(entry[2], self._name)
        elif entry and entry[0] in (entries.ANSWER, entries.FAILURE):
            recorded = self._question(*entry[2:4])
        if entry and abs(entry[1] - now) > self._drift and recorded != _NOTHING:
            recorded = f"nothing until {entry[1] / SECOND:.3f}s, then {recorded}"
        if played == _NOTHING and self._error:
            played = f"an error: {self._error}"
        cut_off = not entry and self._data["checksum"] is None and now >= self._data["end"]
        self.divergence = None if cut_off else Divergence(now / SECOND, recorded, played)
        self.playing = False
        raise Halt


class _RecordedAnswers(dict[str, HostFunction]):
    """Stands in for the game's host functions."""

    def __init__(self, player: Playback, names: Iterable[str]) -> None:
        self._player, self._names = player, set(names)

    def __contains__(self, name: object) -> bool:
        return self._player.has_answer(name)

    def get(self, name: str, /) -> HostFunction | None:  # type: ignore[override]
        """None if the game left it to its default."""
        if self._player.has_answer(name):
            self._names.add(name)  # A reload may have added it.
        has_default = self._player.kernel.rules.pack.host[name].default is not None
        return None if has_default and name not in self._names else partial(self._player.ask, name)
