"""Applying an actor's modifiers to the stats of the abilities and effects that it uses.

All of them sit in one channel, the actor's first cell. The second cell remembers their totals for
each stat that has been read, until the channel changes. It is no part of the state.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from gas.engine.actors.actor import Actor
from gas.engine.actors.remains import frozen_shares
from gas.engine.attributes.channels import STATS as STATS
from gas.engine.attributes.channels import (
    Channel,
    Override,
    Placed,
    Share,
    entries,
    place,
    strongest_override,
)
from gas.engine.attributes.stat_table import Stat as Stat
from gas.engine.core.helpers import helper
from gas.engine.core.instance import Instance, notify
from gas.engine.formula.changes import EFFECTS_CHANGE
from gas.engine.formula.maths import finite

if TYPE_CHECKING:
    from gas.engine.core.kernel import Kernel

SHARES_CELL: Final = 0
TOTALS_CELL: Final = 1
EMPTY_STAT_CELLS: Final = ((), ((), None))


class Totals(NamedTuple):
    add: float
    percent: float
    multiply: float
    add_final: float
    override: float | None


@helper
def place_stats(effect: Instance, pairs: Channel) -> None:
    """Make `pairs` all the effect's modifiers of stats, and wake the formulas that read stats."""
    actor = effect.owner
    old = actor._cells[SHARES_CELL]
    place(effect, STATS, pairs, False, actor)
    if actor._hooks and actor._cells[SHARES_CELL] != old:
        notify(actor, EFFECTS_CHANGE)


@helper
def narrowed_to(kernel: Kernel, name: str) -> str:
    """Check the answer of an `only`. A skill that a patch has removed just matches nothing."""
    return kernel.rules.stats.spelling(name) if name in kernel.rules.words else name


def shares_of(actor: Actor, stat: Stat) -> Iterator[tuple[Placed, Share]]:
    """The actor's modifiers that count for a stat, oldest first."""
    placed = entries(actor._cells[SHARES_CELL]) if actor._alive else frozen_shares(actor)
    for effect, share in placed:
        # The share of a modifier with `only` has that name as a fourth item.
        if (effect.rule.name, share[0]) in stat.modifiers and stat.names.issuperset(share[3:]):
            yield effect, share[:3]


def _totals(actor: Actor, stat: Stat) -> Totals | None:
    amounts = {"add": 0.0, "percent": 0.0, "multiply": 1.0, "add_final": 0.0}
    overrides: list[Override] = []
    shares = [share for _, share in shares_of(actor, stat)]
    for _, channel, amount in shares:
        if isinstance(amount, tuple):
            overrides.append(amount)
        elif channel == "multiply":
            amounts[channel] *= amount
        else:
            amounts[channel] += amount
    override = strongest_override(overrides)[-1] if overrides else None
    return Totals(**amounts, override=override) if shares else None


@helper
def modify(actor: Actor, stat: Stat, base: float) -> float:
    """A stat whose own value is `base`, under the actor's modifiers."""
    cells = actor._cells
    if not cells or not (pairs := cells[SHARES_CELL]):
        return base
    counted, known = cells[TOTALS_CELL]
    if counted is not pairs:
        known = {}
        cells[TOTALS_CELL] = (pairs, known)
    if stat not in known:
        known[stat] = _totals(actor, stat)
    totals: Totals | None = known[stat]
    if totals is None:
        return base
    add, percent, multiply, add_final, value = totals
    if value is None:
        value = finite((base + add) * (1 + percent / 100) * multiply + add_final)
    return value if value >= stat.least else max(value, min(base, stat.least))


@helper
def modify_if_number(actor: Actor, stat: Stat, value: object) -> object:
    return modify(actor, stat, value) if isinstance(value, float) else value
