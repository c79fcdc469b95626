"""Refusals: the falsy results of things that the rules do not allow."""

from __future__ import annotations

from attrs import frozen


class Reason(str):
    """One cause of a refusal. It equals its kind, so `"cost" in result.reasons` works."""

    detail: str

    def __new__(cls, kind: str, detail: str = "") -> Reason:
        reason = super().__new__(cls, kind)
        reason.detail = detail
        return reason

    @property
    def kind(self) -> str:
        return str.__str__(self)

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind

    def __repr__(self) -> str:
        return f"<{self}>"


@frozen
class Refusal:
    """Falsy. `reasons` lists every cause."""

    name: str
    reasons: tuple[Reason, ...]

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return f"{self.name} refused ({'; '.join(map(str, self.reasons))})"


@frozen
class Allowed:
    """Truthy: the answer of `can_activate` when nothing is in the way."""

    name: str
    reasons: tuple[Reason, ...] = ()


DESPAWNED = Reason("despawned", "the actor is no longer in the world")

REFUSAL_KINDS = (
    *("requires", "blocked_by", "if", "ends_when", "immune", "cancelled", "duration", "overflow"),
    *("not_granted", "running", "cooldown", "cost", "blocked", "interrupted_by", "despawned"),
    *("target_requires", "target_blocked_by"),
    *("route", "window", "route_if", "accepts", "queued"),
)
END_REASONS = (
    *("expired", "removed", "ends_when", "overflow", "unbound"),
    *("finished", "cancelled", "interrupted", "retriggered", "revoked", "refused"),
    *("replaced", "jumped", "despawned", "error"),
)
WAKE_REASONS = ("time", "event", "until", "release", "target")
