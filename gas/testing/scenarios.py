"""Reading, checking and running the scenarios of a pack."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping

from attrs import astuple, frozen

from gas import limits
from gas.engine.formula.scope import ANY
from gas.engine.tooling import kernel_of
from gas.errors import ContentError, GasError, Path, Problem, unknown
from gas.loading import Content
from gas.loading.content import checked_content
from gas.loading.structure import structurer
from gas.testing.definitions import Scenario, Step
from gas.testing.fight import Fight
from gas.testing.planner import Planner
from gas.testing.play import Action, Claim, Miss, Play, Sample, TooManyTimers
from gas.testing.results import Failure, Result
from gas.testing.steps import plan_cast, plan_dice, plan_host, plan_steps

Mistakes = list[tuple[Path, str]]
_PLACEHOLDER = re.compile(r"\$([^\W\d]\w*)")


@frozen(eq=False)
class Case:
    """A scenario with one row of its `cases`, checked and ready to run."""

    content: Content
    name: str
    number: int | None  # counted from 1; None if the scenario has no table
    values: Mapping[str, object]
    _scenario: Scenario
    _actions: tuple[tuple[Path, Action], ...]

    @property
    def title(self) -> str:
        row = ", ".join(f"{name}={_written(value)}" for name, value in self.values.items())
        return self.name if self.number is None else f"{self.name}[{row}]"

    @property
    def line(self) -> int | None:
        return _position(self.content, self.name, ())[1]

    def run(self, watch: Callable[[Play], object] | None = None) -> Result:
        """Play it. Of several runs the result has the first that failed, or else the last.

        `watch` is for tools: it is given each run before that starts.
        """
        scenario, samples = self._scenario, dict[Claim, list[Sample]]()
        spent = 0, 0
        for seed in range(scenario.seed, scenario.seed + scenario.runs):
            play = self._play(seed, spent, watch)
            if play.misses:
                break
            spent = play.steps, play.timers.fired
            for claim, sample in play.samples:
                samples.setdefault(claim, []).append(sample)
        else:
            for claim, rows in samples.items():
                claim.judge_mean(play, scenario.runs, rows)
        failures = tuple(
            Failure(*_position(self.content, self.name, path), *finding)
            for path, *finding in (astuple(each, recurse=False) for each in play.misses)
        )
        return Result(self.name, self.title, play.fight, play.actors, failures)

    def _play(
        self, seed: int, spent: tuple[int, int], watch: Callable[[Play], object] | None
    ) -> Play:
        play = Play(Fight(self.content, seed), {"level": 1.0} | _numbers(self.values))
        play.steps, play.timers.fired = spent
        if watch:
            watch(play)
        kernel = kernel_of(play.fight)
        kernel.observe(play.timers)
        try:
            for play.path, action in self._actions:
                action(play)
        except (GasError, TooManyTimers) as error:
            play.miss(play.path, str(error))
            return play
        finally:
            kernel.stop_observing(play.timers)
        for judge in play.at_end:
            judge()
        for record, path in play.unexpected.values():
            if record.name not in self._scenario.allow_refusals:
                why = "; ".join(map(str, record.reasons))
                message = (
                    f"{record.name} on {play.text(record.actor)} was refused ({why}); if that is "
                    f'right, add {{ expect_refusal = "{record.name}" }} or `allow_refusals`'
                )
                play.misses.append(Miss(path, record.time, message))
        if not play.checks:
            play.miss((), "no expectation was reached")
        return play


def _written(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _numbers(row: Mapping[str, object]) -> dict[str, object]:
    return {
        name: value if isinstance(value, bool) else float(value)
        for name, value in row.items()
        if isinstance(value, int | float) and abs(value) < 1e308
    }


def _position(content: Content, name: str, path: Path) -> tuple[str, int | None]:
    return content.position(("scenarios", name, *path))


def _filled(value: object, row: Mapping[str, object], path: Path, mistakes: Mistakes) -> object:
    """`value` with the row's values in place of each `$name`."""
    if isinstance(value, Mapping):
        return {key: _filled(each, row, (*path, key), mistakes) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_filled(each, row, (*path, at), mistakes) for at, each in enumerate(value)]
    if not isinstance(value, str) or path[:1] in (("description",), ("display",)):
        return value
    for name in _PLACEHOLDER.findall(value):
        if name not in row:
            mistakes.append((path, unknown("column", name, row, "give it in each row of `cases`")))
            return value
    if whole := _PLACEHOLDER.fullmatch(value):
        return row[whole[1]]
    return _PLACEHOLDER.sub(lambda match: _written(row[match[1]]), value)


