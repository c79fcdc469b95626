"""A recording, opened for playing."""

from __future__ import annotations

from functools import cached_property

from gas.api import AbilitySystemComponent, World
from gas.engine.core.values import number
from gas.engine.listeners.trace import Trace
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND, moment
from gas.engine.tooling import Halt, kernel_of
from gas.errors import ContentError, GasError, dotted, printable, shown
from gas.explain import Explanation, explain
from gas.explain.subjects import split_subject
from gas.loading import Content, load
from gas.loading.content import OwnTasks
from gas.loading.structure import checked_tasks
from gas.release import VERSION
from gas.replay import entries
from gas.replay.arguments import Reader, rules_text, written_rules
from gas.replay.playback import Divergence, Playback
from gas.state import files
from gas.state.shapes import check


def _as_rule(written: object) -> object:
    """A definition without its `display`, which is no part of the rules."""
    if not isinstance(written, dict):
        return written
    return {key: each for key, each in written.items() if key != "display"}


class Replay:
    """A recording, ready to play. Without `content` it plays under the rules that it holds.

    `tasks` are the game's own task classes, if those rules use any.
    """

    def __init__(
        self, path: files.FilePath, content: Content | None = None, tasks: OwnTasks = ()
    ) -> None:
        name, tasks = printable(str(path)), checked_tasks(tasks)
        self._data = data = files.read(path, "replay")
        data.setdefault("release", None)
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
        self._same_rules = data["start"]["content"] == content.digest
        self._log = world.trace(10**9)
        reader = Reader(world, known, tasks or content.tasks)
        self._player = Playback(reader, data, not self._same_rules)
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
            if _as_rule(old.get(key, {}).get(name)) != _as_rule(new.get(key, {}).get(name))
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
        kernel, goal = kernel_of(world), end if until is None else moment(number(until, "the time"))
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
            except Halt:
                self._over = True
            finally:
                player.playing = False
        return player.divergence

    def _compare_ends(self) -> None:
        """Under other rules or another release, the state may differ in ways that do not matter."""
        recorded, world = self._data["checksum"], self._world
        comparable = self._same_rules and self._data["release"] == VERSION
        if recorded and comparable and recorded != world.checksum():
            ends = (f"the checksum {printable(each)}" for each in (recorded, world.checksum()))
            self._player.divergence = Divergence(world.now, *ends)
