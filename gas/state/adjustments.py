"""What could not be carried over to other content as it was."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, Literal

from gas._classes import frozen
from gas.errors import GasError, printable, shown

Outcome = Literal["missing", "dropped", "ended", "restarted", "clamped"]

UNDEFINED: Final = "it is no longer defined"


@frozen
class Adjustment:
    """Something that a load or a reload could not carry over as it was.

    `outcome` is `missing` (its name leads nowhere), `dropped` (its value has no place any more),
    `ended`, `restarted` or `clamped` (brought inside a new limit).
    `actors` holds the ids of those that it affected.
    """

    kind: str
    name: str
    outcome: Outcome
    reason: str
    actors: tuple[int, ...]

    def __str__(self) -> str:
        outcome = "dropped" if self.outcome == "missing" else self.outcome
        ids = ", ".join(f"#{each}" for each in self.actors[:5])
        more = f" and {len(self.actors) - 5:,} more" if len(self.actors) > 5 else ""
        where = f" on {ids}{more}" if ids else ""
        return printable(f"{self.kind} {shown(self.name)} {outcome}{where}: {self.reason}")


def missing_error(missing: Iterable[Adjustment], what: str, advice: str) -> GasError:
    names = ", ".join(
        f"{each.kind} {shown(each.name)}" + f" ({each.reason})" * (each.reason != UNDEFINED)
        for each in missing
    )
    return GasError(
        f"{what} uses what the content does not define: {names}."
        f" Give each new name in [redirects], or {advice}"
    )
