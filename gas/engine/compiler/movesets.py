"""Compiling movesets: the combo graph, and what each command can become in it."""

from __future__ import annotations

from collections.abc import Callable, Collection

from attrs import evolve

from gas import limits
from gas.definitions import Moveset, Route
from gas.definitions.keys import Condition
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actions.press import Press
from gas.engine.actions.routes import HELD
from gas.engine.actions.rules import CommandRule, MovesetRule, RouteRule
from gas.engine.compiler.ability_numbers import needs_polling
from gas.engine.compiler.build import Build
from gas.engine.compiler.commands import commands_under, finish_without_draws, input_writer
from gas.engine.compiler.montages import check_ability_section, montages_of
from gas.engine.compiler.writer import actor, names_of
from gas.engine.core.results import Reason
from gas.engine.core.rules import Code, Signature
from gas.engine.formula.scope import ANY, Term
from gas.errors import Path

IDLE, ANYTHING = "idle", "any"
_ORDERS: dict[str, Callable[[Press], float] | None] = {
    "priority": lambda press: -press.rule.priority,
    "fifo": None,
    "latest": lambda press: -press.age,
}


def compile_movesets(build: Build) -> None:
    for name, written in build.pack.movesets.items():
        build.rules.movesets[name] = _moveset(build, ("movesets", name), written)


def moveset_for(build: Build, path: Path, name: str, own: Collection[str]) -> MovesetRule | None:
    """An actor's moveset. Each ability in it must be its own, or one that the rules grant."""
    if not build.named("moveset", path, name):
        return None
    for ability in dict.fromkeys(route.to for route in build.pack.movesets[name].routes):
        if ability in build.rules.abilities and not (ability in own or ability in build.grantable):
            fix = "add it to the actor's `abilities`, or grant it with an effect"
            build.conflict(path, f"the moveset leads to {ability!r}, which it cannot have; {fix}")
    return build.rules.movesets.get(name)


def _starts(written: Route) -> list[str]:
    return [written.from_] if isinstance(written.from_, str) else list(written.from_)


