"""Refusals: the falsy results of things that the rules do not allow."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Final, Literal

from attrs import define

Field = str | float | tuple[str, ...]
Fields = Mapping[str, Field]

NO_FIELDS: Final[dict[str, Field]] = {}


class Reason(str):
    """One cause of a refusal. It equals its kind, so `"cost" in result.reasons` works.

    `detail` words it in English. `fields` holds the same facts as data, for a game that words it
    for itself, and each field is also an attribute: `reason.needed`.
    """

    __slots__ = ("_detail", "_fields")
    _detail: str | Callable[[Fields], str]  # a function, so that unread text costs nothing
    _fields: Fields

    def __new__(
        cls, kind: str, detail: str | Callable[[Fields], str] = "", fields: Fields = NO_FIELDS
    ) -> Reason:
        reason = str.__new__(cls, kind)
        reason._detail = detail
        reason._fields = fields
        return reason

    @staticmethod
    def suppressed(ability: str, effect: str) -> Reason:
        detail = f"{effect}, which grants {ability}, is inhibited"
        return Reason("suppressed", detail, {"ability": ability, "effect": effect})

    @property
    def kind(self) -> str:
        return str.__str__(self)

    @property
    def detail(self) -> str:
        return self._detail if isinstance(self._detail, str) else self._detail(self._fields)

    @property
    def fields(self) -> Fields:
        return MappingProxyType(self._fields)

    if TYPE_CHECKING:
        attribute: str
        needed: float
        have: float
        remaining: float
        cooldown: str
        clock: str
        tags: tuple[str, ...]
        condition: str
        ability: str
        effect: str
        by: str
        limit: float
        window: str
        section: str
        action: str
    else:

        def __getattr__(self, name):
            if name.startswith("_") or name not in self._fields:
                raise AttributeError(f"the reason {self.kind!r} has no field {name!r}")
            return self._fields[name]

    def __reduce__(self) -> tuple[type[Reason], tuple[str, str, Fields]]:
        return Reason, (self.kind, self.detail, dict(self._fields))

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind

    def __repr__(self) -> str:
        return f"<{self}>"


@define(unsafe_hash=True)
class Refusal:
    """Falsy. `reasons` lists every cause."""

    name: str
    reasons: tuple[Reason, ...]

    def __bool__(self) -> Literal[False]:
        return False

    def __str__(self) -> str:
        return f"{self.name} refused ({'; '.join(map(str, self.reasons))})"


@define(unsafe_hash=True)
class Allowed:
    """Truthy: the answer of `can_activate` when nothing is in the way."""

    name: str
    reasons: tuple[Reason, ...] = ()

    def __bool__(self) -> Literal[True]:
        return True


DESPAWNED = Reason("despawned", "the actor is no longer in the world")

REFUSAL_KINDS = (
    *("requires", "blocked_by", "if", "ends_when", "immune", "cancelled", "duration", "overflow"),
    *("not_granted", "running", "cooldown", "cost", "blocked", "interrupted_by", "despawned"),
    *("target_requires", "target_blocked_by", "suppressed"),
    *("route", "window", "route_if", "accepts", "queued"),
)
END_REASONS = (
    *("expired", "removed", "ends_when", "overflow", "unbound", "unequipped"),
    *("finished", "cancelled", "interrupted", "retriggered", "revoked", "refused"),
    *("replaced", "jumped", "despawned", "error", "undone"),
)
WAKE_REASONS = ("time", "event", "until", "release", "target")
