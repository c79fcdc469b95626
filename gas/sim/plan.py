"""Checking a simulation against its content, and compiling it to a plan that fights follow."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from attrs import frozen

from gas import limits
from gas.definitions import Priority
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.rules import ActorRule
from gas.engine.time.flicks import to_flicks
from gas.errors import ContentError, GasError, Path, Problem, unknown
from gas.loading import Content
from gas.loading.content import checked_content
from gas.loading.structure import structurer
from gas.sim.definitions import Fighter, Simulation
from gas.sim.formulas import Formula, Formulas
from gas.sim.metrics import RESERVED, find_metric


@frozen(eq=False)
class Line:
    """A compiled line of a priority list. `name` is an ability's or a command's."""

    name: str
    hold: Formula | None
    target: Formula
    test: Formula | None
    params: Mapping[str, Formula]
    timed: bool
    random: bool


@frozen
class Role:
    """One actor to spawn. `fighter` is its key in the file, which several may share."""

    name: str
    fighter: str
    team: str
    actor: str
    attributes: Mapping[str, float]
    reaction: Formula | None
    target: Formula
    lines: Sequence[Line]


@frozen
class Plan:
    content: Content
    name: str
    written: Simulation
    teams: Sequence[str]
    cast: Sequence[Role]
    defeated: Formula | None
    endings: Sequence[tuple[str | None, Formula]]  # each with the team that wins by it
    host: Mapping[str, Formula]
    clocks: Mapping[str, int]
    turn_order: Formula | None
    summons: Mapping[str, Role]  # by kind of actor: how one plays if the rules spawn it
    measures: Mapping[str, Formula]
    timed: bool  # whether time alone can defeat a fighter or end the fight


def make_plan(content: Content, name: str) -> Plan:
    """Raises `ContentError` with every problem of the simulation."""
    known = checked_content(content).pack.simulations
    if not isinstance(name, str) or name not in known:
        advice = "" if known else "the pack declares none in [simulations]"
        raise GasError(unknown("simulation", name, known, advice))
    formulas = Formulas(content)
    plan = _Planner(formulas, name).plan()
    if plan is None or formulas.problems:
        raise ContentError(formulas.problems)
    return plan


def check_simulations(content: Content) -> list[Problem]:
    """Every mistake in the content's simulations, without running any."""
    if not checked_content(content).pack.simulations:
        return []
    formulas = Formulas(content)
    for name in content.pack.simulations:
        _Planner(formulas, name).plan()
    return list(formulas.problems)


