"""Playing a recording back, and finding where it first differs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, NoReturn

from attrs import frozen

from gas.api import AbilitySystemComponent, World
from gas.engine.core.values import number
from gas.engine.listeners.dispatcher import Trace
from gas.engine.listeners.records import Record
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND, to_flicks
from gas.errors import ContentError, GasError, dotted, printable, shown
from gas.explain import Explanation, explain
from gas.explain.subjects import split_subject
from gas.loading import Content, load
from gas.loading.content import OwnTasks
from gas.loading.structure import checked_tasks
from gas.replay import entries, facts
from gas.replay.arguments import Reader, rules_text, written_rules
from gas.replay.calls import CALLS
from gas.replay.tap import SILENT_TIMERS, Tap
from gas.state import Plain, files, fingerprint
from gas.state.shapes import check

_NOTHING = "nothing"


@frozen
class Divergence:
    """The first difference: at `time` the recording has `recorded`, but playback gave `played`."""

    time: float
    recorded: str
    played: str

    def __str__(self) -> str:
        lines = f"  recorded: {self.recorded}", f"  played:   {self.played}"
        return "\n".join([f"Diverged at {self.time:.3f}s", *lines])


class _Diverged(BaseException):
    """Not an `Exception`, since time would go on passing after one."""


class _Player(Tap):
    """Makes the recorded calls, and takes an entry off for each thing that the world then does."""

    def __init__(self, reader: Reader, data: Plain, renaming: bool) -> None:
        super().__init__(reader.kernel, _Host(self))
        self.errors: list[tuple[float, str]] = []
        self.divergence: Divergence | None = None
        self.playing = False
        self._reader, self._data, self._renaming = reader, data, renaming
        self._left = data["entries"][::-1]
        self._error = ""  # since the last entry that matched
        reader.playing.on_record(self._reply)

    def next(self) -> list[Any] | None:
        left = self._left
        self._reader.follow_reload()
        while left and left[-1][0] == entries.DESPAWNED:
            record = left.pop()[2]
            self._reader.records[record["id"]] = record
        return left[-1] if left else None

    def _take(self) -> list[Any]:
        self.silent_timers, self._error = 0, ""
        entry: list[Any] = self._left.pop()
        return entry

    def play(self, until: int, reached: Callable[[], bool]) -> bool:
        """False if it stopped short of `until`, because something else was `reached`."""
        kernel = self.kernel
        while (entry := self.next()) and entry[1] <= until:
            if reached():
                return False
            count, calls = len(self._left), entry[0] in (entries.CALL, entries.REPLY)
            if entry[1] < kernel.now:
                self._diverge(_NOTHING)
            if entry[0] == entries.TIME:
                self._take()
            if entry[1] > kernel.now or entry[0] != entries.REPLY:
                self._try(partial(kernel.advance, entry[1], 0.0))
            if len(self._left) == count:
                self._make_call() if calls else self._diverge(_NOTHING)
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
        self._try(partial(CALLS[name].make, self._reader, arguments))

    def _reply(self, _: Record) -> None:
        while (
            self.playing
            and (entry := self.next())
            and entry[:2] == [entries.REPLY, self.kernel.now]
        ):
            self._make_call()

    def call(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        self.ticking()

    def ticking(self) -> None:
        if not self.playing:
            raise GasError("a replay's world can only be read; to play on from it, make a copy")

    def timer(self) -> None:
        upcoming = self.next()
        if upcoming and upcoming[:2] == [entries.TIME, self.kernel.now]:
            self._take()
        if self.silent_timers > 2 * SILENT_TIMERS:
            self._diverge("timers that keep firing")

    def _matches(self, kinds: tuple[str, ...], *parts: Any) -> bool:
        entry = self.next()
        if not entry or entry[0] not in kinds or entry[1] != self.kernel.now:
            return False
        recorded, played = entry[2 : 2 + len(parts)], list(parts)
        renamed = self._reader.renamer.value
        return recorded == played or (self._renaming and renamed(recorded) == renamed(played))

    def saw(self, records: Iterable[Record]) -> None:
        for record in records:
            if record.actor is not None:
                self._reader.known[record.actor.id] = record.actor
            if fact := facts.fact_of(record):
                if not self._matches((entries.SAW,), fact):
                    self._diverge(facts.describe(fact, self._name))
                self._take()

    def has_answer(self, name: object) -> bool:
        return self._matches((entries.ANSWER, entries.FAILURE), name)

    def ask(self, name: str, *arguments: object) -> Any:
        if self.probing or not self.playing:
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
        return f"{printable(actor._kind.name) if actor else 'actor'}#{actor_id}"

    def _question(self, name: str, arguments: list[Any]) -> str:
        return f"the game is asked {printable(name)}({facts.said(arguments, self._name)[1:-1]})"

    def _diverge(self, played: str) -> NoReturn:
        entry, now, recorded = self.next(), self.kernel.now, _NOTHING
        if entry and entry[0] == entries.SAW:
            recorded = facts.describe(entry[2], self._name)
        elif entry and entry[0] in (entries.ANSWER, entries.FAILURE):
            recorded = self._question(*entry[2:4])
        if entry and entry[1] != now and recorded != _NOTHING:
            recorded = f"nothing until {entry[1] / SECOND:.3f}s, then {recorded}"
        if played == _NOTHING and self._error:
            played = f"an error: {self._error}"
        cut_off = not entry and self._data["checksum"] is None and now >= self._data["end"]
        self.divergence = None if cut_off else Divergence(now / SECOND, recorded, played)
        raise _Diverged


class _Host(dict[str, Callable[..., Any]]):
    def __init__(self, player: _Player) -> None:
        self._player = player

    def __contains__(self, name: object) -> bool:
        return self._player.has_answer(name)

    def get(self, name: str, /) -> Callable[..., Any]:  # type: ignore[override]
        return partial(self._player.ask, name)


class Replay:
    """A recording, ready to play. Without `content` it plays under the rules that it holds.

    `tasks` are the game's own task classes, if those rules use any.
    """

    def __init__(
        self, path: files.FilePath, content: Content | None = None, tasks: OwnTasks = ()
    ) -> None:
        name, tasks = printable(str(path)), checked_tasks(tasks)
        self._data = data = files.read(path, "replay")
        check(entries.REPLAY, data, name)
        self._given = content
        if content is None:
            written = written_rules(data["rules"])
            try:
                content = load(written, tasks=tasks)
            except ContentError as error:
                hint = "if they use the game's own tasks, give those"
                raise GasError(f"the rules in {name} do not load; {hint}. {error}") from None
        self._world = world = World(content)
        known = world._fill(data["start"], True, name)
        self._same_rules = data["start"]["content"] == fingerprint(content)
        self._log = world.trace(10**9)
        reader = Reader(world, known, tasks or content._tasks)
        self._player = _Player(reader, data, not self._same_rules)
        self._over = bool(world.adjustments)
        if self._over:
            first = world.adjustments[0]
            held = printable(f"the fight starts with {first.kind} {shown(first.name)}")
            self._player.divergence = Divergence(world.now, held, str(first))

    @property
    def world(self) -> World:
        """The world as far as it has been played, to read and explain."""
        return self._world

    @property
    def log(self) -> Trace:
        """Every record so far."""
        return self._log

    @property
    def errors(self) -> list[tuple[float, str]]:
        """The time and message of each error that a call or a tick has raised so far."""
        return list(self._player.errors)

    @property
    def end(self) -> float:
        """The time at which the recording stopped."""
        return float(self._data["end"] / SECOND)

    @cached_property
    def changed(self) -> tuple[str, ...]:
        """The definitions that differ between `content` and the recorded rules."""
        if self._given is None or self._same_rules:
            return ()
        old, new = written_rules(self._data["rules"]), written_rules(rules_text(self._given))
        names = {(key, name) for each in (old, new) for key in each for name in each[key]}
        return tuple(
            dotted((key, name))
            for key, name in sorted(names)
            if old.get(key, {}).get(name) != new.get(key, {}).get(name)
        )

    def explain(self, subject: str) -> Explanation:
        """Explain `ogre.Armor` as far as it has played. The actor may be `ogre#2`, or `2`."""
        everyone = {*self._world, *(record.actor for record in self._log if record.actor)}
        actors: dict[str, list[AbilitySystemComponent]] = {}
        for actor in sorted(everyone, key=lambda each: each.id):
            for name in (actor.kind, f"{actor.kind}#{actor.id}", f"#{actor.id}", str(actor.id)):
                actors.setdefault(name, []).append(actor)
        name, rest = split_subject(subject, actors)
        if len(actors[name]) > 1:
            choices = ", ".join(f"{each.kind}#{each.id}" for each in actors[name][:20])
            raise GasError(printable(f"several actors are {name}; name one of {choices}"))
        return explain(actors[name][0], rest)

    def play(self, until: float | None = None, clock: str | None = None) -> Divergence | None:
        """Play on to the end, or to a time. It stops for good at a divergence, and returns it.

        With `clock`, it stops once that hand clock reads `until` for anyone.
        """
        player, world, end = self._player, self._world, self._data["end"]
        kernel, goal = world._kernel, end if until is None else to_flicks(number(until, "the time"))
        if clock is not None:
            kernel.rules.clocks.named(clock)
            if until is None:
                raise GasError(f"give the reading of {clock!r} at which to stop")

        def reached() -> bool:
            return clock is not None and any(reading(each, clock) >= goal for each in world)

        stop = min(goal, end) if clock is None else end
        if until is not None and stop < kernel.now and not self._over:
            raise GasError(f"the replay is already at {world.now:g} s, and cannot go back")
        if not self._over:
            player.playing = True
            try:
                self._over = player.play(stop, reached) and stop == end
                if self._over:
                    self._compare_ends()
            except _Diverged:
                self._over = True
            finally:
                player.playing = False
        return player.divergence

    def _compare_ends(self) -> None:
        """Under other rules the state may differ in ways that made no difference."""
        recorded, world = self._data["checksum"], self._world
        if recorded and self._same_rules and recorded != world.checksum():
            ends = (f"the checksum {printable(each)}" for each in (recorded, world.checksum()))
            self._player.divergence = Divergence(world.now, *ends)
