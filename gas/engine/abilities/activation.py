"""Activating an ability, paying for it, and ending the run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Final

from gas import limits
from gas.engine.abilities.branches import Branch, Pause, drive, sprout
from gas.engine.abilities.cooldowns import cooling, spend_charge
from gas.engine.abilities.levels import level_of
from gas.engine.abilities.requirements import passive_key, runs_of, shortfall
from gas.engine.abilities.rules import AbilityRule, Costs
from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule, cancel_runs
from gas.engine.core.causes import Cause, tracked
from gas.engine.core.fields import (
    AttributeName,
    Count,
    Reading,
    Tag,
    Values,
    derived,
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ENDED, notify
from gas.engine.core.journal import EMPTY, put, without
from gas.engine.core.operations import Arg, operation, several
from gas.engine.core.results import DESPAWNED, Reason, Refusal
from gas.engine.events.emitting import announce, propose
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import (
    ABILITIES,
    REFUSALS,
    AbilityChange,
    AbilityKind,
    GameplayEvent,
    Refused,
)
from gas.engine.time.clocks import reading
from gas.errors import GasError

# Ends that another actor's hit can cause. They wait for the hits that are due at the same instant.
_INTERRUPTIONS: Final = ("interrupted", "cancelled", "revoked")
_WAIVED: Final = ("cooldown", "not_granted", "suppressed")  # for a free run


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
    paid: dict[AttributeName, float] = saved(EMPTY, visible_to="owner")
    free: bool = saved(False, visible_to="everyone")  # whether it is spared its price
    ending: bool = derived(False)  # true within an operation, while its last hooks run

    def hook_up(self) -> None:
        ActiveRule.hook_up(self)
        if self.rule.allowed:
            self.link(self.owner, passive_key(self.rule))

    def read_conditions(self) -> None:
        super().read_conditions()
        if self.rule.interrupted:
            self.rule.interrupted(self)

    def cause(self) -> Cause:
        return Cause(self.rule.name, None, None, self.owner, self.owner, self.owner)

    def waits(self) -> Iterator[Pause]:
        return (branch.pause for branch in self.branches if branch.pause is not None)

    def wake(self) -> None:
        if not self.owner._alive or self.owner._kernel.defer(self.wake):
            return
        if self.state and (self.rule.live_blocks or self.rule.live_cues):
            super().wake()
        if self.state and self.rule.interrupted and self.rule.interrupted(self):
            self.end("interrupted")
        elif self.branches:
            for pause in list(self.waits()):
                pause.wake()

    def complete(self) -> None:
        """Its tasks have run out. A passive stays, to keep its tags and triggers."""
        if not self.rule.allowed:
            self.end("finished")

    @operation("end_run", run=Arg.RUN, reason=Arg.TEXT)
    def end(self, reason: str) -> None:
        """End it. An interruption waits for the hooks of windows that have just opened."""
        if self.rule.has_montage_hooks and self.state and reason in _INTERRUPTIONS:
            kernel = self.owner._kernel
            if self.ending:
                return
            if not kernel.muted and any(pause.has_due_hooks() for pause in self.waits()):
                put(kernel.log, self, "ending", True)
                kernel.unsettled[self] = partial(self.end_at_once, reason)
                return
        self.end_at_once(reason)

    def end_at_once(self, reason: str) -> None:
        if self.rule.has_montage_hooks and reason != "error":
            for branch in self.branches:
                if (pause := branch.pause) and pause.has_due_hooks():
                    put(self.owner._kernel.log, self, "ending", True)
                    pause.run_due_hooks()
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
        if rule.grants or rule.blocks or rule.cues:
            self.hold(False)
        if owner._hooks and not rule.blocks:  # `hold` has told of those that block.
            notify(owner, ABILITIES_CHANGE)
        if rule.allowed and reason == "cancelled" and rule.name in owner._standby:
            kernel.woken.append(owner._standby[rule.name].wake)
        if self.bound:
            self.release_bound()
        if rule.on_end and not kernel.muted:
            rule.on_end(self, reason)
        if rule.ended:
            announce(rule.ended, owner, owner, self.event_fields() | {"reason": reason})

    def event_fields(self) -> Values:
        """What it paid is spread over fields, since a saved event can hold no table."""
        paid = {f"paid.{name}": amount for name, amount in self.paid.items()}
        about = {"ability": self.rule.name, "aimed_at": self.target, "level": self.level}
        return {**about, "free": self.free, **paid}

    def report(self, kind: AbilityKind, reason: str | None = None) -> None:
        owner = self.owner
        if owner._subscribed_topics & ABILITIES:
            about = (kind, self.rule.name, self.target, self.id, reason)
            owner._kernel.notices.append(AbilityChange(owner._kernel.seconds, owner, *about))


def draft(
    owner: Actor,
    rule: AbilityRule,
    target: Actor,
    given: Values,
    event: GameplayEvent | None = None,
    level: float | None = None,
    free: bool = False,
) -> Run:
    """A run that is not yet part of the world, for formulas to be asked about."""
    run = Run()
    run.rule = rule
    run.owner = run.source = owner
    run.target = target
    run.event = event
    # The level that a free run is given has been modified already.
    run.level = level if free and level is not None else level_of(owner, rule, level)
    run.free = free
    run.stacks = run.combo = 1
    run.state = ENDED
    run.released = run.ending = False
    run.paid = run.bound = run.bind_order = run.ready = EMPTY
    run.binds = 0
    run.branches = run.buttons = ()
    run.vars = rule.prepare(run, given) if rule.prepare else EMPTY
    return run


def check(owner: Actor, rule: AbilityRule, target: Actor, given: Values) -> list[Reason]:
    """Every reason why an ability cannot start. It may draw random numbers."""
    if rule.check_reads_run or rule.calls_out:
        run = draft(owner, rule, target, given)
    else:  # AI asks all the time, and most requirements read only the actors.
        run = Run()
        run.rule, run.owner, run.target = rule, owner, target
    obstacles, fixed = rule.obstacles, rule.fixed_amounts
    return obstacles(run, rule.amounts(run) if fixed is None else fixed)


def _pay(run: Run, amounts: Costs, cost: bool, cooldowns: bool) -> None:
    rule, owner = run.rule, run.owner
    if cooldowns:
        for cooldown in rule.cooldowns:
            spend_charge(cooldown, run)
    if cost and amounts:
        paid = amounts
        if run.paid:
            paid = {name: run.paid.get(name, 0.0) + amount for name, amount in amounts.items()}
        owner._kernel.log.append((run, "paid", run.paid))
        run.paid = paid
        for name, amount in amounts.items():
            owner._kind.layout.attributes[name].change(owner, 1.0, -amount, owner, rule.tags)
    if rule.committed:
        part = "cooldown" if not cost else "all" if cooldowns else "cost"
        announce(rule.committed, owner, owner, run.event_fields() | {"part": part})


@helper
def commit(run: Run, cost: bool, cooldowns: bool) -> None:
    """Pay part-way through, all or nothing."""
    if run.free:
        return
    amounts = run.rule.amounts(run) if cost and run.rule.costs else EMPTY
    unready = [cooling(each, run) for each in run.rule.cooldowns] if cooldowns else []
    unpaid = [shortfall(run, name, amount) for name, amount in amounts.items()]
    if reasons := [reason for reason in (*unready, *unpaid) if reason]:
        refuse(run.owner, run.rule.name, reasons)
        run.end("refused")
    else:
        run.report("committed")
        _pay(run, amounts, cost, cooldowns)


def refuse(owner: Actor, ability: str, reasons: Sequence[Reason]) -> Refusal:
    refusal = Refusal(ability, tuple(reasons))
    if owner._subscribed_topics & REFUSALS:
        kernel = owner._kernel
        kernel.notices.append(
            Refused(kernel.seconds, owner, "ability", ability, owner, refusal.reasons)
        )
    return refusal


@helper
@operation("activate", actor=Arg.ACTOR, ability=Arg.ABILITY, target=Arg.ACTOR, params=Arg.PARAMS)
def activate(
    owner: Actor,
    rule: AbilityRule,
    target: Actor,
    given: Values,
    event: GameplayEvent | None = None,
) -> Run | Refusal:
    run, amounts, reasons = consider(owner, rule, target, given, event)
    if reasons:
        return refuse(owner, rule.name, reasons)
    return run if launch(run, amounts) else refuse(owner, rule.name, [DESPAWNED])


@helper
def activate_free(
    owner: Actor, rule: AbilityRule, target: Actor, given: Values, level: float | None
) -> Run | Refusal:
    """Start a run that needs no grant and has no price."""
    if rule.allowed:
        raise GasError(f"{rule.name} is passive, so only its grant can start it")
    run, _, reasons = consider(owner, rule, target, given, None, level, free=True)
    if reasons:
        return refuse(owner, rule.name, reasons)
    return run if launch(run, EMPTY) else refuse(owner, rule.name, [DESPAWNED])


def consider(
    owner: Actor,
    rule: AbilityRule,
    target: Actor,
    given: Values,
    event: GameplayEvent | None = None,
    level: float | None = None,
    free: bool = False,
) -> tuple[Run, Costs, list[Reason]]:
    """A drafted run, what it costs, and why it cannot start."""
    kernel = owner._kernel
    savepoint = kernel.savepoint() if rule.rolls else None
    run = draft(owner, rule, target, given, event, level, free)
    amounts = rule.amounts(run) if rule.costs and not free else EMPTY
    reasons = rule.obstacles(run, amounts)
    if free:
        reasons = [each for each in reasons if each.kind not in _WAIVED]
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


def launch(run: Run, amounts: Costs) -> bool:
    """Start a drafted run that nothing stood in the way of. False if its owner has since gone."""
    rule, owner = run.rule, run.owner
    kernel = owner._kernel
    if kernel.causes.tracking and kernel.causes.running is not run:
        return tracked(run, launch, run, amounts)
    kernel.descend()
    try:
        if rule.instancing == "retrigger":
            for earlier in runs_of(owner, rule):
                earlier.end("retriggered")
        if not owner._alive:
            return False
        _begin(run, amounts)
        if kernel.woken:
            kernel.react()
        if run.state and rule.body:
            if rule.waits:
                drive(sprout(run, None), rule.body)
            else:
                rule.body(run)
        if not run.branches:
            run.complete()
    finally:
        kernel.depth -= 1
    return True


def _begin(run: Run, amounts: Costs) -> None:
    """All that starting does before the ability's own tasks."""
    rule, owner = run.rule, run.owner
    if len(owner._runs) >= limits.ACTOR_RUNS:
        raise GasError(f"{owner} already runs {limits.ACTOR_RUNS:,} abilities, which is the limit")
    run.started = reading(owner, rule.clock)
    run.begin(owner)
    owner._kernel.log.append((owner, "_runs", owner._runs))
    owner._runs += (run,)
    if owner._subscribed_topics:
        run.report("activated")
    if rule.hooks_up:
        run.hook_up()
    if rule.grants or rule.blocks or rule.cues:
        run.hold(True)
    if owner._hooks and not rule.blocks:
        notify(owner, ABILITIES_CHANGE)
    owes = rule.costs or rule.cooldowns or rule.committed
    if owes and not run.free and (rule.pays_at_start or rule.cools_at_start):
        _pay(run, amounts, rule.pays_at_start, rule.cools_at_start)
    if rule.cancels:
        cancel_runs(owner, run.cancels(), run)
    if rule.interrupted:
        _watch_for_interruption(run)
    if rule.started:
        announce(rule.started, owner, owner, run.event_fields())


def _watch_for_interruption(run: Run) -> None:
    """Waking reads `interrupted_by`, and so watches it. Tags that are absent need no reading."""
    owner, tags = run.owner, run.rule.interrupting_tags
    if not (tags and run.state and owner._alive) or owner._kernel.deferred is not None:
        return run.wake()
    for tag, key in tags:
        if owner._counts[tag] > 0:
            return run.wake()
        run.link(owner, key)


@operation("release_run", run=Arg.RUN)
def release(run: Run) -> None:
    """The input that started the run has been let go."""
    if run.state and not run.released:
        put(run.owner._kernel.log, run, "released", True)
        for pause in list(run.waits()):
            if pause.rule.release:
                pause.resume("release")


def aim(run: Run, target: Actor | None, given: Values) -> None:
    """Give a run a newer target, and newer values for those params and vars that it has."""
    if target is not None:
        put(run.owner._kernel.log, run, "target", target)
    for name in run.rule.signature.required + run.rule.signature.optional:
        if name in given:
            run.assign(name, given[name])


@operation("target_run", run=Arg.RUN, targets=several(Arg.ACTOR))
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
