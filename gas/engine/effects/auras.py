"""Auras: keeping an effect on each actor that is inside, without polling.

Who is inside is state. It changes when the game says so, or when a formula with no host function
does. Everything else is worked out from that, so an aura that wakes for nothing changes nothing.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Final, NamedTuple, cast

from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import watch
from gas.engine.attributes.stats import modify
from gas.engine.core.fields import Count, Value, Values, saved, stateful
from gas.engine.core.instance import ACTIVE, IMMUNITIES, by_age, hooked, notify
from gas.engine.core.journal import EMPTY, drop_item, put, put_item
from gas.engine.core.results import Refusal
from gas.engine.core.rules import Formula
from gas.engine.effects.references import EffectRef
from gas.engine.effects.rules import Application, AuraRule
from gas.engine.formula.changes import ANY_CHANGE
from gas.errors import GasError, shown

if TYPE_CHECKING:
    from gas.engine.core.kernel import Kernel
    from gas.engine.effects.active_effect import ActiveEffect

_ASKERS: Final = "*asks "  # with a host function's name, a hook on the world and on the bearer
_LINGERING: Final = "*lingers "  # with an effect's name
_by_id = attrgetter("id")


class Member(NamedTuple):
    """The id of the effect that an aura keeps on an actor (0 if none), and what it was given."""

    effect: Count = 0
    level: float = 1.0
    params: Values = EMPTY


@stateful()
class Aura:
    inside: dict[Actor, Member] = saved(EMPTY, visible_to="everyone")
    # The arguments of the host function when it last answered. None if it must be asked.
    asked: tuple[Value, ...] | None = saved(None, visible_to="everyone")


def _parts(effect: ActiveEffect) -> tuple[Aura, AuraRule]:
    assert effect.aura and effect.rule.aura
    return effect.aura, effect.rule.aura


def fit_to_rule(effect: ActiveEffect) -> None:
    """Give a new effect its aura, or add or drop one that a patch has."""
    log = effect.owner._kernel.log
    if effect.aura and not effect.rule.aura:
        for actor in sorted(effect.aura.inside, key=_by_id):
            _release(effect, actor)
        put(log, effect, "aura", None)
    elif effect.rule.aura and not effect.aura:
        aura = Aura()
        aura.inside, aura.asked = EMPTY, None
        put(log, effect, "aura", aura)


def hook_up(effect: ActiveEffect) -> None:
    rule, owner = effect.rule, effect.owner
    if rule.aura and rule.aura.host:
        effect.link(owner, _ASKERS + rule.aura.host)
        effect.link(owner._kernel, _ASKERS + rule.aura.host)
    if rule.from_aura and effect.ends is not None:
        effect.link(owner, _LINGERING + rule.name)


def read_conditions(effect: ActiveEffect) -> None:
    if effect.state != ACTIVE or not effect.rule.aura:
        return
    aura, rule = _parts(effect)
    if formula := _live_candidates(effect) or rule.arguments:
        formula(effect)
    for actor, member in aura.inside.items():
        if rule.offer(effect, actor) and not EffectRef(actor, member.effect):
            watch(effect, actor, ANY_CHANGE)


# What the game says


def enter(effect: ActiveEffect, actors: Iterable[Actor]) -> None:
    for actor in actors:
        _admit(effect, actor)
        _reach(effect, actor)


def leave(effect: ActiveEffect, actors: Iterable[Actor]) -> None:
    aura, _ = _parts(effect)
    for actor in actors:
        if actor in aura.inside:
            _release(effect, actor)
            if actor in aura.inside:
                drop_item(effect.owner._kernel.log, aura.inside, actor)


def ask_again(kernel: Kernel, host: str, bearer: Actor | None) -> None:
    """The answers of a host function may have changed, for one bearer's auras or for all."""
    askers = cast("Iterable[ActiveEffect]", (bearer or kernel)._hooks.get(_ASKERS + host, ()))
    for effect in sorted(askers, key=by_age):
        put(kernel.log, effect.aura, "asked", None)
        match_later(effect)


# Keeping the effects to match


def match_later(effect: ActiveEffect) -> bool:
    """Match once, when the operation settles. Returns False if that was already arranged."""
    job = partial(_match, effect)
    return effect.owner._kernel.unsettled.setdefault((effect, "aura"), job) is job


def match_now(effect: ActiveEffect) -> None:
    effect.owner._kernel.react()  # What it applies must read values that count its own start.
    effect.owner._kernel.unsettled.pop((effect, "aura"), None)
    _match(effect)


def reach_later(effect: ActiveEffect, actor: Actor) -> None:
    effect.owner._kernel.unsettled[effect, "aura", actor] = partial(_reach, effect, actor)


def _match(effect: ActiveEffect) -> None:
    """Find who is inside, and make each one's effect right."""
    if not effect.state or not effect.aura:
        return
    aura, rule = _parts(effect)
    if effect.state != ACTIVE:
        put(effect.owner._kernel.log, aura, "asked", None)
    elif rule.candidates:
        _find_members(effect)
    effect.owner._kernel.spend_on_crowd(len(aura.inside))
    for actor in sorted(aura.inside, key=_by_id):
        _reach(effect, actor)


