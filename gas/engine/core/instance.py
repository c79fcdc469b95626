"""What every running thing has: a life, one timer, and hooks into actors.

A hook is how something waits without being polled. `actor._hooks[key]` lists the instances that
care about `key`: an attribute's name, a tag, an event, or one of the constants here.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final, NoReturn

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Id, derived, parent, saved, stateful
from gas.engine.core.helpers import helper
from gas.engine.core.journal import ABSENT, EMPTY, Transient
from gas.engine.formula.changes import ANY_CHANGE
from gas.engine.time import schedule
from gas.engine.time.clocks import Clock, world_time
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.core.causes import Cause
    from gas.engine.core.kernel import Kernel
    from gas.engine.listeners.records import GameplayEvent

HookTable = dict["Instance", Any]
"""Each hooked instance, with what it is handed back when it hears an event."""
Hooks = dict[str, HookTable]
Links = tuple[()] | tuple[HookTable, "Links"]
"""The hook tables that an instance is in: the newest, and those before it."""

ENDED: Final = 0
INHIBITED: Final = 1
ACTIVE: Final = 2

# The order of timers within one instant.
WINDOW_CLOSE, WINDOW_OPEN, TICK, EXPIRY, WINDOW_HOOK, WAIT, BUFFER = range(7)

# Hook keys for instances that must be found, rather than woken.
BLOCKERS: Final = "*blocks"
IMMUNITIES: Final = "*immune"
CLOCK_FACTORS: Final = "*clock"
FOLLOWERS: Final = "*followers"  # on other actors, and timed by this one's hand clocks

by_age = attrgetter("age")


@stateful()
class Instance(Transient):
    """Instances are made bare and then `begin`: a Python `__init__` would double their cost."""

    LIFE_FIELD = "state"

    owner: Actor = parent()
    id: Id = saved(visible_to="everyone")  # unique within the owner
    age: Id = saved(visible_to="everyone")  # unique within the world; lower is older
    state: int = derived(ACTIVE)
    # Its place in the schedule, which is never journalled.
    due: int | None = derived(None)  # by the world's clock
    phase: int = derived()
    armed_clock: Clock | None = derived()  # its owner's clock when it was armed
    links: Links = derived(())

    def __reduce__(self) -> NoReturn:
        raise GasError("a handle cannot be copied; keep its `id`, and find that in the new world")

    def begin(self, owner: Actor, state: int = ACTIVE) -> None:
        kernel = owner._kernel
        self.owner = owner
        self.due = None
        self.links = ()
        kernel.log.append((self, "state", None))
        kernel.log.append((owner, "_serial", owner._serial))
        self.id = owner._serial = owner._serial + 1
        self.age = kernel.age = kernel.age + 1
        self.state = state

    def retire(self) -> None:
        """Stop being due or hooked, for good."""
        kernel = self.owner._kernel
        kernel.log.append((self, "state", self.state))
        self.state = ENDED
        if self.due is not None:
            kernel.schedule.cancel(self)
        if self.links:
            self.unlink()

    arm = schedule.arm

    def link(self, host: Actor | Kernel, key: str, payload: Any = ()) -> None:
        log, hooks = self.owner._kernel.log, host._hooks
        if key not in hooks:
            if hooks is EMPTY:
                hooks = host._hooks = {}
            hooks[key] = {}
        table = hooks[key]
        if self in table:
            log.append((table, self, table[self]))
        else:
            log.append((table, self, ABSENT))
            log.append((self, "links", self.links))
            self.links = (table, self.links)
        table[self] = payload

    def unlink(self) -> None:
        log, links = self.owner._kernel.log, self.links
        while links:
            table, links = links
            log.append((table, self, table[self]))
            del table[self]
        log.append((self, "links", self.links))
        self.links = ()

    def next_due(self) -> tuple[str | None, int | None, int]:
        """The clock, reading and phase of its timer, from its state. No reading, no timer."""
        return None, None, WAIT

    def due_on(self, clock: str, holder: Actor | None) -> int | None:
        """When it is due on a hand clock of `holder`, or with None on one that all share."""
        own_clock, due, _ = self.next_due()
        return due if own_clock == clock else None

    def world_due(self) -> float:
        """When it is due by the world's clock, at today's rate. Its `due` is never later."""
        clock, due, _ = self.next_due()
        due = None if due is None else world_time(self.owner, clock, due)
        return math.inf if due is None else due

    def reschedule(self) -> None:
        clock, due, phase = self.next_due() if self.state else (None, None, WAIT)
        self.arm(clock, due, phase)

    def hook_up(self) -> None:
        """Link it to whatever it listens to. A load calls this, since links are not saved."""

    def read_conditions(self) -> None:
        """Work out its live formulas, so that it watches what they read, but act on none."""

    def cause(self) -> Cause | None:
        """What its doings are credited to."""
        return None

    def fire(self) -> None:
        """The timer is due."""

    def can_skip(self) -> bool:
        """Whether it can outlive a failure of the `fire` that is due now."""
        return False

    def skip(self) -> None:
        """`fire` failed and was undone. Move on to the next time that it is due, with no tasks."""

    def fail(self) -> None:
        """`fire` failed and was undone, and it cannot skip. End whatever it belongs to."""

    def wake(self) -> None:
        """Something that it watches has changed."""

    def hear(self, event: GameplayEvent, payload: Any) -> None:
        """An event that it waits for has happened. A trigger is run by its own rule instead."""

    def __lt__(self, other: Instance) -> bool:
        # Only a stale listing in the schedule can tie with another on age.
        return False


def hooked(host: Actor, key: str) -> Sequence[Any]:
    """The instances hooked to `key`, oldest first."""
    table = host._hooks.get(key)
    if not table:
        return ()
    return [*table] if len(table) == 1 else sorted(table, key=by_age)


@helper
def notify(actor: Actor, key: str) -> None:
    """Queue the watchers of `key` to be woken."""
    hooks = actor._hooks
    if key in hooks and hooks[key]:
        _queue(actor, hooks[key])
    if ANY_CHANGE in hooks and hooks[ANY_CHANGE] and key != ANY_CHANGE:
        _queue(actor, hooks[ANY_CHANGE])


def _queue(actor: Actor, table: HookTable) -> None:
    for watcher in table if len(table) < 2 else sorted(table, key=by_age):
        actor._kernel.woken.append(watcher.wake)
