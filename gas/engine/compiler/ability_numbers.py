"""Compiling the numbers of an ability: its vars, costs and cooldowns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from attrs import evolve

from gas import limits
from gas.definitions import Cooldown, GameplayAbility
from gas.definitions.keys import Number
from gas.engine.abilities.rules import AbilityRule, CooldownRule
from gas.engine.compiler.assignments import check_writable
from gas.engine.compiler.lasting import Frame
from gas.engine.compiler.stats import modified
from gas.engine.compiler.writer import NOW, Writer, actor, names_of, number
from gas.engine.core.rules import Code
from gas.engine.core.values import stack_count
from gas.engine.formula.changes import ABILITIES_CHANGE, EFFECTS_CHANGE
from gas.engine.formula.code import giving
from gas.engine.formula.scope import HOST, RANDOM, TIME, Scope, Term
from gas.errors import Path

BINDINGS: Final = {
    "owner": "this.owner",
    "source": "owner",
    "target": "this.target",
    "kernel": "owner._kernel",
}
_NEEDS_A_RUN: Final = frozenset({"target", "event", RANDOM, TIME, HOST})


def standing_scope() -> Scope:
    """What is known of an ability outside any run of it."""
    names = dict.fromkeys(("owner", "source", "target"), actor("owner"))
    return Scope(names | {"level": number("this.level"), "now": NOW}, "owner")


def needs_polling(w: Writer) -> bool:
    """Whether what it has read can change while the owner and the target stay as they are."""
    return TIME in w.impurities or w.reads_bystanders


def note_impurities(rule: AbilityRule, w: Writer) -> None:
    """Note what a function that is part of checking the ability depends on."""
    rule.rolls |= RANDOM in w.impurities
    rule.polled |= needs_polling(w)
    rule.calls_out |= rule.rolls or HOST in w.impurities


def _note_inputs(rule: AbilityRule, key: str, w: Writer, used: Iterable[str]) -> None:
    """Note what a number reads. The writer's impurities count as inputs, and are then cleared."""
    inputs = {*used, *w.impurities}
    if not (inputs or w.reads_bystanders):
        return
    inputs.update(*(rule.inputs.get(name, ()) for name in list(inputs)), rule.inputs.get(key, ()))
    rule.inputs[key] = frozenset(inputs)
    note_impurities(rule, w)
    w.impurities.clear()


def compile_vars(frame: Frame, rule: AbilityRule, written: GameplayAbility) -> None:
    path, signature = frame.path, rule.signature
    w = frame.writer((*path, "vars"), "given")
    w.receive(path, evolve(signature, optional=()), written.vars)
    for name in signature.optional:
        w.receive(path, evolve(signature, required=(), optional=(name,)), written.vars)
        _note_inputs(rule, name, w, w.used)
    items = ", ".join(f"{name!r}: v_{name}" for name in names_of(signature))
    rule.prepare = w.finish(f"{{{items}}}")


def _finite(term: Term) -> str:
    return term.code if term.stored else f"finite({term.code})"


def _stat(
    w: Writer, rule: AbilityRule, at: Path, stat: str, written: Number, tag: str | None = None
) -> Term:
    """One of the ability's numbers, under the modifiers that can match it."""
    term = w.formula(at, written)
    _note_inputs(rule, f"*{stat}", w, w.used)
    return modified(w, at, stat, term, tag)


def compile_costs(frame: Frame, rule: AbilityRule, written: GameplayAbility) -> None:
    if not written.cost:
        return
    build, path = frame.build, (*frame.path, "cost")
    w, items, fixed = frame.writer(path), [], {}
    for name, amount in written.cost.items():
        with build.checking((*path, name)):
            check_writable(build.catalog, name, adding=False)
        term = _stat(w, rule, (*path, name), f"cost.{name}", amount)
        if isinstance(term.constant, float):
            fixed[name] = term.constant
        items.append(f"{name!r}: {w.keep(_finite(term), 'amount')}")
    rule.costs = tuple(written.cost)
    if len(fixed) == len(items):
        rule.amounts, rule.fixed_amounts = lambda _: fixed, fixed
    else:
        rule.fixed_amounts = None
        rule.amounts = w.finish(f"{{{', '.join(items)}}}")


