"""What was measured. Every number is in frames from the start of its move."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from gas.errors import GasError, unknown


@frozen
class Link:
    """A route, as seen from the move that it leaves."""

    command: str
    to: str
    window: str | None = None
    condition: str | None = None
    beside: bool = False

    @property
    def label(self) -> str:
        """The command, with the route's condition if it has one."""
        command = self.command.removeprefix("Command.")
        return f"{command} if {self.condition}" if self.condition else command

    def __str__(self) -> str:
        return f"{self.label} {'+' if self.beside else '->'} {self.to}"


@frozen
class Span:
    """One opening of a window, [open, close). `close` is None if it never closed."""

    name: str
    open: float
    close: float | None
    active: bool = False


@frozen(kw_only=True)
class Move:
    """An ability, or one that a route enters at a section: `combo:Second`."""

    name: str
    total: float | None = None
    """None if it did not end by itself."""
    windows: tuple[Span, ...] = ()
    notifies: tuple[tuple[str, float], ...] = ()
    links: tuple[Link, ...] = ()
    on_hit: int | None = None
    """The frame on which the defender is free, less the attacker's. None if it holds no one."""
    on_block: int | None = None
    notes: tuple[str, ...] = ()

    @property
    def startup(self) -> float | None:
        """The first active frame, counting from 1."""
        return min((each.open + 1 for each in self.windows if each.active), default=None)

    @property
    def active(self) -> float | None:
        """From the first active frame to the last, gaps included."""
        closes = [each.close for each in self.windows if each.active]
        goes_on = None in closes or (self.total is None and len(closes) > 1)
        if self.startup is None or goes_on:
            return None
        return round(max(each or 0 for each in closes) - self.startup + 1, 2)

    @property
    def recovery(self) -> float | None:
        """From the end of the last active window to the end of the move."""
        if self.total is None or self.startup is None or self.active is None:
            return None
        return round(self.total - self.active - self.startup + 1, 2)

    @property
    def extent(self) -> float:
        """How many frames a drawing of it needs."""
        edges = [edge or 0 for each in self.windows for edge in (each.open + 1, each.close)]
        return self.total or max([1, *edges, *(frame + 1 for _, frame in self.notifies)])


@frozen(kw_only=True)
class FrameData:
    """One moveset. Index it by a move's name."""

    moveset: str
    actor: str
    defender: str
    guard: str | None
    fps: float
    moves: Mapping[str, Move]
    from_idle: tuple[Link, ...]
    from_any: tuple[Link, ...]
    """The routes that name no action. They are also among the `links` of each move they leave."""

    def __getitem__(self, name: str) -> Move:
        if name not in self.moves:
            raise GasError(unknown("move", name, self.moves))
        return self.moves[name]
