"""Running the tasks that a game registers."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from attrs import evolve

from gas.definitions import AbilityTask
from gas.engine.abilities.branches import Branch, Wait, drive, wait
from gas.engine.abilities.rules import Block, WaitRule
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import (
    Tag,
    Values,
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.journal import EMPTY
from gas.engine.core.values import game_value, number
from gas.engine.effects.references import values_for_game
from gas.engine.listeners.records import GameplayEvent
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.api.component import AbilitySystemComponent


@helper
class TaskContext:
    """What a game's own task can see and ask for.

    `owner`, `source` and `target` are components, whose methods the task may call: they join the
    operation in progress. `data` is kept across waits, and may hold only what formulas can.
    """

    def __init__(self, owner: Actor, source: Actor, target: Actor, level: float) -> None:
        self.owner = cast("AbilitySystemComponent", owner)
        self.source = cast("AbilitySystemComponent", source)
        self.target = cast("AbilitySystemComponent", target)
        self.level = level
        self.data: Values = {}
        self.event: GameplayEvent | None = None
        """The event that ended the last wait, if one did."""
        self._waiting: tuple[float | None, str | None] | None = None

    @property
    def now(self) -> float:
        """The world's time."""
        return float(self.owner._kernel.seconds)

    def wait(self, time: float | None = None, event: str | None = None) -> None:
        """Have `resume` called after `time` seconds, or on the owner's `event` if sooner."""
        if time is None and event is None:
            raise GasError("a task must wait for a time, an event or both")
        self._waiting = (
            None if time is None else number(time, "the time to wait"),
            None if event is None else self.owner._kernel.rules.tags.canonical(event),
        )


@stateful("task")
class TaskWait(Wait):
    """A game's task between `wait` and `resume`."""

    arguments: Values = saved(EMPTY, visible_to="everyone")
    data: Values = saved(EMPTY, visible_to="everyone")
    target: Actor = saved(visible_to="everyone")
    awaited: Tag | None = saved(None, visible_to="everyone")

    def hook_up(self) -> None:
        if self.awaited:
            self.link(self.owner, f"after target {self.awaited}", (self.rule,))

    def _task(self) -> AbilityTask:
        assert self.rule.task
        return evolve(self.rule.task, **values_for_game(self.arguments))

    def _context(self) -> TaskContext:
        run = self.branch.run
        context = TaskContext(run.owner, run.source, self.target, run.level)
        context.data = values_for_game(self.data)
        return context

    def resume(self, woke: str, event: GameplayEvent | None = None) -> None:
        if self.state:
            self.close("finished")
            context = self._context()
            context.event = event
            self._task().resume(context)
            drive(self.branch, _wait_if_asked(self.branch, self.rule, self.arguments, context))

    def close(self, reason: str) -> None:
        super().close(reason)
        if reason != "finished" or not self.branch.state:
            self._task().interrupt(self._context())


@helper
def run_task(task: AbilityTask, arguments: Values, context: TaskContext) -> None:
    evolve(task, **values_for_game(arguments)).run(context)
    if context._waiting and not task.waits:
        raise GasError(f"{type(task).__name__} must set `waits = True` before it can wait")


@helper
def run_waiting_task(
    branch: Branch, rule: WaitRule, arguments: Values, context: TaskContext
) -> Block | None:
    assert rule.task
    run_task(rule.task, arguments, context)
    return _wait_if_asked(branch, rule, arguments, context)


def _wait_if_asked(
    branch: Branch, rule: WaitRule, arguments: Values, context: TaskContext
) -> Block | None:
    if context._waiting is None or not branch.state:
        return rule.resume
    owner, (seconds, event) = branch.run.owner, context._waiting
    # A wait of no time still comes back through `resume`, so it is made as short as can be.
    wait(branch, rule, owner, None if seconds is None else max(seconds, 1e-12), TaskWait)
    pause = branch.pause
    assert isinstance(pause, TaskWait)
    pause.arguments, pause.target, pause.awaited = arguments, context.target, event
    pause.data = {
        str(name): game_value(owner._kernel, value, f"data[{name!r}]")
        for name, value in context.data.items()
    }
    pause.hook_up()
    return None
