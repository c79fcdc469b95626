"""What a client's listeners and cue handlers are told, so that replays show nothing twice."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from gas.engine.core.phases import FOLLOWING_UP
from gas.engine.listeners.cues import CuePlayer
from gas.engine.listeners.dispatcher import Dispatcher
from gas.engine.listeners.records import GameplayCue, Record
from gas.engine.tooling import Actor, Kernel
from gas.errors import GasError
from gas.net.predicting.cue_ledger import Caused, CueLedger
from gas.state.instances import active_rules_of
from gas.state.replication.timers import firing

Shows = Callable[[Record], bool]


def _one_shots(records: list[Record]) -> list[GameplayCue]:
    return [each for each in records if isinstance(each, GameplayCue) and each.instance is None]


class _LastingCues(CuePlayer):
    def __init__(self, shows: Shows) -> None:
        super().__init__()
        self._shows = shows
        self.muted = False

    def play(self, cue: GameplayCue) -> None:
        if not self.muted and (cue.instance is None or cue.phase == "stop" or self._shows(cue)):
            super().play(cue)

    def follow(self, actors: Collection[Actor]) -> None:
        """Match the actors' state. A cue plays on if only the id of its effect was mispredicted."""
        rules = (each for actor in actors for each in active_rules_of(actor) if each.rule.cues)
        standing = [cue for each in rules for cue in each.standing_cues() if self._shows(cue)]
        former = [key for key, (cue, _) in self._playing.items() if cue.actor in actors]
        self.match(standing, former)


class Presenter(Dispatcher):
    """A client's dispatcher. It passes on what is predicted for the first time, and corrections."""

    def __init__(self, kernel: Kernel, shows: Shows) -> None:
        super().__init__(kernel.actors)
        self.cues = self._lasting_cues = _LastingCues(shows)
        self.ledger = CueLedger()
        self._kernel, self._shows = kernel, shows
        self._replayed: list[Caused] | None = None
        kernel.dispatcher = self
        kernel.follow_rules()

    def check_reload(self) -> None:
        if self._replayed is None:
            raise GasError(
                "a client's world cannot be reloaded; reload the server's, which tells it"
            )

    @contextmanager
    def replaying(self) -> Iterator[list[Caused]]:
        """Tell nobody anything, and collect the one-shot cues."""
        self._replayed = []
        self.silent = self._lasting_cues.muted = True
        try:
            yield self._replayed
        finally:
            self._replayed = None
            self.silent = self._lasting_cues.muted = False

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Tell listeners of what is done inside only afterwards."""
        was_delivering, self.delivering = self.delivering, True
        try:
            yield
        finally:
            self.delivering = was_delivering
        self._kernel.follow_up()

    def note(self, records: list[Record]) -> None:
        if self._replayed is None or self._kernel.previewing:
            return super().note(records)
        self._replayed += [self._caused(cue) for cue in _one_shots(records) if self._shows(cue)]

    def post(self, records: list[Record]) -> None:
        shown = [each for each in records if self._shows(each)]
        played = {id(cue) for cue in _one_shots(shown) if not self.ledger.is_new(self._caused(cue))}
        super().post([each for each in shown if id(each) not in played] if played else shown)

    def _caused(self, cue: GameplayCue) -> Caused:
        fired = firing(self._kernel)
        return Caused(cue, fired and fired[1])

    def announce(self, records: list[Record], affected: Collection[Actor]) -> None:
        """Tell everyone of a correction."""
        with self._kernel.passing_time("tick", FOLLOWING_UP):
            super().post(records)
            self.deliver(self._kernel.held_errors)
            if self.cues.lasting:
                self._lasting_cues.follow(affected)

    def rewind_traces(self, traced: int) -> None:
        """A client's trace keeps what its listeners were told, except in a preview."""
        if self._kernel.previewing:
            super().rewind_traces(traced)
