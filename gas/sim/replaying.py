"""Playing one run again, with everything that happened in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import frozen

from gas.engine.listeners.records import Record
from gas.errors import printable
from gas.explain import timeline
from gas.loading import Content
from gas.sim.batches import error_text
from gas.sim.fight import Fight
from gas.sim.metrics import metric_name
from gas.sim.policies import Policy
from gas.sim.variants import Host, variant_of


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

    def __repr__(self) -> str:
        endings = {"win": f"{self.winner} wins", "draw": "No one wins", "timeout": "Time runs out"}
        ending = f"{endings.get(self.outcome, 'The run fails')} at {self.duration:.3f} s"
        ending += f": {error_text(self.error)}" if self.error else "."
        return f"{timeline(self.trace, self.names)}\n{printable(ending)}"


def replay(
    content: Content,
    name: str,
    seed: int,
    *,
    policies: Mapping[str, Policy] | None = None,
    host: Host | None = None,
    raised: Mapping[str, Mapping[str, float]] | None = None,
) -> Replay:
    """Play the run that has this seed, as given in its row or its `Failure`.

    `raised` repeats a run of `weights`, as in `{"mage": {"Power": 3}}`.
    """
    fight = Fight(variant_of(content, name, raised).set_up(name, policies or {}, host or {}), seed)
    trace, error = fight.world.trace(limit=10**9), None
    try:
        result = fight.play()
        outcome, winner, figures = result.outcome, result.winner, result.figures
    except Exception as raised_error:
        outcome, winner, figures, error = "error", None, {}, raised_error
    metrics = {metric_name(key): value for key, value in sorted(figures.items())}
    names = {actor.id: fight.accounts[actor].name for actor in fight.teams.cast}
    return Replay(outcome, winner, fight.world.now, metrics, trace, names, error)
