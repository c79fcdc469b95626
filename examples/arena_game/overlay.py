"""The action buffer laid bare: the playhead over the windows, and each press with its TTL."""

from collections import deque

import pygame
from pygame import Rect, Surface

import gas

from .paint import BLUE, GOLD, GREEN, GREY, PANEL, RED, SIZE, WHITE, bar, write

COLOURS = {"hit": RED, "combo": GREEN, "counter": GREEN, "cancel": GOLD}
TRACK_LEFT, TRACK_WIDTH, ROW = 200, 300, 18
BUFFER_LEFT, OUTCOMES_LEFT = 524, 690
LINES = 5
WHY = {
    "accepts": "too early",
    "window": "window shut",
    "route": "busy",
    "route_if": "no contact",
    "interrupted_by": "reeling",
}


class Overlay:
    def __init__(self, fighter: gas.AbilitySystemComponent) -> None:
        self.visible = True
        self.hint = "WASD move    Tab overlay    T slow motion    P pause    R restart"
        self.outcomes: deque[str] = deque(maxlen=LINES)
        self._fighter = fighter
        self._last = None  # The last montage stays up, dimmed, to be read at leisure.
        fighter.on_command(self._command)

    def _command(self, change: gas.CommandChange) -> None:
        if change.kind == "started":
            self.outcomes.appendleft(f"{_short(change.command)}: started {change.ability}")
        elif change.outcome:
            why = "".join(f", {WHY.get(reason, reason.kind)}" for reason in change.reasons[:1])
            self.outcomes.appendleft(f"{_short(change.command)}: {change.kind}{why}")

    def draw(self, screen: Surface, top: int) -> None:
        if not self.visible:
            return
        self._draw_montage(screen, top)
        self._draw_buffer(screen, top)
        for index, text in enumerate(self.outcomes):
            colour = GREY if index else WHITE
            write(screen, text, colour, 18, topleft=(OUTCOMES_LEFT, top + index * ROW))
        write(screen, self.hint, GREY, 17, midbottom=(SIZE[0] / 2, SIZE[1] - 4))

    def _draw_montage(self, screen: Surface, top: int) -> None:
        playhead = self._fighter.buffer.playhead
        write(screen, self._fighter.buffer.action or "idle", WHITE, 22, topleft=(24, top))
        self._last = shown = playhead or self._last
        if not shown:
            return
        scale, windows = (
            TRACK_WIDTH / shown.length,
            [each for each in shown.windows if each.frames][:LINES],
        )
        for index, window in enumerate(windows):
            y = top + index * ROW
            is_open = bool(playhead) and window.open
            colour = COLOURS.get(window.name, BLUE)
            write(screen, window.name, WHITE if is_open else GREY, 18, topright=(TRACK_LEFT - 8, y))
            bar(screen, Rect(TRACK_LEFT, y, TRACK_WIDTH, 12), 1, PANEL)
            opens, closes = window.frames
            span = Rect(TRACK_LEFT + opens * scale, y, (closes - opens) * scale, 12)
            bar(screen, span, 1, colour if is_open else colour.lerp(PANEL, 0.6))
        if playhead:
            x = TRACK_LEFT + playhead.frame * scale
            pygame.draw.line(screen, WHITE, (x, top - 3), (x, top + len(windows) * ROW - 3), 2)
            write(screen, f"frame {int(playhead.frame)}", GREY, 18, topleft=(24, top + 22))

    def _draw_buffer(self, screen: Surface, top: int) -> None:
        presses = self._fighter.buffer.commands
        if not presses:
            write(screen, "buffer empty", GREY, 18, topleft=(BUFFER_LEFT, top))
        for index, press in enumerate(presses[:LINES]):
            y = top + index * ROW
            write(screen, _short(press.command), WHITE, 18, topleft=(BUFFER_LEFT, y))
            rect = Rect(BUFFER_LEFT + 56, y, 90, 12)
            bar(screen, rect, 1, PANEL)
            bar(screen, rect, press.ttl and press.remaining / press.ttl, GOLD)


def _short(command: str) -> str:
    return command.removeprefix("Command.")
