"""What a world is doing. Operations run in every phase."""

from __future__ import annotations

from enum import Enum, auto
from typing import Final


class Phase(Enum):
    READY = auto()
    """The game has control, or one of its calls is running."""
    FOLLOWING_UP = auto()
    """A call has settled. Listeners are being told, and timers that it made due are firing."""
    ADVANCING = auto()
    """Time is passing, on the world's clock or on one that the game advances by hand."""


READY: Final = Phase.READY
FOLLOWING_UP: Final = Phase.FOLLOWING_UP
ADVANCING: Final = Phase.ADVANCING