def _live_candidates(effect: ActiveEffect) -> Formula[tuple[Value, ...]] | None:
    """The formula for who is inside, if that needs no word from the game."""
    _, rule = _parts(effect)
    if rule.host is None:
        return rule.candidates
    # Not `in`, which in a replay tells whether the function is asked at this very moment.
    return rule.fallback if effect.owner._kernel.host.get(rule.host) is None else None


def _find_members(effect: ActiveEffect) -> None:
    aura, rule = _parts(effect)
    assert rule.candidates
    live = _live_candidates(effect)
    if rule.arguments and not live:
        if (arguments := rule.arguments(effect)) == aura.asked:
            return
        put(effect.owner._kernel.log, aura, "asked", arguments)
    candidates = dict.fromkeys((live or rule.candidates)(effect))
    leave(effect, sorted(aura.inside.keys() - candidates, key=_by_id))
    for actor in candidates:
        if not isinstance(actor, Actor):
            raise GasError(f"the `to` of {effect.rule.name} must give actors, not {shown(actor)}")
        _admit(effect, actor)


def _admit(effect: ActiveEffect, actor: Actor) -> None:
    aura, _ = _parts(effect)
    log = effect.owner._kernel.log
    if actor._alive and actor not in aura.inside:
        if not aura.inside:
            put(log, aura, "inside", {})
        put_item(log, aura.inside, actor, Member())


def _reach(effect: ActiveEffect, actor: Actor) -> None:
    """Give, update or take back the effect of one actor."""
    if not effect.state or not effect.aura or actor not in effect.aura.inside:
        return
    aura, rule = _parts(effect)
    if not actor._alive:
        leave(effect, [actor])
        return
    member = aura.inside[actor]
    child = EffectRef(actor, member.effect).find()
    offer = rule.offer(effect, actor) if effect.state == ACTIVE else None
    if child and (offer is None or child.rule is not rule.effect or child.source is not offer[0]):
        _release(effect, actor)
        if offer is not None:
            _reach(effect, actor)  # Afresh, since the child's hooks may have changed the aura.
        return
    if offer is None or (child and offer[1:] == member[1:]):
        return
    source, level, params = offer
    modified = modify(source, rule.level_stat, level) if rule.level_stat else level
    if child := child or _take_back(rule, actor, source):
        _update(child, modified, params)
    else:
        child = _apply(rule, actor, (source, modified, params))
        if child and child.binders:  # Its hooks started another aura, which has taken it up.
            with actor._kernel.nested:
                _reach(effect, actor)
            return
    if child is None:
        watch(effect, actor, ANY_CHANGE)  # What refused it may change.
    elif child.state:
        _hold(effect, child, Member(child.id, level, params))


def _apply(rule: AuraRule, actor: Actor, offer: Application) -> ActiveEffect | None:
    """A refusal leaves no trace, since the aura may try any number of times."""
    kernel = actor._kernel
    savepoint = kernel.savepoint() if rule.effect.refusable or IMMUNITIES in actor._hooks else None
    with kernel.nested:
        result = rule.effect.apply(actor, *offer, 1)
    if isinstance(result, Refusal):
        if savepoint:
            kernel.undo(savepoint)
        return None
    return cast("ActiveEffect", result)


def _take_back(rule: AuraRule, actor: Actor, source: Actor) -> ActiveEffect | None:
    """The effect that still lingers on an actor who has come back."""
    lingering: Iterable[ActiveEffect] = hooked(actor, _LINGERING + rule.effect.name)
    free = (each for each in lingering if not (each.binders or each.slot))
    return next((each for each in free if each.source is source), None)


def _update(child: ActiveEffect, level: float, params: Values) -> None:
    for name, value in params.items():
        if child.vars[name] != value:
            child.assign(name, value)
    if child.level != level:
        child.set_level(level)


def _hold(effect: ActiveEffect, child: ActiveEffect, member: Member) -> None:
    kernel, aura = effect.owner._kernel, effect.aura
    if child.ends is not None:
        put(kernel.log, child, "ends", None)
        child.reschedule()
        child.report("retimed")
    if aura and effect.state and child.owner in aura.inside:
        put_item(kernel.log, aura.inside, child.owner, member)
        effect.set_bound(child, 1)
    else:  # Applying it has ended the aura.
        child.unbind(1)
    kernel.react()


def _release(effect: ActiveEffect, actor: Actor) -> None:
    assert effect.aura
    kernel, inside = effect.owner._kernel, effect.aura.inside
    child = EffectRef(actor, inside[actor].effect).find()
    put_item(kernel.log, inside, actor, Member())
    if child:
        effect.set_bound(child, 0)
        with kernel.nested:
            child.unbind(1)


def linger(child: ActiveEffect) -> None:
    """Start the time of an effect that an aura has let go of."""
    child.count_down(child.duration or 0)
    hook_up(child)
    notify(child.owner, ANY_CHANGE)  # Another aura, whose own effect was refused, may take it up.
    child.report("retimed")
