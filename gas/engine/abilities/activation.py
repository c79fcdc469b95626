"""Activating an ability, paying for it, and ending the run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gas import limits
from gas.engine.abilities.branches import Branch, Pause, drive, sprout
from gas.engine.abilities.cooldowns import cooling, spend_charge
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule, cancel_runs
from gas.engine.core.fields import (
    Count,
    Reading,
    Tag,
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, BLOCKERS, ENDED, hooked, notify
from gas.engine.core.journal import EMPTY, put, without
from gas.engine.core.results import DESPAWNED, Reason, Refusal
from gas.engine.events.emitting import announce, propose
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import ABILITIES, REFUSALS, AbilityChange, GameplayEvent, Refused
from gas.engine.time.clocks import reading
from gas.errors import GasError

_ROUNDING = 1e-9  # Thirty payments of 0.1 must not leave an actor a hair short of the last.


@stateful()
class Run(ActiveRule):
    """One activation of an ability."""

    rule: AbilityRule = saved(key="name", visible_to="everyone")
    target: Actor = saved(visible_to="everyone")
    event: GameplayEvent | None = saved(None, visible_to="everyone")  # the one that activated it
    released: bool = saved(False, visible_to="everyone")  # whether its input has been let go
    started: Reading = saved(visible_to="everyone")
    branches: tuple[Branch, ...] = saved((), visible_to="everyone", most=limits.RUN_BRANCHES)
    buttons: tuple[Tag, ...] = saved((), visible_to="everyone")  # whose release it hears
    combo: Count = saved(1, visible_to="everyone")  # its place in a chain of actions

    def read_conditions(self) -> None:
        if self.rule.interrupted:
            self.rule.interrupted(self)

    def waits(self) -> Iterator[Pause]:
        return (branch.pause for branch in self.branches if branch.pause is not None)

    def wake(self) -> None:
        if self.owner._kernel.defer(self.wake):
            return
        if self.state and self.rule.interrupted and self.rule.interrupted(self):
            self.end("interrupted")
        elif self.branches:
            for pause in list(self.waits()):
                pause.wake()

    def complete(self) -> None:
        """Its tasks have run out. A passive stays, to keep its tags and triggers."""
        if not self.rule.allowed:
            self.end("finished")

    def end(self, reason: str) -> None:
        if not self.state:
            return
        rule, owner = self.rule, self.owner
        kernel = owner._kernel
        self.retire()
        kernel.log.append((owner, "_runs", owner._runs))
        owner._runs = without(owner._runs, self)
        for branch in self.branches:
            branch.stop(reason)
        if owner._subscribed_topics:
            self.report("ended", reason)
        self.hold(False)
        if owner._hooks:
            notify(owner, ABILITIES_CHANGE)
        if rule.allowed and reason == "cancelled" and rule.name in owner._standby:
            kernel.woken.append(owner._standby[rule.name].wake)
        if self.bound:
            self.release_bound()
        if rule.on_end and not kernel.muted:
            rule.on_end(self, reason)
        if rule.ended:
            announce(rule.ended, owner, owner, self.event_fields() | {"reason": reason})

    def event_fields(self) -> dict[str, Any]:
        return {"ability": self.rule.name, "aimed_at": self.target, "level": self.level}

    def report(self, kind: str, reason: str | None = None) -> None:
        owner = self.owner
        if owner._subscribed_topics & ABILITIES:
            about = (kind, self.rule.name, self.target, self.id, reason)
            owner._kernel.notices.append(AbilityChange(owner._kernel.seconds, owner, *about))


def draft(
    owner: Actor,
    rule: AbilityRule,
    target: Actor,
    given: dict[str, Any],
    event: GameplayEvent | None = None,
) -> Run:
    """A run that is not yet part of the world, for formulas to be asked about."""
    run = Run()
    run.rule = rule
    run.owner = run.source = owner
    run.target = target
    run.event = event
    run.level = max(owner._abilities.get(rule.name, (1.0,)))
    run.stacks = run.combo = 1
    run.state = ENDED
    run.released = False
    run.bound = run.branches = run.buttons = ()
    run.vars = rule.prepare(run, given) if rule.prepare else EMPTY
    return run


def obstacles(run: Run, amounts: tuple[float, ...]) -> list[Reason]:
    """Every reason why a drafted run cannot start."""
    rule, owner = run.rule, run.owner
    if not owner._alive:
        return [DESPAWNED]
    reasons = _unpaid(run, amounts, True) if amounts or rule.cooldowns else []
    if rule.name not in owner._abilities:
        reasons.append(Reason("not_granted", f"{owner} does not have {rule.name}"))
    if rule.unmet:
        reasons += rule.unmet(run)
    if BLOCKERS in owner._hooks:
        for holder in hooked(owner, BLOCKERS):
            if holder.state == ACTIVE and holder.rule.blocks.picks(rule):
                reasons.append(Reason("blocked", f"{holder.rule.name} blocks it"))
                break
    if owner._runs and rule.instancing == "single" and runs_of(owner, rule):
        reasons.append(Reason("running", f"{rule.name} is already running"))
    return reasons


def check(owner: Actor, rule: AbilityRule, target: Actor, given: dict[str, Any]) -> list[Reason]:
    run = draft(owner, rule, target, given)
    return obstacles(run, rule.amounts(run) if rule.costs else ())


def runs_of(owner: Actor, rule: AbilityRule) -> list[Run]:
    return [run for run in owner._runs if run.rule is rule]


def _unpaid(run: Run, amounts: tuple[float, ...], cooldowns: bool) -> list[Reason]:
    rule, owner = run.rule, run.owner
    reasons = []
    if cooldowns:
        for cooldown in rule.cooldowns:
            if reason := cooling(cooldown, run):
                reasons.append(reason)
    for name, amount in zip(rule.costs, amounts, strict=False):
        attribute = owner._kind.layout.attributes.get(name)
        if attribute is None:
            raise GasError(f"{rule.name} costs {name}, but {owner} has no such attribute")
        floor = max(attribute.bounds(owner)[0] or 0.0, 0.0)
        spare = min(attribute.base(owner), owner._values[name]) - floor
        if amount > 0 and amount > spare + _ROUNDING:
            reasons.append(Reason("cost", f"needs {amount:g} {name}, has {spare:g}"))
    return reasons


def _pay(run: Run, amounts: tuple[float, ...], cooldowns: bool) -> None:
    rule, owner = run.rule, run.owner
    if cooldowns:
        for cooldown in rule.cooldowns:
            spend_charge(cooldown, run)
    for name, amount in zip(rule.costs, amounts, strict=False):
        owner._kind.layout.attributes[name].change(owner, 1.0, -amount, owner, rule.tags)
    if rule.committed:
        announce(rule.committed, owner, owner, run.event_fields())


@helper
def commit(run: Run, cost: bool, cooldowns: bool) -> None:
    """Pay part-way through, all or nothing."""
    amounts = run.rule.amounts(run) if cost and run.rule.costs else ()
    if reasons := _unpaid(run, amounts, cooldowns):
        refuse(run.owner, run.rule, reasons)
        run.end("refused")
    else:
        run.report("committed")
        _pay(run, amounts, cooldowns)


def refuse(owner: Actor, rule: AbilityRule, reasons: list[Reason]) -> Refusal:
    refusal = Refusal(rule.name, tuple(reasons))
    if owner._subscribed_topics & REFUSALS:
        kernel = owner._kernel
        kernel.notices.append(
            Refused(kernel.seconds, owner, "ability", rule.name, owner, refusal.reasons)
        )
    return refusal


@helper
def activate(
    owner: Actor,
    rule: AbilityRule,
    target: Actor,
    given: dict[str, Any],
    event: GameplayEvent | None = None,
) -> Run | Refusal:
    run, amounts, reasons = consider(owner, rule, target, given, event)
    if reasons:
        return refuse(owner, rule, reasons)
    return run if launch(run, amounts) else refuse(owner, rule, [DESPAWNED])


def consider(
    owner: Actor,
    rule: AbilityRule,
    target: Actor,
    given: dict[str, Any],
    event: GameplayEvent | None = None,
) -> tuple[Run, tuple[float, ...], list[Reason]]:
    """A drafted run, what it costs, and why it cannot start."""
    kernel = owner._kernel
    savepoint = kernel.savepoint() if rule.rolls else None
    run = draft(owner, rule, target, given, event)
    amounts = rule.amounts(run) if rule.costs else ()
    reasons = obstacles(run, amounts)
    # A refusal takes back its draws, unless it was the luck of the draw: that would repeat forever.
    if reasons and savepoint and not (rule.chancy and reasons == ["if"]):
        kernel.undo(savepoint)
    return run, amounts, reasons or vetoes(run)


def vetoes(run: Run) -> list[Reason]:
    """Let `before` triggers cancel a run that is about to start."""
    rule, owner = run.rule, run.owner
    if rule.started and not propose(rule.started, owner, owner, run.event_fields(), rule.tags):
        return [Reason("cancelled", "a trigger cancelled it")]
    return []


def launch(run: Run, amounts: tuple[float, ...]) -> bool:
    """Start a drafted run that nothing stood in the way of. False if its owner has since gone."""
    rule, owner = run.rule, run.owner
    kernel = owner._kernel
    kernel.enter()
    if rule.instancing == "retrigger":
        for earlier in runs_of(owner, rule):
            earlier.end("retriggered")
    if not owner._alive:
        kernel.depth -= 1
        return False
    if len(owner._runs) >= limits.ACTOR_RUNS:
        raise GasError(f"{owner} already runs {limits.ACTOR_RUNS:,} abilities, which is the limit")
    run.started = reading(owner, rule.clock)
    run.begin(owner)
    kernel.log.append((owner, "_runs", owner._runs))
    owner._runs += (run,)
    if owner._subscribed_topics:
        run.report("activated")
    if rule.triggers or rule.blocks:
        run.hook_up()
    run.hold(True)
    if owner._hooks:
        notify(owner, ABILITIES_CHANGE)
    pays = rule.pays_at_start
    if pays or rule.cools_at_start:
        _pay(run, amounts if pays else (), rule.cools_at_start)
    if rule.cancels:
        cancel_runs(owner, rule.cancels, run)
    if rule.interrupted:
        run.wake()
    if rule.started:
        announce(rule.started, owner, owner, run.event_fields())
    if kernel.woken:
        kernel.react()
    if run.state and rule.body:
        if rule.waits:
            drive(sprout(run, None), rule.body)
        else:
            rule.body(run)
    if not run.branches:
        run.complete()
    kernel.depth -= 1
    return True


def release(run: Run) -> None:
    """The input that started the run has been let go."""
    if run.state and not run.released:
        put(run.owner._kernel.log, run, "released", True)
        for pause in list(run.waits()):
            if pause.rule.release:
                pause.resume("release")


def aim(run: Run, target: Actor | None, given: dict[str, Any]) -> None:
    """Give a run a newer target, and newer values for those params and vars that it has."""
    if target is not None:
        put(run.owner._kernel.log, run, "target", target)
    for name in run.rule.signature.required + run.rule.signature.optional:
        if name in given:
            run.assign(name, given[name])


def give_targets(run: Run, targets: tuple[Actor, ...]) -> bool:
    """Answer the run's waits for a target. False if it has none."""
    asking = [pause for pause in run.waits() if pause.rule.target]
    if asking:
        run.assign("targets", targets)
        if targets:
            put(run.owner._kernel.log, run, "target", targets[0])
    for pause in asking:
        pause.resume("target")
    return bool(asking)
