"""Carrying a server's and a client's messages over WebSockets, with asyncio."""

from __future__ import annotations

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from ipaddress import IPv6Network, ip_address
from ssl import SSLContext
from typing import Any

from gas import limits
from gas.engine.core.values import number
from gas.errors import GasError, missing_extra, printable, shown
from gas.net import json_wire
from gas.net.client import Client
from gas.net.link import End, span
from gas.net.protocol import Message
from gas.net.server import Server
from gas.net.serving.connection import Connection

try:
    import websockets.client
    import websockets.server
    from websockets.exceptions import ConnectionClosed, WebSocketException
    from websockets.legacy.protocol import WebSocketCommonProtocol as Socket
    from websockets.typing import Origin, Subprotocol

    from gas.net import wire
except ModuleNotFoundError:
    raise missing_extra("playing over a network", "net") from None

__all__ = ["connect", "frames", "serve"]

_PARTING = 1.0  # seconds for a last message to get through
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_LONGEST_STEP = 1.0  # After a machine has slept, the game does not try to make the time up.

# The protocol has its own pings. Compressing would cost the server more than all else that it does.
_OPTIONS: dict[str, Any] = {"compression": None, "ping_interval": None, "close_timeout": _PARTING}

Stream = AsyncIterator[bytes | str]


def _network(peer: tuple[Any, ...] | None) -> str | None:
    """What counts as one address. This machine has no limit: a proxy on it speaks for everyone."""
    address = ip_address(peer[0]) if peer else None
    if address is None or address.is_loopback:
        return None
    # One subscriber has a whole /64 of IPv6.
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def _origin(written: str) -> Origin:
    """As a browser sends it: in lower case, with no default port and no slash at the end."""
    match = re.fullmatch(r"([a-z][\w+.-]*)://([^\s/*?#@]+)/?", str(written).lower())
    if not match:
        raise GasError(f"an origin is written like https://game.example, not {shown(written)}")
    scheme, host = match.groups()
    return Origin(f"{scheme}://{host.removesuffix(_DEFAULT_PORTS.get(scheme, ''))}")


async def _arriving(socket: Socket) -> Stream:
    with suppress(ConnectionClosed):
        async for data in socket:
            yield data


async def _leaving(
    end: End, stirred: asyncio.Event, pack: Callable[[Message], bytes | str]
) -> Stream:
    while True:
        stirred.clear()
        last = end.reason is not None
        for message in end.outgoing():
            yield pack(message)
        if last:
            return
        await stirred.wait()


async def _delayed(source: Stream, delay: float) -> Stream:
    clock = asyncio.get_running_loop().time
    line: asyncio.Queue[tuple[float, bytes | str] | None] = asyncio.Queue()

    async def fill() -> None:
        async for data in source:
            line.put_nowait((clock() + delay, data))

    filling = asyncio.create_task(fill())
    filling.add_done_callback(lambda _: line.put_nowait(None))
    try:
        while item := await line.get():
            await asyncio.sleep(item[0] - clock())
            yield item[1]
    finally:
        filling.cancel()


async def _carry(socket: Socket, end: End, delay: float = 0.0) -> None:
    """Pass messages both ways, each `delay` seconds late, until either side closes."""
    stirred, ended = asyncio.Event(), asyncio.Event()
    pack: Callable[[Message], bytes | str] = wire.pack
    unpack: Callable[[bytes | str], object]
    unpack = partial(wire.unpack, from_client=isinstance(end, Connection))
    if socket.subprotocol == json_wire.SUBPROTOCOL:
        pack, unpack = json_wire.pack, json_wire.unpack

    def wake() -> None:
        stirred.set()
        if end.reason is not None:
            ended.set()

    async def read(arriving: Stream) -> None:
        try:
            async for data in arriving:
                end.receive(unpack(data))
        except GasError as error:
            end.close(str(error))
        finally:
            end.close()

    async def write(leaving: Stream) -> None:
        try:
            with suppress(ConnectionClosed):
                async for data in leaving:
                    await socket.send(data)
        except BaseException:
            end.close()
            raise

    end.wake = wake
    wake()
    sources = [_arriving(socket), _leaving(end, stirred, pack)]
    arriving, leaving = (_delayed(each, delay) if delay else each for each in sources)
    async with asyncio.TaskGroup() as group:
        reader, writer = group.create_task(read(arriving)), group.create_task(write(leaving))
        await ended.wait()
        end.wake = lambda: None
        reader.cancel()
        await asyncio.wait([writer], timeout=_PARTING)
        writer.cancel()


