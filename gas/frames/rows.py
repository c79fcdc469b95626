"""What the terminal and the SVG both show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from gas.frames.data import FrameData, Link, Move

Role = Literal["active", "route", "window", "notify"]


@frozen
class Row:
    """One line of a move's timeline: every opening of one window, or every firing of a notify."""

    name: str
    role: Role
    bars: tuple[tuple[float, float], ...]
    caption: str


def heading(data: FrameData) -> str:
    return f"{data.moveset}: {data.actor} against {data.defender}, at {data.fps:g} frames a second"


def figures(data: FrameData, move: Move) -> dict[str, str]:
    """The columns of the table. What a move does not have is a dash."""
    lengths = {
        "startup": move.startup,
        "active": move.active,
        "recovery": move.recovery,
        "total": move.total,
    }
    advantages = {"on hit": move.on_hit} | ({"on block": move.on_block} if data.guard else {})
    return {
        name: "-" if value is None else format(value, "+d" if name in advantages else "g")
        for name, value in (lengths | advantages).items()
    }


def rows(move: Move) -> Iterator[Row]:
    names = [*(each.name for each in move.windows), *(each.window for each in move.links)]
    for name in filter(None, dict.fromkeys(names)):
        spans = [each for each in move.windows if each.name == name]
        links = [each for each in move.links if each.window == name]
        role: Role = "active" if any(s.active for s in spans) else "route" if links else "window"
        bars = tuple((s.open, move.extent if s.close is None else s.close) for s in spans)
        bounds = [f"[{s.open:g}, {'...' if s.close is None else f'{s.close:g}'})" for s in spans]
        yield Row(name, role, bars, _caption(bounds or ["not opened"], links))
    for name in dict.fromkeys(name for name, _ in move.notifies):
        frames = [frame for each, frame in move.notifies if each == name]
        bars = tuple((frame, frame) for frame in frames)
        yield Row(name, "notify", bars, _caption([f"{frame:g}" for frame in frames], []))
    if links := [each for each in move.links if each.window is None]:
        yield Row("any time", "route", ((0, move.extent),), _caption([], links))


def _caption(bounds: list[str], links: list[Link]) -> str:
    when = " ".join(bounds if len(bounds) <= 4 else [*bounds[:3], "..."])
    return "  ".join(filter(None, (when, "; ".join(map(str, links)))))
