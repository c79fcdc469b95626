"""Compiling commands."""

from __future__ import annotations

import graphlib

from gas import limits
from gas.definitions import Command
from gas.definitions.actions import Step
from gas.engine.actions.moments import OWN_TIME, WORLD_TIME
from gas.engine.actions.rules import CommandRule, Recognition
from gas.engine.actions.sequences import REMEMBERED
from gas.engine.compiler import builtin_events
from gas.engine.compiler.build import Build
from gas.engine.compiler.client_params import check_client_params, client_params
from gas.engine.compiler.writer import NOW, Writer, actor
from gas.engine.core.rules import Code
from gas.engine.formula.scope import RANDOM, Scope
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import to_flicks
from gas.errors import Path

_KINDS: tuple[Recognition, ...] = ("tap", "hold", "charge", "chord", "sequence")


def input_writer(build: Build, path: Path, params: str = "owner") -> Writer:
    """A writer for a formula about the actor who presses."""
    names = dict.fromkeys(("owner", "source", "target"), actor("owner"))
    scope = Scope(names | {"now": NOW}, "owner")
    return Writer(build, path, str(path[-1]), params, {"kernel": "owner._kernel"}, scope)


def finish_without_draws(w: Writer, path: Path, result: str) -> Code:
    if RANDOM in w.impurities:
        w.build.report(path, f"this is read again and again, so it cannot use {RANDOM}")
    return w.finish(result)


def commands_under(build: Build, path: Path, name: str, exact: bool = False) -> list[str]:
    """The commands with this tag or, unless `exact`, one below it."""
    tag = build.tag(path, name)
    if tag is None:
        return []
    found = [each for each in build.commands_by_tag.get(tag, ()) if each == tag or not exact]
    if not found:
        build.report(path, f"{tag!r} is a tag, but no command; declare it in [commands]")
    return found


def compile_commands(build: Build) -> None:
    tags, commands = build.rules.tags, build.rules.commands
    for name in (*build.pack.commands, *build.catalog.broken.get("commands", ())):
        for parent in tags.lineage.get(tag := tags.find(name) or "", ()):
            build.commands_by_tag.setdefault(parent, []).append(tag)
    paths: dict[str, Path] = {}
    for name, written in build.pack.commands.items():
        if tag := tags.find(name) or "":
            if tag in paths:
                message = f"the command {tag!r} is defined twice, in different spellings"
                build.report(("commands", name), message)
            paths[tag] = ("commands", name)
            commands[tag] = _command(build, paths[tag], tag, written)
    for rule in commands.values():
        if rule.mirror in commands and commands[rule.mirror].mirror is None:
            commands[rule.mirror].mirror = rule.tag
    try:
        graphlib.TopologicalSorter({tag: rule.parts for tag, rule in commands.items()}).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        build.report(paths[cycle[0]], f"commands are made of one another: {' -> '.join(cycle)}")


def connect_commands(build: Build) -> None:
    for name, written in build.pack.commands.items():
        if written.from_client and (tag := build.rules.tags.find(name)):
            _check_client_params(build, ("commands", name), build.rules.commands[tag])
    for tag, rule in build.rules.commands.items():
        rule.pressed, rule.released = (
            builtin_events.built_in(build, kind, tag, build.container([tag]))
            for kind in (builtin_events.COMMAND_PRESSED, builtin_events.COMMAND_RELEASED)
        )


def _check_client_params(build: Build, path: Path, rule: CommandRule) -> None:
    """A command's params are those of the abilities in its movesets."""
    if not any(build.catalog.broken.get(section) for section in ("abilities", "movesets")):
        signatures = [each.commands[rule.tag].signature for each in build.rules.movesets.values()]
        check_client_params(build, path, rule.from_client, signatures)


def _seconds(build: Build, path: Path, written: float | str) -> Code:
    if isinstance(written, float) and not 0 <= written <= limits.SECONDS:
        build.report(path, f"expected 0 seconds or more, got {written:g}")
    w = input_writer(build, path)
    return finish_without_draws(w, path, w.number(path, written))


def _step(build: Build, path: Path, written: Step) -> list[str]:
    """The commands that a step accepts. A tag that is itself a command means only that one."""
    if not written:
        build.report(path, "name at least one command")
    accepted: dict[str, None] = {}
    for name in [written] if isinstance(written, str) else written:
        below, tag = commands_under(build, path, name), build.rules.tags.find(name)
        accepted |= dict.fromkeys([tag] if tag and tag in below else below)
    build.spend(path, len(accepted))
    return list(accepted)


def _command(build: Build, path: Path, tag: str, written: Command) -> CommandRule:
    kinds = [kind for kind in _KINDS if getattr(written, kind)]
    kind = kinds[0] if kinds else None
    if len(kinds) > 1:
        build.conflict(path, f"give only one of {' and '.join(f'`{each}`' for each in kinds)}")
    given = getattr(written, kind) if kind else ()
    if kind in ("chord", "sequence"):
        steps = [_step(build, (*path, str(kind), index), each) for index, each in enumerate(given)]
    else:
        steps = [_step(build, (*path, kind), given)] if kind else []
    parts = tuple(part for step in steps for part in step)
    if kind in ("chord", "sequence") and not 2 <= len(given) <= REMEMBERED:
        build.report((*path, kind), f"a {kind} has from 2 to {REMEMBERED} commands")
    if kind == "chord" and len(set(parts)) < len(parts):
        build.report((*path, kind), "a chord's commands must differ")
    if written.time is None and kind not in (None, "tap"):
        build.conflict(path, f"a {kind} needs a `time`")
    if written.time is not None and kind is None:
        build.conflict((*path, "time"), f"`time` needs one of {', '.join(_KINDS)}")
    if written.last_step is not None and kind != "sequence":
        build.conflict((*path, "last_step"), "`last_step` needs a `sequence`")
    if written.repeat and kind in ("tap", "charge"):
        build.conflict((*path, "repeat"), f"a {kind}'s button is already up, so it cannot repeat")
    mirrors = written.mirror and commands_under(build, (*path, "mirror"), written.mirror, True)
    ttl, time, last = written.ttl, written.time, written.last_step
    return CommandRule(
        tag=tag,
        lineage=build.rules.tags.lineage[tag],
        ttl=_seconds(build, (*path, "ttl"), ttl),
        fixed_ttl=to_flicks(ttl) if isinstance(ttl, float) and 0 < ttl <= limits.SECONDS else 0,
        priority=written.priority,
        replace=written.replace,
        repeat=written.repeat,
        clock=build.clock((*path, "clock"), written.clock),
        mirror=mirrors[0] if mirrors else None,
        kind=kind,
        steps=tuple(map(frozenset, steps)),
        parts=parts,
        timed_by=WORLD_TIME if written.clock == WORLD else OWN_TIME,
        time=None if time is None else _seconds(build, (*path, "time"), time),
        last_step=None if last is None else _seconds(build, (*path, "last_step"), last),
        from_client=client_params(build, path, written.from_client),
    )