@asynccontextmanager
async def serve(
    server: Server,
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    ssl: SSLContext | None = None,
    origins: Sequence[str] = (),
) -> AsyncIterator[str]:
    """Accept clients while inside the block, and give the URL. Port 0 picks a free one.

    The game must go on calling `server.tick`. A web page may connect only from one of `origins`.
    """
    if not (host and isinstance(host, str)):  # To asyncio, no host means every interface.
        raise GasError(f"the host must be a name or an address, not {shown(host)}")
    if isinstance(origins, str):
        raise GasError(f"origins must be a list, such as [{shown(origins)}]")
    allowed = [_origin(each) for each in origins]
    connections: set[Connection] = set()

    async def handle(socket: Socket) -> None:
        connections.add(connection := server.connect(_network(socket.remote_address)))
        try:
            await _carry(socket, connection)
        finally:
            connections.remove(connection)

    try:
        listener = await websockets.server.serve(
            handle,
            host,
            port,
            ssl=ssl,
            origins=[None, *allowed],
            subprotocols=[Subprotocol(json_wire.SUBPROTOCOL)],
            max_size=limits.NET_MESSAGE_BYTES,
            server_header=None,
            **_OPTIONS,
        )
    except (OSError, OverflowError, UnicodeError) as error:
        raise GasError(printable(f"cannot listen on {host}, port {port}: {error}")) from None
    try:
        address, port, *_ = next(iter(listener.sockets)).getsockname()
        yield f"{'wss' if ssl else 'ws'}://{f'[{address}]' if ':' in address else address}:{port}"
    finally:
        for connection in list(connections):
            connection.close("the server has stopped")
        await asyncio.sleep(0)  # so that each says why before its socket closes
        listener.close()
        await listener.wait_closed()


@asynccontextmanager
async def connect(
    client: Client, url: str, *, latency: float = 0.0, ssl: SSLContext | None = None
) -> AsyncIterator[Client]:
    """Stay connected while inside the block, which starts once `client.world` has been filled.

    The game must go on calling `client.tick`. `latency` adds that many seconds to the round trip.
    """
    delay = span(latency, "the latency") / 2
    options: dict[str, Any] = _OPTIONS | ({"ssl": ssl} if ssl else {})
    client.close("the client has connected again")  # now, so that the old line is done with it
    try:
        socket = await websockets.client.connect(url, max_size=limits.NET_UPDATE_BYTES, **options)
    except (OSError, ValueError, WebSocketException) as error:
        why = str(error) or "there was no answer"
        raise GasError(printable(f"cannot connect to {url}: {why}")) from None
    client.open()
    carrying = asyncio.create_task(_carry(socket, client, delay))
    try:
        async for step in frames(120):
            client.tick(step)
            if client.connected:
                break
            if client.reason is not None:
                raise GasError(printable(f"cannot join {url}: {client.reason}"))
        yield client
    finally:
        client.close()
        await carrying
        await socket.close()


async def frames(rate: float) -> AsyncIterator[float]:
    """Keep pace with the wall clock: `rate` times a second, give the seconds to tick by.

    A step is a whole number of frames, and more than one if the loop has fallen behind.
    """
    if number(rate, "the rate") <= 0:
        raise GasError("the rate must be more than 0")
    clock = asyncio.get_running_loop().time
    start, done = clock(), 0
    while True:
        await asyncio.sleep(start + (done + 1) / rate - clock())
        due = max(int((clock() - start) * rate) - done, 1)
        done += due
        yield min(due / rate, max(_LONGEST_STEP, 1 / rate))
