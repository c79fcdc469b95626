"""Results as tables of text, which the terminal and the page both show."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from gas.errors import counted
from gas.sim.fight_stats import Key
from gas.sim.metrics import CREDITED, RATES, metric_name
from gas.sim.results import Change, Outcome, Report, Study
from gas.sim.statistics import Difference, Summary

Row = Sequence[str]
_INTERVAL = "95% interval"
_JUDGED = ("change", _INTERVAL, "")
_NOISE = "within the noise"
_MOST_COLUMNS = 8
_COMPARED = (*RATES, "duration", "time_to_kill", "dps", "hps")


@frozen
class Table:
    """The first `labels` columns are names, and the rest figures."""

    title: str
    header: Row
    rows: Sequence[Row]
    labels: int = 1


def figure(value: float) -> str:
    """About four digits, and no exponent at the sizes that games use."""
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value + 0.0:.3g}"
    text = f"{value:,.{max(3 - max(math.floor(math.log10(abs(value))), -9), 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float) -> str:
    return f"{share:.1%}"


def is_share(metric: str) -> bool:
    return metric.partition(".")[0] in (*RATES, "uptime")


def _style(metric: str) -> Callable[[float], str]:
    return percent if is_share(metric) else figure


def _estimate(metric: str, found: Summary | Difference | None) -> tuple[str, str]:
    if found is None:
        return "-", "-"

    def show(value: float) -> str:
        return "+" * (isinstance(found, Difference) and value > 0) + _style(metric)(value)

    if found.low is None or found.high is None:
        return show(found.mean), "-"
    return show(found.mean), f"{show(found.low)} to {show(found.high)}"


def _mean(report: Report, *key: str) -> str:
    return _style(metric_name(key))(report.summaries[key].mean) if key in report.summaries else "0"


def _spread(report: Report, key: Key) -> Row:
    found, style = report.summaries[key], _style(metric_name(key))
    return *_estimate(metric_name(key), found), *map(style, (found.p5, found.p50, found.p95))


def breakdown(report: Report, kind: str, *by: str) -> list[Key]:
    """The metrics of one kind below each fighter, largest first."""
    keys = [
        key
        for key in report.summaries
        if key[0] == kind and len(key) > 2 and key[2 : 2 + len(by)] == by
    ]
    return sorted(keys, key=lambda key: (report.cast.index(key[1]), -report.summaries[key].mean))


def uptimes(report: Report) -> list[Key]:
    """Without what is always up, or the parents of tags that are listed themselves."""
    keys = breakdown(report, "uptime")
    parents = {(*key[:3], key[3].rpartition(".")[0]) for key in keys if key[2] == "tag"}
    return [key for key in keys if key not in parents and report.summaries[key].min < 1]


def _report_tables(report: Report) -> Iterator[Table]:
    known, spread = report.summaries, ("mean", _INTERVAL, "p5", "median", "p95")
    outcomes = {f"{team} wins": ("win", team) for team in report.teams}
    endings: dict[str, Key] = {**outcomes, "no winner": ("draw",), "time-out": ("timeout",)}
    rows: list[Row] = [(text, *_estimate(key[0], known[key])) for text, key in endings.items()]
    yield Table("Outcomes", ("outcome", "rate", _INTERVAL), rows)
    general = [key for key in known if len(key) == 1 and key[0] not in RATES]
    for kind in ("time_to_kill", "dps", "hps"):
        general += [key for key in known if key[0] == kind and len(key) == 2 and known[key].max]
    general += [key for key in known if metric_name(key) == report.metric and key[0] not in RATES]
    rows = [(metric_name(key), *_spread(report, key)) for key in dict.fromkeys(general)]
    yield Table("Times and rates", ("metric", *spread), rows)
    columns = ("survived", "health", *CREDITED, "taken", "overkill", "overheal")
    rows = [(name, *(_mean(report, kind, name) for kind in columns)) for name in report.cast]
    yield Table("Fighters, on average", ("fighter", *columns), rows)
    for kind in CREDITED:
        for by in ("ability", "effect"):
            rows = [
                (key[1], key[3], percent(known[key].mean / known[key[:2]].mean))
                + tuple(_spread(report, key))
                for key in breakdown(report, kind, by)
            ]
            yield Table(f"{kind.title()} by {by}", ("fighter", by, "share", *spread), rows, 2)
    rows = [
        (*key[1:], *_spread(report, key), _mean(report, "interrupted", *key[1:]))
        for key in breakdown(report, "uses")
    ]
    yield Table("Uses", ("fighter", "ability", *spread, "interrupted"), rows, 2)
    rows = [(key[1], key[3], *_spread(report, key)) for key in uptimes(report)]
    yield Table("Uptimes", ("fighter", "effect or tag", *spread), rows, 2)
    pools = sorted({key[1:] for key in known if key[0] in ("spent", "gained")})
    rows = [
        (*pool, _mean(report, "spent", *pool), _mean(report, "gained", *pool))
        + (_mean(report, "wasted", *pool), _estimate("wasted", known.get(("wasted", *pool)))[1])
        for pool in sorted(pools, key=lambda pool: report.cast.index(pool[0]))
    ]
    yield Table(
        "Resources", ("fighter", "attribute", "spent", "gained", "wasted", _INTERVAL), rows, 2
    )
    rows = [(*key[1:], *_spread(report, key)) for key in breakdown(report, "refused")]
    yield Table("Refusals", ("fighter", "what", "reason", *spread), rows, 3)


def _verdict(metric: str, gap: Difference | None) -> Row:
    if gap is None:
        return "-", "-", ""
    word = _NOISE if gap.within_noise else "higher" if gap.mean > 0 else "lower"
    return *_estimate(metric, gap), word


def _compared(study: Study, change: Change) -> Iterator[Row]:
    before, after = study.baseline.metrics, change.report.metrics
    keys = {**study.baseline.summaries, **change.report.summaries}
    usual = [key for key in keys if len(key) == 1 or (len(key) == 2 and key[0] in _COMPARED)]
    by_ability = [key for key in keys if key[0] in CREDITED and key[2:3] == ("ability",)]
    for name in dict.fromkeys([study.metric, *map(metric_name, usual + by_ability)]):
        sides = before.get(name), after.get(name)
        if name == study.metric or any(side and (side.min or side.max) for side in sides):
            absent = "0" if name in map(metric_name, by_ability) else "-"
            means = (_estimate(name, side)[0] if side else absent for side in sides)
            yield name, *means, *_verdict(name, change.differences.get(name))


def _study_tables(study: Study) -> Iterator[Table]:
    metric = study.metric
    if study.kind == "comparison":
        rows = list(_compared(study, study.changes[0]))
        yield Table("What changed", ("metric", "before", "after", *_JUDGED), rows)
    elif study.kind == "sweep":
        yield _versions(study, ", ".join(study.changes[0].values), "value", study.reports)
    elif study.kind == "builds":
        yield _versions(study, f"Builds by {metric}", "build", ranked(study))
        yield from _damage_by_build(study)
    else:
        weights, rows = study.weights, []
        for change in sorted(study.changes, key=lambda each: -abs(_gap(each, metric))):
            ((attribute, step),) = change.values.items()
            whole, _, _ = _verdict(metric, change.differences.get(metric))
            point = _verdict("", weights.get(attribute))
            rows.append((attribute, f"{step:+g}", whole, *point))
        header = ("attribute", "step", "change", "per point", _INTERVAL, "")
        yield Table(f"Weights in {metric}, which is {_usual(study)}", header, rows)


def ranked(study: Study) -> list[Report]:
    """The versions, from the highest value of the study's metric to the lowest."""

    def mean(report: Report) -> float:
        found = report.metrics.get(study.metric)
        return found.mean if found else -math.inf

    return sorted(study.reports, key=mean, reverse=True)


