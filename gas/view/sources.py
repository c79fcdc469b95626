"""Capturing a replay or a scenario."""

from __future__ import annotations

from gas.engine.core.instance import Instance
from gas.engine.core.observer import Action
from gas.engine.tooling import Observer, kernel_of
from gas.errors import GasError, shown
from gas.loading import Content
from gas.loading.bulk import in_bulk
from gas.replay import Replay
from gas.testing import scenario_cases
from gas.testing.play import Play
from gas.testing.report import indented
from gas.view.capture import Capture
from gas.view.feed import Feed


def replay_feed(replay: Replay, title: str, health: str | None = None, fps: float = 60) -> Feed:
    """It has only the start until `play_replay`, so that a page can open meanwhile."""
    kernel = kernel_of(replay.world)
    playback, capture = kernel.observers, Capture(replay.world, health)
    # Playback halts at an operation that diverges, so it must hear of each after the capture.
    for observer in playback:
        kernel.stop_observing(observer)
        kernel.observe(observer)
    return Feed(capture, title, "playing", fps, length=replay.end)


def play_replay(replay: Replay, feed: Feed) -> None:
    with in_bulk():
        divergence = replay.play()
    if divergence:
        feed.capture.restate()  # It may have halted before its records were posted.
        feed.capture.note(str(divergence), "error")
    feed.state, feed.length = "over", 0.0


class _Misses(Observer):
    """Finds the step at which each expectation failed, since many steps may share one time."""

    def __init__(self, play: Play, health: str | None) -> None:
        self.play, self.capture = play, Capture(play.fight, health)
        self.steps: list[int] = []
        kernel_of(play.fight).observe(self)

    def time_passing(self) -> None:
        self.steps += [self.capture.newest] * (len(self.play.misses) - len(self.steps))

    def call_starting(self, action: Action, arguments: tuple[object, ...]) -> None:
        self.time_passing()

    def timer_firing(self, timer: Instance) -> None:
        self.time_passing()


def scenario_feed(
    content: Content, name: str, case: int | None = None, health: str | None = None, fps: float = 60
) -> Feed:
    """Row `case` of a scenario. By default it is the first that fails, or else the first."""
    cases = scenario_cases(content, name)
    if case is not None and case not in range(1, len(cases) + 1):
        raise GasError(f"expected a case from 1 to {len(cases)}, got {shown(case)}")
    tried = [(each, each.run()) for each in (cases if case is None else [cases[case - 1]])]
    chosen, first = next((each for each in tried if not each[1]), tried[0])
    watched: list[_Misses] = []

    def watch(play: Play) -> None:
        if play.fight.seed == first.world.seed:  # Of several runs, only this one is shown.
            watched.append(_Misses(play, health))

    result = chosen.run(watch)
    (misses,) = watched
    misses.time_passing()
    capture = misses.capture
    capture.notes.clear()  # An error that stopped it is among its failures.
    for failure, step in zip(result.failures[: capture.notes.maxlen], misses.steps, strict=False):
        text = "\n".join([str(failure), *map(indented, failure.explanations)])
        capture.note(text, "error", failure.time, step)
    names = {actor.id: name for name, actor in result.actors.items()}
    return Feed(capture, f"{result.title}: {'passed' if result else 'failed'}", "over", fps, names)
