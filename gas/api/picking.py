"""Finding running effects or abilities by name, tag or query."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.rules import LastingRule, Names
from gas.errors import GasError, shown, unknown
from gas.tags import TagQuery

R = TypeVar("R", bound=ActiveRule)
L = TypeVar("L", bound=LastingRule)


def pick(actor: Actor, running: Iterable[R], rules: Names[L], wanted: object) -> list[R]:
    tags = actor._kernel.rules.tags
    if isinstance(wanted, TagQuery):
        actor._kernel.rules.no_tags.matches(wanted)
        return [each for each in running if wanted.test(each.rule.described.has)]
    if not isinstance(wanted, str):
        raise GasError(f"expected an {rules.kind}'s name, a tag or a query, got {shown(wanted)}")
    if wanted not in rules and (tag := tags.find(wanted)):
        return [each for each in running if tag in each.rule.described.implied]
    if wanted not in rules:
        raise GasError(unknown(f"{rules.kind} or tag", wanted, [*rules, *tags]))
    rule = rules[wanted]
    return [each for each in running if each.rule is rule]
