"""Frame data for a terminal."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from gas.errors import printable
from gas.frames.data import FrameData, Move
from gas.frames.rows import Row, figures, heading, rows

Paint = Callable[[str, str], str]
_MARKS = {"active": "#", "route": "=", "window": "-", "notify": "|"}
_MOST_COLUMNS = 50


def as_text(data: FrameData, paint: Paint = lambda text, role: text) -> str:
    """The table, then each timeline.

    `paint` may colour a piece by its role: title, active, route, window, notify or note.
    """
    lines = [paint(printable(heading(data)), "title"), "", *_table(data)]
    if data.from_idle:
        lines += ["", paint("idle", "title"), *(f"  {printable(str(x))}" for x in data.from_idle)]
    moves = data.moves.values()
    name_width = max((len(printable(row.name)) for move in moves for row in rows(move)), default=0)
    # One scale for all, so that moves compare by eye. An endless one must not squeeze the rest.
    longest = max((move.total or 0 for move in moves), default=0)
    scale = math.ceil(longest / _MOST_COLUMNS) or 1
    for move in moves:
        lines += _timeline(move, scale, name_width, paint)
    if scale > 1:
        lines += ["", paint(f"Each column of a timeline is {scale} frames.", "note")]
    return "\n".join(lines)


def _table(data: FrameData) -> Iterator[str]:
    table = {printable(name): figures(data, move) for name, move in data.moves.items()}
    if not table:
        yield "It has no routes."
        return
    width = max(len(name) for name in (*table, "move"))
    titles = list(next(iter(table.values())))
    for name, cells in (
        ("move", titles),
        *((name, [*row.values()]) for name, row in table.items()),
    ):
        yield name.ljust(width) + "".join(cell.rjust(10) for cell in cells)


def _timeline(move: Move, scale: int, name_width: int, paint: Paint) -> Iterator[str]:
    timeline = list(rows(move))
    if timeline or move.notes:
        yield from ("", paint(printable(move.name), "title"))
    columns = min(math.ceil(move.extent / scale), _MOST_COLUMNS)
    for row in timeline:
        bar = paint(_bar(row, scale, columns), row.role)
        yield f"  {printable(row.name):<{name_width}}  {bar}  {printable(row.caption)}"
    for note in move.notes:
        yield f"  {paint(printable(note), 'note')}"


def _bar(row: Row, scale: int, columns: int) -> str:
    filled: set[int] = set()
    for start, end in row.bars:
        # A notify on the very last frame has no column of its own.
        first = columns - 1 if start == columns * scale else int(start / scale)
        filled.update(range(first, max(math.ceil(end / scale), first + 1)))
    return "".join(_MARKS[row.role] if each in filled else "." for each in range(columns))
