"""Results as one HTML page, which loads nothing and runs nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Final
from urllib.parse import quote

from gas.errors import missing_extra, printable
from gas.outputs import FilePath, as_path, check_writable, is_stream, write_text
from gas.sim.examples import KINDS
from gas.sim.results import Outcome, Report, Study
from gas.sim.tables import Table, headline, remarks, tables
from gas.view.page import PAGE, VIEWER_PAGE

_HEAD: Final = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 76rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin: 2.5rem 0 0; border-bottom: 1px solid #c9d1db; }
.grid { display: grid; gap: 1.5rem 2.5rem; margin-top: 1.5rem;
        grid-template-columns: repeat(auto-fill, minmax(min(34rem, 100%), 1fr)); }
.grid > * { margin: 0; overflow-x: auto; }
.wide { grid-column: 1 / -1; }
figcaption, caption { font-weight: 600; text-align: left; margin-bottom: .3rem; }
svg { width: 100%; height: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .5rem; text-align: right; white-space: nowrap; }
th { color: #566173; font-weight: 500; border-bottom: 1px solid #c9d1db; }
tbody tr:nth-child(even) { background: #f3f5f8; }
.name { text-align: left; }
.remark { background: #fff3d6; padding: .3rem .8rem; margin: 0; white-space: pre-wrap; }
</style>"""


def require_plots() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise missing_extra("an HTML page", "plots") from None


def page(outcome: Outcome, stem: str | None = None) -> str:
    """With `stem`, it links to the pages of its examples, whose names start with that."""
    require_plots()
    title = _text(headline(outcome))
    parts = [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"]
    parts += (f'<p class="remark">{_text(line)}</p>' for line in remarks(outcome))
    if isinstance(outcome, Study):
        parts += _section(outcome, leading=1)
    for report in _shown_in_full(outcome):
        if report is not outcome:
            parts.append(f"<h2>{_text(report.label.capitalize())}</h2>")
        if stem is not None and report.examples:
            parts.append(_links(report, _file_names(outcome, report, stem)))
        parts += _section(report, leading=2)
    return "\n".join([*parts, "</html>\n"])


def write_pages(outcome: Outcome, path: FilePath) -> None:
    """Nothing goes beside a pipe or a terminal, so a page written to one has no links."""
    file = as_path(path)
    if is_stream(file):
        write_text(file, page(outcome), PAGE)
        return
    check_writable(file, PAGE)
    main = page(outcome, file.stem)
    for report in _shown_in_full(outcome):
        for kind, name in _file_names(outcome, report, file.stem).items():
            fight = report.run_html(report.examples[kind].seed)
            write_text(file.with_name(name), fight, VIEWER_PAGE)
    write_text(file, main, PAGE)


def check_pages(file: Path) -> None:
    """Refuse, before any run is played, what `write_pages` would refuse afterwards."""
    for version in () if is_stream(file) else ("", "before", "after"):
        for kind in KINDS:
            check_writable(file.with_name(_file_name(file.stem, version, kind)), VIEWER_PAGE)


def _shown_in_full(outcome: Outcome) -> list[Report]:
    return outcome.reports[: 2 if _is_comparison(outcome) else 1]


def _is_comparison(outcome: Outcome) -> bool:
    return isinstance(outcome, Study) and outcome.kind == "comparison"


def _file_names(outcome: Outcome, report: Report, stem: str) -> dict[str, str]:
    version = report.label if _is_comparison(outcome) else ""
    return {kind: _file_name(stem, version, kind) for kind in report.examples}


def _file_name(*words: str) -> str:
    return f"{'-'.join(filter(None, words))}.html"


def _links(report: Report, files: Mapping[str, str]) -> str:
    links = (
        f'<a href="./{quote(os.fsencode(files[kind]))}">{kind}</a> ({example.duration:.1f} s)'
        for kind, example in report.examples.items()
    )
    return f"<p>See a fight: {', '.join(links)}.</p>"


def _section(outcome: Outcome, leading: int) -> Iterator[str]:
    """Its charts come after its `leading` tables."""
    from gas.sim.charts import charts

    study = isinstance(outcome, Study)
    shown = [_table(table, wide=study or len(table.header) > 8) for table in tables(outcome)]
    figures = [
        f"<figure><figcaption>{_text(caption)}</figcaption>{svg}</figure>"
        for caption, svg in charts(outcome)
    ]
    for group in (shown[:leading], figures, shown[leading:]):
        yield from ('<div class="grid">', *group, "</div>")


def _text(text: str) -> str:
    return escape(printable(text))


def _table(table: Table, wide: bool) -> str:
    def row(tag: str, cells: Iterator[tuple[int, str]]) -> str:
        styles = ("", ' class="name"')
        return "".join(
            f"<{tag}{styles[place < table.labels]}>{_text(cell)}</{tag}>" for place, cell in cells
        )

    body = "".join(f"<tr>{row('td', enumerate(cells))}</tr>" for cells in table.rows)
    head = f"<thead><tr>{row('th', enumerate(table.header))}</tr></thead>"
    content = f"<table><caption>{_text(table.title)}</caption>{head}<tbody>{body}</tbody></table>"
    return f'<div class="wide">{content}</div>' if wide else f"<div>{content}</div>"