def _moveset(build: Build, path: Path, written: Moveset) -> MovesetRule:
    abilities = build.rules.abilities
    if not 1 <= written.capacity <= limits.BUFFER_CAPACITY:
        build.report((*path, "capacity"), f"a capacity is from 1 to {limits.BUFFER_CAPACITY}")
    named = [route.to for route in written.routes if not route.beside]
    named += [name for route in written.routes for name in _starts(route)]
    actions = [abilities[name] for name in dict.fromkeys(named) if name and name in abilities]
    build.spend(path, 3 * len(build.rules.commands) + len(written.routes) * len(actions) // 4)
    routes: dict[str | None, list[RouteRule]] = {}
    in_order = []
    for index, route in enumerate(written.routes):
        at = (*path, "routes", index)
        in_order.append(rule := _route(build, at, route, actions))
        if commands_under(build, (*at, "command"), route.command):
            routes.setdefault(build.rules.tags.find(route.command), []).append(rule)
    mirrored = None
    if written.mirrored_while is not None:
        at = (*path, "mirrored_while")
        w = input_writer(build, at)
        mirrored = finish_without_draws(w, at, w.condition(at, written.mirrored_while))
    commands = _commands(build, path, routes)
    for command in commands.values() if mirrored else ():
        if mirror := commands.get(command.mirror or ""):
            command.follows_mirror = command.is_held() or mirror.is_held()
    charges = (each for one in commands.values() for each in one.becomes.get("charge", ()))
    return MovesetRule(
        name=str(path[1]),
        order=_ORDERS[written.policy],
        capacity=written.capacity,
        mirrored=mirrored,
        shares_charges=any(len(each.parts) > 1 for each in charges),
        routes=tuple(in_order),
        actions=frozenset(actions),
        commands=commands,
    )


def _windows(ability: AbilityRule) -> list[str]:
    return [window.name for montage in montages_of(ability) for window in montage.windows]


def _sources(
    build: Build, path: Path, written: Route, actions: list[AbilityRule]
) -> list[AbilityRule | None]:
    """The nodes that a route leaves from. `any` and tags pick only those that can take it."""
    window, checkable = written.window, not build.catalog.broken.get("montages")
    sources: list[AbilityRule | None] = []
    for name in _starts(written):
        picked: list[AbilityRule] = actions if name == ANYTHING else []
        if name == IDLE or (name == ANYTHING and not (window or written.section)):
            sources.append(None)
        if name not in (IDLE, ANYTHING):
            picker = None
            with build.checking((*path, "from")):
                picker = build.catalog.picker("ability", name)
            picked = [each for each in actions if picker and picker.picks(each)]
            if picker and not picked and not build.catalog.broken.get("abilities"):
                build.conflict((*path, "from"), f"no action of this moveset has the tag {name!r}")
        able = [each for each in picked if window is None or window in _windows(each)]
        if picked and not able and checkable:
            known = list(dict.fromkeys(name for each in picked for name in _windows(each)))
            message = build.catalog.unknown("window", str(window), known)
            lacking = "any action" if name == ANYTHING else repr(name)
            build.conflict((*path, "window"), f"not a window of {lacking}: {message}")
        sources += able
    if not _starts(written) or (_starts(written) == [IDLE] and window):
        what = "`idle` has no windows" if window else "name `idle`, `any` or an ability"
        build.conflict((*path, "from"), what)
    return sources


def _route(build: Build, path: Path, written: Route, actions: list[AbilityRule]) -> RouteRule:
    sources = _sources(build, path, written, actions)
    leaving = [each for each in sources if each]
    name = written.to is not None and build.named("ability", (*path, "to"), written.to)
    ability = build.rules.abilities[name] if name else None
    if (written.to is None) == (written.section is None):
        build.conflict(path, "a route needs one of `to` and `section`")
    elif written.section is None and written.queue:
        build.conflict((*path, "queue"), "`queue` needs a `section`")
    elif written.section is not None and (written.beside or None in sources):
        build.conflict((*path, "section"), "a section is entered only from its own action")
    elif written.section is not None and leaving:
        check_ability_section(build, (*path, "section"), written.section, *leaving)
    if ability and ability.allowed:
        build.conflict((*path, "to"), f"{name!r} is passive, so no command starts it")
    if written.beside and ability in actions:
        build.conflict((*path, "beside"), f"{name!r} is an action in another route")
    test, polled = _test(build, (*path, "if"), written.if_, leaving)
    if ability:
        polled |= ability.polled
    return RouteRule(
        sources=frozenset(sources),
        window=written.window,
        test=test,
        ability=ability,
        section=written.section,
        queue=written.queue,
        beside=written.beside,
        counts=written.counts,
        closed=(
            Reason("window", f"{written.window} is not open", {"window": written.window or ""}),
        ),
        unmet=(Reason("route_if", str(written.if_), {"condition": str(written.if_)}),),
        polled=polled,
    )


def _test(
    build: Build, path: Path, written: Condition | None, leaving: list[AbilityRule]
) -> tuple[Code | None, bool]:
    """A route's `if`, and whether a press that it refuses must be polled."""
    if written is None:
        return None, False
    w = input_writer(build, path, "owner, target, values")
    w.scope.names["target"] = actor("target")
    for name in (name for each in leaving for name in build.kept.get(each.name, ())):
        w.scope.names[name] = Term(f"values.get({name!r}, False)", ANY, stored=True)
    return finish_without_draws(w, path, w.condition(path, written)), needs_polling(w)


def _commands(
    build: Build, path: Path, routes: dict[str | None, list[RouteRule]]
) -> dict[str, CommandRule]:
    """Each command as this moveset uses it. One with no routes takes its nearest parent's."""
    commands = {
        tag: evolve(
            rule,
            routes=next((tuple(routes[each]) for each in rule.lineage if each in routes), ()),
            becomes={},
        )
        for tag, rule in build.rules.commands.items()
    }
    used = [rule for rule in commands.values() if rule.routes]
    for rule in used:  # It grows by the parts that are themselves recognised.
        for part in (commands[tag] for tag in dict.fromkeys(rule.parts) if tag in commands):
            if not (part.routes or part.becomes):
                used.append(part)
            part.becomes.setdefault(rule.kind, []).append(rule)
    for rule in used:
        for rivals in rule.becomes.values():
            rivals.sort(key=lambda each: (-len(each.steps), -each.priority))
        sequences = rule.becomes.get("sequence", ())
        rule.ends = tuple(each for each in sequences if rule.tag in each.steps[-1])
        holds = rule.becomes.get("hold", [])
        if holds and len(rivals := holds + rule.becomes.get("charge", [])) > 1:
            message = f"{rivals[0]} is recognised while {rule} is held, which leaves no {rivals[1]}"
            build.conflict(path, message)
        if rule.repeat:
            _check_paced(build, path, rule)
    _give_signatures(commands, used)
    return commands


def _check_paced(build: Build, path: Path, rule: CommandRule) -> None:
    for ability in (route.ability for route in rule.routes if route.ability):
        if not (ability.waits or ability.cooldowns):
            fix = "give it a cooldown or a wait"
            build.conflict(path, f"{rule} repeats {ability.name!r}, which takes no time; {fix}")


def _give_signatures(commands: dict[str, CommandRule], used: list[CommandRule]) -> None:
    """A press may carry what any ability of the moveset takes, and must carry what its own need."""
    takers = [route.ability.signature for rule in used for route in rule.routes if route.ability]
    known = tuple(dict.fromkeys(name for each in takers for name in names_of(each) if name != HELD))
    kinds = {name: {each.types.get(name) for each in takers} - {None} for name in known}
    types = {name: str(kind.pop()) for name, kind in kinds.items() if len(kind) == 1}
    for rule in commands.values():
        reached = [rule, *([commands[rule.mirror]] if rule.mirror in commands else [])]
        for each in reached:
            for later in (one for rivals in each.becomes.values() for one in rivals):
                carries = later.kind != "sequence" or each.tag in later.steps[-1]
                if carries and later not in reached:
                    reached.append(later)
        abilities = [route.ability for each in reached for route in each.routes if route.ability]
        needed = {name for each in abilities for name in each.signature.required}
        required = tuple(name for name in known if name in needed)
        optional = tuple(name for name in known if name not in needed)
        rule.signature = Signature(f"command {rule.tag!r}", required, optional, types)