def _versions(study: Study, title: str, label: str, reports: Sequence[Report]) -> Table:
    metric = study.metric
    gaps = {id(each.report): each.differences.get(metric) for each in study.changes}
    rows = [
        (report.label, *_estimate(metric, report.metrics.get(metric)))
        + (_mean(report, "duration"), *_verdict(metric, gaps.get(id(report))))
        for report in reports
    ]
    return Table(title, (label, metric, _INTERVAL, "duration", *_JUDGED), rows)


def _damage_by_build(study: Study) -> Iterator[Table]:
    """Where the damage of the leading builds comes from, side by side."""
    reports = ranked(study)[:_MOST_COLUMNS]
    keys = {key: None for report in reports for key in breakdown(report, "damage", "ability")}
    rows = [(key[1], key[3], *(_mean(report, *key) for report in reports)) for key in keys]
    if rows:
        header = ("fighter", "ability", *(report.label for report in reports))
        yield Table("Damage by ability, on average", header, rows, 2)


def _usual(study: Study) -> str:
    return _estimate(study.metric, study.baseline.metrics.get(study.metric))[0]


def _gap(change: Change, metric: str) -> float:
    return change.differences[metric].mean if metric in change.differences else 0.0


def tables(outcome: Outcome) -> list[Table]:
    """Those with anything to show."""
    first = outcome.reports[0]
    if isinstance(outcome, Study):
        return list(_study_tables(outcome))
    return [table for table in _report_tables(first) if table.rows] if first.runs else []


def headline(outcome: Outcome) -> str:
    runs = outcome.reports[0].runs
    each = " of each version" if isinstance(outcome, Study) else ""
    return f"{outcome.name}: {counted(runs, 'run')}{each}, seed {outcome.seed}"


def remarks(outcome: Outcome) -> Iterator[str]:
    """Why it stopped early, and the runs that failed."""
    if outcome.stopped == "precision":
        yield f"Stopped early: {outcome.metric} reached the precision asked for."
    elif outcome.stopped != "runs":
        yield f"Stopped early: {outcome.stopped}. These are the runs finished so far."
    for report in outcome.reports:
        if report.failed:
            version = f" of {report.label}" if isinstance(outcome, Study) else ""
            yield f"Runs{version} that raised an error, and are not counted: {report.failed:,}"
            for failure in report.failures[:5]:
                yield f"  seed {failure.seed}: {failure.error}"
