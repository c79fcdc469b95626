"""`strongest`: keeping only the best of some effects active.

Each rival's rank is kept in the hook table that lists the rivals, and a second table lists the
active ones. So a rival that comes or goes is compared with those few, and not with all the others.
"""

from __future__ import annotations

from heapq import nsmallest
from typing import TYPE_CHECKING, cast

from gas.engine.core.instance import ACTIVE, by_age, hooked
from gas.engine.core.journal import EMPTY, drop_item, put_item

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect

Rank = tuple[bool, float, int]  # The lowest is the best: able, then strong, then old.

_UNABLE = (True, 0.0, 0)


def _ranks(effect: ActiveEffect) -> dict[ActiveEffect, Rank]:
    """`effect` and its rivals."""
    return cast("dict[ActiveEffect, Rank]", effect.owner._hooks.get(effect.rule.rank_key, EMPTY))


def _listed(effect: ActiveEffect) -> dict[ActiveEffect, None]:
    table = effect.owner._hooks.setdefault(f"{effect.rule.rank_key} active", {})
    return cast("dict[ActiveEffect, None]", table)


def hook_up(effect: ActiveEffect) -> None:
    effect.link(effect.owner, effect.rule.rank_key, _UNABLE)
    note_state(effect)


def note_state(effect: ActiveEffect) -> None:
    """List it as active, and drop from that list those that no longer are."""
    log, listed, ranks = effect.owner._kernel.log, _listed(effect), _ranks(effect)
    for each in [each for each in listed if each.state != ACTIVE or each not in ranks]:
        drop_item(log, listed, each)
    if effect.state == ACTIVE:
        put_item(log, listed, effect, None)


def winners(effect: ActiveEffect) -> list[ActiveEffect]:
    """The active ones among `effect` and its rivals."""
    ranks = _ranks(effect)
    return [each for each in _listed(effect) if each.state == ACTIVE and each in ranks]


def measure(effect: ActiveEffect) -> bool:
    """Work out its rank. Returns whether that has changed."""
    rule = effect.rule
    assert rule.strength
    rank = (False, -rule.strength(effect), effect.age) if effect.is_able() else _UNABLE
    changed = rank != _ranks(effect)[effect]
    if changed:
        effect.link(effect.owner, rule.rank_key, rank)
    return changed


def _measure_all(effect: ActiveEffect) -> None:
    rivals = hooked(effect.owner, effect.rule.rank_key)
    effect.owner._kernel.spend_on_crowd(len(rivals))
    for rival in rivals:
        measure(rival)


def deserves_a_place(effect: ActiveEffect) -> bool:
    """Whether an effect that is not yet active is better than one that is, or there is room."""
    ranks, others = _ranks(effect), [each for each in winners(effect) if each is not effect]
    better = sum(ranks[each] < ranks[effect] for each in others)
    return ranks[effect] != _UNABLE and better < effect.rule.rank_count


def enter(effect: ActiveEffect) -> bool:
    """Rank a new instance. Returns whether it starts active."""
    if effect.owner._kernel.woken:  # The others' strengths may be about to change.
        _measure_all(effect)
        return effect in _best(effect, _ranks(effect))
    measure(effect)
    return deserves_a_place(effect)


def displace(effect: ActiveEffect) -> None:
    """Switch off the rival whose place a new instance has taken."""
    if effect.state:
        _switch(effect, {each: _ranks(effect)[each] for each in winners(effect)})


def follow(effect: ActiveEffect) -> None:
    """Its strength may have changed."""
    if measure(effect):
        _measure_all(effect)
    elif effect.state != ACTIVE:
        if not deserves_a_place(effect):
            return
    elif _ranks(effect)[effect] != _UNABLE and len(winners(effect)) <= effect.rule.rank_count:
        return
    _switch(effect, _ranks(effect))


def leave(effect: ActiveEffect, was_active: bool) -> None:
    """It has ended, so the next best may take its place."""
    note_state(effect)
    if was_active:
        if effect.owner._kernel.woken:
            _measure_all(effect)
        _switch(effect, _ranks(effect))


def _best(effect: ActiveEffect, ranks: dict[ActiveEffect, Rank]) -> list[ActiveEffect]:
    effect.owner._kernel.spend_on_crowd(len(ranks))
    best = nsmallest(effect.rule.rank_count, ranks, key=ranks.__getitem__)
    return [each for each in best if ranks[each] != _UNABLE]


def _switch(effect: ActiveEffect, ranks: dict[ActiveEffect, Rank]) -> None:
    best = _best(effect, ranks)
    losers = set(winners(effect)).difference(best)
    for winner in best:
        winner.switch(True)
    for loser in sorted(losers, key=by_age):
        loser.switch(False)
