"""The ability system component: one actor, as a game sees it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import getitem
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from gas.api import calls
from gas.api.buffer import ActionBufferComponent, PressHandle
from gas.api.emitting import Emitting, Params
from gas.api.listening import Listening
from gas.errors import GasError, shown, unknown
from gas.runtime import abilities, application, grants, pace
from gas.runtime.abilities import Run
from gas.runtime.actor import Actor
from gas.runtime.attributes import value_for
from gas.runtime.clocks import WORLD, reading
from gas.runtime.effects import ActiveEffect
from gas.runtime.flicks import SECOND
from gas.runtime.handles import (
    AbilityHandle,
    CooldownStatus,
    EffectHandle,
    EffectSpec,
    ability_handle,
    effect_handle,
)
from gas.runtime.journal import EMPTY
from gas.runtime.records import Record
from gas.runtime.results import Allowed, Refusal
from gas.runtime.rules import AbilityRule, Names
from gas.runtime.values import (
    checked_params,
    living,
    member,
    number,
    tag_container,
    time_step,
    whole_number,
)
from gas.state.specs import up_to_date
from gas.tags import TagQuery

if TYPE_CHECKING:
    from gas.explain import Explanation

_end_effect = ActiveEffect.end


class AbilitySystemComponent(Actor, Emitting, Listening):
    """An actor's tags, attributes, effects and abilities. `world.spawn` makes one.

    Once despawned it can still be read, as it was at that moment.
    """

    __slots__ = ()

    @property
    def kind(self) -> str:
        """The name of its definition in `[actors]`."""
        return self._kind.name

    @property
    def alive(self) -> bool:
        """Whether it is still in the world."""
        return bool(self._alive)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is the same actor in a copy of the world."""
        if not self._alive or (world := self._sim.world()) is None:
            raise GasError(f"{self} is no longer in a world, so it cannot be copied with one")
        return getitem, (world, self.id)

    # Attributes

    def __getitem__(self, name: str) -> float:
        try:
            return self._values[name]
        except (KeyError, TypeError):
            raise GasError(f"{self}: {unknown('attribute', name, self._values)}") from None

    __iter__ = None  # Without this, `for` would ask `__getitem__` for 0, 1, 2...

    def __contains__(self, name: object) -> bool:
        raise GasError(f"ask whether {shown(name)} is in the actor's `.tags` or `.attributes`")

    @property
    def attributes(self) -> Mapping[str, float]:
        """Every current value, as a live, read-only view."""
        return MappingProxyType(self._values)

    def base(self, name: str) -> float:
        """An attribute's value before lasting modifiers."""
        base: float = self._kind.layout.attributes.named(name).base(self)
        return base

    def set_base(self, name: str, value: float) -> None:
        """Write an attribute's base, within its bounds. Triggers hear it as any other write."""
        attribute = self._kind.layout.attributes.named(name)
        self._sim.operate(calls.set_base, living(self), attribute, number(value, name))

    def value(self, name: str, tags: Iterable[str] = ()) -> float:
        """An attribute as it reads for these tags, counting the modifiers that are `for` them."""
        self._kind.layout.attributes.named(name)
        return value_for(self, name, tag_container(self._sim, tags), None)

    def explain(
        self,
        subject: str | Refusal | Record | PressHandle,
        target: Actor | None = None,
        params: Params = None,
        tags: Iterable[str] = (),
    ) -> Explanation:
        """Why an attribute, tag, effect, ability, command, event or refusal is as it is."""
        from gas.explain import explain  # A game that never asks does not load it.

        return explain(self, subject, target=target, params=params, tags=tags)

    # Effects

    def apply_effect(
        self,
        effect: str | EffectSpec,
        source: Actor | None = None,
        level: float = 1.0,
        params: Params = None,
        stacks: int = 1,
    ) -> EffectHandle | Refusal:
        """Apply an effect to this actor. Without a `source`, the actor is its own."""
        sim = self._sim
        if type(effect) is str:
            rule = sim.rules.effects[effect]
        elif not isinstance(effect, EffectSpec):
            rule = sim.rules.effects.named(effect)
        else:
            if source is not None or level != 1:
                raise GasError("a spec already has its source and level")
            if not isinstance(params, Mapping | None):
                raise GasError(f"params must be a dict, not {shown(params)}")
            if sim.redirects:
                effect = up_to_date(sim, effect)
            known = sim.rules.effects.named(effect.effect).signature
            names = known.required + known.optional  # A reload may have taken some away.
            given = {name: value for name, value in effect.params.items() if name in names}
            given.update(params or {})
            return self.apply_effect(effect.effect, effect.source, effect.level, given, stacks)
        if source is None:
            source = self
        elif source.__class__ is not self.__class__ or source._sim is not sim or not source._alive:
            member(sim, source, "the source")
        if level is not _FIRST_LEVEL:
            level = number(level, "the level")
        if stacks is not _ONE:
            whole_number(stacks, "stacks", 1)
            if stacks > 1 and not (rule.instant or rule.stacking):
                raise GasError(f"{rule.name} has no `stacking`, so it is applied one at a time")
        given = EMPTY
        if params is not None or rule.signature.required:
            given = checked_params(sim, rule.signature, params)
        result = sim.operate(rule.apply, self, source, level, given, stacks)
        if rule.instant or not result:
            return result  # type: ignore[no-any-return]
        handle = EffectHandle()
        handle._instance = result
        return handle

    def make_spec(self, effect: str, level: float = 1.0, params: Params = None) -> EffectSpec:
        """Prepare an effect with this actor as its source, for `apply_effect` to land later."""
        sim = self._sim
        rule, level = sim.rules.effects.named(effect), number(level, "the level")
        given = checked_params(sim, rule.signature, params)
        if rule.fix:
            given = sim.operate(rule.fix, member(sim, self, "the source"), level, given)
        return EffectSpec(rule.name, self, level, dict(given))

    def remove_effect(
        self, effect: EffectHandle | str | TagQuery, stacks: int | None = None
    ) -> int:
        """Remove by handle, name, tag or query, whole or in part. Returns the stacks taken."""
        if stacks is not None:
            whole_number(stacks, "stacks", 1)
        if not isinstance(effect, EffectHandle):
            return self._sim.operate(application.remove, self._pick_effects(effect), stacks)
        instance = effect._instance
        if not instance.state:
            return 0
        if instance.owner is not self:
            raise GasError(f"{effect} is not on {self}")
        if stacks is not None:
            return self._sim.operate(application.remove, [instance], stacks)
        self._sim.operate(_end_effect, instance, "removed")
        return instance.stacks

    def stacks(self, effect: str | TagQuery) -> int:
        """The total stacks of the effects with this name or tag."""
        return sum(each.stacks for each in self._pick_effects(effect))

    @property
    def effects(self) -> tuple[EffectHandle, ...]:
        """The lasting effects, oldest first, inhibited ones too."""
        return tuple(map(effect_handle, self._effects))

    def find_effects(self, effect: str | TagQuery) -> tuple[EffectHandle, ...]:
        """The lasting effects with this name, or whose `tags` or `grants` match."""
        return tuple(map(effect_handle, self._pick_effects(effect)))

    def _pick_effects(self, wanted: object) -> list[ActiveEffect]:
        return self._pick(self._effects, self._sim.rules.effects, wanted)

    def _pick(self, running: tuple[Any, ...], rules: Names[Any], wanted: object) -> list[Any]:
        tags = self._sim.rules.tags
        if isinstance(wanted, TagQuery):
            self._sim.rules.no_tags.matches(wanted)
            return [each for each in running if wanted.test(each.rule.described.has)]
        if not isinstance(wanted, str):
            raise GasError(
                f"expected an {rules.kind}'s name, a tag or a query, got {shown(wanted)}"
            )
        if wanted not in rules and (tag := tags.find(wanted)):
            return [each for each in running if tag in each.rule.described.implied]
        if wanted not in rules:
            raise GasError(unknown(f"{rules.kind} or tag", wanted, [*rules, *tags]))
        rule = rules[wanted]
        return [each for each in running if each.rule is rule]

    # Abilities

    def activate(
        self, ability: str, target: Actor | None = None, params: Params = None
    ) -> AbilityHandle | Refusal:
        """Start an ability, or say every reason why not. Without a `target`, it aims at itself."""
        result = self._sim.operate(abilities.activate, *self._request(ability, target, params))
        return ability_handle(result) if isinstance(result, Run) else result

    def can_activate(
        self, ability: str, target: Actor | None = None, params: Params = None
    ) -> Allowed | Refusal:
        """What `activate` would say, changing nothing."""
        reasons = self._sim.probe(abilities.check, *self._request(ability, target, params))
        return Refusal(ability, tuple(reasons)) if reasons else Allowed(ability)

    def _request(
        self, ability: str, target: Actor | None, params: Params
    ) -> tuple[Actor, AbilityRule, Actor, dict[str, Any]]:
        sim = self._sim
        rule = sim.rules.abilities.named(ability)
        given = EMPTY
        if params is not None or rule.signature.required:
            given = checked_params(sim, rule.signature, params)
        return self, rule, self if target is None else member(sim, target, "the target"), given

    def cancel(self, ability: str | TagQuery) -> int:
        """Cancel the runs with this name or tag, and count them. A tag spares the uncancellable."""
        runs = [
            run
            for run in self._pick_runs(ability)
            if run.rule.cancellable or run.rule.name == ability
        ]
        return self._sim.operate(calls.cancel, runs)

    def release(self, ability: str) -> None:
        """The input that started this ability has been let go."""
        self._sim.operate(calls.release, self._pick_runs(ability))

    def give_target(self, ability: str, *targets: Actor) -> bool:
        """Answer the oldest run that waits for a target. False if none does."""
        checked = tuple(member(self._sim, target, "the target") for target in targets)
        return self._sim.operate(calls.give_targets, self._pick_runs(ability), checked)

    def is_running(self, ability: str | TagQuery) -> bool:
        """Whether an ability with this name or tag is in progress."""
        return bool(self._pick_runs(ability))

    @property
    def running(self) -> tuple[AbilityHandle, ...]:
        """The abilities in progress, oldest first."""
        return tuple(map(ability_handle, self._runs))

    def _pick_runs(self, wanted: object) -> list[Run]:
        return self._pick(self._runs, self._sim.rules.abilities, wanted)

    @property
    def abilities(self) -> dict[str, float]:
        """The granted abilities, each with its level."""
        return {name: max(levels) for name, levels in self._abilities.items()}

    def grant_ability(self, ability: str, level: float = 1.0) -> None:
        """Grants are counted, and the highest level among them applies."""
        rule = self._sim.rules.abilities.named(ability)
        self._sim.operate(grants.grant, living(self), rule, number(level, "the level"))

    def revoke_ability(self, ability: str) -> bool:
        """Take back the newest grant. With the last one, its runs end. False if there was none."""
        rule = self._sim.rules.abilities.named(ability)
        return self._sim.operate(grants.revoke, living(self), rule)

    def set_ability_level(self, ability: str, level: float) -> None:
        """Set the level of later runs."""
        rule = self._sim.rules.abilities.named(ability)
        if ability not in self._abilities:
            raise GasError(f"{self} does not have {ability}")
        self._sim.operate(grants.set_ability_level, living(self), rule, number(level, "the level"))

    def cooldown(self, ability: str) -> CooldownStatus:
        """Whether an ability has a charge, and the time until its next."""
        rule = self._sim.rules.abilities.named(ability)
        return self._sim.probe(calls.cooldown_status, self, rule)

    @property
    def buffer(self) -> ActionBufferComponent:
        """Its commands and montages."""
        return ActionBufferComponent(self)

    # Time

    @property
    def clock_rate(self) -> float:
        """How fast its time passes: the game's own setting times that of each effect."""
        return 1.0 if self._clock is None else self._clock.ticks / self._clock.per

    def set_clock_rate(self, rate: float) -> None:
        """Slow, pause or hurry its time. Effects with a `clock_rate` multiply this."""
        self._sim.operate(pace.retune, living(self), number(rate, "the rate"))

    def time(self, clock: str | None = None) -> float:
        """What its own clock reads, or a named one."""
        if clock not in (None, WORLD):
            self._sim.rules.clocks.named(clock)
        return reading(self, clock) / SECOND

    def advance_clock(self, clock: str, amount: float = 1.0) -> None:
        """Move on one of this actor's hand clocks, such as its turns."""
        if self._sim.rules.clocks.named(clock) == WORLD:
            raise GasError(f"{clock!r} is shared by all actors; call world.advance_clock")
        pace.advance_by_hand(self._sim, living(self), clock, time_step(amount))


# An argument left at its default needs no check.
_FIRST_LEVEL, _ONE = (AbilitySystemComponent.apply_effect.__defaults__ or ())[1::2]
