"""The limits that stop rules from running away: on nesting, on steps and on very short timers."""

from __future__ import annotations

from typing import Final

from gas import limits
from gas.engine.core.error_locations import RunawayError
from gas.engine.core.phases import READY, Phase
from gas.engine.core.world_state import WorldState
from gas.engine.time.flicks import FRAME

CROWD: Final = 16  # tasks or effects that cost about as much as one step
ROUTINE: Final = 100  # steps that an operation may take before any limit is looked at


class Nesting:
    """`with kernel.nested:` goes one level deeper into rules that cause rules."""

    __slots__ = ("_budgets",)

    def __init__(self, budgets: Budgets) -> None:
        self._budgets = budgets

    def __enter__(self) -> None:
        self._budgets.descend()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._budgets.depth -= 1


class Budgets(WorldState):
    __slots__ = (
        *("phase", "busy", "muted", "depth", "steps", "nested", "due_now"),
        *("frame", "frame_steps", "short_timers", "short_timers_since"),
    )

    def __init__(self, seed: int | str) -> None:
        super().__init__(seed)
        self.phase: Phase = READY
        self.busy = False  # an operation, a batch or a question is in progress
        self.muted = False  # cleaning up after an error: no more content may run
        self.depth = 0
        self.steps = 0  # of the operation in progress
        self.nested = Nesting(self)
        self.due_now = False  # a timer has been armed for this very instant
        self.frame: int | None = None  # the one that `frame_steps` counts for
        self.frame_steps = 0
        self.short_timers = 0
        self.short_timers_since = 0

    def descend(self) -> None:
        """As entering `nested`, for code that is run too often to pay for a `with`.

        The caller takes one from `depth` afterwards.
        """
        self.depth += 1
        self.steps += 1
        if self.steps > ROUTINE:
            self.check_nesting()

    def check_nesting(self) -> None:
        """Each level costs a step, so rules cannot be too deep within `ROUTINE` steps."""
        if self.depth > limits.NESTING:
            raise RunawayError(f"rules are nested more than {limits.NESTING} deep")
        self.charge_frame(1)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > ROUTINE:
            self.charge_frame(steps)

    def spend_on_crowd(self, effects: int) -> None:
        """Pay for going through an actor's effects. The game's own queries are free."""
        if self.busy:
            self.spend(effects // CROWD)

    def charge_frame(self, steps: int) -> None:
        """A frame's timers share a budget too, or many of them could each take all of theirs."""
        if self.steps > limits.STEPS:
            raise RunawayError(f"more than {limits.STEPS:,} steps were taken at one instant")
        if self.phase is READY or self.muted:
            return
        if self.frame != self.now // FRAME:
            self.frame, self.frame_steps = self.now // FRAME, 0
        self.frame_steps += steps
        if self.frame_steps > (most := limits.FRAME_STEPS + 5000 * len(self.actors)):
            raise RunawayError(f"timers took more than {most:,} steps in one frame")

    def count_short_timer(self, due: int) -> int:
        """Count a very short timer, since an endless run of them would stop time from passing.

        Returns when it should fire, which is never in the past.
        """
        if not 0 <= self.now - self.short_timers_since < FRAME:
            self.short_timers, self.short_timers_since = 0, self.now
        if self.phase is READY:
            self.short_timers = 0  # The game's own calls are not a loop in the rules.
        self.short_timers += self.busy
        if self.short_timers > limits.SHORT_TIMERS + 10 * len(self.actors):
            self.short_timers = 0
            raise RunawayError("timers keep starting one another with almost no time between")
        if due > self.now:
            return due
        self.due_now = True
        return self.now
