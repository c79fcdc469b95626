"""Checking a simulation against its content, and compiling it to a plan that fights follow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from gas import limits
from gas.engine.compiler.standalone import CompiledFormula
from gas.engine.time.flicks import to_flicks
from gas.engine.tooling import rules_of
from gas.errors import ContentError, GasError, Path, Problem, unknown
from gas.loading import Content
from gas.loading.content import checked_content
from gas.loading.sources import sources_of
from gas.loading.structure import structurer
from gas.sim.definitions import Simulation
from gas.sim.formulas import Formulas
from gas.sim.metrics import RESERVED, find_metric
from gas.sim.roles import Role, RoleMaker


@frozen
class Plan:
    content: Content
    name: str
    written: Simulation
    teams: Sequence[str]
    cast: Sequence[Role]
    places: Mapping[str, Sequence[int]]  # in the cast, by each name that formulas have for them
    defeated: CompiledFormula | None
    endings: Sequence[tuple[str | None, CompiledFormula]]  # each with the team that wins by it
    host: Mapping[str, CompiledFormula]
    clocks: Mapping[str, int]
    turn_order: CompiledFormula | None
    summons: Mapping[str, Role]  # by kind of actor: how one plays if the rules spawn it
    measures: Mapping[str, CompiledFormula]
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
        self.report, self.exists = formulas.report, formulas.exists
        self.rules = rules_of(self.content)
        self.path: Path = ("simulations", name)

    def read(self, name: str) -> Simulation | None:
        raw = sources_of(self.content).resolved("simulations", name, report=False)
        written: Simulation | None
        written, mismatches = structurer().structure(raw, Simulation)
        for mismatch in mismatches:
            self.report(("simulations", name, *mismatch.path), mismatch.message)
        return written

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
        maker = RoleMaker(formulas, self.name, written, self.read)
        roles = {each: maker.role(each) for each in written.fighters}
        summons = {role.actor: role for role in reversed(roles.values())}
        cast = [evolve(roles[fighter], name=name) for name, fighter in names.items()]
        if not 0 < written.time_limit <= limits.SIM_SECONDS:
            message = f"expected more than 0 and at most {limits.SIM_SECONDS:,} seconds"
            self.report((*path, "time_limit"), message)
        defeated = None
        if written.defeated is not None:
            defeated = formulas.condition((*path, "defeated"), written.defeated, True, "any")
        measures = {
            name: formulas.number((*path, "measures", name), each)
            for name, each in written.measures.items()
        }
        endings, host = self.endings(written, teams), self.stand_ins(written)
        timed = any(test and test.timed for test in (defeated, *(each for _, each in endings)))
        clocks, turn_order = self.clocks(written), self.turn_order(written)
        rest = defeated, endings, host, clocks, turn_order, summons, measures, timed
        plan = Plan(self.content, self.name, written, teams, cast, places, *rest)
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

    def endings(
        self, written: Simulation, teams: list[str]
    ) -> list[tuple[str | None, CompiledFormula]]:
        endings: list[tuple[str | None, CompiledFormula]] = []
        for team, test in written.wins_when.items():
            at = (*self.path, "wins_when", team)
            self.exists(at, "team", team, teams)
            endings.append((team, self.formulas.condition(at, test)))
        if written.ends_when is not None:
            at = (*self.path, "ends_when")
            endings.append((None, self.formulas.condition(at, written.ends_when)))
        return endings

    def stand_ins(self, written: Simulation) -> dict[str, CompiledFormula]:
        declared = self.content.pack.host
        return {
            name: self.formulas.stand_in(at, formula, declared[name].params)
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

    def turn_order(self, written: Simulation) -> CompiledFormula | None:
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
        return self.formulas.number((*path, "order"), turns.order, about_fighter=True)
