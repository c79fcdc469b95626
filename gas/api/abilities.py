"""The methods of an actor that deal with its abilities."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gas.api import calls
from gas.api.buffer import ActionBufferComponent
from gas.api.emitting import Params
from gas.engine.abilities import activation, grants
from gas.engine.abilities.activation import Run
from gas.engine.abilities.handles import AbilityHandle, CooldownStatus, ability_handle
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.core.journal import EMPTY
from gas.engine.core.results import Allowed, Refusal
from gas.engine.core.values import (
    checked_params,
    living,
    member,
    number,
)
from gas.errors import GasError
from gas.tags import TagQuery

if TYPE_CHECKING:
    pass

from gas.api.picking import pick


class AbilityMethods(Actor):
    __slots__ = ()

    def activate(
        self, ability: str, target: Actor | None = None, params: Params = None
    ) -> AbilityHandle | Refusal:
        """Start an ability, or say every reason why not. Without a `target`, it aims at itself."""
        result = self._kernel.operate(activation.activate, *self._request(ability, target, params))
        return ability_handle(result) if isinstance(result, Run) else result

    def can_activate(
        self, ability: str, target: Actor | None = None, params: Params = None
    ) -> Allowed | Refusal:
        """What `activate` would say, changing nothing."""
        reasons = self._kernel.probe(activation.check, *self._request(ability, target, params))
        return Refusal(ability, tuple(reasons)) if reasons else Allowed(ability)

    def _request(
        self, ability: str, target: Actor | None, params: Params
    ) -> tuple[Actor, AbilityRule, Actor, dict[str, Any]]:
        kernel = self._kernel
        rule = kernel.rules.abilities.named(ability)
        given = EMPTY
        if params is not None or rule.signature.required:
            given = checked_params(kernel, rule.signature, params)
        return self, rule, self if target is None else member(kernel, target, "the target"), given

    def cancel(self, ability: str | TagQuery) -> int:
        """Cancel the runs with this name or tag, and count them. A tag spares the uncancellable."""
        runs = [
            run
            for run in self._pick_runs(ability)
            if run.rule.cancellable or run.rule.name == ability
        ]
        return self._kernel.operate(calls.cancel, runs)

    def release(self, ability: str) -> None:
        """The input that started this ability has been let go."""
        self._kernel.operate(calls.release, self._pick_runs(ability))

    def give_target(self, ability: str, *targets: Actor) -> bool:
        """Answer the oldest run that waits for a target. False if none does."""
        checked = tuple(member(self._kernel, target, "the target") for target in targets)
        return self._kernel.operate(calls.give_targets, self._pick_runs(ability), checked)

    def is_running(self, ability: str | TagQuery) -> bool:
        """Whether an ability with this name or tag is in progress."""
        return bool(self._pick_runs(ability))

    @property
    def running(self) -> tuple[AbilityHandle, ...]:
        """The abilities in progress, oldest first."""
        return tuple(map(ability_handle, self._runs))

    def _pick_runs(self, wanted: object) -> list[Run]:
        return pick(self, self._runs, self._kernel.rules.abilities, wanted)

    @property
    def abilities(self) -> dict[str, float]:
        """The granted abilities, each with its level."""
        return {name: max(levels) for name, levels in self._abilities.items()}

    def grant_ability(self, ability: str, level: float = 1.0) -> None:
        """Grants are counted, and the highest level among them applies."""
        rule = self._kernel.rules.abilities.named(ability)
        self._kernel.operate(grants.grant, living(self), rule, number(level, "the level"))

    def revoke_ability(self, ability: str) -> bool:
        """Take back the newest grant. With the last one, its runs end. False if there was none."""
        rule = self._kernel.rules.abilities.named(ability)
        return self._kernel.operate(grants.revoke, living(self), rule)

    def set_ability_level(self, ability: str, level: float) -> None:
        """Set the level of later runs."""
        rule = self._kernel.rules.abilities.named(ability)
        if ability not in self._abilities:
            raise GasError(f"{self} does not have {ability}")
        self._kernel.operate(
            grants.set_ability_level, living(self), rule, number(level, "the level")
        )

    def cooldown(self, ability: str) -> CooldownStatus:
        """Whether an ability has a charge, and the time until its next."""
        rule = self._kernel.rules.abilities.named(ability)
        return self._kernel.probe(calls.cooldown_status, self, rule)

    @property
    def buffer(self) -> ActionBufferComponent:
        """Its commands and montages."""
        return ActionBufferComponent(self)
