"""What listeners and the trace are told about commands and montages."""

from __future__ import annotations

from typing import Final, Literal, get_args

from attrs import define

from gas.engine.core.results import Reason
from gas.engine.listeners.records import ACTIONS, ActorRecord

Outcome = Literal[
    "started", "expired", "rejected", "replaced", "overtaken", "flushed", "overflowed"
]
CommandKind = Literal["pressed", "recognised", "stored", "refused", Outcome]
MontageKind = Literal["opened", "closed", "notify", "section"]

OUTCOMES: Final[tuple[Outcome, ...]] = get_args(Outcome)


@define(eq=False)
class CommandChange(ActorRecord):
    """`kind` is pressed, recognised, stored, refused, or the press's one outcome.

    The outcomes are started (as `ability`), expired, rejected, replaced, overtaken, flushed and
    overflowed. `reasons` is why it was last refused.
    """

    topic = ACTIONS
    kind: CommandKind
    command: str
    id: int
    reasons: tuple[Reason, ...] = ()
    ability: str | None = None

    @property
    def outcome(self) -> str | None:
        return self.kind if self.kind in OUTCOMES else None


@define(eq=False)
class MontageChange(ActorRecord):
    """`kind` is opened or closed (with `reason`) for a window, notify, or section.

    `name` is that window, notify or section, and `id` is the run of `ability`.
    """

    topic = ACTIONS
    kind: MontageKind
    name: str
    montage: str
    ability: str
    id: int
    reason: str | None = None