def compile_cooldowns(frame: Frame, rule: AbilityRule, written: GameplayAbility) -> None:
    path, listed = (*frame.path, "cooldown"), written.cooldown
    if listed is None:
        return
    entries = list(enumerate(listed)) if isinstance(listed, tuple) else [(0, listed)]
    rule.cooldowns = tuple(
        _cooldown(frame, rule, (*path, index) if isinstance(listed, tuple) else path, index, entry)
        for index, entry in entries
    )
    if len({each.key for each in rule.cooldowns}) < len(entries):
        frame.build.report(path, "two of these cooldowns have the same tag")


def _check_cooldown(frame: Frame, path: Path, table: Cooldown) -> None:
    report, charges = frame.build.report, table.charges
    if isinstance(table.time, float) and not 0 <= table.time <= limits.SECONDS:
        report(path, f"a cooldown must be 0 seconds or more, got {table.time:g}")
    if isinstance(charges, float) and (charges < 1 or charges % 1):
        report((*path, "charges"), f"expected a whole number above 0, got {charges:g}")
    if not 1 <= table.parallel <= limits.STACKS:
        report((*path, "parallel"), f"expected 1 to {limits.STACKS:,}, got {table.parallel}")


def _cooldown(
    frame: Frame, rule: AbilityRule, path: Path, index: int, written: object
) -> CooldownRule:
    build = frame.build
    assert isinstance(written, Cooldown | float | str)
    table = written if isinstance(written, Cooldown) else Cooldown(time=written)
    _check_cooldown(frame, path, table)
    tag = None if table.tag is None else build.tag((*path, "tag"), table.tag)
    recovery = None
    if table.recovery is not None:
        standing = evolve(frame, scope=standing_scope())
        recovery = standing.number((*path, "recovery"), table.recovery, live=True)
    w = frame.writer(at := (*path, "time") if table is written else path)
    term = _stat(w, rule, at, "cooldown", table.time, tag)
    time = giving(term.constant) if isinstance(term.constant, float) else w.finish(_finite(term))
    w = frame.writer(at := (*path, "charges"))
    term = _stat(w, rule, at, "charges", table.charges, tag)
    fixed = max(stack_count(term.constant), 1) if isinstance(term.constant, float) else 0
    rule.counts_charges |= not fixed
    if fixed and table.parallel > fixed:
        message = f"{table.parallel} charges cannot recharge at once; set `charges` to that or more"
        build.conflict((*path, "parallel"), message)
    return CooldownRule(
        ability=rule.name,
        index=index,
        key=tag or f"{rule.name},{index}",
        tag=tag,
        grants=build.with_parents([tag] if tag else []),
        clock=build.clock((*path, "clock"), table.clock) or rule.clock,
        time=time,
        charges=None if fixed else w.finish(_finite(term)),
        fixed_charges=fixed,
        live_charges=None if fixed else _live_charges(frame, rule, at, table.charges, tag),
        parallel=table.parallel,
        recovery=recovery,
    )


def _live_charges(
    frame: Frame, rule: AbilityRule, path: Path, written: float | str, tag: str | None
) -> Code | None:
    """The charges as a live formula of the cooldown, unless only a run could work them out."""
    inputs, signature = rule.inputs.get("*charges", frozenset()), rule.signature
    if inputs & _NEEDS_A_RUN or not inputs.isdisjoint(signature.required):
        return None
    w = frame.writer(path, scope=standing_scope().watching("this"))
    if rule.modifiable:
        w.line(f"watch(this, owner, {EFFECTS_CHANGE!r})")
    if "level" in inputs:
        w.line(f"watch(this, owner, {ABILITIES_CHANGE!r})")
        w.scope.names["level"] = number(f"level_of(owner, {w.ref(rule, 'ability')})")
    needed = tuple(name for name in signature.optional if name in inputs)
    w.line("given = EMPTY")
    variables = frame.build.pack.abilities[rule.name].vars
    w.receive(frame.path, evolve(signature, required=(), optional=needed), variables)
    return w.finish(_finite(_stat(w, rule, path, "charges", written, tag)))
