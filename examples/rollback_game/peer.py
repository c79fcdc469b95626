"""One player's machine. It plays on with a guess of the other's pad, and rolls back when wrong."""

from typing import NamedTuple

import gas

from .bout import Pad, new_bout, play_frame

INPUT_DELAY = 2  # frames before a local press counts. Each is one less to roll back.
MOST_GUESSED = 12  # frames. Past that, the game waits for the other player.
CHECK_EVERY = 30  # frames between checksums


class Packet(NamedTuple):
    """It repeats all that is unacknowledged, so a lost packet needs no resending."""

    first: int  # the frame of `pads[0]`
    pads: tuple[Pad, ...]
    received: int  # how many of the other's pads the sender has
    check: tuple[int, str]  # a frame that rests on no guess, and the checksum at its start


class Peer:
    """`side` is 0 or 1. `desync` is the first checked frame at which the two worlds differed."""

    def __init__(self, content: gas.Content, side: int) -> None:
        self.world, self.side = new_bout(content), side
        self.frame = self.rollbacks = 0
        self.desync: int | None = None
        self.local = [Pad.NOTHING] * INPUT_DELAY  # by frame
        self._remote: list[Pad] = []
        self._acknowledged = 0
        self._guesses: dict[int, tuple[Pad, gas.Snapshot]] = {}  # by frame, with the world before
        self._checksums = {0: self.world.checksum()}

    @property
    def confirmed(self) -> int:
        """How many frames have been played with both players' true pads."""
        return min(self.frame, len(self._remote))

    def advance(self, pad: Pad) -> bool:
        """Play the next frame. It is False if this peer is too far ahead, and must wait."""
        if self.frame - self.confirmed >= MOST_GUESSED:
            return False
        self.local.append(pad)
        self._play(self.frame)
        self.frame += 1
        return True

    def packet(self) -> Packet:
        """What to send, on every frame, even while waiting."""
        first, checked = self._acknowledged, self.confirmed - self.confirmed % CHECK_EVERY
        check = checked, self._checksums[checked]
        return Packet(first, tuple(self.local[first:]), len(self._remote), check)

    def receive(self, packet: Packet) -> None:
        self._acknowledged = max(self._acknowledged, packet.received)
        known = len(self._remote)
        self._remote += packet.pads[known - packet.first :]
        settled = {frame: self._guesses.pop(frame) for frame in range(known, self.confirmed)}
        for frame, (guess, before) in settled.items():
            if guess != self._remote[frame]:
                self._roll_back(frame, before)
                break
        frame, checksum = packet.check
        if self.desync is None and frame <= self.confirmed and checksum != self._checksums[frame]:
            self.desync = frame

    def _roll_back(self, wrong: int, before: gas.Snapshot) -> None:
        self.rollbacks += 1
        with self.world.resimulate(before):
            for frame in range(wrong, self.frame):
                self._play(frame)

    def _play(self, frame: int) -> None:
        if frame >= len(self._remote):
            self._guesses[frame] = self._remote_pad(frame), self.world.snapshot()
        play_frame(self.world, self._pads(max(frame - 1, 0)), self._pads(frame))
        if (frame + 1) % CHECK_EVERY == 0:
            self._checksums[frame + 1] = self.world.checksum()

    def _remote_pad(self, frame: int) -> Pad:
        """The guess is that the other player still holds what they last held."""
        return self._remote[min(frame, len(self._remote) - 1)] if self._remote else Pad.NOTHING

    def _pads(self, frame: int) -> tuple[Pad, Pad]:
        mine, theirs = self.local[frame], self._remote_pad(frame)
        return (theirs, mine) if self.side else (mine, theirs)
