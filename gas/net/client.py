"""A player's end of a game: it predicts its own requests, and follows the server."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from gas import limits
from gas.api import AbilitySystemComponent, World
from gas.api.checks import check_hooks
from gas.api.emitting import Params
from gas.api.world import Host
from gas.engine.core.results import Reason
from gas.engine.core.values import number, time_step
from gas.engine.listeners.subscriptions import Subscription
from gas.engine.time.flicks import SECOND, to_flicks
from gas.engine.tooling import is_resimulating, kernel_of
from gas.errors import GasError, printable
from gas.loading import Content
from gas.net import protocol, requests
from gas.net.game_data import checked_copy
from gas.net.hooks import Hooks
from gas.net.predicting.inbox import BadUpdate
from gas.net.predicting.mirror import MakeBody, Mirror
from gas.net.predicting.pacing import Pacer
from gas.net.protocol import Allowance, Message
from gas.net.requests import Request
from gas.state.shapes import check

Actor = AbilitySystemComponent

_OFFLINE = Reason("offline", "the client is not in touch with the server")
_TOO_MANY = Reason("rate", "too many requests")


class Client:
    """Keeps `world` in step with a server's. Read and listen to it, but act through the client.

    `host` answers the content's host functions for prediction. `token` tells the server who this
    is; by default it is random. `make_body(actor)` gives the `body` of each actor that appears.
    `view_delay` is the seconds by which the game draws other actors behind the latest update.
    `player` is the name that the server gave. `reason` says why the last connection ended.
    """

    def __init__(
        self,
        content: Content,
        host: Host | None = None,
        *,
        token: str | None = None,
        make_body: MakeBody | None = None,
        view_delay: float = 0.0,
    ) -> None:
        if not isinstance(token, str | None) or len(token or "") > limits.NET_TEXT:
            raise GasError(f"a token must be text of at most {limits.NET_TEXT:,} characters")
        check_hooks(make_body=make_body)
        if number(view_delay, "view_delay") < 0:
            raise GasError("view_delay cannot be negative")
        self._mirror = Mirror(content, host, make_body)
        self._kernel = kernel_of(self._mirror.world)
        self._token = secrets.token_urlsafe() if token is None else token
        self.view_delay = view_delay
        self.player: str | None = None
        self.reason: str | None = "not yet connected"
        self.wake: Callable[[], object] = lambda: None
        self._on_rejected: Hooks[Request] = Hooks()
        self._on_message: Hooks[object] = Hooks()
        self._rejected: deque[Request] = deque()
        self._messages: deque[object] = deque()
        self._reset()

    def _reset(self) -> None:
        self.session = object()
        self._pacer = Pacer()
        self._allowance = Allowance(limits.NET_RATE, limits.NET_RATE)
        self._data_allowance = Allowance(limits.NET_DATA_RATE, limits.NET_DATA_RATE)
        self._outbox: list[Message] = []
        self._pending: dict[int, Message] = {}  # by number, until the server has reached them
        self._unanswered: dict[int, Request] = {}
        self._asked = self._silent = 0
        self._welcomed = self._playing = False
        self._scale_shown = 1.0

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
        return self._in_world(self._mirror.inbox.owned)

    @property
    def allies(self) -> tuple[Actor, ...]:
        """The actors in sight that belong to the other players of its team."""
        return self._in_world(self._mirror.inbox.allied)

    def _in_world(self, ids: frozenset[int]) -> tuple[Actor, ...]:
        return tuple(self.world[each] for each in sorted(ids) if each in self.world)

    @property
    def lead(self) -> float:
        """Seconds from the server's last update to `world.now`."""
        return self.world.now - self._mirror.inbox.now / SECOND

    @property
    def time_scale(self) -> float:
        """The server's `time_scale`. It is 0 while the match is paused."""
        return self._pacer.time_scale

    @property
    def view_time(self) -> float:
        """The moment that the player is looking at: the last update shown, less `view_delay`."""
        return self._saw() / SECOND

    def _saw(self) -> int:
        return max(self._mirror.confirmed - to_flicks(self.view_delay * self.time_scale), 0)

    def on_rejected(self, listener: Callable[[Request], object]) -> Subscription:
        """Hear of each request that looked possible and then failed, once it has been undone."""
        return self._on_rejected.add(listener)

    def _require_real(self, doing: str) -> None:
        self._kernel.require_real(doing)
        if is_resimulating(self._kernel):
            raise GasError(f"a client cannot {doing} inside `resimulate`; it rolls back by itself")

    # The game's own messages

    def send(self, data: object) -> bool:
        """Send plain data, in order with requests. It is False if offline or past the rate."""
        self._require_real("send a message")
        copy = checked_copy(data, limits.NET_DATA_BYTES)
        heard_lately = self._silent <= limits.NET_HORIZON * SECOND  # or a stall would be a flood
        sendable = self._playing and heard_lately and self._data_allowance.take()
        if sendable:
            self._send(
                {"kind": "message", "at": self._kernel.now, "saw": self._saw(), "data": copy}
            )
        return sendable

    def on_message(self, listener: Callable[[Any], object]) -> Subscription:
        """Call `listener(data)` with what the server sends, once the update with it is shown."""
        return self._on_message.add(listener)

    # Requests

    def activate(
        self, actor: Actor, ability: str, target: Actor | None = None, params: Params = None
    ) -> Request:
        """Start an ability at once, and ask the server to."""
        return self._ask("activate", actor, ability, [] if target is None else [target], params)

    def release(self, actor: Actor, ability: str) -> Request:
        """The input that started this ability has been let go."""
        return self._ask("release", actor, ability)

    def give_target(self, actor: Actor, ability: str, *targets: Actor) -> Request:
        """Answer an ability that waits for a target."""
        return self._ask("give_target", actor, ability, targets)

    def press(
        self, actor: Actor, command: str, target: Actor | None = None, params: Params = None
    ) -> Request:
        """Press a command into the actor's action buffer."""
        return self._ask("press", actor, command, [] if target is None else [target], params)

    def let_go(
        self, actor: Actor, command: str, target: Actor | None = None, params: Params = None
    ) -> Request:
        """Release a command. A `target` or `params` replace those of its press."""
        return self._ask("let_go", actor, command, [] if target is None else [target], params)

    def _ask(
        self,
        kind: requests.Kind,
        actor: Actor,
        name: str,
        targets: Sequence[Actor] = (),
        params: Params = None,
    ) -> Request:
        self._require_real("make a request")
        if self._kernel.busy:
            raise GasError("a host function or task may not make a request")
        message = requests.write_order(self.world, kind, actor, name, targets, params)
        message |= {"at": self._kernel.now, "saw": self._saw()}
        request = Request(kind, actor, message["name"])
        order = requests.read_order(self.world, message)
        obstacle = self._obstacle(message)
        if obstacle or not order:
            request.outcome, request.reasons = "refused", (obstacle or requests.NO_TARGET,)
            return request
        # The server has the same rules, so it would forbid it too.
        if why := requests.forbidden(self.world, order):
            request.outcome, request.reasons = why.outcome, why.reasons
            return request
        check(protocol.FROM_CLIENT, message, "the request")
        # Listeners may make requests of their own, which must come after this one.
        with self._mirror.presenter.holding():
            request.reasons = self._mirror.predict(order)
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
        if message["actor"] not in self._mirror.inbox.owned:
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
        hello = {"version": protocol.VERSION, "content": self.world.content.digest}
        self._send({"kind": "hello", **hello, "token": self._token, "sent": 0})
        return self.session

    def close(self, reason: str = "the connection was closed") -> None:
        """End the connection. Unanswered requests are `lost`, and `world` stands still."""
        if self.reason is None:
            if self._playing:
                self._mirror.inbox.doubt()
            for asked in list(self._unanswered):
                self._settle(asked, "lost", (Reason("offline", reason),))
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

    def receive(self, message: object) -> None:
        """Take a message from the server. It shows in `world` at the next `tick`."""
        if self.reason is not None:
            return
        self._silent = 0
        try:
            check(protocol.FROM_SERVER, message, "a message from the server")
            assert isinstance(message, dict)
            for data in message.get("messages", ()):
                self._messages.append(checked_copy(data, limits.NET_SERVER_DATA_BYTES))
            if message["kind"] == "bye":
                self.close(printable(message["reason"]))
            else:
                self._take(message)
        except (GasError, LookupError, TypeError) as error:
            self.close(printable(f"the server sent a bad message: {error}"))

    def _take(self, update: Message) -> None:
        if not self._welcomed:
            self.player, _, _ = update["player"], update["pong"], update["clock"]
            self._welcomed = True
        self._mirror.inbox.take(update)
        if "pong" in update:
            self._pacer.note_pong(*update["pong"])
        if "clock" in update:
            self._pacer.note_clock(*update["clock"])
        if reached := update.get("reached"):
            self._pending = {n: each for n, each in self._pending.items() if n > reached}
        for asked, outcome, reasons in update.get("answers", ()):
            self._settle(asked, outcome, tuple(requests.read_reason(*each) for each in reasons))

    def _settle(self, asked: int, outcome: str, reasons: tuple[Reason, ...]) -> None:
        request = self._unanswered.pop(asked)
        looked_possible = bool(request)
        request.outcome, request.reasons = outcome, reasons
        if looked_possible and not request:
            self._rejected.append(request)

    # Time

    def tick(self, seconds: float) -> None:
        """Apply what the server has sent, then play on. Call it in place of the world's `tick`."""
        step = time_step(seconds)
        self._kernel.require_rest("tick")
        self._require_real("tick")
        self._pacer.clock += step
        self._allowance.refill(step)
        self._data_allowance.refill(step)
        self._silent += protocol.waited(step)
        if self._silent > protocol.TIMEOUT:
            self.close("the server has gone silent")
        if self._pacer.ping_is_due():
            self._send({"kind": "ping", "sent": self._pacer.clock})
        try:
            self._play(step)
        except BadUpdate as error:
            self.close(printable(str(error)))
        while self._rejected:
            request = self._rejected.popleft()
            for on_rejected in self._on_rejected:
                on_rejected(request)
        while self._messages:
            data = self._messages.popleft()
            for on_message in self._on_message:
                on_message(data)

    def _play(self, step: int) -> None:
        mirror, pacer = self._mirror, self._pacer
        mirror.horizon = round(limits.NET_HORIZON * SECOND * max(pacer.time_scale, 1))
        if self._welcomed and not self._playing:
            self._playing, step = True, 0
            mirror.correct((), pacer.target)
        elif mirror.inbox.stale:
            # The lead that suited the old pace is wrong for the new one, and after a pause is none.
            time = self._kernel.now if pacer.time_scale == self._scale_shown else pacer.target
            mirror.correct(list(self._pending.values()), time)
        self._scale_shown = pacer.time_scale
        if self._playing:  # A listener may have closed it.
            mirror.advance(pacer.step_from(self._kernel.now, step))
