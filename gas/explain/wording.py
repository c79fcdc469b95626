"""How values are written in explanations."""

from __future__ import annotations

import math
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from gas.engine.actors.actor import Actor
from gas.engine.effects.references import EffectRef
from gas.engine.tooling import kind_of
from gas.errors import GasError, printable, printable_lines, shown

_ACTOR = re.compile(r"<([^<>]+) #(\d+)>")  # its repr


def number(value: float) -> str:
    """Enough digits to check by hand, without the noise of binary fractions."""
    return f"{value + 0.0:.10g}" if abs(value) >= 10_000 else f"{value + 0.0:.6g}"


def signed(value: float) -> str:
    return number(value) if value < 0 else f"+{number(value)}"


class Wording:
    """Writes values. `names` gives actors, by id, the names that a reader knows them by."""

    def __init__(self, names: Mapping[int, str] | None = None, fps: float | None = None) -> None:
        if fps is not None and not (isinstance(fps, int | float) and 0 < fps < math.inf):
            raise GasError(f"fps must be a number above 0, not {shown(fps)}")
        if names and not (isinstance(names, Mapping) and all(type(key) is int for key in names)):
            raise GasError(f"expected a dict of names by actor id, got {shown(names)}")
        self._names, self._fps = names or {}, fps

    def __call__(self, value: object) -> str:
        if type(value) is float:
            return number(value)
        if isinstance(value, Actor):
            return self._actor(kind_of(value).name, value.id)
        if isinstance(value, EffectRef):
            effect = value.find()
            return f"{effect.rule.name if effect else 'an ended effect'} on {self(value.actor)}"
        if value is None:
            return "none"
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, int | float):
            return number(value)
        if isinstance(value, Mapping):
            return ", ".join(f"{name} = {self(item)}" for name, item in value.items())
        if isinstance(value, Iterable) and not isinstance(value, str):
            return f"[{', '.join(map(self, value))}]"
        return str(value)

    def _actor(self, kind: str, actor_id: int) -> str:
        return self._names.get(actor_id) or f"{kind}#{actor_id}"

    def times(self, seconds: Iterable[float]) -> list[str]:
        """A column of times: in frames if there is an `fps`."""
        fps = self._fps
        cells = [f"{number(round(each * fps, 2))}f" if fps else f"{each:.3f}s" for each in seconds]
        width = max(map(len, cells), default=0)
        return [cell.rjust(width) for cell in cells]

    def reasons(self, reasons: Iterable[object]) -> str:
        text = "; ".join(map(str, reasons))
        return _ACTOR.sub(lambda match: self._actor(match[1], int(match[2])), text)

    def edits(self, before: Mapping[str, object], after: Mapping[str, object]) -> str:
        """The fields that differ, as `amount 50 -> 30`."""
        return ", ".join(
            f"{name} {self(before.get(name))} -> {self(value)}"
            for name, value in after.items()
            if before.get(name) != value
        )


def columns(
    rows: Sequence[Sequence[str]], indent: str = "", right: Container[int] = ()
) -> list[str]:
    """Lines with each cell padded to its column. The columns in `right` are set to the right."""
    if not "".join(chain(*rows)).isprintable():
        rows = [[*map(printable, row)] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    forms = (f"{{:{'>' if n in right else '<'}{width}}}" for n, width in enumerate(widths))
    form = "  ".join(forms)
    return [indent + form.format(*row).rstrip() for row in rows]


def condition_text(written: object) -> str:
    """A condition as its author wrote it."""
    return ", ".join(map(str, written)) if isinstance(written, tuple) else Wording()(written)


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


class Explanation:
    """Plain data about one moment, which prints as text."""

    __slots__ = ()

    def lines(self, say: Wording) -> Iterator[str]:
        raise NotImplementedError

    def text(self, names: Mapping[int, str] | None = None, fps: float | None = None) -> str:
        """As `str`, with actors renamed by id and, given `fps`, moments as frames."""
        return printable_lines(self.lines(Wording(names, fps)))

    def __repr__(self) -> str:
        return self.text()
