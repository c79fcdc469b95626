"""Every way that a game can change a world, by the name that a replay gives it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gas.api import calls
from gas.engine.abilities import activation, grants
from gas.engine.actions import animation, buffer, playback
from gas.engine.actors import lifecycle, owned_tags
from gas.engine.core.pack_rules import Rules
from gas.engine.effects import application
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.rules import EffectRule
from gas.engine.events import emitting
from gas.engine.time import clock_rates
from gas.replay import arguments as a
from gas.replay.arguments import Argument, Reader, optional, several
from gas.state import Encoder, Plain, reloading, travel
from gas.state.shapes import table

Action = Callable[..., object]


class Call:
    """An operation, and its arguments in order."""

    def __init__(self, action: Action, /, **arguments: Argument) -> None:
        self.action, self._arguments = action, arguments
        self.shape = table(**{name: each.shape for name, each in arguments.items() if each.shape})

    def write(self, encoder: Encoder, values: tuple[Any, ...]) -> Plain:
        pairs = zip(self._arguments.items(), values, strict=True)
        return {name: each.write(encoder, value) for (name, each), value in pairs if each.shape}

    def make(self, reader: Reader, plain: Plain) -> None:
        values = [each.read(reader, plain.get(name)) for name, each in self._arguments.items()]
        reader.kernel.operate(self.action, *values)


def _apply(effect: EffectRule, *arguments: object) -> None:
    effect.apply(*arguments)


def _fix(effect: EffectRule, *arguments: object) -> None:
    if effect.fix:
        effect.fix(*arguments)


def compiled_calls(rules: Rules) -> dict[Action, tuple[str, EffectRule]]:
    """The operations that are an effect's own code, and so lack it as an argument."""
    effects = rules.effects.values()
    applying = {each.apply: ("apply_effect", each) for each in effects}
    return applying | {each.fix: ("make_spec", each) for each in effects if each.fix}


_RUNS, _TARGETS = several(a.RUN), several(a.ACTOR)

CALLS = {
    "spawn": Call(
        lifecycle.spawn,
        kernel=a.KERNEL,
        new=a.COMPONENT,
        kind=a.KIND,
        attributes=a.BASES,
        body=a.BODY,
    ),
    "despawn": Call(lifecycle.despawn, actor=a.LIVING),
    "import_actor": Call(
        travel.arrive,
        world=a.WORLD,
        data=a.TRAVELLER,
        new=a.COMPONENT_CLASS,
        body=a.BODY,
        drop_missing=a.FLAG,
    ),
    "reload": Call(reloading.reload, world=a.WORLD, rules=a.RULES, new=a.COMPONENT_CLASS),
    "set_base": Call(calls.set_base, actor=a.LIVING, attribute=a.ATTRIBUTE, value=a.NUMBER),
    "shift_tag": Call(owned_tags.shift_loose_tag, actor=a.LIVING, tag=a.TAG, by=a.CHANGE),
    "emit": Call(
        emitting.emit,
        kernel=a.KERNEL,
        event=a.EVENT,
        target=optional(a.ACTOR),
        source=optional(a.ACTOR),
        params=a.PARAMS,
        tags=a.TAGS,
    ),
    "set_clock_rate": Call(clock_rates.retune, actor=a.LIVING, rate=a.NUMBER),
    "step_clock": Call(
        clock_rates.step_clock,
        kernel=a.KERNEL,
        actor=optional(a.LIVING),
        clock=a.CLOCK,
        towards=a.READING,
    ),
    # Effects
    "apply_effect": Call(
        _apply,
        effect=a.EFFECT,
        actor=a.ACTOR,
        source=a.ACTOR,
        level=a.NUMBER,
        params=a.PARAMS,
        stacks=a.STACKS,
    ),
    "make_spec": Call(_fix, effect=a.EFFECT, source=a.ACTOR, level=a.NUMBER, params=a.PARAMS),
    "remove_effects": Call(
        application.remove, effects=several(a.ACTIVE_EFFECT), stacks=optional(a.STACKS)
    ),
    "end_effect": Call(ActiveEffect.end, effect=a.ACTIVE_EFFECT, reason=a.TEXT),
    "set_effect_level": Call(application.set_level, effect=a.ACTIVE_EFFECT, level=a.NUMBER),
    "retime_effect": Call(ActiveEffect.retime, effect=a.ACTIVE_EFFECT, remaining=a.NUMBER),
    # Abilities
    "activate": Call(
        activation.activate, actor=a.ACTOR, ability=a.ABILITY, target=a.ACTOR, params=a.PARAMS
    ),
    "cancel_runs": Call(calls.cancel, runs=_RUNS),
    "release_runs": Call(calls.release, runs=_RUNS),
    "target_runs": Call(calls.give_targets, runs=_RUNS, targets=_TARGETS),
    "end_run": Call(activation.Run.end, run=a.RUN, reason=a.TEXT),
    "release_run": Call(activation.release, run=a.RUN),
    "target_run": Call(activation.give_targets, run=a.RUN, targets=_TARGETS),
    "grant_ability": Call(grants.grant, actor=a.LIVING, ability=a.ABILITY, level=a.NUMBER),
    "revoke_ability": Call(grants.revoke, actor=a.LIVING, ability=a.ABILITY),
    "set_ability_level": Call(
        grants.set_ability_level, actor=a.LIVING, ability=a.ABILITY, level=a.NUMBER
    ),
    # Actions
    "press": Call(buffer.press, actor=a.ACTOR, command=a.COMMAND, target=a.ACTOR, params=a.PARAMS),
    "release": Call(
        buffer.release, actor=a.ACTOR, command=a.TAG, target=optional(a.ACTOR), params=a.PARAMS
    ),
    "flush": Call(buffer.Buffer.flush, actor=a.BUFFER, commands=optional(several(a.TAG))),
    "open_window": Call(animation.open_window, run=a.RUN, name=a.TEXT),
    "close_window": Call(animation.close_window, run=a.RUN, name=a.TEXT),
    "notify": Call(animation.notify, run=a.RUN, name=a.TEXT),
    "end_montage": Call(animation.end_montage, run=a.RUN),
    "jump": Call(playback.jump, run=a.RUN, section=a.TEXT, queue=a.FLAG),
    "set_play_rate": Call(playback.set_play_rate, run=a.RUN, rate=a.NUMBER),
}
NAMES = {call.action: name for name, call in CALLS.items()}
