"""What a scenario expects: formulas, means, and the events, cues and refusals so far."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import cast

from attrs import evolve, frozen

from gas.api.buffer import PressHandle
from gas.definitions.keys import Value
from gas.engine.core.results import Refusal
from gas.engine.formula.scope import ANY, BOOLEAN, NUMBER, FormulaError
from gas.engine.formula.syntax import parse_expression
from gas.engine.listeners.records import GameplayCue, GameplayEvent, Refused
from gas.engine.tooling import Actor
from gas.errors import Path, unknown
from gas.testing.definitions import Step
from gas.testing.planner import Planner
from gas.testing.play import Action, Getter, Play, Sample
from gas.testing.report import explanations

Past = GameplayEvent | GameplayCue | Refused
Finder = Callable[[Play, Actor | None], Sequence[Past]]


def same(actual: object, expected: object, within: float | None) -> bool:
    """Equal, but for rounding error or `within`."""
    if isinstance(actual, tuple | list) and isinstance(expected, tuple | list):
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all(same(*pair, within) for pair in pairs)
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        return math.isclose(actual, expected, rel_tol=1e-12, abs_tol=(within or 0) + 1e-8)
    return bool(actual == expected)


def _less(a: object, b: object) -> bool:
    return cast(float, a) < cast(float, b)  # Both sides were compiled as numbers.


_COMPARISONS: dict[type, tuple[str, Callable[[object, object, float | None], bool]]] = {
    ast.Eq: ("", same),
    ast.NotEq: ("anything but ", lambda a, b, within: not same(a, b, within)),
    ast.LtE: ("at most ", lambda a, b, within: _less(a, b) or same(a, b, within)),
    ast.GtE: ("at least ", lambda a, b, within: _less(b, a) or same(a, b, within)),
    ast.Lt: ("less than ", lambda a, b, _: _less(a, b) and not same(a, b, None)),
    ast.Gt: ("more than ", lambda a, b, _: _less(b, a) and not same(a, b, None)),
}


@frozen(eq=False)
class Claim:
    """A comparison, kept as two sides so that a failure can show both."""

    path: Path
    node: ast.expr
    label: str
    operator: type
    actual: Getter[object]
    expected: Getter[object]

    def judge(self, play: Play, actual: object, expected: object, within: float | None) -> None:
        words, holds = _COMPARISONS[self.operator]
        if not holds(actual, expected, within):
            wanted = words + play.text(expected) + (f" within {within:g}" if within else "")
            about = explanations(_subjects(self.node, play))
            play.miss(self.path, self.label, wanted, play.text(actual), about)

    def judge_mean(self, play: Play, runs: int, samples: Sequence[Sample]) -> None:
        actual, expected, within = zip(*samples, strict=True)
        mean = evolve(self, label=f"the mean of {self.label} in {runs:,} runs")
        mean.judge(play, fmean(actual), fmean(expected), within[0])


def _subjects(formula: ast.expr, play: Play) -> Iterator[tuple[Actor, str]]:
    """The attributes and tags that a formula reads, each with its actor."""
    for node in ast.walk(formula):
        match node:
            case ast.Attribute(ast.Name(who), name) | ast.Call(
                args=[ast.Name(who), ast.Constant(str() as name), *_]
            ):
                actor = play.actors.get(who)
                if actor and (name in actor.attributes or name in play.fight.content.tags):
                    yield actor, name


def _claims(p: Planner, key: Path, node: ast.expr, kind: str = ANY) -> Iterator[Claim]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for part in node.values:
            yield from _claims(p, key, part, kind)
    elif isinstance(node, ast.Compare) and all(type(op) in _COMPARISONS for op in node.ops):
        sides = [node.left, *node.comparators]
        for left, op, right in zip(sides, node.ops, sides[1:], strict=False):
            wanted = kind if isinstance(op, ast.Eq | ast.NotEq) else NUMBER
            operator = type(op)
            if isinstance(left, ast.Constant):
                left, right = right, left
                flipped = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
                operator = flipped.get(operator, operator)
            actual, expected = p.formula(key, left, wanted), p.formula(key, right, wanted)
            yield Claim(p.path + key, node, ast.unparse(left), operator, actual, expected)
    elif kind == NUMBER:
        p.report(key, 'expected a comparison, such as "hits == 0.55"')
    else:
        truth = p.formula(key, node, BOOLEAN)
        yield Claim(p.path + key, node, ast.unparse(node), ast.Eq, truth, lambda _: True)


def _parsed_claims(p: Planner, key: Path, text: str, kind: str) -> list[Claim]:
    p.expectations += 1
    before = len(p.mistakes)
    try:
        node = parse_expression(text)
    except FormulaError as error:
        p.report(key, str(error))
        return []
    p.formula(key, text, BOOLEAN)  # The whole is checked too: its sides may never be equal.
    return list(_claims(p, key, node, kind)) if len(p.mistakes) == before else []


def expect(p: Planner, key: Path, text: str, within: Getter[float | None]) -> Action:
    claims = _parsed_claims(p, key, text, ANY)

    def check(play: Play) -> None:
        play.checks += 1
        for claim in claims:
            claim.judge(play, claim.actual(play), claim.expected(play), within(play))

    return check


def expect_mean(p: Planner, step: Step, text: str) -> Action:
    claims, within = _parsed_claims(p, ("expect_mean",), text, NUMBER), p.tolerance(step.within)

    def sample(play: Play) -> None:
        play.checks += 1
        for claim in claims:
            actual, expected = cast(tuple[float, float], (claim.actual(play), claim.expected(play)))
            play.samples.append((claim, Sample(actual, expected, within(play))))

    return sample


def _field(record: Past, name: str) -> object:
    if not isinstance(record, GameplayCue):
        return record.fields.get(name) if isinstance(record, GameplayEvent) else None
    return getattr(record, name) if name in ("magnitude", "stacks") else record.params.get(name)


def _history(p: Planner, step: Step, what: str, find: Finder) -> Action:
    """Check the records that `find` gives for the actor `on`, after the step's other filters."""
    p.expectations += 1
    path, within = p.path, p.tolerance(step.within)
    on, source = p.optional_actor("on", step.on), p.optional_actor("source", step.source)
    since, count = p.number("since", step.since), p.optional_number("count", step.count)
    tags, totals = p.tags("tags", step.tags), p.numbers("total", step.total)
    lists = {name: each for name, each in step.fields.items() if isinstance(each, tuple)}
    single = {k: each for k, each in step.fields.items() if isinstance(each, int | float | str)}
    picks = p.formulas("fields", single)
    series = {name: _series(p, ("fields", name), each) for name, each in lists.items()}
    times = None if step.times is None else _series(p, ("times",), step.times)

    def check(play: Play) -> None:
        play.checks += 1
        slack, causer, start, picked = within(play), source(play), since(play), picks(play)
        near = [
            each
            for each in find(play, on(play))
            if (causer is None or each.source is causer)
            and each.time >= start - 1e-9
            and (isinstance(each, Refused) or all(tag in each.tags for tag in tags))
        ]
        found = [
            each
            for each in near
            if all(same(_field(each, name), value, slack) for name, value in picked.items())
        ]
        for each in found:
            play.excuse(each)

        def compare(
            label: str, actual: object, expected: object, slack: float | None = slack
        ) -> None:
            if not same(actual, expected, slack):
                play.miss(path, f"{label} of {what}", play.text(expected), play.text(actual))

        wanted = count(play)
        if (
            len(found) != wanted
            if wanted is not None
            else not (found or series or times or step.total)
        ):
            having = "".join(f" with {name} {play.text(value)}" for name, value in picked.items())
            seen = "".join(
                f"; {name} was {play.text([_field(each, name) for each in near])}"
                for name in (picked if near else ())
            )
            expected = "at least 1" if wanted is None else play.text(wanted)
            play.miss(path, f"count of {what}{having}", expected, f"{len(found)}{seen}")
        if times:
            compare("times", [each.time for each in found], times(play))
        for name, values in series.items():
            compare(name, [_field(each, name) for each in found], values(play))
        for name, total in totals(play).items():
            amounts = [_field(each, name) for each in found]
            numbers = [each for each in amounts if isinstance(each, int | float)]
            compare(f"total {name}", math.fsum(numbers) if numbers == amounts else amounts, total)

    return check


