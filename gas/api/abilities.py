"""The methods of an actor that deal with its abilities."""

from __future__ import annotations

from typing import Final

from gas.api import calls
from gas.api.buffer import ActionBufferComponent, all_optional
from gas.api.emitting import Params
from gas.api.picking import pick
from gas.engine.abilities import activation, choosing, grants, levels, status
from gas.engine.abilities.activation import Run
from gas.engine.abilities.handles import AbilityHandle, CooldownStatus, ability_handle
from gas.engine.abilities.status import AbilityStatus
from gas.engine.actors.actor import Actor
from gas.engine.core.error_locations import explained
from gas.engine.core.fields import Values
from gas.engine.core.journal import EMPTY
from gas.engine.core.previews import FixedDice
from gas.engine.core.results import Allowed, Refusal
from gas.engine.core.rules import Signature
from gas.engine.core.values import checked_params, living, member, number
from gas.errors import GasError
from gas.tags import TagQuery

_MIDDLE_ROLLS: Final = FixedDice()


class AbilityMethods(Actor):
    __slots__ = ()

    def activate(
        self, ability: str, target: Actor | None = None, params: Params = None
    ) -> AbilityHandle | Refusal:
        """Start an ability, or say every reason why not. Without a `target`, it aims at itself.

        A tag means the first granted ability that has it and can start.
        """
        kernel = self._kernel
        rule = kernel.rules.abilities.get(ability) if isinstance(ability, str) else None
        if rule is None:
            result = kernel.operate(
                choosing.activate_by_tag, *self._by_tag(ability, target, params)
            )
        else:
            request = self._request(rule.signature, target, params)
            result = kernel.operate(activation.activate, self, rule, *request)
        return ability_handle(result) if isinstance(result, Run) else result

    def can_activate(
        self, ability: str, target: Actor | None = None, params: Params = None
    ) -> Allowed | Refusal:
        """What `activate` would say, changing nothing."""
        kernel = self._kernel
        rule = kernel.rules.abilities.get(ability) if isinstance(ability, str) else None
        if rule is None:
            return kernel.probe(choosing.check_by_tag, *self._by_tag(ability, target, params))
        given = EMPTY
        if params is not None or rule.signature.required:
            given = checked_params(kernel, rule.signature, params)
        if target is None:
            target = self
        elif not (type(target) is type(self) and target._kernel is kernel and target._alive):
            member(kernel, target, "the target")
        if rule.calls_out:
            reasons = kernel.probe(activation.check, self, rule, target, given)
        else:  # There will be nothing to take back.
            if not kernel.busy:
                kernel.steps = 0
            try:
                if rule.check_reads_run or (amounts := rule.fixed_amounts) is None:
                    reasons = activation.check(self, rule, target, given)
                else:  # AI asks all the time, and most abilities need no more of a run than this.
                    run, obstacles = Run(), rule.obstacles
                    run.rule, run.owner, run.target = rule, self, target
                    reasons = obstacles(run, amounts)
            except Exception as error:
                raise explained(error) from error.__cause__
        return Refusal(ability, tuple(reasons)) if reasons else Allowed(ability)

    def ability(
        self, name: str, target: Actor | None = None, params: Params = None
    ) -> AbilityStatus:
        """The level, cost, cooldown and vars that activating it now would use.

        It changes nothing, and takes the middle result of any dice. The actor need not have it.
        """
        rule = self._kernel.rules.abilities.named(name)
        request = self._request(all_optional(rule.signature), target, params)
        return self._kernel.probe_with(_MIDDLE_ROLLS, status.ability_status, self, rule, *request)

    def _request(
        self, signature: Signature, target: Actor | None, params: Params
    ) -> tuple[Actor, Values]:
        given = EMPTY
        if params is not None or signature.required:
            given = checked_params(self._kernel, signature, params)
        return self if target is None else member(self._kernel, target, "the target"), given

    def _by_tag(
        self, name: str, target: Actor | None, params: Params
    ) -> tuple[Actor, str, Actor, Values]:
        tag, signature = choosing.find_tag(self._kernel.rules, name)
        return self, tag, *self._request(signature, target, params)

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
        """The granted abilities, in the order of granting, each with its level before modifiers."""
        return {name: max(self._abilities[name]) for name in levels.granted_in_order(self)}

    @property
    def suppressed_abilities(self) -> tuple[str, ...]:
        """The abilities that it lacks only because the effects that grant them are inhibited."""
        lent = (rule.name for effect in self._effects for rule, _, _ in effect.rule.abilities)
        return tuple(name for name in dict.fromkeys(lent) if name not in self._abilities)

    def grant_ability(self, ability: str, level: float = 1.0) -> None:
        """Grants are counted, and the highest level among them applies."""
        rule = self._kernel.rules.abilities.named(ability)
        self._kernel.operate(grants.grant, living(self), rule, number(level, "the level"))

    def revoke_ability(self, ability: str) -> bool:
        """Take back the newest grant. With the last one, its runs end. False if there was none."""
        rule = self._kernel.rules.abilities.named(ability)
        return self._kernel.operate(grants.revoke, living(self), rule)

    def set_ability_level(self, ability: str, level: float) -> None:
        """Set the level that it has learned. Runs in progress keep theirs."""
        rule = self._kernel.rules.abilities.named(ability)
        if ability not in self._abilities:
            raise GasError(f"{self} does not have {ability}")
        self._kernel.operate(
            grants.set_ability_level, living(self), rule, number(level, "the level")
        )

    def cooldown(self, ability: str) -> CooldownStatus:
        """Whether an ability has a charge, and the time until its next."""
        rule = self._kernel.rules.abilities.named(ability)
        return self._kernel.probe_with(_MIDDLE_ROLLS, status.cooldown_status, self, rule)

    @property
    def buffer(self) -> ActionBufferComponent:
        """Its commands and montages."""
        return ActionBufferComponent(self)
