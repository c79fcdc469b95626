"""One version of a fight: as it is sent to workers, and as they play it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import Factory, frozen

from gas.definitions import AbilityTask
from gas.engine.tooling import rules_of
from gas.errors import GasError, shown, unknown
from gas.loading import Content
from gas.loading.content import checked_content
from gas.loading.documents import Document
from gas.loading.sources import sources_of
from gas.sim.plan import Plan, make_plan
from gas.sim.policies import Policy
from gas.sim.roles import Role

Host = Mapping[str, Callable[..., Any]]
Raised = Mapping[str, Mapping[str, float]]
"""By fighter and attribute, how much is added to the initial base."""


@frozen
class Setup:
    plan: Plan
    policies: Mapping[str, Policy]
    host: Host
    raised: Raised


@frozen
class Variant:
    """It holds the pack's data rather than its paths, which another machine would not have."""

    label: str
    documents: Sequence[Document]
    tasks: Sequence[type[AbilityTask]]
    raised: Raised = Factory(dict)
    loaded: Content | None = None  # those documents, compiled; it stays in this process

    def __reduce__(self) -> tuple[type[Variant], tuple[object, ...]]:
        return Variant, (self.label, self.documents, self.tasks, self.raised)

    def edited(self, label: str, documents: Sequence[Document]) -> Variant:
        return Variant(label, documents, self.tasks, self.raised)

    def set_up(self, name: str, policies: Mapping[str, Policy], host: Host) -> Setup:
        plan = make_plan(self.loaded or Content(self.documents, self.tasks), name)
        played = (*plan.cast, *plan.summons.values())
        fighters = {each: None for role in played for each in (role.fighter, role.name)}
        _check_functions("fighter", policies, fighters)
        _check_functions("host function", host, plan.content.pack.host)
        roles = {role.fighter: role for role in plan.cast}
        for fighter, amounts in self.raised.items():
            if fighter not in roles:
                raise GasError(unknown("fighter", fighter, roles))
            if not isinstance(amounts, Mapping):
                raise GasError(f"expected a dict of amounts by attribute, got {shown(amounts)}")
            for attribute in amounts:
                check_raisable(plan.content, roles[fighter], attribute)
        return Setup(plan, policies, host, self.raised)


def check_raisable(content: Content, role: Role, attribute: str) -> None:
    if not rules_of(content).actors[role.actor].layout.attributes.named(attribute).writable:
        raise GasError(f"{attribute} is derived or meta; weigh what it is made from")


def variant_of(content: Content, label: str, raised: Raised | None = None) -> Variant:
    documents = sources_of(checked_content(content)).documents
    return Variant(label, documents, content.tasks, raised or {}, content)


def _check_functions(kind: str, functions: object, known: Mapping[str, object]) -> None:
    if not isinstance(functions, Mapping):
        raise GasError(f"expected a dict of functions by {kind}, got {shown(functions)}")
    for name, function in functions.items():
        if name not in known:
            raise GasError(unknown(kind, name, known))
        if not callable(function):
            raise GasError(f"{kind} {name!r} was given {shown(function)}, not a function")