def _structured(written: object, mistakes: Mistakes) -> Scenario | None:
    scenario, mismatches = structurer().structure(written, Scenario)
    mistakes += [(each.path, each.message) for each in mismatches]
    return scenario


def _plan(p: Planner, row: Mapping[str, object]) -> tuple[tuple[Path, Action], ...]:
    scenario = p.scenario
    for name in row:
        p.declare(("cases",), name, ANY)
        if name not in _numbers(row):
            del p.kinds[name]
    dice = [(("dice",), plan_dice(p, Step(), scenario.dice))] if scenario.dice else []
    with p.inside("actors"):
        cast = plan_cast(p, scenario.actors)
    host, steps = plan_host(p, Step(), scenario.host), plan_steps(p, scenario.steps)
    for index, name in enumerate(scenario.allow_refusals):
        p.refusable(("allow_refusals", index), name)
    if not 1 <= scenario.runs <= limits.SCENARIO_RUNS:
        p.report(("runs",), f"expected a number from 1 to {limits.SCENARIO_RUNS:,}")
    if scenario.fps <= 0:
        p.report(("fps",), "expected a number above 0")
    if not p.expectations and not p.mistakes:
        p.report((), 'this scenario expects nothing; add a step such as "hero.Health == 100"')
    return (*dice, (("host",), host), (("actors",), cast), ((), steps))


def _read(content: Content, name: str) -> tuple[list[Case], list[Problem]]:
    written = dict(content.pack.scenarios[name])
    mistakes: Mistakes = []
    table = _structured({"cases": written.pop("cases")} if "cases" in written else {}, mistakes)
    if table and not table.cases and "cases" in content.pack.scenarios[name]:
        mistakes.append((("cases",), "expected at least one row"))
    cases = []
    for number, row in enumerate((table.cases or [{}]) if table else (), 1):
        before = len(mistakes)
        filled = _filled(written, row, (), mistakes)
        if len(mistakes) == before and (scenario := _structured(filled, mistakes)):
            p = Planner(content, scenario)
            actions = _plan(p, row)
            mistakes += p.mistakes
            numbered = number if table and table.cases else None
            cases.append(Case(content, name, numbered, row, scenario, actions))
    problems = [
        content.problem(("scenarios", name, *path), message)
        for path, message in dict.fromkeys(mistakes)
    ]
    return cases, problems


def scenario_names(content: Content) -> list[str]:
    """Every scenario, but for the bases: those with no steps that another `extends`."""
    scenarios = checked_content(content).pack.scenarios
    bases = {str(each.get("extends")) for each in scenarios.values()}
    return [name for name, each in scenarios.items() if "steps" in each or name not in bases]


def check_scenarios(content: Content) -> list[Problem]:
    """The mistakes that can be found without running anything."""
    return [problem for name in scenario_names(content) for problem in _read(content, name)[1]]


def scenario_cases(content: Content, name: str) -> list[Case]:
    """One `Case` for each row of a scenario. Raises `ContentError` if it has mistakes."""
    if not isinstance(name, str) or name not in checked_content(content).pack.scenarios:
        raise GasError(unknown("scenario", name, scenario_names(content)))
    cases, problems = _read(content, name)
    if problems:
        raise ContentError(problems)
    return cases


def run_scenario(content: Content, name: str) -> list[Result]:
    """Run one scenario: a result for each row of its `cases`, or just one."""
    return [case.run() for case in scenario_cases(content, name)]
