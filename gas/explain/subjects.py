"""Choosing the explanation for whatever a user asks about."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from attrs import evolve

from gas.engine.abilities import activation
from gas.engine.actions.press import Press
from gas.engine.actions.records import CommandChange
from gas.engine.actors.actor import Actor
from gas.engine.core.results import Refusal
from gas.engine.core.values import checked_params, member, tag_container
from gas.engine.listeners.records import GameplayEvent, Refused
from gas.engine.tooling import kernel_of, values_of
from gas.errors import GasError, shown, unknown
from gas.explain.attributes import explain_attribute
from gas.explain.effects import explain_effect
from gas.explain.events import explain_event, latest_event
from gas.explain.presses import explain_press, latest_press
from gas.explain.priorities import explain_priorities
from gas.explain.refusals import explain_refusal
from gas.explain.stats import explain_stats
from gas.explain.tags import explain_tag
from gas.explain.wording import Explanation

_SECTIONS = ("attributes", "abilities", "effects", "events", "commands", "tags", "priority_lists")


def explain(
    actor: Actor,
    subject: object,
    *,
    target: Actor | None = None,
    params: Mapping[str, object] | None = None,
    tags: Iterable[str] = (),
) -> Explanation:
    """Explain an attribute, tag, ability, effect, event, press or refusal, changing nothing.

    `target` and `params` are those of an ability; `tags` are what an attribute is read for.
    A name that two things share can be given with its section: `"effects.haste"`.
    """
    if not isinstance(actor, Actor):
        raise GasError(f"expected an actor, got {shown(actor)}")
    kernel = kernel_of(actor)
    member(kernel, actor, "the actor")
    if target is not None:
        member(kernel, target, "the target")
    if isinstance(subject, GameplayEvent):
        return explain_event(subject)
    if isinstance(subject, Refusal | Refused):
        return kernel.probe(_refusal, actor, subject, target)
    if isinstance(press := getattr(subject, "_press", subject), Press | CommandChange):
        return explain_press(press)
    if not isinstance(subject, str):
        raise GasError(f"expected a name, a refusal, an event or a press, got {shown(subject)}")
    section, name = _section_of(actor, subject)
    if section == "priority_lists" and params is None and not tags:
        return kernel.probe(explain_priorities, actor, name, target)
    if section != "abilities" and (target is not None or params is not None):
        raise GasError(f"only an ability takes a target or params, and {name!r} is in {section}")
    if section != "attributes" and tags:
        raise GasError(f"only an attribute is read for tags, and {name!r} is in {section}")
    if section == "attributes":
        return kernel.probe(explain_attribute, actor, name, tag_container(kernel, tags))
    if section == "abilities":
        return _ability(actor, name, target or actor, params)
    if section == "events":
        return explain_event(latest_event(actor, name))
    if section == "commands":
        return explain_press(latest_press(actor, name))
    if section == "effects":
        instances = kernel.probe(explain_effect, actor, name)
        stats = explain_stats(actor, ("effects", instances.effect), actor, {})
        return evolve(instances, stats=stats)
    return kernel.probe(explain_tag, actor, name)


def split_subject(subject: str, actors: Collection[str]) -> tuple[str, str]:
    """`ogre.State.Stunned` as one of the names in `actors`, and the rest."""
    if not isinstance(subject, str) or not subject.partition(".")[2]:
        raise GasError(f"expected ACTOR.NAME, such as ogre.Armor, got {shown(subject)}")
    actor = max((each for each in actors if subject.startswith(f"{each}.")), key=len, default=None)
    if actor is None:
        raise GasError(unknown("actor", subject.partition(".")[0], actors))
    return actor, subject[len(actor) + 1 :]


def _section_of(actor: Actor, subject: str) -> tuple[str, str]:
    rules = kernel_of(actor).rules
    names: tuple[Collection[str], ...] = (values_of(actor), rules.abilities, rules.effects)
    for section, known in zip(_SECTIONS, names, strict=False):
        if subject in known:
            return section, subject
    if tag := rules.tags.find(subject):
        if tag in rules.commands:
            return "commands", tag
        events = set(map(rules.tags.find, rules.pack.events))
        return "events" if events.intersection(rules.tags.lineage[tag]) else "tags", tag
    if subject in rules.priority_lists:
        return "priority_lists", subject
    section, _, name = subject.partition(".")
    if section in _SECTIONS and name:
        return section, name
    everything = [
        name for known in (*names, rules.tags.lineage, rules.priority_lists) for name in known
    ]
    raise GasError(f"{actor}: " + unknown("attribute, ability, effect or tag", subject, everything))


def _ability(actor: Actor, name: str, target: Actor, params: object) -> Explanation:
    kernel = kernel_of(actor)
    rule = kernel.rules.abilities.named(name)
    given = checked_params(kernel, rule.signature, params)
    reasons = kernel.probe(activation.check, actor, rule, target, given)
    refusal = kernel.probe(explain_refusal, actor, rule.name, reasons, actor, target)
    stats = explain_stats(actor, ("abilities", rule.name), target, given)
    return evolve(refusal, stats=stats)


def _refusal(actor: Actor, refusal: Refusal | Refused, target: Actor | None) -> Explanation:
    """A `Refusal` does not say who else took part, so only what is certain is assumed."""
    rules, name = kernel_of(actor).rules, refusal.name
    source: Actor | None
    if isinstance(refusal, Refused):
        actor, source = member(kernel_of(actor), refusal.actor, "the refused actor"), refusal.source
        is_effect = refusal.kind == "effect"
    else:
        source = None if name in rules.effects else actor
        is_effect = name not in rules.abilities
    return explain_refusal(actor, name, refusal.reasons, source, actor if is_effect else target)
