"""Modifiers: those that write base at once, and those that sit in a channel while they last."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext

from gas.definitions import Attribute, Modifier
from gas.definitions.attributes import DEFAULT_CHANNELS
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE
from gas.engine.attributes.cycles import modifier_name
from gas.engine.attributes.stats import STATS
from gas.engine.compiler.assignments import check_writable, write_change
from gas.engine.compiler.build import Build
from gas.engine.compiler.lasting import Frame
from gas.engine.compiler.narrowing import narrowing
from gas.engine.compiler.stats import check_stat_modifier
from gas.engine.compiler.task_list import TaskWriter
from gas.engine.compiler.writer import Writer
from gas.engine.effects.rules import EffectRule
from gas.engine.formula.code import Function
from gas.engine.formula.scope import FormulaError
from gas.engine.formula.stat_function import names_in, stat_within
from gas.errors import Path


def _amounts(
    w: Writer, path: Path, modifiers: Sequence[Modifier], lasting: bool
) -> Iterator[tuple[Path, Modifier, str]]:
    """Each modifier's place, with each channel that it names."""
    build = w.build
    for index, modifier in enumerate(modifiers):
        at = (*path, index)
        if not modifier.amounts:
            build.conflict(at, "a modifier needs an amount, such as `add = 10`")
        if modifier.priority != 0 and OVERRIDE not in modifier.amounts:
            build.conflict((*at, "priority"), "only an `override` has a priority")
        if _has_subject(build, at, modifier, lasting):
            for channel in modifier.amounts:
                yield at, modifier, channel
        else:  # The amounts may have mistakes of their own.
            for channel, amount in modifier.amounts.items():
                w.formula((*at, channel), amount)


def _has_subject(build: Build, path: Path, modifier: Modifier, lasting: bool) -> bool:
    """Check what a modifier says that it changes."""
    if modifier.attribute is not None:
        if modifier.of is not None:
            build.conflict((*path, "of"), "give `attribute`, or `of` and `stat`, not both")
        return bool(build.attribute((*path, "attribute"), modifier.attribute))
    if lasting:
        check_stat_modifier(build, path, modifier)
    elif modifier.of is None and modifier.stat is None:
        build.conflict(path, "the key 'attribute' is missing")
    else:
        build.conflict(path, "only the `modifiers` of an effect with a `duration` can have `of`")
    return lasting and modifier.stat is not None


def _scaled(amount: str, reduction: str, factors: list[str]) -> str:
    if not factors or reduction not in ("sum", "product"):
        return amount
    factor = " * ".join(factors)
    return f"{amount} * {factor}" if reduction == "sum" else f"power({amount}, {factor})"


def write_base_changes(
    w: TaskWriter,
    path: Path,
    modifiers: Sequence[Modifier],
    stacks: str | None,
    fraction: str | None,
    announce: Callable[[str], None],
    reacts: bool,
) -> None:
    """Work out every amount, call `announce` with the first one's size, then write in order.

    `reacts` is whether reactions run after the last write, before anything else can change.
    """
    build, writes = w.build, []
    w.charge(len(modifiers))
    for at, modifier, channel in _amounts(w, path, modifiers, lasting=False):
        assert modifier.attribute
        with build.checking((*at, channel)):
            if channel != OVERRIDE and channel not in DEFAULT_CHANNELS:
                known = [*DEFAULT_CHANNELS, OVERRIDE]
                raise FormulaError(build.catalog.unknown("change to base", channel, known))
            check_writable(build.catalog, modifier.attribute, channel in ("add", "add_final"))
        if modifier.for_ is not None:
            build.conflict((*at, "for"), "only a lasting modifier can be `for` tags")
        test = None if modifier.if_ is None else w.condition((*at, "if"), modifier.if_)
        test = test and w.keep(test, "counts")
        amount = w.formula((*at, channel), modifier.amounts[channel]).code
        factors = [stacks] if stacks and modifier.per_stack else []
        factors += [fraction] if fraction and "tick_fraction" not in w.used else []
        reduction = DEFAULT_CHANNELS.get(channel, "")
        if factors == [stacks] and reduction == "sum" and not test:
            # There is usually one stack, and multiplying a float by a whole number is slow.
            name = w.unit.fresh("amount")
            w.line(f"{name} = {amount}")
            w.line(f"if {stacks} != 1: {name} *= {stacks}")
            amount = name
        else:
            amount = _scaled(amount, reduction, factors)
            amount = w.keep(f"{amount} if {test} else 0.0" if test else amount, "amount")
        writes.append((w.function.origin, modifier.attribute, channel, amount, test))
    announce(f"abs({writes[0][3]})" if writes else "0.0")
    for count, (w.function.origin, attribute, channel, amount, test) in enumerate(writes, 1):
        scale, offset = {
            "percent": (f"1.0 + {amount} / 100.0", "0.0"),
            "multiply": (amount, "0.0"),
            OVERRIDE: ("0.0", amount),
        }.get(channel, ("1.0", amount))
        with w.block(f"if {test}") if test else nullcontext():
            write_change(w, "owner", attribute, scale, offset, reacts and count == len(writes))


