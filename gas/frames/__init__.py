"""Frame data: what each action of a moveset does and when, measured by playing it."""

from gas.frames.data import FrameData, Link, Move, Span
from gas.frames.measuring import frame_data
from gas.frames.svg import as_svg
from gas.frames.text import as_text

__all__ = ["frame_data", "as_text", "as_svg", "FrameData", "Move", "Span", "Link"]
