"""Record a fight, and play it back with no game attached."""

from gas.replay.playback import Divergence
from gas.replay.player import Replay
from gas.replay.recorder import Recording, record

__all__ = ["record", "Recording", "Replay", "Divergence"]
