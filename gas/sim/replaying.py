"""Playing one run again, with everything that happened in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from gas.engine.listeners.records import Record
from gas.errors import printable
from gas.explain import timeline
from gas.loading import Content
from gas.sim.batches import error_text
from gas.sim.fight import Fight
from gas.sim.metrics import metric_name
from gas.sim.policies import Policy
from gas.sim.variants import Host, Raised, Setup, variant_of

if TYPE_CHECKING:
    from gas.view.feed import Feed


@frozen(repr=False)
class Replay:
    """One run, which prints as its log. `outcome` is win, draw, timeout, or error with `error`."""

    outcome: str
    winner: str | None
    duration: float
    metrics: Mapping[str, float]
    trace: Sequence[Record]
    names: Mapping[int, str]  # of the fighters, by actor id
    error: Exception | None = None

    @property
    def ending(self) -> str:
        """How it ended, as a sentence."""
        endings = {"win": f"{self.winner} wins", "draw": "No one wins", "timeout": "Time runs out"}
        ending = f"{endings.get(self.outcome, 'The run fails')} at {self.duration:.3f} s"
        return printable(ending + (f": {error_text(self.error)}" if self.error else "."))

    def __repr__(self) -> str:
        return f"{timeline(self.trace, self.names)}\n{self.ending}"


def replay(
    content: Content,
    name: str,
    seed: int,
    *,
    policies: Mapping[str, Policy] | None = None,
    host: Host | None = None,
    raised: Raised | None = None,
) -> Replay:
    """Play the run that has this seed, as given in its row or its `Failure`.

    `raised` repeats a run of `weights`, as in `{"mage": {"Power": 3}}`.
    """
    fight = Fight(setup_of(content, name, policies, host, raised), seed)
    return _played(fight, fight.world.trace(limit=10**9))


def setup_of(
    content: Content,
    name: str,
    policies: Mapping[str, Policy] | None = None,
    host: Host | None = None,
    raised: Raised | None = None,
) -> Setup:
    return variant_of(content, name, raised).set_up(name, policies or {}, host or {})


def run_feed(
    setup: Setup, name: str, seed: int, health: str | None = None, fps: float = 60
) -> Feed:
    """Play the run that has this seed, for the viewer."""
    from gas.view.capture import Capture
    from gas.view.feed import Feed

    fight = Fight(setup, seed)
    capture = Capture(fight.world, health or setup.plan.written.health)
    run = _played(fight, ())
    capture.notes.clear()  # An error ends the run, and so is in its ending.
    capture.note(run.ending, "error" if run.error else "info")
    return Feed(capture, f"{name}, seed {seed}", "over", fps, run.names)


def _played(fight: Fight, trace: Sequence[Record]) -> Replay:
    error = None
    try:
        result = fight.play()
        outcome, winner, figures = result.outcome, result.winner, result.figures
    except Exception as raised_error:
        outcome, winner, figures, error = "error", None, {}, raised_error
    metrics = {metric_name(key): value for key, value in sorted(figures.items())}
    names = {actor.id: fight.accounts[actor].name for actor in fight.teams.cast}
    return Replay(outcome, winner, fight.world.now, metrics, trace, names, error)
