"""Charts, as SVG to put inside a page. Only this module needs the `plots` extra."""

from __future__ import annotations

import io
import itertools
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Final

import matplotlib
import numpy
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gas.errors import printable
from gas.sim.fight_stats import Key
from gas.sim.metrics import CREDITED, RATES, metric_name
from gas.sim.results import Change, Outcome, Report, Study
from gas.sim.statistics import Difference, Summary
from gas.sim.tables import breakdown, is_share, ranked, uptimes

Axes = Any
Chart = tuple[str, Callable[[Axes], None]]
Bar = tuple[str, Summary | Difference, int]  # with its label and its colour

_MOST_BARS: Final = 24
_MOST_LINES: Final = 10
_LABEL_LENGTH: Final = 40
_STYLE: Final = {
    "svg.fonttype": "none",  # Text stays text, in the browser's fonts.
    "text.parse_math": False,  # A name with two $ in it is not a formula.
    "text.usetex": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
}
_NO_METADATA: Final = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def charts(outcome: Outcome) -> Iterator[tuple[str, str]]:
    """The caption and the SVG of each."""
    first = outcome.reports[0]
    if first.runs:
        wanted = _study_charts(outcome) if isinstance(outcome, Study) else _report_charts(first)
        yield from ((caption, _svg(caption, draw)) for caption, draw in wanted)


