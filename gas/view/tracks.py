"""Reading an actor's present state as rows, each with its explanation."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Final

from attrs import frozen

from gas.engine import tooling
from gas.engine.abilities.activation import Run
from gas.engine.abilities.cooldowns import Cooldown
from gas.engine.actions.playback import playbacks
from gas.engine.actions.press import Press
from gas.engine.actions.records import CommandChange
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.time.clocks import WORLD, reading
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import Actor, Kernel, kernel_of, kind_of, values_of
from gas.errors import GasError
from gas.explain import EffectExplanation, Explanation, StatExplanation
from gas.explain.effects import instance_of
from gas.explain.priorities import explain_priorities
from gas.explain.stats import explain_stats
from gas.explain.tags import explain_tag
from gas.explain.wording import Wording
from gas.loading import Content
from gas.view.steps import WORLD_ID, Detail, Row, Track
from gas.view.values import Values

OWN_CLOCK: Final = ""
NO_DETAIL: Final[Detail] = {}


@frozen(repr=False)
class _Failed(Explanation):
    message: str

    def lines(self, say: Wording) -> Iterator[str]:
        yield f"This cannot be explained: {self.message}"


@frozen(repr=False)
class _Numbers(Explanation):
    ability: str
    stats: Sequence[StatExplanation]

    def lines(self, say: Wording) -> Iterator[str]:
        yield f"the numbers of {self.ability}"
        for each in self.stats:
            yield from each.lines(say)


def attempt(explain: Callable[..., Explanation], *arguments: object) -> Explanation:
    """A formula may fail, or ask a game that a replay lacks. That must not stop the fight."""
    try:
        return explain(*arguments)
    except Exception as error:
        return _Failed(str(error) if isinstance(error, GasError) else repr(error))


def ended(kind: Track, actor: Actor, key: int | str, name: str, reason: str | None = None) -> Row:
    return Row(kind, actor.id, key, name, {"ended": reason or ""})


def countdown(left: float, actor: Actor, clock: str | None, rate: float = 1.0) -> Detail:
    """What is `left` of a timer, and the clock from which the page works out later moments."""
    if not math.isfinite(left):
        return NO_DETAIL
    shared = clock is not None and (clock == WORLD or kernel_of(actor).rules.clocks[clock] == WORLD)
    keeper, now = WORLD_ID if shared else actor.id, reading(actor, clock) / SECOND
    return {"left": left, "clock": (keeper, clock or OWN_CLOCK, now, rate)}


def hand_clock(keeper: int, name: str, value: float) -> Row:
    return Row("clock", keeper, name, name, {"reading": value, "rate": 0})


def hand_clocks(keeper: Actor | Kernel) -> Iterator[Row]:
    owner = keeper.id if isinstance(keeper, Actor) else WORLD_ID
    for name, flicks in tooling.hand_clocks_of(keeper).items():
        yield hand_clock(owner, name, flicks / SECOND)


def own_clock(actor: Actor, rate: float) -> Row:
    detail = {"reading": reading(actor, None) / SECOND, "rate": rate}
    return Row("clock", actor.id, OWN_CLOCK, OWN_CLOCK, detail)


def tag(actor: Actor, name: str) -> Row:
    """Only what is granted as this very tag counts, or each tag would bring all its parents."""
    counts = tooling.tag_counts_of(actor)
    below = sum(count for each, count in counts.items() if each.rpartition(".")[0] == name)
    if (count := counts.get(name, 0) - below) <= 0:
        return ended("tag", actor, name, name)
    return Row("tag", actor.id, name, name, {"stacks": count}, attempt(explain_tag, actor, name))


def effect(held: ActiveEffect) -> Row:
    instance, actor, rule = instance_of(held), held.owner, held.rule
    keeper, clock = (held.source, rule.source_clock) if rule.source_clock else (actor, rule.clock)
    detail = {"stacks": held.stacks, "source": held.source.id}
    optional = {"off": instance.off, "slot": instance.slot}
    shown = {
        **detail,
        **{key: value for key, value in optional.items() if value is not None},
        **countdown(instance.remaining, keeper, clock, instance.rate),
    }
    others = (each for each in tooling.effects_of(actor) if each.rule is rule)
    instances = tuple(instance if each is held else instance_of(each) for each in others)
    why = EffectExplanation(actor, rule.name, instances)
    return Row("effect", actor.id, held.id, rule.name, shown, why)


def cooldown(held: Cooldown) -> Row:
    name, actor = held.rule.tag or held.rule.ability, held.owner
    detail = {**countdown(held.remaining(), actor, held.rule.clock), "ability": held.rule.ability}
    if held.charges > 1:
        detail["charges"] = max(held.charges - held.spent, 0)
    return Row("cooldown", actor.id, name, name, detail)


def press(held: Press) -> Row:
    actor, command = held.owner, held.rule.tag
    left = max(held.ends - reading(actor, held.rule.clock), 0) / SECOND
    detail = {"ttl": held.ttl / SECOND, **countdown(left, actor, held.rule.clock)}
    if held.reasons:
        detail["reason"] = Wording().reasons(held.reasons)
    why = CommandChange(kernel_of(actor).seconds, actor, "refused", command, held.id, held.reasons)
    return Row("press", actor.id, held.id, command, detail, why)


def window(actor: Actor, run: int, montage: str, name: str, reason: str | None = None) -> Row:
    """With a `reason`, it has closed."""
    detail = {"run": run, "montage": montage} if reason is None else {"ended": reason}
    return Row("window", actor.id, f"{run} {montage} {name}", name, detail)


def priority_list(actor: Actor) -> Iterator[Row]:
    agent = tooling.agent_of(actor)
    if agent is not None and agent.rule.lines:
        why = attempt(explain_priorities, actor, agent.rule.name, None)
        yield Row("list", actor.id, "", agent.rule.name, NO_DETAIL, why)


class Tracks:
    """The rows that need to know the pack. Call its methods inside `kernel.probe`."""

    def __init__(self, content: Content) -> None:
        self.values = Values(content)
        effects = content.effects.items()
        self._change_stats = {name for name, e in effects if any(m.stat for m in e.modifiers)}

    def value(self, actor: Actor, name: str) -> Row:
        why = attempt(self.values.explain, actor, name)
        return Row("value", actor.id, name, name, {"value": values_of(actor)[name]}, why)

    def ability(self, actor: Actor, run: int, name: str, target: Actor | None) -> Row:
        aim, why = target or actor, None
        if self._change_stats and any(
            each.rule.name in self._change_stats for each in tooling.effects_of(actor)
        ):
            why = attempt(
                lambda: _Numbers(name, explain_stats(actor, ("abilities", name), aim, {}))
            )
        return Row("ability", actor.id, run, name, {"target": aim.id}, why)

    def _run(self, run: Run) -> Iterator[Row]:
        yield self.ability(run.owner, run.id, run.rule.name, run.target)
        for playing in playbacks(run):
            for each in playing.windows:
                yield window(run.owner, run.id, playing.montage.name, each.rule.name)

    def everything(self, actor: Actor, clock_rate: float) -> Iterator[Row]:
        kind, buffer = kind_of(actor), tooling.buffer_of(actor)
        yield Row("actor", actor.id, "", kind.name, NO_DETAIL)
        yield own_clock(actor, clock_rate)
        yield from hand_clocks(actor)
        for name in values_of(actor):
            if not kind.layout.attributes[name].meta:
                yield self.value(actor, name)
        # A copy, since asking about a tag that is not held adds it, with a count of 0.
        tags = [tag(actor, name) for name in [*tooling.tag_counts_of(actor)]]
        yield from (each for each in tags if "ended" not in each.detail)
        yield from map(effect, tooling.effects_of(actor))
        for run in tooling.runs_of(actor):
            yield from self._run(run)
        yield from map(cooldown, tooling.cooldowns_of(actor).values())
        yield from map(press, buffer.presses if buffer else ())
        yield from priority_list(actor)
