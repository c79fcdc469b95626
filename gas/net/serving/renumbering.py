"""Numbers that only keep things in order, given out afresh so that no gap shows a hidden thing."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter

from gas.engine.effects.active_effect import ActiveEffect
from gas.state import Plain


def renumber_grants(actor: Plain) -> None:
    """`actor` is an actor's record, which already lacks the hidden abilities."""
    actor.pop("grants_made", None)
    if order := actor.get("grant_order"):
        places = {name: place for place, name in enumerate(sorted(order, key=order.get), 1)}
        actor["grant_order"], actor["grants_made"] = places, len(places)


def renumber_overrides(actor: Plain, effects: Iterable[ActiveEffect]) -> None:
    """Give those of the effects that are in the record the lowest ranks that keep their order."""
    shown = {each["id"]: each for each in actor.get("effects", ())}
    ranked = [each for each in effects if each.rule.ranks_overrides and each.id in shown]
    rank = last_age = 0
    for effect in sorted(ranked, key=attrgetter("override_rank", "age")):
        rank += effect.age < last_age  # At equal ranks, the younger would win.
        last_age = effect.age
        shown[effect.id].pop("override_rank", None)
        if rank:
            shown[effect.id]["override_rank"] = rank
