"""A montage being played: its playhead, sections and windows."""

from __future__ import annotations

import math
from typing import Annotated, Final

from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Branch, Pause
from gas.engine.abilities.rules import WaitRule
from gas.engine.actions.records import MontageChange, MontageKind
from gas.engine.actions.rules import MontageRule, SectionRule, WindowRule
from gas.engine.actions.timeline import ENDLESS, Mark, Step, Timeline, next_frame
from gas.engine.actions.windows import Window
from gas.engine.core.fields import (
    Between,
    Count,
    Length,
    Rate,
    Reading,
    derived,
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import WAIT, WINDOW_CLOSE, WINDOW_HOOK, WINDOW_OPEN, notify
from gas.engine.core.journal import EMPTY, put, without
from gas.engine.core.operations import Arg, operation
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import ACTIONS
from gas.engine.time.clock_rates import ratio
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND

JUMPED: Final = "jumped"


@stateful("play")
class Playback(Pause):
    """The playhead was at `origin` when the ability's clock read `anchor`."""

    # As its formulas gave them, if it has any.
    frames: tuple[float | None, ...] | None = saved(None, visible_to="everyone")
    section: SectionRule = saved(visible_to="everyone")
    # The section to go on to, and the combo count there.
    queued: tuple[str, Count | None] | None = saved(None, visible_to="everyone")
    rate: Rate = saved(1.0, visible_to="everyone")
    origin: Length = saved(visible_to="everyone")
    anchor: Reading = saved(visible_to="everyone")
    # The last mark that it has dealt with.
    done: tuple[Length, Annotated[int, Between(WINDOW_CLOSE, WAIT)]] = saved(visible_to="everyone")
    windows: tuple[Window, ...] = saved((), visible_to="everyone")
    # Hooks to run: a window, and its reason if it closed.
    owed: tuple[tuple[Count, str | None], ...] = saved((), visible_to="everyone")
    coming: Step = derived()  # what its timer is for, which like `due` is never journalled

    @property
    def montage(self) -> MontageRule:
        montage = self.rule.montage
        assert montage
        return montage

    def position(self) -> int:
        speed = ratio(self.rate * self.section.rate)
        passed = reading(self.owner, self.rule.clock) - self.anchor
        reached = self.origin + passed * speed.numerator // speed.denominator
        return int(min(reached, self.section.end))

    def _reading_at(self, position: int) -> int | None:
        if position == ENDLESS:
            return None
        ahead, rate = position - self.origin, self.rate * self.section.rate
        if rate == 1.0 or ahead <= 0:
            return self.anchor + ahead
        speed = ratio(rate)
        return self.anchor - (-ahead * speed.denominator // speed.numerator) if speed else None

    def _next(self) -> Step:
        """Where the playhead next stops. That is most often known from earlier playbacks."""
        montage = self.rule.montage
        assert montage
        timeline = montage.fixed if self.frames is None else montage.timeline(self.frames)
        key = self.section.name, self.done, not self.owed, not self.queued
        step = timeline.known.get(key)
        if step is None:
            step = self._find_next(montage, timeline)
            if not montage.polls:
                timeline.known[key] = step
        return step

    def _find_next(self, montage: MontageRule, timeline: Timeline) -> Step:
        done, section = self.done, self.section
        mark, end = timeline.mark_after(done), int(min(section.end, ENDLESS))
        if self.owed and done[1] < WINDOW_HOOK:
            mark = min(mark, (done[0], WINDOW_HOOK))
        if montage.polls and any(window.rule.hits for window in self.windows):
            polled = done[0] if done[1] < WINDOW_HOOK else next_frame(done[0], montage.fps)
            mark = min(mark, (polled, WINDOW_HOOK)) if polled < end else mark
        if mark < (end, WINDOW_OPEN):
            return Step(mark, timeline.steps.get(mark, ()), False, not montage.polls)
        turns = (self.queued or section.next) and done < (end, WINDOW_OPEN)
        mark = min(mark, (end, WINDOW_OPEN if turns else WAIT))
        # What starts where this section ends is the next section's.
        indexes = timeline.steps.get(mark, ()) if end == montage.length else ()
        return Step(mark, indexes, mark[1] != WINDOW_HOOK, False)

    def next_due(self) -> tuple[str | None, int | None, int]:
        self.coming = step = self._next()
        return self.rule.clock, self._reading_at(step.position), step.phase

    def remaining(self) -> float:
        """At the present rate, through the sections that are linked or queued."""
        section, left = self.section, (self.section.end - self.position()) / self.section.rate
        following, seen = self.queued[0] if self.queued else section.next, set()
        while following is not None and following not in seen:
            seen.add(following)
            section = self.montage.sections[following]
            left += (section.end - section.start) / section.rate
            following = section.next
        return left / self.rate / SECOND if self.rate and following is None else math.inf

    def _hooks_are_next(self) -> bool:
        _, due, phase = self.next_due()
        if phase != WINDOW_HOOK:
            return False
        return due is not None and due <= reading(self.owner, self.rule.clock)

    def has_due_hooks(self) -> bool:
        if self.owed and any(reason is None for _, reason in self.owed):
            return True
        return (self.due is None or self.due <= self.owner._kernel.now) and self._hooks_are_next()

    def run_due_hooks(self) -> None:
        self.fire() if self._hooks_are_next() else self.run_hooks()

    def fire(self) -> None:
        step = self.coming
        if step.leaves and self._leave_section(step):
            return
        self.owner._kernel.log.append((self, "done", self.done))
        self.done = mark = step.mark
        if step.phase == WINDOW_OPEN:
            montage = self.rule.montage
            assert montage
            for index in step.indexes:
                if self.done is mark and self.state:
                    self.open(montage.windows[index])
        elif step.phase == WINDOW_CLOSE:
            for window in self.windows:
                if window.rule.index in step.indexes:
                    self.shut(window, "finished")
        else:
            self.run_hooks()
            for window in () if step.shared else self.windows:
                window.look_for_hits()
            for index in step.indexes:
                if self.done is mark and self.state:
                    self.notify(index)
        then = step.then_if_owed if self.owed else step.then
        if then and self.done is mark and self.state and self.rate * self.section.rate == 1.0:
            self.coming = then
            self.arm(self.rule.clock, self.anchor + then.position - self.origin, then.phase)
        elif self.state:
            self._go_on()
            if self.done is mark and self.coming.shared:
                setattr(step, "then_if_owed" if self.owed else "then", self.coming)

    def _leave_section(self, step: Step) -> bool:
        """Go on to the next section, or end. False if this one has more to do first."""
        following, combo = self.queued or (self.section.next, None)
        if following is not None:
            self._enter(self.montage.sections[following], "finished", combo)
        elif step.phase == WAIT:
            self.resume("time")
        return following is not None or step.phase == WAIT

    def jump(self, section: str, queue: bool, combo: int | None = None) -> None:
        """Go to a section, at once or when this one ends. The combo count changes on arriving."""
        if queue:
            put(self.owner._kernel.log, self, "queued", (section, combo))
            self.reschedule()
        else:
            self._enter(self.montage.sections[section], JUMPED, combo)

    def set_rate(self, rate: float) -> None:
        ratio(rate * self.section.rate)
        if rate != self.rate:
            self._anchor_at(self.position())
            put(self.owner._kernel.log, self, "rate", rate)
            self.reschedule()

    def _anchor_at(self, position: int) -> None:
        log = self.owner._kernel.log
        put(log, self, "origin", position)
        put(log, self, "anchor", reading(self.owner, self.rule.clock))

    def _enter(self, section: SectionRule, reason: str, combo: int | None) -> None:
        owner = self.owner
        log, mark = owner._kernel.log, (section.start, WINDOW_OPEN)
        self._anchor_at(section.start)
        put(log, self, "section", section)
        put(log, self, "done", mark)
        put(log, self, "queued", None)
        if combo is not None:
            put(log, self.branch.run, "combo", combo)
        notify(owner, ABILITIES_CHANGE)
        spans = self.montage.timeline(self.frames).spans
        for window in self.windows:
            span = spans.get(window.rule.index)
            if not span[0] < section.start < span[1] if span else reason == JUMPED:
                self.shut(window, reason)
        self._arrive(mark)

    def _arrive(self, mark: Mark) -> None:
        """Open the windows that cover the start of the section."""
        if self.section.name is not None and self.done is mark and self.state:
            self._report("section", self.section.name)
        montage = self.montage
        for index in montage.timeline(self.frames).covering(mark[0]):
            if self.done is mark and self.state:
                self.open(montage.windows[index])
        if self.state:
            self._go_on()

    def _go_on(self) -> None:
        self.coming = step = self._next()
        self.arm(self.rule.clock, self._reading_at(step.position), step.phase)

    def open(self, rule: WindowRule) -> bool:
        """Open a window, unless it is open. Its hook is left for `run_hooks`."""
        for window in self.windows:
            if window.rule is rule:
                return False
        owner = self.owner
        kernel, window = owner._kernel, Window()
        window.rule, window.source, window.level = rule, owner, self.branch.run.level
        window.vars = window.bound = window.bind_order = window.ready = EMPTY
        window.stacks, window.binds = 1, 0
        window.playback, window.struck = self, ()
        window.begin(owner)
        kernel.log.append((self, "windows", self.windows))
        self.windows += (window,)
        if rule.on_open:
            kernel.log.append((self, "owed", self.owed))
            self.owed += ((rule.index, None),)
        if owner._subscribed_topics:
            self._report("opened", rule.name)
        if rule.grants:
            window.hold(True)
        if owner._buffer is not None and owner._buffer.presses:
            owner._buffer.wake()
        if rule.effects:
            window.apply_effects()
        return True

    def shut(self, window: Window, reason: str) -> None:
        rule, log = window.rule, self.owner._kernel.log
        if self.owed and (rule.index, None) in self.owed and reason != "error":
            self.run_hooks()  # A window that has opened runs its hook, however soon it closes.
        if not window.state:
            return
        window.retire()
        log.append((self, "windows", self.windows))
        self.windows = without(self.windows, window)
        # After an error, the two hooks are dropped as a pair.
        if self.owed and (rule.index, None) in self.owed:
            put(log, self, "owed", without(self.owed, (rule.index, None)))
        elif rule.on_close:
            put(log, self, "owed", (*self.owed, (rule.index, reason)))
        if self.owner._subscribed_topics:
            self._report("closed", rule.name, reason)
        if rule.grants:
            window.hold(False)
        if window.bound:
            window.release_bound()

    def run_hooks(self) -> None:
        kernel, branch, montage = self.owner._kernel, self.branch, self.rule.montage
        assert montage
        while owed := self.owed:
            index, reason = owed[0]
            kernel.log.append((self, "owed", owed))
            self.owed, rule = owed[1:], montage.windows[index]
            kernel.descend()
            try:
                if reason is None and rule.on_open and not kernel.muted:
                    for window in self.windows:
                        if window.rule is rule:
                            rule.on_open(branch.run, branch, window)
                elif reason and rule.on_close and not kernel.muted:
                    rule.on_close(branch.run, branch, reason)
            finally:
                kernel.depth -= 1

    def catch_up(self) -> None:
        """The game has opened a window, so frames count from where the playhead now is."""
        self.run_hooks()
        if self.state and self.montage.polls:
            done = max(self.done, (self.position(), WINDOW_OPEN))
            put(self.owner._kernel.log, self, "done", done)
        self.reschedule()

    def notify(self, index: int) -> None:
        rule, kernel = self.montage.notifies[index], self.owner._kernel
        self._report("notify", rule.name)
        if rule.do:
            with kernel.nested:
                rule.do(self.branch.run, self.branch)

    def close(self, reason: str) -> None:
        Pause.close(self, reason)
        for window in self.windows:
            self.shut(window, reason)
        if self.owed:
            self.run_hooks()

    def _report(self, kind: MontageKind, name: str, reason: str | None = None) -> None:
        owner, run = self.owner, self.branch.run
        if owner._subscribed_topics & ACTIONS:
            about = (kind, name, self.montage.name, run.rule.name, run.id, reason)
            owner._kernel.notices.append(MontageChange(owner._kernel.seconds, owner, *about))


@helper
def play(branch: Branch, rule: WaitRule, rate: float, section: str | None) -> None:
    """Pause a branch for as long as a montage plays."""
    montage, playback = rule.montage, Playback()
    assert montage
    playback.frames = montage.read_frames(branch.run, branch) if montage.read_frames else None
    playback.section = first = montage.sections[section or next(iter(montage.sections))]
    playback.rate, playback.origin = rate, first.start
    playback.done = mark = (first.start, WINDOW_OPEN)
    playback.queued, playback.windows, playback.owed = None, (), ()
    if rate != 1.0:
        ratio(rate)
    playback.settle_in(branch, rule)
    playback.anchor = playback.started
    playback._arrive(mark)


def playbacks(run: Run) -> list[Playback]:
    """The montages that a run is playing: more than one only in branches side by side."""
    return [branch.pause for branch in run.branches if isinstance(branch.pause, Playback)]


@helper
@operation("jump", run=Arg.RUN, section=Arg.TEXT, queue=Arg.FLAG)
def jump(run: Run, section: str, queue: bool, combo: int | None = None) -> bool:
    """Send a run's montages to a section. False if none that is playing has it."""
    able = [each for each in playbacks(run) if section in each.montage.sections]
    for playback in able:
        if playback.state:
            playback.jump(section, queue, combo)
    return bool(able)


@helper
@operation("set_play_rate", run=Arg.RUN, rate=Arg.NUMBER)
def set_play_rate(run: Run, rate: float) -> bool:
    playing = playbacks(run)
    for playback in playing:
        playback.set_rate(rate)
    return bool(playing)