def channels_read(attribute: Attribute) -> dict[str, str]:
    """The channels that an attribute's formula uses, each with its reduction."""
    declared: dict[str, str] = {**DEFAULT_CHANNELS, **attribute.channels}
    try:
        names = names_in(attribute.combine)
    except FormulaError:
        return declared
    return {name: reduction for name, reduction in declared.items() if name in names}


def _reduction(build: Build, name: str, channel: str) -> str:
    declarations = [each for each in build.catalog.declarations[name] if each.meta is None]
    if not declarations:
        raise FormulaError(f"{name!r} is a meta attribute: add to it at once, or on each tick")
    if channel == OVERRIDE:
        return OVERRIDE
    for attribute in declarations:
        if reduction := channels_read(attribute).get(channel):
            return reduction
    known = [*DEFAULT_CHANNELS, OVERRIDE, *(each for one in declarations for each in one.channels)]
    if channel in known:
        combine = declarations[0].combine
        raise FormulaError(f"the formula of {name} ignores the channel {channel!r}: {combine!r}")
    raise FormulaError(build.catalog.unknown("channel", channel, known))


def _stat_reduction(build: Build, channel: str) -> str:
    if channel != OVERRIDE and channel not in DEFAULT_CHANNELS:
        raise FormulaError(build.catalog.unknown("channel", channel, [*DEFAULT_CHANNELS, OVERRIDE]))
    return DEFAULT_CHANNELS.get(channel, OVERRIDE)


def _write_share(
    w: Writer, path: Path, rule: EffectRule, modifier: Modifier, channel: str
) -> tuple[str, str]:
    """Work out what one amount puts in a channel. Returns the channel's key, and a name for it."""
    build, name, reduction = w.build, modifier.attribute, "sum"
    with build.checking((*path, channel)):
        if name is None:
            reduction = _stat_reduction(build, channel)
        else:
            reduction = _reduction(build, name, channel)
            build.channels.setdefault(name, {})[channel] = None
            build.writes((*path, channel), "attribute", name, "owner")
    written = modifier.amounts[channel]
    tests = [] if modifier.if_ is None else [w.condition((*path, "if"), modifier.if_)]
    if tests or isinstance(written, str) or isinstance(modifier.priority, str):
        rule.live = True
        if (fed := w.scope.feeds) and fed not in rule.feeds:
            rule.feeds += (fed,)
        # While it waits for its attribute, its formulas may read others of the same set.
        tests[:0] = [f"{name!r} in owner._values"] if name else []
    factors = ["this.stacks"] if rule.stacking and modifier.per_stack else []
    amount = _scaled(w.number((*path, channel), written), reduction, factors)
    if channel == OVERRIDE:
        rule.ranks_overrides = build.rules.stats.restacks_overrides
        rank = "this.override_rank" if rule.ranks_overrides else "0"
        amount = f"({w.number((*path, 'priority'), modifier.priority)}, {rank}, {amount})"
    key = f"{name}.{channel}"
    if name is None:
        rule.live |= modifier.only is not None
        key, amount = STATS, f"({path[-1]}, {channel!r}, {amount}, {narrowing(w, path, modifier)})"
    elif modifier.for_ is not None:
        query = w.ref(build.query((*path, "for"), modifier.for_, "all"), "query")
        key, amount = f"{name}.{FOR_TAGS}", f"({path[-1]}, {channel!r}, {amount}, {query})"
        build.channels.setdefault(name, {})[FOR_TAGS] = None
    condition = f" if {' and '.join(tests)} else ()" if tests else ""
    return key, w.keep(f"(this, {amount}){condition}", "share")


def compile_lasting(frame: Frame, rule: EffectRule, modifiers: Sequence[Modifier]) -> Function:
    """Give `rule` the function that puts each amount in its channel, and return its lines."""
    path = (*frame.path, "modifiers")
    w = frame.writer(path)
    shares: dict[str | None, dict[str, list[str]]] = {}
    for at, modifier, channel in _amounts(w, path, modifiers, lasting=True):
        modifier_id = (rule.name, int(at[-1]))
        fed = modifier.attribute or modifier_name(*modifier_id)
        w.scope = frame.scope.watching("this", fed)
        if modifier.attribute is None:
            w.scope.functions = {"stat": stat_within(modifier_id)}
        key, share = _write_share(w, at, rule, modifier, channel)
        shares.setdefault(modifier.attribute, {}).setdefault(key, []).append(share)
    w.at(path)
    channels = []
    for name, by_key in shares.items():
        for_tags = f"{name}.{FOR_TAGS}"
        keys = sorted(by_key, key=lambda each: each == for_tags)  # That one always refreshes.
        for key in keys:
            pairs, refresh = " + ".join(by_key[key]), key == keys[-1] and key != STATS
            channels.append((key, refresh))
            if key == STATS:
                w.line(f"place_stats(this, {pairs})")
            elif key == for_tags:
                w.line(f"place_for_tags(this, {key!r}, {pairs}, this.source)")
            else:
                w.line(f"place(this, {key!r}, {pairs}, {refresh}, this.source)")
    rule.channels = tuple(channels)
    rule.place = w.finish(None, rule)
    return w.function
