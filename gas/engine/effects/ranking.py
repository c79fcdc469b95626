"""`strongest`: keeping only the best of some effects active.

Each rival's rank is kept in the hook table that lists the rivals, and a `Contest` lists the active
ones. So a rival that comes or goes is compared with those few, and not with all the others.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from attrs import define

from gas.engine.core.active_rule import NOBODY
from gas.engine.core.instance import ACTIVE, by_age, hooked
from gas.engine.core.journal import EMPTY, put

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect

Rank = tuple[bool, float, int]  # The lowest is the best: able, then strong, then old.

Entry = tuple[Rank, "ActiveEffect"]  # It is stale once the effect has ended, or has another rank.

_UNABLE = (True, 0.0, 0)
_MOST_LATE = 16  # entries that wait outside the queue, before it is sorted afresh


def _ranks(effect: ActiveEffect) -> dict[ActiveEffect, Rank]:
    """`effect` and its rivals."""
    ranks: dict[Any, Rank] = effect.owner._hooks.get(effect.rule.rank_key, EMPTY)
    return ranks


@define(eq=False)
class Contest:
    """What is known about the rivals on one actor. It is undone like state, but never saved."""

    active: tuple[ActiveEffect, ...] = ()  # and some that have since stopped being so
    queue: tuple[Entry, ...] | None = None  # best first; None until it is next needed
    gone: int = 0  # how many at the head of the queue are stale
    late: tuple[Entry, ...] = ()  # the ranks that have been given since the queue was sorted


def _contest(effect: ActiveEffect) -> Contest:
    # Kept as the payload of a hook that nothing else uses, so that other actors pay nothing.
    hooks, key = effect.owner._hooks, f"{effect.rule.rank_key} contest"
    if key not in hooks:
        hooks[key] = {NOBODY: Contest()}
    contest: Contest = hooks[key][NOBODY]
    return contest


def hook_up(effect: ActiveEffect) -> None:
    effect.link(effect.owner, effect.rule.rank_key, _UNABLE)
    note_state(effect)


def note_state(effect: ActiveEffect) -> None:
    """Bring the list of active rivals up to date with its state."""
    others = [each for each in winners(effect) if each is not effect]
    active = (*others, effect) if effect.state == ACTIVE else tuple(others)
    put(effect.owner._kernel.log, _contest(effect), "active", active)


def winners(effect: ActiveEffect) -> list[ActiveEffect]:
    """The active ones among `effect` and its rivals."""
    ranks = _ranks(effect)
    return [each for each in _contest(effect).active if each.state == ACTIVE and each in ranks]


def measure(effect: ActiveEffect) -> bool:
    """Work out its rank. Returns whether that has changed."""
    rule = effect.rule
    assert rule.strength
    rank = (False, -rule.strength(effect), effect.age) if effect.is_able() else _UNABLE
    changed = rank != _ranks(effect)[effect]
    if changed:
        effect.link(effect.owner, rule.rank_key, rank)
        if rank != _UNABLE:
            _enqueue(effect, rank)
    return changed


def _enqueue(effect: ActiveEffect, rank: Rank) -> None:
    log, contest = effect.owner._kernel.log, _contest(effect)
    if contest.queue is not None:
        late = (*_current(contest.late, _ranks(effect)), (rank, effect))
        put(log, contest, "late", late)
        if len(late) > _MOST_LATE:
            put(log, contest, "queue", None)


def _current(entries: Iterable[Entry], ranks: dict[ActiveEffect, Rank]) -> Iterator[Entry]:
    return (each for each in entries if ranks.get(each[1]) == each[0])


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
        return effect in _best(effect)
    measure(effect)
    return deserves_a_place(effect)


def displace(effect: ActiveEffect) -> None:
    """Switch off the rival whose place a new instance has taken."""
    if effect.state:
        ranked = sorted(winners(effect), key=_ranks(effect).__getitem__)
        _switch(effect, ranked[: effect.rule.rank_count])


def follow(effect: ActiveEffect) -> None:
    """Its strength may have changed."""
    if measure(effect):
        _measure_all(effect)
    elif effect.state != ACTIVE:
        if not deserves_a_place(effect):
            return
    elif _ranks(effect)[effect] != _UNABLE and len(winners(effect)) <= effect.rule.rank_count:
        return
    _switch(effect, _best(effect))


def leave(effect: ActiveEffect, was_active: bool) -> None:
    """It has ended, so the next best may take its place."""
    if not _ranks(effect):
        put(effect.owner._kernel.log, _contest(effect), "queue", None)
        put(effect.owner._kernel.log, _contest(effect), "late", ())
    if was_active:
        note_state(effect)
        if effect.owner._kernel.woken:
            _measure_all(effect)
        _switch(effect, _best(effect))


def _best(effect: ActiveEffect) -> list[ActiveEffect]:
    """The rivals that should be active."""
    kernel, contest, ranks = effect.owner._kernel, _contest(effect), _ranks(effect)
    queue, gone = contest.queue, contest.gone
    if queue is None:
        kernel.spend_on_crowd(len(ranks))
        able = ((rank, each) for each, rank in ranks.items() if rank != _UNABLE)
        queue, gone = tuple(sorted(able, key=itemgetter(0))), 0
        put(kernel.log, contest, "queue", queue)
        put(kernel.log, contest, "late", ())
    while gone < len(queue) and ranks.get(queue[gone][1]) != queue[gone][0]:
        gone += 1
    put(kernel.log, contest, "gone", gone)
    waiting = map(queue.__getitem__, range(gone, len(queue)))
    count = effect.rule.rank_count
    # A dict, since an effect that has gone back to an earlier rank is listed twice.
    entries = dict((*islice(_current(waiting, ranks), count), *_current(contest.late, ranks)))
    return [entries[rank] for rank in sorted(entries)[:count]]


def _switch(effect: ActiveEffect, best: list[ActiveEffect]) -> None:
    losers = set(winners(effect)).difference(best)
    is_first = True
    for winner in best:
        # One that has just come on may suppress the next, and then both would go off again.
        if winner.state and winner.state != ACTIVE and (is_first or winner.is_able()):
            is_first = False
            winner.switch(True)
    for loser in sorted(losers, key=by_age):
        loser.switch(False)
