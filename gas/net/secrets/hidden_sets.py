"""Which attribute sets a viewer is told that an actor has."""

from __future__ import annotations

from collections.abc import Set

from gas.engine.actors.rules import ActorRule
from gas.errors import GasError


def as_told(defined: ActorRule, kind: ActorRule, hidden: Set[str]) -> ActorRule:
    """`kind`, with each hidden set back as it is in the actor's definition.

    A change is still told if the other sets cannot do without it, as when a visible attribute
    reads one of a hidden set. A client has the rules, so it could work that out.
    """
    untold = (kind.sets ^ defined.sets) & hidden
    while untold:
        for names in (untold, *({each} for each in sorted(untold))):
            if variant := _with_sets(defined, kind.sets ^ names):
                kind, untold = variant, untold - names
                break
        else:
            break
    return kind


def _with_sets(defined: ActorRule, sets: frozenset[str]) -> ActorRule | None:
    if sets == defined.sets or not defined.with_sets:
        return defined
    try:
        return defined.with_sets(sets)
    except GasError:
        return None