def _svg(caption: str, draw: Callable[[Axes], None]) -> str:
    with matplotlib.rc_context(_STYLE | {"svg.hashsalt": caption}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser has its own fonts.
        figure, file = Figure((6.4, 3.2), layout="constrained"), io.StringIO()
        draw(figure.subplots())
        figure.savefig(file, format="svg", metadata=_NO_METADATA)
    return file.getvalue()[file.getvalue().index("<svg") :]


def _label(name: str) -> str:
    name = printable(name)
    return name if len(name) <= _LABEL_LENGTH else f"…{name[1 - _LABEL_LENGTH:]}"


def _legend(axes: Axes, artists: Sequence[Any], names: Sequence[str]) -> None:
    # The space keeps a name that starts with _ in the legend.
    axes.legend(artists, [f" {_label(name)}" for name in names], frameon=False)


def _report_charts(report: Report) -> Iterator[Chart]:
    def counts(keys: Sequence[Key]) -> dict[str, Mapping[float, int]]:
        return {metric_name(key): report.counts[key] for key in keys if any(report.counts[key])}

    def bars(keys: Sequence[Key]) -> list[Bar]:
        kept = sorted(keys, key=lambda key: -report.summaries[key].mean)[:_MOST_BARS]
        return [
            (f"{key[1]}: {key[-1]}", report.summaries[key], report.cast.index(key[1]))
            for key in keys
            if key in kept
        ]

    own = [
        key for key in report.counts if metric_name(key) == report.metric and key[0] not in RATES
    ]
    spreads: list[tuple[str, str, list[Key]]] = [
        ("Length of a fight", "seconds", [("duration",)]),
        ("Damage per second", "dps", [("dps", name) for name in report.cast]),
        *(
            (metric_name(key), metric_name(key), [key])
            for key in own
            if key[0] not in ("dps", "duration")
        ),
    ]
    for caption, unit, keys in spreads:
        if series := counts(keys):
            yield caption, partial(_histogram, series=series, unit=unit)
    caption = f"Health over time: the mean and the middle 80% of {len(report.timelines)} runs"
    yield caption, partial(_health, report=report)
    for kind, by in itertools.product(CREDITED, ("ability", "effect")):
        if found := breakdown(report, kind, by):
            yield f"{kind.title()} by {by}", partial(_bars, bars=bars(found), unit=kind)
    if found := uptimes(report):
        yield "Uptimes", partial(_bars, bars=bars(found), unit="uptime")


def _study_charts(study: Study) -> Iterator[Chart]:
    metric = study.metric
    if study.kind == "sweep":
        for name in dict.fromkeys((metric, "duration")):
            yield f"{name}, with its 95% interval", partial(_curves, study=study, metric=name)
    elif study.kind == "weights":
        gaps = [(each.label, each.differences.get(metric)) for each in study.changes]
        bars = sorted(((name, gap, 0) for name, gap in gaps if gap), key=lambda b: -abs(b[1].mean))
        yield f"Change in {metric}", partial(_bars, bars=bars[:_MOST_BARS], unit=metric)
    elif study.kind == "builds":
        sides = [(each.label, each.metrics.get(metric)) for each in ranked(study)[:_MOST_BARS]]
        means = [(label, found, 0) for label, found in sides if found]
        yield f"{metric}, with its 95% interval", partial(_bars, bars=means, unit=metric)
    else:
        sides = [(each.label, each.metrics.get(metric)) for each in study.reports]
        means = [(label, found, colour) for colour, (label, found) in enumerate(sides) if found]
        yield f"{metric}, with its 95% interval", partial(_bars, bars=means, unit=metric)
        series = {each.label: each.counts["duration",] for each in study.reports if each.runs}
        yield "Length of a fight", partial(_histogram, series=series, unit="seconds")


def _name_axis(axis: Any, metric: str) -> None:
    axis.set_label_text(_label(metric))
    if is_share(metric):
        axis.set_major_formatter(PercentFormatter(1))


def _histogram(axes: Axes, series: Mapping[str, Mapping[float, int]], unit: str) -> None:
    names = list(series)[:_MOST_LINES]
    values = [value for name in names for value in series[name]]
    edges = numpy.histogram_bin_edges(values, 40)
    artists = []
    for name in names:
        runs, _ = numpy.histogram(list(series[name]), edges, weights=list(series[name].values()))
        artists.append(axes.stairs(runs, edges, fill=True, alpha=0.65))
    _name_axis(axes.xaxis, unit)
    axes.set_ylabel("runs")
    _legend(axes, artists, names)


def _health(axes: Axes, report: Report) -> None:
    """A fight that is over keeps its last values."""
    times = numpy.linspace(0, max(report.summaries["duration",].p95, 1e-3), 120)
    samples = []
    for timeline in report.timelines:
        moments, healths = zip(*timeline, strict=True)
        samples.append(numpy.array(healths)[numpy.searchsorted(moments, times, "right") - 1])
    names, artists = report.cast[:_MOST_LINES] if samples else [], []
    for place in range(len(names)):
        runs = numpy.array(samples)[:, :, place]
        artists += axes.plot(times, runs.mean(0))
        band = numpy.percentile(runs, (10, 90), axis=0)
        axes.fill_between(times, *band, alpha=0.18, color=artists[-1].get_color(), linewidth=0)
    axes.set(xlabel="seconds", ylabel="health")
    _legend(axes, artists, names)


def _ends(found: Summary | Difference) -> tuple[float, float]:
    if found.low is None or found.high is None:
        return found.mean, found.mean
    return found.low, found.high


def _bars(axes: Axes, bars: Sequence[Bar], unit: str) -> None:
    axes.figure.set_figheight(0.8 + 0.22 * max(len(bars), 3))
    for place, (_, found, colour) in enumerate(bars):
        axes.barh(place, found.mean, color=f"C{colour}", alpha=0.8)
        axes.plot(_ends(found), (place, place), color="black", linewidth=1)
    axes.set_yticks(range(len(bars)), [_label(name) for name, _, _ in bars])
    axes.invert_yaxis()
    _name_axis(axes.xaxis, unit)


def _curves(axes: Axes, study: Study, metric: str) -> None:
    """The first number runs along the axis, with a curve for each value of the others."""
    path = next(iter(study.changes[0].values))
    curves: dict[str, list[Change]] = {}
    for change in sorted(study.changes, key=lambda each: each.values[path]):
        if metric in change.report.metrics:
            rest = ", ".join(f"{key} = {n:g}" for key, n in change.values.items() if key != path)
            curves.setdefault(rest or metric, []).append(change)
    names, artists = list(curves)[:_MOST_LINES], []
    for name in names:
        xs = [change.values[path] for change in curves[name]]
        found = [change.report[metric] for change in curves[name]]
        artists += axes.plot(xs, [each.mean for each in found], marker="o", markersize=4)
        band = zip(*map(_ends, found), strict=True)
        axes.fill_between(xs, *band, alpha=0.18, color=artists[-1].get_color(), linewidth=0)
    if usual := study.baseline.metrics.get(metric):
        artists.append(axes.axhline(usual.mean, color="grey", linestyle="--", linewidth=1))
        names.append(study.baseline.label)
    axes.set_xlabel(printable(path))
    _name_axis(axes.yaxis, metric)
    _legend(axes, artists, names)
