"""A player's end of a game: it predicts its own requests, and follows the server."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from gas import limits, state
from gas.api import AbilitySystemComponent, World
from gas.api.checks import check_hooks
from gas.api.emitting import Params
from gas.api.world import Host
from gas.engine.core.results import Reason
from gas.engine.core.values import game_value, member, time_step
from gas.engine.listeners.dispatcher import Subscription
from gas.engine.time.flicks import SECOND
from gas.errors import GasError, printable, shown
from gas.loading import Content
from gas.net import protocol, requests
from gas.net.mirror import BadUpdate, MakeBody, Mirror
from gas.net.pacing import Pacer
from gas.net.protocol import Message
from gas.net.requests import Request
from gas.state.shapes import check

Actor = AbilitySystemComponent

_OFFLINE = Reason("offline", "the client is not in touch with the server")
_TOO_MANY = Reason("rate", "too many requests")


class Client:
    """Keeps `world` in step with a server's. Read and listen to it, but act through the client.

    `host` answers the content's host functions for prediction. `token` tells the server who this
    is; by default it is random. `make_body(actor)` gives the `body` of each actor that appears.
    `player` is the name that the server gave. `reason` says why the last connection ended.
    """

    def __init__(
        self,
        content: Content,
        host: Host | None = None,
        *,
        token: str | None = None,
        make_body: MakeBody | None = None,
    ) -> None:
        if not isinstance(token, str | None) or len(token or "") > limits.NET_TEXT:
            raise GasError(f"a token must be text of at most {limits.NET_TEXT:,} characters")
        check_hooks(make_body=make_body)
        self._mirror = Mirror(content, host, make_body)
        self._token = secrets.token_urlsafe() if token is None else token
        self.player: str | None = None
        self.reason: str | None = "not yet connected"
        self.wake: Callable[[], object] = lambda: None
        self._listeners: list[Subscription] = []
        self._rejected: deque[Request] = deque()
        self._reset()

    def _reset(self) -> None:
        self.session = object()
        self._pacer = Pacer()
        self._allowance = protocol.Allowance(limits.NET_RATE, limits.NET_RATE)
        self._outbox: list[Message] = []
        self._pending: dict[int, Message] = {}  # by number, until the server has reached them
        self._unanswered: dict[int, Request] = {}
        self._asked = self._silent = 0
        self._welcomed = self._playing = False

    @property
    def world(self) -> World:
        """The predicted world. It is the same object for the life of the client."""
        return self._mirror.world

    @property
    def connected(self) -> bool:
        """Whether `world` has been filled and the connection is still open."""
        return self._playing

    @property
    def actors(self) -> tuple[Actor, ...]:
        """The actors that this player owns."""
        return tuple(self.world[each] for each in sorted(self._mirror.owned) if each in self.world)

    @property
    def lead(self) -> float:
        """Seconds from the server's last update to `world.now`."""
        return self.world.now - int(self._mirror.scalars["now"]) / SECOND

    def on_rejected(self, listener: Callable[[Request], object]) -> Subscription:
        """Hear of each request that looked possible and then failed, once it has been undone."""
        subscription = Subscription(listener, self._listeners.remove)
        self._listeners.append(subscription)
        return subscription

    # Requests

    def activate(
        self, actor: Actor, ability: str, target: Actor | None = None, params: Params = None
    ) -> Request:
        """Start an ability at once, and ask the server to."""
        return self._ask("activate", actor, ability, **self._aim(target, params))

    def release(self, actor: Actor, ability: str) -> Request:
        """The input that started this ability has been let go."""
        return self._ask("release", actor, ability)

    def give_target(self, actor: Actor, ability: str, *targets: Actor) -> Request:
        """Answer an ability that waits for a target."""
        ids = [member(self.world._kernel, each, "the target").id for each in targets]
        return self._ask("give_target", actor, ability, targets=ids)

    def press(
        self, actor: Actor, command: str, target: Actor | None = None, params: Params = None
    ) -> Request:
        """Press a command into the actor's action buffer."""
        return self._ask("press", actor, command, **self._aim(target, params))

    def let_go(
        self, actor: Actor, command: str, target: Actor | None = None, params: Params = None
    ) -> Request:
        """Release a command. A `target` or `params` replace those of its press."""
        return self._ask("let_go", actor, command, **self._aim(target, params))

    def _aim(self, target: Actor | None, params: Params) -> dict[str, Any]:
        if not isinstance(params, Mapping | None):
            raise GasError(f"params must be a dict, not {shown(params)}")
        kernel = self.world._kernel
        given = {
            name: game_value(kernel, each, shown(name)) for name, each in (params or {}).items()
        }
        target_id = None if target is None else member(kernel, target, "the target").id
        return {"target": target_id, "params": state.Encoder().values(given)}

    def _ask(self, kind: str, actor: Actor, name: str, **more: Any) -> Request:
        kernel = self.world._kernel
        if kernel.busy:
            raise GasError("a host function or task may not make a request")
        member(kernel, actor, "who acts")
        name = str(name) if isinstance(name, str) else name
        message = {"kind": kind, "at": kernel.now, "actor": actor.id, "name": name, **more}
        check(protocol.FROM_CLIENT, message, "the request")
        request, order = Request(kind, actor, name), requests.read_order(self.world, message)
        obstacle = self._obstacle(message)
        if obstacle or not order:
            request.outcome, request.reasons = "refused", (obstacle or requests.NO_TARGET,)
            return request
        # Listeners may make requests of their own, which must come after this one.
        with self._mirror.holding_listeners():
            result = requests.carry_out(self.world, order)
            request.reasons = (
                tuple(result.reasons) if result.outcome not in (None, "started") else ()
            )
            # The server may know better than a refusal here, so it is asked if there is room.
            if request.reasons and self._allowance.left < self._allowance.most / 2:
                request.outcome = "refused"
            else:
                self._allowance.take()
                self._asked += 1
                self._pending[self._asked], self._unanswered[self._asked] = message, request
                self._send(message)
        return request

    def _obstacle(self, message: Message) -> Reason | None:
        if not self._playing:
            return _OFFLINE
        if message["actor"] not in self._mirror.owned:
            return requests.NOT_OWNER
        # The last of the room is for letting go, so that no button is left held.
        kept = limits.NET_RATE // 10 if message["kind"] in ("activate", "press") else 0
        if min(self._allowance.left, limits.NET_PENDING - len(self._pending)) < 1 + kept:
            return _TOO_MANY
        return None

    # For transports

    def open(self) -> object:
        """Begin a connection, the first or another. Returns what `session` is until it ends."""
        self.close("the client has connected again")
        self._reset()
        self.reason = None
        content = state.fingerprint(self.world.content)
        hello = {"version": protocol.VERSION, "content": content, "token": self._token, "sent": 0}
        self._send({"kind": "hello", **hello})
        return self.session

    def close(self, reason: str = "the connection was closed") -> None:
        """End the connection. Unanswered requests are `lost`, and `world` stands still."""
        if self.reason is None:
            if self._playing:
                self._mirror.doubt()
            for number in list(self._unanswered):
                self._settle(number, "lost", (Reason("offline", reason),))
            self._reset()
            self.reason = reason
            self.wake()

    def outgoing(self) -> list[Message]:
        """Take the messages to send, oldest first."""
        messages, self._outbox = self._outbox, []
        return messages

    def _send(self, message: Message) -> None:
        self._outbox.append(message)
        self.wake()

    def receive(self, message: Any) -> None:
        """Take a message from the server. It shows in `world` at the next `tick`."""
        if self.reason is not None:
            return
        self._silent = 0
        try:
            check(protocol.FROM_SERVER, message, "a message from the server")
            if message["kind"] == "bye":
                self.close(printable(message["reason"]))
            else:
                self._take(message)
        except (GasError, LookupError, TypeError) as error:
            self.close(f"the server sent a bad message: {error}")

    def _take(self, update: Message) -> None:
        if not self._welcomed:
            self.player, _ = update["player"], update["pong"]
            self._welcomed = True
        self._mirror.take(update)
        if "pong" in update:
            self._pacer.note(*update["pong"])
        if reached := update.get("reached"):
            self._pending = {n: each for n, each in self._pending.items() if n > reached}
        for number, outcome, reasons in update.get("answers", ()):
            self._settle(number, outcome, tuple(Reason(*each) for each in reasons))

    def _settle(self, number: int, outcome: str, reasons: tuple[Reason, ...]) -> None:
        request = self._unanswered.pop(number)
        looked_possible = bool(request)
        request.outcome, request.reasons = outcome, reasons
        if looked_possible and not request:
            self._rejected.append(request)

    # Time

    def tick(self, seconds: float) -> None:
        """Apply what the server has sent, then play on. Call it in place of the world's `tick`."""
        step = time_step(seconds)
        self.world._kernel.require_rest("tick")
        self._pacer.clock += step
        self._allowance.refill(step)
        self._silent += protocol.waited(step)
        if self._silent > protocol.TIMEOUT:
            self.close("the server has gone silent")
        if self._pacer.ping_is_due():
            self._send({"kind": "ping", "sent": self._pacer.clock})
        try:
            self._play(step)
        except BadUpdate as error:
            self.close(f"the server sent a bad message: {error}")
        while self._rejected:
            request = self._rejected.popleft()
            for listener in filter(None, [each.function() for each in self._listeners[:]]):
                listener(request)

    def _play(self, step: int) -> None:
        mirror, kernel = self._mirror, self.world._kernel
        if self._welcomed and not self._playing:
            self._playing, step = True, 0
            mirror.correct((), self._pacer.target)
        elif mirror.stale:
            mirror.correct(list(self._pending.values()), kernel.now)
        if self._playing:  # A listener may have closed it.
            mirror.advance(self._pacer.step_from(kernel.now, step))
