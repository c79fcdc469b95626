"""Activating by tag: the first granted ability that matches and can start."""

from __future__ import annotations

from collections.abc import Iterator

from gas.engine.abilities.activation import Run, activate, check, consider, launch, refuse
from gas.engine.abilities.levels import granted_in_order, suppressed_lender
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Values
from gas.engine.core.helpers import helper
from gas.engine.core.operations import Arg, operation
from gas.engine.core.pack_rules import Rules
from gas.engine.core.results import DESPAWNED, Allowed, Reason, Refusal
from gas.engine.core.rules import Signature, other_kind
from gas.engine.core.values import fitting_params
from gas.errors import GasError, unknown


def tagged(rules: Rules, tag: str) -> list[AbilityRule]:
    """Every ability of the pack with this tag."""
    return rules.abilities_by_tag.get(tag, [])


def shared_signature(tag: str, rules: list[AbilityRule]) -> Signature:
    """A caller may give what any of the abilities takes, and must give what all of them need."""
    signatures = [rule.signature for rule in rules]
    names = dict.fromkeys(name for each in signatures for name in each.required + each.optional)
    required = tuple(name for name in names if all(name in each.required for each in signatures))
    kinds = {name: {each.types.get(name) for each in signatures} - {None} for name in names}
    types = {name: str(kind.pop()) for name, kind in kinds.items() if len(kind) == 1}
    optional = tuple(name for name in names if name not in required)
    return Signature(f"the abilities with the tag {tag!r}", required, optional, types)


def find_tag(rules: Rules, name: str) -> tuple[str, Signature]:
    """The tag that a caller has given in place of an ability, and the params that it takes."""
    tag = rules.tags.find(name) if isinstance(name, str) else None
    if tag is None:
        raise GasError(unknown("ability", name, rules.abilities, other_kind(rules.pack, name)))
    if not (matching := tagged(rules, tag)):
        raise GasError(f"no ability has the tag {tag!r}")
    return tag, shared_signature(tag, matching)


def _candidates(actor: Actor, tag: str, given: Values) -> Iterator[tuple[AbilityRule, Values]]:
    """Each takes the params that it declares. One that needs another param is passed over."""
    abilities = actor._kernel.rules.abilities
    for name in granted_in_order(actor):
        rule = abilities[name]
        if tag in rule.tags.implied and given.keys() >= set(rule.signature.required):
            names = rule.signature.required + rule.signature.optional
            yield rule, {each: given[each] for each in names if each in given}


def _none_granted(actor: Actor, tag: str) -> Refusal:
    for rule in tagged(actor._kernel.rules, tag):
        if lender := suppressed_lender(actor, rule):
            return Refusal(rule.name, (Reason.suppressed(rule.name, lender.rule.name),))
    why = Reason("not_granted", f"{actor} has no {tag} ability to start", {"tags": (tag,)})
    return Refusal(tag, (why if actor._alive else DESPAWNED,))


@helper
@operation("activate_by_tag", actor=Arg.ACTOR, tag=Arg.TAG, target=Arg.ACTOR, params=Arg.PARAMS)
def activate_by_tag(actor: Actor, tag: str, target: Actor, given: Values) -> Run | Refusal:
    """If none can start, the refusal is that of the first."""
    first: Refusal | None = None
    for rule, own in _candidates(actor, tag, given):
        run, amounts, reasons = consider(actor, rule, target, own)
        if not reasons:
            return run if launch(run, amounts) else refuse(actor, rule.name, [DESPAWNED])
        if first is None:
            first = Refusal(rule.name, tuple(reasons))
    refusal = _none_granted(actor, tag) if first is None else first
    return refuse(actor, refusal.name, refusal.reasons)


@helper
def activate_named(actor: Actor, name: str, target: Actor, given: Values) -> Run | Refusal:
    """Activate the ability of this name, or else one with this tag."""
    rules = actor._kernel.rules
    if rule := rules.abilities.get(name):
        fitting_params(rule.signature, given)
        return activate(actor, rule, target, given)
    tag, signature = find_tag(rules, name)
    fitting_params(signature, given)
    return activate_by_tag(actor, tag, target, given)


def check_by_tag(actor: Actor, tag: str, target: Actor, given: Values) -> Allowed | Refusal:
    """What `activate_by_tag` would say. The answer names the ability."""
    first: Refusal | None = None
    for rule, own in _candidates(actor, tag, given):
        if not (reasons := check(actor, rule, target, own)):
            return Allowed(rule.name)
        if first is None:
            first = Refusal(rule.name, tuple(reasons))
    return _none_granted(actor, tag) if first is None else first
