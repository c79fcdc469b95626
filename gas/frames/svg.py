"""Frame data as a picture: each moveset's combo graph, then its timelines."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree import ElementTree

from gas.errors import printable
from gas.frames.data import FrameData, Move
from gas.frames.rows import figures, heading, rows
from gas.frames.tree import Branch, combo_trees

_COLOURS = {"active": "#d64541", "route": "#2e9e5b", "window": "#5b8fc9", "notify": "#c78a00"}
_INK, _FAINT, _TRACK = "#1d2230", "#667085", "#eceff4"
_LETTER = 7.3  # the width of a monospaced letter at the font's size
_MARGIN, _ROW, _GRAPH_ROW, _TRACK_WIDTH = 20, 18, 36, 480


class _Canvas:
    """Filled from the top down. It grows to fit what is drawn."""

    def __init__(self) -> None:
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
        self.add("rect", width="100%", height="100%", fill="white")
        self.right, self.y = 0.0, float(_MARGIN)

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self.root, tag, written)

    def text(self, x: float, y: float, text: str, fill: str = _INK, bold: bool = False) -> None:
        weight = "bold" if bold else "normal"
        self.add("text", x=x, y=y + 4, fill=fill, font_weight=weight).text = printable(text)
        self.right = max(self.right, x + _width(text))

    def finish(self) -> str:
        size = f"{self.right + 2 * _MARGIN:.0f}", f"{self.y:.0f}"
        self.root.attrib |= {"width": size[0], "height": size[1]}
        self.root.attrib |= {"viewBox": f"0 0 {' '.join(size)}"}
        self.root.attrib |= {"font-family": "monospace", "font-size": "12"}
        ElementTree.indent(self.root)
        return ElementTree.tostring(self.root, encoding="unicode") + "\n"


def _width(text: str) -> float:
    return len(printable(text)) * _LETTER


def as_svg(*movesets: FrameData) -> str:
    """One SVG document that shows them all."""
    canvas = _Canvas()
    for data in movesets:
        canvas.text(_MARGIN, canvas.y, heading(data), bold=True)
        canvas.y += _GRAPH_ROW
        for tree in combo_trees(data):
            _draw_branch(canvas, tree, _MARGIN)
        moves = data.moves.values()
        names = (*data.moves, *(row.name for move in moves for row in rows(move)))
        left = 2 * _MARGIN + max(map(_width, names), default=0)
        longest = max((move.total or 0 for move in moves), default=0) or data.fps
        for move in moves:
            _draw_timeline(canvas, data, move, left, _TRACK_WIDTH / longest)
        canvas.y += _MARGIN
    return canvas.finish()


def _draw_branch(canvas: _Canvas, branch: Branch, x: float) -> None:
    """Its box, and to the right of that its children, one below another."""
    y, width = canvas.y, _width(branch.name) + 16
    look = {"fill": "white", "stroke_dasharray": "4 3"} if branch.repeated else {"fill": _TRACK}
    canvas.add("rect", x=x, y=y - 11, width=width, height=22, rx=6, stroke=_FAINT, **look)
    canvas.text(x + 8, y, branch.name, _FAINT if branch.repeated else _INK)
    if not branch.children:
        canvas.y += _GRAPH_ROW
        return
    labels = [_edge_label(child) for child in branch.children]
    start, colour = x + width, _COLOURS["route"]
    end = start + 40 + max(_width(line) for label in labels for line in label)
    for child, (command, when) in zip(branch.children, labels, strict=True):
        row = canvas.y
        path = f"M{start:.1f} {y:g}h12V{row:g}H{end:.1f}m-7 -4l7 4l-7 4"
        canvas.add("path", d=path, fill="none", stroke=colour)
        canvas.text(start + 20, row - 9, command)
        canvas.text(start + 20, row + 8, when, _FAINT)
        _draw_branch(canvas, child, end)


def _edge_label(branch: Branch) -> tuple[str, str]:
    link = branch.link
    assert link
    when = (link.window and f"in {link.window}", link.beside and "beside")
    return link.label, ", ".join(each for each in when if each)


def _draw_timeline(canvas: _Canvas, data: FrameData, move: Move, left: float, scale: float) -> None:
    canvas.y += 8
    canvas.text(_MARGIN, canvas.y, move.name, bold=True)
    canvas.text(left, canvas.y, ", ".join(_summary(data, move)), _FAINT)
    track = min(move.extent * scale, _TRACK_WIDTH)
    for row in rows(move):
        canvas.y += _ROW
        y = canvas.y
        canvas.text(_MARGIN + 10, y, row.name)
        canvas.add("rect", x=left, y=y - 6, width=track, height=12, fill=_TRACK)
        for start, end in row.bars:
            if start * scale <= track:
                width = max(min(end * scale, track) - start * scale, 2)
                x, colour = left + start * scale, _COLOURS[row.role]
                canvas.add("rect", x=x, y=y - 6, width=width, height=12, fill=colour)
        canvas.text(left + track + 10, y, row.caption)
    for note in move.notes:
        canvas.y += _ROW
        canvas.text(_MARGIN + 10, canvas.y, note, _FAINT)
    canvas.y += _ROW


def _summary(data: FrameData, move: Move) -> Iterator[str]:
    return (f"{name} {value}" for name, value in figures(data, move).items() if value != "-")
