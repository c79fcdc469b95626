"""What listeners and the trace are told about commands and montages."""

from __future__ import annotations

from typing import Final

from attrs import define

from gas.engine.core.results import Reason
from gas.engine.listeners.records import ACTIONS, Record

OUTCOMES: Final = (
    *("started", "expired", "rejected", "replaced", "overtaken", "flushed", "overflowed"),
)


@define(eq=False)
class CommandChange(Record):
    """`kind` is pressed, recognised, stored, refused, or the press's one outcome.

    The outcomes are started (as `ability`), expired, rejected, replaced, overtaken, flushed and
    overflowed. `reasons` is why it was last refused.
    """

    topic = ACTIONS
    kind: str
    command: str
    id: int
    reasons: tuple[Reason, ...] = ()
    ability: str | None = None

    @property
    def outcome(self) -> str | None:
        return self.kind if self.kind in OUTCOMES else None


@define(eq=False)
class MontageChange(Record):
    """`kind` is opened or closed (with `reason`) for a window, notify, or section.

    `name` is that window, notify or section, and `id` is the run of `ability`.
    """

    topic = ACTIONS
    kind: str
    name: str
    montage: str
    ability: str
    id: int
    reason: str | None = None