def _series(p: Planner, key: Path, written: Sequence[Value]) -> Getter[list[object]]:
    getters = [p.formula((*key, index), each, ANY) for index, each in enumerate(written)]
    return lambda play: [get(play) for get in getters]


def expect_event(p: Planner, step: Step, tag: str) -> Action:
    p.tags("expect_event", tag)
    return _history(p, step, f"{tag} events", lambda play, on: play.fight.events(tag, on))


def expect_cue(p: Planner, step: Step, tag: str) -> Action:
    p.tags("expect_cue", tag)
    phases = (step.phase,) if step.phase else ("burst", "start")

    def find(play: Play, on: Actor | None) -> list[Past]:
        return [each for each in play.fight.cues(tag, on) if each.phase in phases]

    return _history(p, step, f"{tag} cues" + (f" ({step.phase})" if step.phase else ""), find)


def expect_refusal(p: Planner, step: Step, name: str) -> Action:
    p.refusable(("expect_refusal",), name)
    reasons = p.reasons("reasons", step.reasons)

    def find(play: Play, on: Actor | None) -> list[Past]:
        refusals = play.fight.refusals(name, on)
        return [each for each in refusals if all(reason in each.reasons for reason in reasons)]

    why = f" for {' and '.join(reasons)}" if reasons else ""
    return _history(p, step, f"refusals of {name}{why}", find)


