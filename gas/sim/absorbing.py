"""Measuring the damage that `before` triggers take off a hit: shields, blocks and the like."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress

from gas.definitions.parts import parts
from gas.engine.abilities.activation import Run
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.rules import Code
from gas.engine.formula.scope import FormulaError
from gas.engine.formula.syntax import parse_assignment
from gas.engine.listeners.records import GameplayEvent
from gas.loading import Content
from gas.sim.books import Account

_WRITE = "Gas.Attribute.Changed"


def tap_triggers(content: Content, health: str) -> None:
    """Make the content's triggers report to the `Account` of each one's source."""
    rules, amounts = content._rules, dict(_damage_fields(content, health))
    for rule in (*rules.effects.values(), *rules.abilities.values()):
        for trigger in rule.triggers:
            if trigger.keys[0].startswith("before"):
                trigger.do = _metered(trigger.do, amounts, health)


def _damage_fields(content: Content, health: str) -> Iterator[tuple[str, str]]:
    """Each event whose `do` subtracts from health, with the field that says how much."""
    for name, event in content.pack.events.items():
        fields = [*event.params, *event.vars]
        for loss in _losses(event.do, health):
            read = {each.attr for each in ast.walk(loss) if isinstance(each, ast.Attribute)}
            if likely := [each for each in fields if each in read] or fields:
                yield content.tags.canonical(name), "amount" if "amount" in likely else likely[0]


def _losses(tasks: object, health: str) -> Iterator[ast.expr]:
    """The `x` of each `target.Health -= x`, and of each `target.Health - x` that it is set to."""

    def is_health(node: ast.expr) -> bool:
        return isinstance(node, ast.Attribute) and ast.unparse(node) == f"target.{health}"

    for text in parts(tasks):
        if isinstance(text, str) and "=" in text:
            with suppress(FormulaError):  # It may be a condition.
                assigned, operator, value, _ = parse_assignment(text)
                change = ast.BinOp(assigned, operator, value) if operator else value
                for node in ast.walk(change) if is_health(assigned) else ():
                    match node:
                        case ast.BinOp(left, ast.Sub(), loss) if is_health(left):
                            yield loss


def _harm(event: GameplayEvent, amounts: Mapping[str, str], health: str) -> float:
    fields, harm = event.fields, None
    if event.tag in amounts:
        harm = fields.get(amounts[event.tag])
    elif event.tag.startswith(_WRITE) and fields["attribute"] == health:
        harm = min(fields["old"] - fields["new"], -fields["delta"])  # A trigger may edit either.
    return harm if isinstance(harm, int | float) and harm > 0 and not event.cancelled else 0.0


def _metered(do: Code, amounts: Mapping[str, str], health: str) -> Code:
    def metered(this: ActiveRule, event: GameplayEvent) -> None:
        before = _harm(event, amounts, health)
        do(this, event)
        saved, account = before - _harm(event, amounts, health), this.source.body
        weak_blow = this.source is event.source is not event.target
        if saved > 0 and not weak_blow and isinstance(account, Account):
            effect = None if isinstance(this, Run) else this.rule.name
            ability = account.lineage.get(this) if effect else this.rule.name
            account.add("absorbed", saved, effect, ability)

    return metered
