"""How a tool follows a world step by step. A game uses listeners instead."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gas.engine.actors.actor import Actor
    from gas.engine.core.instance import Instance
    from gas.engine.listeners.records import Record

Action = Callable[..., object]


class Halt(BaseException):
    """Stops a tick where it is. An `Exception` would only be held until the tick was over."""


class Observer:
    """Override what you need, and pass it to `kernel.observe`.

    An observer hears nothing of questions and previews, since they change nothing. To refuse a
    call or a tick, raise an error from the method that announces it. To stop time from passing,
    raise `Halt` from any method.
    """

    topics = 0
    """The topics of the records that `records_posted` needs. It may be given others too."""
    follows_operations = True
    """Whether it needs to be told of each tick, call and timer, as well as of records."""
    needs_seeded_dice = False
    """Whether forced dice would spoil what it keeps."""

    def time_passing(self) -> None:
        """The game has asked for the world's clock to advance."""

    def call_starting(self, action: Action, arguments: tuple[object, ...]) -> None:
        """A call from the game or from a listener is about to run."""

    def timer_firing(self, timer: Instance) -> None:
        """A timer is about to fire, or to be cleaned up after it failed."""

    def batch_starting(self) -> None:
        """The calls that follow are one operation. Each also starts and finishes on its own."""

    def finished(self, error: BaseException | None) -> None:
        """The newest unfinished call, timer or batch is over. With an `error`, it was undone."""

    def host_answered(self, name: str, arguments: tuple[object, ...], answer: object) -> None:
        """A host function answered during an operation."""

    def host_failed(self, name: str, arguments: tuple[object, ...], error: Exception) -> None:
        """A host function was missing, raised an error or gave an answer of the wrong kind."""

    def restored(self) -> None:
        """The world has gone back to a snapshot."""

    def sets_changed(self, actor: Actor) -> None:
        """An actor gained or lost an attribute set, of which there is no record."""

    def reload_refused(self, error: Exception) -> None:
        """A watcher found new rules for this world, but they did not load."""

    def records_posted(self, records: Sequence[Record]) -> None:
        """The records of one finished operation, before any listener has heard them."""
