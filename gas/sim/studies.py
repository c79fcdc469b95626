"""The questions that can be asked of a fight."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import fields_dict

from gas import limits
from gas.api import World
from gas.engine.core.values import number
from gas.engine.tooling import kernel_of, rules_of
from gas.errors import GasError, shown, unknown
from gas.loading import Content
from gas.sim.editing import builds_of, documents_with_build, edited_documents
from gas.sim.plan import Plan, make_plan
from gas.sim.results import Change, Report, Study, StudyKind
from gas.sim.roles import Role
from gas.sim.running import Options, Series
from gas.sim.spawning import create
from gas.sim.variants import Variant, check_raisable, variant_of

_BASELINE = "as written"


def simulate(content: Content, name: str, **options: Any) -> Report:
    """Play the simulation `name` many times. The keywords are those of `Options`."""
    series = Series(name, [variant_of(content, name)], _options(options))
    return series.collectors[0].report(**series.play())


def compare(before: Content, after: Content, name: str, **options: Any) -> Study:
    """Play two versions of a pack on the same seeds, and measure what changed."""
    changes: list[tuple[Variant, dict[str, float]]] = [(variant_of(after, "after"), {})]
    return _study("comparison", name, variant_of(before, "before"), changes, options)


def sweep(
    content: Content, name: str, numbers: Mapping[str, Iterable[float]], **options: Any
) -> Study:
    """Try each value of a number, or each combination for several. Paths are as `with_numbers`."""
    baseline = variant_of(content, _BASELINE)
    if not isinstance(numbers, Mapping) or not numbers:
        raise GasError(f"expected a dict of values by path, got {shown(numbers)}")
    ranges = [_values(path, values) for path, values in numbers.items()]
    if math.prod(map(len, ranges)) > limits.SIM_VARIANTS:
        raise GasError(f"a sweep may try at most {limits.SIM_VARIANTS} versions")
    changes = []
    for values in itertools.product(*ranges):
        point = dict(zip(numbers, values, strict=True))
        label = ", ".join(f"{value:.10g}" for value in values)
        documents = edited_documents(content, point)
        changes.append((baseline.edited(label, documents), point))
    return _study("sweep", name, baseline, changes, options)


def weights(
    content: Content,
    name: str,
    fighter: str,
    steps: Mapping[str, float] | None = None,
    **options: Any,
) -> Study:
    """Raise each attribute of a fighter in turn, to find what one point of it is worth.

    `steps` names the attributes and how far to move each. By default it is every one that has
    room to grow, by a tenth of its value.
    """
    plan = make_plan(content, name)
    roles = {role.fighter: role for role in plan.cast}
    if not isinstance(fighter, str) or fighter not in roles:
        raise GasError(unknown("fighter", fighter, roles))
    options["metric"] = _metric_for(plan, fighter, options)
    changes = []
    for attribute, step in _steps(content, roles[fighter], steps, _options(options)).items():
        variant = variant_of(content, f"{attribute} {step:+g}", {fighter: {attribute: step}})
        changes.append((variant, {attribute: step}))
    return _study("weights", name, variant_of(content, _BASELINE), changes, options)


def builds(content: Content, name: str, fighter: str, **options: Any) -> Study:
    """Play each of a fighter's `builds` on the same seeds, and rank them."""
    known, baseline = builds_of(content, name, fighter), variant_of(content, _BASELINE)
    if len(known) > limits.SIM_VARIANTS:
        raise GasError(f"at most {limits.SIM_VARIANTS} builds can be compared at once")
    options["metric"] = _metric_for(make_plan(content, name), fighter, options)
    variants = [
        baseline.edited(each, documents_with_build(content, name, fighter, each)) for each in known
    ]
    return _study("builds", name, baseline, [(each, {}) for each in variants], options)


def _metric_for(plan: Plan, fighter: str, options: Mapping[str, object]) -> object:
    """The metric that was asked for, or the simulation's own, or else the fighter's wins."""
    team = plan.written.fighters[fighter].team or fighter
    asked = options.get("metric")
    return plan.written.metric or f"win.{team}" if asked is None else asked


def _options(given: Mapping[str, Any]) -> Options:
    for keyword in given:
        if keyword not in fields_dict(Options):
            raise GasError(unknown("option", keyword, fields_dict(Options)))
    return Options(**given)


def _values(path: str, values: object) -> list[float]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        some = itertools.islice(values, limits.SIM_VARIANTS + 1)
        if listed := [number(value, f"a value of {path}") for value in some]:
            return listed
    raise GasError(f"{shown(path)} needs a list of values to try, not {shown(values)}")


def _steps(
    content: Content, role: Role, steps: Mapping[str, float] | None, options: Options
) -> dict[str, float]:
    """How far each attribute really moves, within its bounds."""
    attributes = rules_of(content).actors[role.actor].layout.attributes

    def base(attribute: str, step: float) -> float:
        world = World(content, options.seed, options.host)
        return create(kernel_of(world), role, {attribute: step})[0].base(attribute)

    def usual_step(attribute: str) -> float:
        value = base(attribute, 0.0)
        return abs(value) / 10 or min((base(attribute, 10.0) - value) / 10, 1.0)

    if not isinstance(steps, Mapping | None):
        raise GasError(f"expected a dict of steps by attribute, got {shown(steps)}")
    wanted = steps or {name: usual_step(name) for name, each in attributes.items() if each.writable}
    moved = {}
    for attribute, step in wanted.items():
        check_raisable(content, role, attribute)
        step = number(step, f"the step of {attribute}")
        if room := float(f"{base(attribute, step) - base(attribute, 0.0):.12g}"):
            moved[attribute] = room
        elif steps:
            raise GasError(f"a step of {step:g} does not move the {attribute} of {role.fighter}")
    if not 0 < len(moved) <= limits.SIM_VARIANTS:
        raise GasError(
            f"name from 1 to {limits.SIM_VARIANTS} attributes to weigh, with their steps"
        )
    return moved


def _study(
    kind: StudyKind,
    name: str,
    baseline: Variant,
    changes: Sequence[tuple[Variant, dict[str, float]]],
    options: Mapping[str, Any],
) -> Study:
    series = Series(name, [baseline, *(variant for variant, _ in changes)], _options(options))
    shared = series.play()
    first, *others = (each.report(**shared | {"rows": ()}) for each in series.collectors)
    measured = [
        Change(label=report.label, values=values, report=report, differences=each.differences())
        for report, each, (_, values) in zip(others, series.collectors[1:], changes, strict=True)
    ]
    return Study(kind=kind, baseline=first, changes=measured, **shared)
