"""The steps that pass time or act on an actor."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar, cast

from gas.api.buffer import PressHandle
from gas.definitions.keys import Number
from gas.engine.tooling import Actor
from gas.errors import GasError, unknown
from gas.testing import expectations
from gas.testing.definitions import OneOrMore, Step
from gas.testing.planner import Planner
from gas.testing.play import Action, Play

Plan = TypeVar("Plan", bound=Callable[..., Action])
"""It takes the `Planner`, the `Step`, and the value of the key that names the step."""

VERBS: dict[str, tuple[Callable[..., Action], list[str]]] = {}  # each with its options


def verb(name: str, options: str = "") -> Callable[[Plan], Plan]:
    def register(plan: Plan) -> Plan:
        VERBS[name] = plan, options.split()
        return plan

    return register


def as_actors(value: object) -> tuple[Actor, ...]:
    """One actor or a list of them. The call that takes them checks that they are actors."""
    return cast(tuple[Actor, ...], value if isinstance(value, tuple) else (value,))


@verb("advance", "clock on")
def _advance(p: Planner, step: Step, written: Number) -> Action:
    amount, clock = p.number("advance", written), step.clock or ""
    if clock and p.named("clock", "clock", clock) and p.content.pack.clocks[clock].scope == "actor":
        on = p.actor("on", step.on)
        return lambda play: on(play).advance_clock(clock, amount(play))
    if step.on:
        p.report(("on",), "`on` is only for a `clock` that each actor has its own of")
    if clock:
        return lambda play: play.fight.advance_clock(clock, amount(play))
    return lambda play: play.fight.tick(amount(play))


@verb("advance_frames")
def _advance_frames(p: Planner, step: Step, written: Number) -> Action:
    frames, fps = p.number("advance_frames", written), p.scenario.fps
    return lambda play: play.fight.tick(frames(play) / fps)


@verb("activate", "by target params refused")
def _activate(p: Planner, step: Step, name: str) -> Action:
    rule = p.rules.abilities[name] if p.named("activate", "ability", name) else None
    by, target = p.actor("by", step.by), p.optional_actor("target", step.target)
    params = p.params(step.params, rule.signature if rule else None)
    return expectations.refusable(
        p, step, name, lambda play: by(play).activate(name, target(play), params(play))
    )


def _check_command(p: Planner, key: str, name: str, others: Sequence[str] = ()) -> None:
    commands, find = p.content.pack.commands, p.content.tags.find
    if find(name) not in map(find, commands):
        kind = "command or ability" if others else "command"
        p.report((key,), unknown(kind, name, [*commands, *others], "declare it in [commands]"))


@verb("press", "by target params outcome reasons")
def _press(p: Planner, step: Step, command: str) -> Action:
    _check_command(p, "press", command)
    by, target = p.actor("by", step.by), p.optional_actor("target", step.target)
    params = p.params(step.params, None)

    def press(play: Play) -> PressHandle:
        return by(play).buffer.press(command, target=target(play), params=params(play) or None)

    return expectations.pressed(p, step, command, press)


@verb("release", "by target params")
def _release(p: Planner, step: Step, name: str) -> Action:
    by = p.actor("by", step.by)
    target, params = p.optional_actor("target", step.target), p.params(step.params, None)
    if name in p.content.abilities:
        if step.target or step.params:
            p.report((), "only the release of a command takes `target` or `params`")
        return lambda play: by(play).release(name)
    _check_command(p, "release", name, list(p.content.abilities))
    return lambda play: by(play).buffer.release(name, target(play), params(play) or None)


@verb("notify", "by")
@verb("open_window", "by")
@verb("close_window", "by")
def _animate(p: Planner, step: Step, name: str) -> Action:
    call = "notify" if step.notify else "open_window" if step.open_window else "close_window"
    kind, by = call.rpartition("_")[2], p.actor("by", step.by)
    with p.checking(call):
        p.rules.montage_parts[kind].named(name)

    def act(play: Play) -> None:
        if not getattr(by(play).buffer, call)(name):
            raise GasError(f"no montage that is playing can take `{call}` for {name!r} now")

    return act


@verb("end_montage")
def _end_montage(p: Planner, step: Step, written: str) -> Action:
    actor = p.actor("end_montage", written)
    return lambda play: actor(play).buffer.end_montage()


@verb("give_target", "by target")
def _give_target(p: Planner, step: Step, name: str) -> Action:
    p.named("give_target", "ability", name)
    by, target = p.actor("by", step.by), p.formula(("target",), step.target or "[]")

    def act(play: Play) -> None:
        if not by(play).give_target(name, *as_actors(target(play))):
            raise GasError(f"{name} is not waiting for a target")

    return act


@verb("cancel", "by")
def _cancel(p: Planner, step: Step, name: str) -> Action:
    with p.checking("cancel"):
        p.catalog.picker("ability", name)
    by = p.actor("by", step.by)
    return lambda play: by(play).cancel(name)


@verb("grant", "on level")
def _grant(p: Planner, step: Step, name: str) -> Action:
    p.named("grant", "ability", name)
    on, level = p.actor("on", step.on), p.number("level", step.level, 1.0)
    return lambda play: on(play).grant_ability(name, level(play))


@verb("revoke", "on")
def _revoke(p: Planner, step: Step, name: str) -> Action:
    p.named("revoke", "ability", name)
    on = p.actor("on", step.on)
    return lambda play: on(play).revoke_ability(name)


@verb("apply", "on source params level stacks refused")
def _apply(p: Planner, step: Step, name: str) -> Action:
    rule = p.rules.effects[name] if p.named("apply", "effect", name) else None
    on, source = p.actor("on", step.on), p.optional_actor("source", step.source)
    params = p.params(step.params, rule.signature if rule else None)
    level = p.number("level", step.level, 1.0)
    stacks = p.whole("stacks", 1 if step.stacks is None else step.stacks)

    def apply(play: Play) -> object:
        return on(play).apply_effect(name, source(play), level(play), params(play), stacks(play))

    return expectations.refusable(p, step, name, apply)


@verb("remove", "on stacks by")
def _remove(p: Planner, step: Step, name: str) -> Action:
    with p.checking("remove"):
        p.catalog.picker("effect", name)
    on, stacks = p.actor("on", step.on), p.optional_whole("stacks", step.stacks)
    by = p.optional_actor("by", step.by)
    return lambda play: on(play).remove_effect(name, stacks(play), by(play))


@verb("emit", "on source params tags")
@verb("broadcast", "source params tags")
def _emit(p: Planner, step: Step, event: str) -> Action:
    signature = None
    with p.checking("broadcast" if step.emit is None else "emit"):
        signature = p.rules.event(event).signature
    on = None if step.emit is None else p.actor("on", step.on)
    source, params = p.optional_actor("source", step.source), p.params(step.params, signature)
    tags = p.tags("tags", step.tags)
    return lambda play: (on(play) if on else play.fight).emit(
        event, source(play), params(play), tags
    )


@verb("add_tag", "on")
def _add_tag(p: Planner, step: Step, written: OneOrMore) -> Action:
    on, tags = p.actor("on", step.on), p.tags("add_tag", written)

    def act(play: Play) -> None:
        for tag in tags:
            on(play).tags.add(tag)

    return act


@verb("remove_tag", "on")
def _remove_tag(p: Planner, step: Step, written: OneOrMore) -> Action:
    on, tags = p.actor("on", step.on), p.tags("remove_tag", written)
    return lambda play: [on(play).tags.remove(tag) for tag in tags]


@verb("set", "on")
def _set(p: Planner, step: Step, written: Mapping[str, Number]) -> Action:
    p.writable("set", written, p.cast.get(step.on or [*p.cast, ""][0]))
    on, values = p.actor("on", step.on), p.numbers("set", written)

    def act(play: Play) -> None:
        for attribute, value in values(play).items():
            on(play).set_base(attribute, value)

    return act


@verb("clock_rate", "on")
def _clock_rate(p: Planner, step: Step, written: Number) -> Action:
    on, rate = p.actor("on", step.on), p.number("clock_rate", written)
    return lambda play: on(play).set_clock_rate(rate(play))
