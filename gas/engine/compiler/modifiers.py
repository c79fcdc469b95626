"""Modifiers: those that write base at once, and those that sit in a channel while they last."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence

from gas.definitions import Attribute, Modifier
from gas.definitions.attributes import DEFAULT_CHANNELS
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE
from gas.engine.compiler.assignments import check_writable, write_change
from gas.engine.compiler.build import Build
from gas.engine.compiler.lasting import Frame
from gas.engine.compiler.task_list import TaskWriter
from gas.engine.compiler.writer import Writer
from gas.engine.effects.rules import EffectRule
from gas.engine.formula.scope import FormulaError
from gas.engine.formula.syntax import parse_expression
from gas.errors import Path


def _amounts(
    w: Writer, path: Path, modifiers: Sequence[Modifier]
) -> Iterator[tuple[Path, Modifier, str]]:
    """Each modifier's place, with each channel that it names."""
    build = w.build
    for index, modifier in enumerate(modifiers):
        at = (*path, index)
        if not modifier.amounts:
            build.conflict(at, "a modifier needs an amount, such as `add = 10`")
        if modifier.priority != 0 and OVERRIDE not in modifier.amounts:
            build.conflict((*at, "priority"), "only an `override` has a priority")
        if build.attribute((*at, "attribute"), modifier.attribute):
            for channel in modifier.amounts:
                yield at, modifier, channel
        else:  # The amounts may have mistakes of their own.
            for channel, amount in modifier.amounts.items():
                w.formula((*at, channel), amount)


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
) -> None:
    """Work out every amount, call `announce` with the first one's size, then write in order."""
    build, writes = w.build, []
    w.charge(len(modifiers))
    for at, modifier, channel in _amounts(w, path, modifiers):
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
        amount = _scaled(amount, DEFAULT_CHANNELS.get(channel, ""), factors)
        amount = w.keep(f"{amount} if {test} else 0.0" if test else amount, "amount")
        writes.append((w.function.origin, modifier.attribute, channel, amount, test))
    announce(f"abs({writes[0][3]})" if writes else "0.0")
    for w.function.origin, attribute, channel, amount, test in writes:
        scale, offset = {
            "percent": (f"1.0 + {amount} / 100.0", "0.0"),
            "multiply": (amount, "0.0"),
            OVERRIDE: ("0.0", amount),
        }.get(channel, ("1.0", amount))
        if test:
            with w.block(f"if {test}"):
                write_change(w, "owner", attribute, scale, offset, w.setting.tags)
        else:
            write_change(w, "owner", attribute, scale, offset, w.setting.tags)


def channels_read(attribute: Attribute) -> dict[str, str]:
    """The channels that an attribute's formula uses, each with its reduction."""
    try:
        tree = parse_expression(attribute.combine)
    except FormulaError:
        return {**DEFAULT_CHANNELS, **attribute.channels}
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    declared = {**DEFAULT_CHANNELS, **attribute.channels}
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


def compile_lasting(frame: Frame, rule: EffectRule, modifiers: Sequence[Modifier]) -> None:
    """Give `rule` the function that puts each amount in its channel."""
    build, path = frame.build, (*frame.path, "modifiers")
    w = frame.writer(path)
    shares: dict[str, dict[str, list[str]]] = {}
    stacking = ["this.stacks"] if rule.stacking else []
    for at, modifier, channel in _amounts(w, path, modifiers):
        name, reduction = modifier.attribute, "sum"
        with build.checking((*at, channel)):
            reduction = _reduction(build, name, channel)
            build.channels.setdefault(name, {})[channel] = None
        w.scope = frame.scope.watching("this", name)
        test = None if modifier.if_ is None else w.condition((*at, "if"), modifier.if_)
        written = modifier.amounts[channel]
        amount = w.number((*at, channel), written)
        amount = _scaled(amount, reduction, stacking if modifier.per_stack else [])
        if channel == OVERRIDE:
            amount = f"({w.number((*at, 'priority'), modifier.priority)}, {amount})"
        if modifier.for_ is not None:
            query = w.ref(build.query((*at, "for"), modifier.for_, "all"), "query")
            amount, channel = f"({query}, {channel!r}, {amount})", FOR_TAGS
            build.channels.setdefault(name, {})[FOR_TAGS] = None
        pair = w.keep(f"(this, {amount})" + (f" if {test} else ()" if test else ""), "share")
        shares.setdefault(name, {}).setdefault(channel, []).append(pair)
        rule.live |= bool(test) or isinstance(written, str) or isinstance(modifier.priority, str)
    w.at(path)
    channels = []
    for name, by_channel in shares.items():
        if FOR_TAGS in by_channel:  # It goes last, since it always refreshes the attribute.
            by_channel[FOR_TAGS] = by_channel.pop(FOR_TAGS)
        for channel, pairs in by_channel.items():
            key, last = f"{name}.{channel}", channel == next(reversed(by_channel))
            channels.append((key, last))
            if channel == FOR_TAGS:
                w.line(f"place_for_tags(this, {key!r}, {' + '.join(pairs)}, this.source)")
            else:
                w.line(f"place(this, {key!r}, {' + '.join(pairs)}, {last}, this.source)")
    rule.channels = tuple(channels)
    rule.place = w.finish()
