"""Running clients' requests and messages on the server's world, each at its own instant."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Callable
from heapq import heapify, heappop, heappush
from typing import Final, NamedTuple

from gas import limits
from gas.api import World
from gas.engine.core.results import Reason
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import kernel_of
from gas.errors import GasError
from gas.net import protocol, requests
from gas.net.hooks import Hooks
from gas.net.protocol import Message
from gas.net.requests import Order, Result, refused
from gas.net.serving.players import Players
from gas.net.serving.session import Session

logger = logging.getLogger("gas.net")

_LETTING_GO: Final = {"activate": "release", "press": "let_go"}
_REWIND: Final = round(limits.NET_REWIND * SECOND)


class _Queued(NamedTuple):
    at: int
    arrival: int
    session: Session
    message: Message
    timely: bool


class Referee:
    def __init__(
        self, world: World, players: Players, allow: Callable[[str, Order], object] | None
    ) -> None:
        self.time_scale = 1.0
        self.message_listeners: Hooks[str, object] = Hooks()
        self._world, self._players, self._allow = world, players, allow
        self._kernel = kernel_of(world)
        self._queue: list[_Queued] = []
        self._arrivals = itertools.count()

    def _latest_time(self) -> int:
        """Nothing waits for longer than `NET_SKEW` of real time, so in a pause nothing waits."""
        return self._kernel.now + round(protocol.SKEW * self.time_scale)

    def set_time_scale(self, scale: float) -> None:
        self.time_scale = scale
        latest = self._latest_time()
        self._queue[:] = [each._replace(at=min(each.at, latest)) for each in self._queue]
        heapify(self._queue)

    def queue(self, session: Session, message: Message) -> None:
        session.asked += message["kind"] != "message"
        if session.asked - session.reached > limits.NET_PENDING:
            return session.connection.close("too many requests at once")
        now = self._kernel.now
        timely = abs(message["at"] - now) <= protocol.SKEW * max(self.time_scale, 1)
        # It runs when it says, but never in the past or before one that was sent earlier.
        at = max(message["at"] if timely else 0, now, session.last_at)
        session.last_at = at = min(at, self._latest_time())
        heappush(self._queue, _Queued(at, next(self._arrivals), session, message, timely))

    def play(self, real_step: int) -> None:
        """Let time pass, and run what falls due."""
        end = self._kernel.now + round(real_step * self.time_scale)
        while self._queue and self._queue[0].at <= end:
            queued = heappop(self._queue)
            self._advance(queued.at)
            if queued.session.connection.reason is None:
                self._reach(queued.session, queued.message, queued.timely)
        self._advance(end)

    def _advance(self, time: int) -> None:
        try:
            self._world.advance_to(max(time, self._kernel.now) / SECOND)
        except GasError as error:  # A client's params can cause one, and the world is still whole.
            logger.error("%s", error)

    def _reach(self, session: Session, message: Message, timely: bool) -> None:
        session.lag = min(max(self._kernel.now - message["saw"], 0), _REWIND)
        kind = message["kind"]
        if kind == "message":
            return self.message_listeners.call_safely(session.player, message["data"])
        # Letting go is never too late, or a stall would leave a button held for ever.
        if timely or kind in _LETTING_GO.values():
            result = self._run(session.player, message)
        else:
            result = refused(Reason("timing", "it reached the server too early or too late"))
        session.reached += 1
        session.results[session.reached] = result
        name = message["name"]
        if kind in ("press", "let_go"):
            name = self._world.content.tags.find(name)
        if kind not in _LETTING_GO:
            session.held.pop((kind, message["actor"], name), None)
        elif result.outcome != "refused":
            session.held[_LETTING_GO[kind], message["actor"], name] = None

    def let_go_for(self, session: Session) -> None:
        """Release the buttons that a player who has left was holding."""
        for kind, actor_id, name in session.held:
            self._run(session.player, {"kind": kind, "actor": actor_id, "name": name})

    def _run(self, player: str, message: Message) -> Result:
        order = requests.read_order(self._world, message)
        if order is None or not self._players.sees_all(player, order.actors):
            return refused(requests.NO_TARGET)
        if self._players.owner_of(order.actor) != player:
            return refused(requests.NOT_OWNER)
        try:
            if why := requests.forbidden(self._world, order):
                return why
            if self._allow and not self._allow(player, order):
                return refused(Reason("forbidden", "the server does not allow it"))
            return requests.carry_out(order)
        except Exception as error:
            # The game's own code may fail on a client's values too. The text could show secrets.
            level = logging.DEBUG if isinstance(error, GasError) else logging.ERROR
            logger.log(level, "a request from %s failed", player, exc_info=True)
            return refused(Reason("invalid", "the server could not run it"))
