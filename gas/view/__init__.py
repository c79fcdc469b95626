"""See a fight in the browser: a timeline of each actor, and `explain` for whatever is clicked."""

from gas.view.live import Viewer, attach

__all__ = ["attach", "Viewer"]
