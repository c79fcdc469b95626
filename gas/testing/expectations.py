"""What a scenario expects: formulas, means, and the events, cues and refusals so far."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import frozen

from gas.engine.formula.scope import ANY, BOOLEAN, NUMBER, FormulaError
from gas.engine.formula.syntax import parse_expression
from gas.errors import Path, unknown
from gas.testing.definitions import Step
from gas.testing.planner import Planner
from gas.testing.play import Action, Getter, Play
from gas.testing.report import explanations


def same(actual: Any, expected: Any, within: float | None) -> bool:
    """Equal, but for rounding error or `within`."""
    if isinstance(actual, tuple | list) and isinstance(expected, tuple | list):
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all(same(*pair, within) for pair in pairs)
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        return math.isclose(actual, expected, rel_tol=1e-12, abs_tol=(within or 0) + 1e-8)
    return bool(actual == expected)


_COMPARISONS: dict[type, tuple[str, Callable[[Any, Any, float | None], bool]]] = {
    ast.Eq: ("", same),
    ast.NotEq: ("anything but ", lambda a, b, within: not same(a, b, within)),
    ast.LtE: ("at most ", lambda a, b, within: a < b or same(a, b, within)),
    ast.GtE: ("at least ", lambda a, b, within: a > b or same(a, b, within)),
    ast.Lt: ("less than ", lambda a, b, _: a < b and not same(a, b, None)),
    ast.Gt: ("more than ", lambda a, b, _: a > b and not same(a, b, None)),
}


@frozen(eq=False)
class Claim:
    """A comparison, kept as two sides so that a failure can show both."""

    path: Path
    node: ast.expr
    label: str
    operator: type
    actual: Getter
    expected: Getter

    def judge(self, play: Play, actual: Any, expected: Any, within: float | None) -> None:
        words, holds = _COMPARISONS[self.operator]
        if not holds(actual, expected, within):
            wanted = words + play.text(expected) + (f" within {within:g}" if within else "")
            about = explanations(_subjects(self.node, play))
            play.miss(self.path, self.label, wanted, play.text(actual), about)


def _subjects(formula: ast.expr, play: Play) -> Iterator[tuple[Any, str]]:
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


def expect(p: Planner, key: Path, text: str, within: Getter) -> Action:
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
            play.samples.append((claim, claim.actual(play), claim.expected(play), within(play)))

    return sample


def _field(record: Any, name: str) -> Any:
    if hasattr(record, "fields"):
        return record.fields.get(name)
    return getattr(record, name) if name in ("magnitude", "stacks") else record.params.get(name)


def _history(p: Planner, step: Step, what: str, find: Callable[[Play, Any], list[Any]]) -> Action:
    """Check the records that `find` gives for the actor `on`, after the step's other filters."""
    p.expectations += 1
    path, within = p.path, p.tolerance(step.within)
    on, source = p.optional_actor("on", step.on), p.optional_actor("source", step.source)
    since, count = p.formula(("since",), step.since, default=0), p.formula(("count",), step.count)
    tags, totals = p.tags("tags", step.tags), p.formulas("total", step.total, NUMBER)
    lists = {name: each for name, each in step.fields.items() if isinstance(each, tuple)}
    picks = p.formulas("fields", {k: each for k, each in step.fields.items() if k not in lists})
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
            and all(tag in each.tags for tag in tags)
        ]
        found = [
            each
            for each in near
            if all(same(_field(each, name), value, slack) for name, value in picked.items())
        ]
        for each in found:
            play.excuse(each)

        def compare(label: str, actual: Any, expected: Any, slack: float | None = slack) -> None:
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
            numeric = all(isinstance(each, int | float) for each in amounts)
            compare(f"total {name}", math.fsum(amounts) if numeric else amounts, total)

    return check


def _series(p: Planner, key: Path, written: Sequence[Any]) -> Getter:
    getters = [p.formula((*key, index), each, ANY) for index, each in enumerate(written)]
    return lambda play: [get(play) for get in getters]


def expect_event(p: Planner, step: Step, tag: str) -> Action:
    p.tags("expect_event", tag)
    return _history(p, step, f"{tag} events", lambda play, on: play.fight.events(tag, on))


def expect_cue(p: Planner, step: Step, tag: str) -> Action:
    p.tags("expect_cue", tag)
    phases = (step.phase,) if step.phase else ("burst", "start")

    def find(play: Play, on: Any) -> list[Any]:
        return [each for each in play.fight.cues(tag, on) if each.phase in phases]

    return _history(p, step, f"{tag} cues" + (f" ({step.phase})" if step.phase else ""), find)


def expect_refusal(p: Planner, step: Step, name: str) -> Action:
    p.refusable(("expect_refusal",), name)
    reasons = p.reasons("reasons", step.reasons)

    def find(play: Play, on: Any) -> list[Any]:
        refusals = play.fight.refusals(name, on)
        return [each for each in refusals if all(reason in each.reasons for reason in reasons)]

    why = f" for {' and '.join(reasons)}" if reasons else ""
    return _history(p, step, f"refusals of {name}{why}", find)


def refusable(p: Planner, step: Step, name: str, attempt: Getter) -> Action:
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
        if bool(result) == bool(written) or not all(each in result.reasons for each in reasons):
            why = f" ({'; '.join(reasons)})" if reasons else ""
            got = "allowed" if result else f"refused ({'; '.join(map(str, result.reasons))})"
            play.miss(path, name, f"refused{why}" if written else "allowed", got)

    return act


OUTCOMES = ("started", "expired", "rejected", "replaced", "overtaken", "flushed", "overflowed")
_PENDING = "pending"
_NOT_THE_ABILITYS = {"route", "window", "route_if", "accepts", "queued"}  # the buffer's own reasons


def pressed(p: Planner, step: Step, command: str, press: Getter) -> Action:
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