def refusable(p: Planner, step: Step, name: str, attempt: Getter[object]) -> Action:
    """Make an attempt, which must succeed unless the step says `refused`."""
    path, written = p.path, step.refused
    reasons = () if isinstance(written, bool) else p.reasons("refused", written)
    p.expectations += bool(written)

    def act(play: Play) -> None:
        play.last_refusal = None
        result = attempt(play)
        play.checks += bool(written)
        if not result:
            play.excuse(play.last_refusal)
        given = result.reasons if isinstance(result, Refusal) else ()
        if bool(result) == bool(written) or not all(each in given for each in reasons):
            why = f" ({'; '.join(reasons)})" if reasons else ""
            got = "allowed" if result else f"refused ({'; '.join(map(str, given))})"
            play.miss(path, name, f"refused{why}" if written else "allowed", got)

    return act


OUTCOMES = ("started", "expired", "rejected", "replaced", "overtaken", "flushed", "overflowed")
_PENDING = "pending"
_NOT_THE_ABILITYS = {"route", "window", "route_if", "accepts", "queued"}  # the buffer's own reasons


def pressed(p: Planner, step: Step, command: str, press: Getter[PressHandle]) -> Action:
    """Make a press, and judge it once the scenario has ended."""
    path, outcome, reasons = p.path, step.outcome, p.reasons("reasons", step.reasons)
    if outcome not in (None, _PENDING, *OUTCOMES):
        p.report(("outcome",), unknown("outcome", outcome, [_PENDING, *OUTCOMES]))
    if reasons and not outcome:
        p.report(("reasons",), "`reasons` needs an `outcome`")
    p.expectations += bool(outcome)

    def act(play: Play) -> None:
        handle, time = press(play), play.fight.now
        play.checks += bool(outcome)

        def judge() -> None:
            actual = handle.outcome or _PENDING
            if outcome:
                met = actual == outcome and all(each in handle.reasons for each in reasons)
            else:
                met = actual == "started" or set(handle.reasons) <= _NOT_THE_ABILITYS
            if not met:
                expected = (outcome or "started") + (f" ({'; '.join(reasons)})" if reasons else "")
                why = f" ({'; '.join(map(str, handle.reasons))})" if handle.reasons else ""
                play.miss(path, f"the press of {command} at {time:g} s", expected, actual + why)

        play.at_end.append(judge)

    return act
