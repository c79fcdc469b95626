"""A bad network between two peers in one process. Like UDP, it loses and reorders packets."""

import random

from .bout import FRAME
from .peer import Packet, Peer


class Line:
    """`latency` is the round trip in seconds, and each packet takes up to `jitter` more.

    `loss` is the share of packets that never arrive.
    """

    def __init__(
        self, peers: list[Peer], latency: float, jitter: float, loss: float, seed: int | None = None
    ) -> None:
        self._peers, self._random = peers, random.Random(seed)
        self.latency, self.jitter, self.loss = latency, jitter, loss
        self._now = 0.0
        self._travelling: list[tuple[float, Peer, Packet]] = []

    def tick(self) -> None:
        """One frame: take a packet from each peer, and deliver those that are due."""
        for sender, receiver in (self._peers, self._peers[::-1]):
            if self._random.random() >= self.loss:
                due = self._now + self.latency / 2 + self._random.uniform(0, self.jitter)
                self._travelling.append((due, receiver, sender.packet()))
        self._now += FRAME
        for due, receiver, packet in self._travelling:
            if due <= self._now:
                receiver.receive(packet)
        self._travelling = [each for each in self._travelling if each[0] > self._now]