class _Planner:
    def __init__(self, formulas: Formulas, name: str) -> None:
        self.formulas, self.content, self.name = formulas, formulas.content, name
        self.report = formulas.report
        self.rules = self.content._rules
        self.path: Path = ("simulations", name)

    def read(self, name: str) -> Simulation | None:
        raw = self.content._sources.resolved("simulations", name, report=False)
        written: Simulation | None
        written, mismatches = structurer().structure(raw, Simulation)
        for mismatch in mismatches:
            self.report(("simulations", name, *mismatch.path), mismatch.message)
        return written

    def exists(self, path: Path, kind: str, name: str, known: Collection[str]) -> bool:
        if name not in known:
            self.report(path, self.formulas.build.catalog.unknown(kind, name, known))
        return name in known

    def plan(self) -> Plan | None:
        path, formulas, written = self.path, self.formulas, self.read(self.name)
        if written is None or not (names := self.cast_names(written)):
            return None
        teams = list(dict.fromkeys(written.fighters[each].team or each for each in names.values()))
        places: dict[str, list[int]] = {}
        for place, (name, fighter) in enumerate(names.items()):
            places.setdefault(fighter, []).append(place)
            places[name] = [place]
        formulas.introduce(teams, places)
        parts = {each: self.parts(written, each) for each in written.fighters}
        summons = {part[1]: Role(each, each, *part) for each, part in reversed(parts.items())}
        cast = [Role(name, fighter, *parts[fighter]) for name, fighter in names.items()]
        if not 0 < written.time_limit <= limits.SIM_SECONDS:
            message = f"expected more than 0 and at most {limits.SIM_SECONDS:,} seconds"
            self.report((*path, "time_limit"), message)
        defeated = None
        if written.defeated is not None:
            defeated = formulas.condition((*path, "defeated"), written.defeated, "owner", "any")
        measures = {
            name: formulas.number((*path, "measures", name), each, "fight")
            for name, each in written.measures.items()
        }
        endings, host = self.endings(written, teams), self.stand_ins(written)
        timed = any(test and test.timed for test in (defeated, *(each for _, each in endings)))
        clocks, turn_order = self.clocks(written), self.turn_order(written)
        rest = defeated, endings, host, clocks, turn_order, summons, measures, timed
        plan = Plan(self.content, self.name, written, teams, cast, *rest)
        self.check_metrics(plan)
        return plan

    def check_metrics(self, plan: Plan) -> None:
        for name in plan.measures:
            if name in RESERVED or not name.isidentifier():
                message = f"a measure's name is one word, other than {', '.join(RESERVED)}"
                self.report((*self.path, "measures", name), message)
        try:
            find_metric(plan, None)
        except GasError as error:
            self.report((*self.path, "metric"), str(error))

    def cast_names(self, written: Simulation) -> dict[str, str]:
        """The name of each actor to spawn, with its fighter. Empty if they cannot be made."""
        path, names = (*self.path, "fighters"), dict[str, str]()
        for name, fighter in written.fighters.items():
            if not 0 <= fighter.count <= limits.SIM_FIGHTERS - len(names):
                message = f"a count is 0 or more, and a fight has at most {limits.SIM_FIGHTERS:,}"
                self.report((*path, name, "count"), message)
                return {}
            numbered = [f"{name}_{number + 1}" for number in range(fighter.count)]
            for each in [name] if fighter.count == 1 else numbered:
                if each != name and each in written.fighters:
                    self.report((*path, name), f"two fighters would be named {each!r}")
                names[each] = name
        if not names:
            self.report(path, "a simulation needs at least one fighter")
        return names

    def parts(
        self, written: Simulation, name: str
    ) -> tuple[str, str, Mapping[str, float], Formula | None, Formula, list[Line]]:
        """What the roles of one fighter share."""
        fighter, path = written.fighters[name], (*self.path, "fighters", name)
        actor = fighter.actor or name
        kind = self.rules.actors.get(actor)
        self.exists((*path, "actor"), "actor", actor, self.rules.actors)
        if kind is not None:
            self.check_attributes(path, kind, fighter, written)
        own = fighter.reaction is not None
        at = (*(path if own else self.path), "reaction")
        reaction = self.seconds(
            at, written.reaction if fighter.reaction is None else fighter.reaction
        )
        target = self.formulas.target((*path, "target"), fighter.target)
        list_path, listed = self.priorities((*path, "priorities"), fighter)
        lines = [self.line((*list_path, n), each, target) for n, each in enumerate(listed)]
        if kind is not None and not isinstance(fighter.priorities, str):
            for place, line in enumerate(lines):
                self.check_usable((*list_path, place), kind, line.name)
        return fighter.team or name, actor, fighter.attributes, reaction, target, lines

    def check_usable(self, path: Path, kind: ActorRule, name: str) -> None:
        if name in self.rules.commands and kind.moveset is None:
            self.report(path, f"{kind.name} has no moveset, so it cannot press {name}")
        elif name in self.rules.abilities and name not in kind.abilities:
            effects = self.rules.effects.values()
            if not any(grant[0].name == name for each in effects for grant in each.abilities):
                self.report(path, f"{kind.name} does not have {name}, and no effect grants it")

    def seconds(self, path: Path, written: float | str) -> Formula | None:
        if not isinstance(written, str) and written < 0:
            self.report(path, f"expected 0 or more seconds, got {written:g}")
        return self.formulas.number(path, written, "owner") if written != 0 else None

    def check_attributes(
        self, path: Path, kind: ActorRule, fighter: Fighter, written: Simulation
    ) -> None:
        attributes = kind.layout.attributes
        for name in fighter.attributes:
            at = (*path, "attributes", name)
            if self.exists(at, "attribute", name, attributes) and not attributes[name].writable:
                self.report(at, f"{name} is derived or meta, so it has no base to set")
        if written.health not in attributes:
            advice = "name the attribute that damage lowers in `health`"
            message = unknown("attribute", written.health, attributes, advice)
            self.report((*self.path, "health"), f"{kind.name}: {message}")

    def priorities(self, path: Path, fighter: Fighter) -> tuple[Path, Sequence[str | Priority]]:
        """A fighter's list and where it is written, which for a borrowed one is elsewhere."""
        if not isinstance(fighter.priorities, str):
            return path, fighter.priorities
        wanted, lenders = fighter.priorities, []
        for simulation in self.content.pack.simulations:
            if wanted.startswith(f"{simulation}.") and (other := self.read(simulation)):
                for name, lender in other.fighters.items():
                    if not isinstance(lender.priorities, str):
                        lenders.append(f"{simulation}.{name}")
                        if lenders[-1] == wanted:
                            at = ("simulations", simulation, "fighters", name, "priorities")
                            return at, lender.priorities
        advice = "write a list, or `simulation.fighter` for one that has its own"
        self.report(path, unknown("priority list", wanted, lenders, advice))
        return path, ()

    def line(self, path: Path, written: str | Priority, target: Formula) -> Line:
        formulas, name, test = self.formulas, "", None
        if isinstance(written, str):
            is_press = written not in self.rules.abilities and written in self.rules.tags
            written = Priority(press=written) if is_press else Priority(ability=written)
        if (written.ability is None) == (written.press is None):
            self.report(path, "a priority has either `ability` or `press`")
        elif written.ability is not None:
            name = written.ability
            if self.exists((*path, "ability"), "ability", name, self.rules.abilities):
                self.check_params(path, self.rules.abilities[name], written.params)
        elif written.press is not None:
            name = self.rules.tags.find(written.press) or written.press
            commands = [self.rules.tags.canonical(each) for each in self.content.pack.commands]
            self.exists((*path, "press"), "command", name, commands)
        hold = self.seconds((*path, "hold"), written.hold)
        if written.target is not None:
            target = formulas.target((*path, "target"), written.target)
        if written.if_ is not None:
            test = formulas.condition((*path, "if"), written.if_, "target")
        params = {
            param: formulas.value((*path, "params", param), each, "target")
            for param, each in written.params.items()
        }
        random = any(each and each.random for each in (target, test, hold, *params.values()))
        timed = target.timed or bool(test and test.timed)
        return Line(name, hold, target, test, params, timed and not (test and test.random), random)

    def check_params(self, path: Path, rule: AbilityRule, params: Mapping[str, Any]) -> None:
        signature = rule.signature
        for name in params:
            known = signature.required + signature.optional
            self.exists((*path, "params", name), "param", name, known)
        for name in signature.required:
            if name not in params:
                self.report(path, f"{signature.owner} needs the param {name!r}")

    def endings(self, written: Simulation, teams: list[str]) -> list[tuple[str | None, Formula]]:
        endings: list[tuple[str | None, Formula]] = []
        for team, test in written.wins_when.items():
            at = (*self.path, "wins_when", team)
            self.exists(at, "team", team, teams)
            endings.append((team, self.formulas.condition(at, test, "fight")))
        if written.ends_when is not None:
            at = (*self.path, "ends_when")
            endings.append((None, self.formulas.condition(at, written.ends_when, "fight")))
        return endings

    def stand_ins(self, written: Simulation) -> dict[str, Formula]:
        declared = self.content.pack.host
        return {
            name: self.formulas.value(at, formula, "owner", declared[name].params)
            for name, formula in written.host.items()
            if self.exists(at := (*self.path, "host", name), "host function", name, declared)
        }

    def clocks(self, written: Simulation) -> dict[str, int]:
        periods = {}
        for name, seconds in written.clocks.items():
            at = (*self.path, "clocks", name)
            self.exists(at, "clock", name, self.rules.clocks)
            if self.is_period(at, seconds):
                periods[name] = to_flicks(seconds)
        return periods

    def is_period(self, path: Path, seconds: float) -> bool:
        if not (fits := 0.001 <= seconds <= limits.SIM_SECONDS):
            self.report(path, f"expected from 0.001 to {limits.SIM_SECONDS:,} seconds")
        return fits

    def turn_order(self, written: Simulation) -> Formula | None:
        """Check `turns`, and compile its `order`."""
        turns, path = written.turns, (*self.path, "turns")
        if turns is None:
            return None
        self.is_period((*path, "seconds"), turns.seconds)
        for key in ("start", "end", "round"):
            for place, name in enumerate(getattr(turns, key)):
                self.exists((*path, key, place), "clock", name, self.rules.clocks)
                if name in written.clocks:
                    self.report((*path, key, place), f"`clocks` already steps {name!r}")
        if turns.order is None:
            return None
        return self.formulas.number((*path, "order"), turns.order, "owner")
