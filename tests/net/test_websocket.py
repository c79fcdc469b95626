"""The real transport. Every server here listens on a free port of the loopback address."""

import asyncio
import json
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tracemalloc
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import websockets
from click.testing import CliRunner

import gas
from gas.cli import main
from gas.net import Client
from gas.net.websocket import connect, frames, serve
from gas.net.wire import pack, unpack
from tests.net.table import CONTENT, RULES, Table
from tests.processes import hear_ctrl_c

HELLO = {"kind": "hello", "version": 2, "content": CONTENT.digest, "sent": 0}


def start(*arguments):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=hear_ctrl_c,
    )


def test_gas_serve_and_two_client_processes_agree():
    processes = [server := start("-m", "gas", "serve", RULES, "--port", 0)]
    try:
        url = server.stdout.readline().removeprefix("Serving on ").strip()
        assert url.startswith("ws://127.0.0.1:")
        processes += [start(Path(__file__).with_name("player.py"), url, lag) for lag in (0, 0.15)]
        results = [json.loads(each.communicate(timeout=90)[0]) for each in processes[1:]]
        assert sorted(each["me"] for each in results) == [1, 2]
        assert [each["health"] for each in results] == [[970, 970]] * 2
        server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=30)[0].count("joined as <mage") == 2
        assert server.returncode == 0
    finally:
        for process in processes:
            process.kill()
            process.communicate()


@asynccontextmanager
async def running(table, **options):
    """A server with one honest client, which must outlast whatever the test does."""
    client = Client(CONTENT, token="ann")

    async def loop():
        async for step in frames(60):
            table.server.tick(step)
            if client.connected:
                client.tick(step)

    async with asyncio.timeout(60), serve(table.server, **options) as url:
        ticking = asyncio.create_task(loop())
        async with connect(client, url):
            yield url
            request = client.activate(client.actors[0], "pray")
            while request.outcome is None:
                await asyncio.sleep(0.01)
            assert request.outcome == "started"
        ticking.cancel()


async def last_words(raw):
    said = []
    try:
        async for data in raw:
            said.append(unpack(data).get("reason"))
    except websockets.ConnectionClosedError as closed:
        said.append(closed.rcvd.code)
    return said[-1]


@pytest.mark.parametrize(
    "data, answer",
    [
        (b"\xc1", "a message is not MessagePack"),
        ("text", "a message is not MessagePack"),
        (b"\x91" * 5000, "a message is not MessagePack"),
        (b"\xdd\xff\xff\xff\xff", "a message is not MessagePack"),
        (b"\x01", "a message is damaged: expected a table"),
        (b"\x00" * (64 * 1024 + 1), "1009"),
    ],
    ids=["garbage", "text", "nested", "huge list", "no table", "oversized"],
)
def test_bad_bytes_cost_only_their_sender_the_connection(data, answer):
    async def scene():
        async with running(Table()) as url, websockets.connect(url) as raw:
            await raw.send(data)
            assert str(await last_words(raw)).startswith(answer)

    asyncio.run(scene())


def test_lists_that_claim_to_be_long_take_no_memory():
    async def scene():
        async with running(Table()) as url, websockets.connect(url) as raw:
            tracemalloc.start()
            await raw.send(b"\xdc\xfd\x00" * 100 + bytes(65_000))
            assert await last_words(raw) == "a message is not MessagePack"
            return tracemalloc.get_traced_memory()[1]

    try:
        assert asyncio.run(scene()) < 10_000_000  # They claim 50 MB.
    finally:
        tracemalloc.stop()


def test_a_client_that_stops_reading_holds_nobody_up():
    async def scene():
        table = Table()
        async with running(table) as url:
            line = socket.socket()
            line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            line.connect(("127.0.0.1", int(url.rpartition(":")[2])))
            raw = await websockets.connect(url, sock=line, close_timeout=0)
            await raw.send(pack(HELLO | {"token": "eve"}))
            raw.transport.pause_reading()
            while "eve" not in table.server.players:
                await asyncio.sleep(0.01)
            eve = table.server._sessions.by_player["eve"].connection
            eve._send({"kind": "update", "filler": bytes(32 * 2**20)})  # more than sockets hold
            while eve.reason is None:
                await asyncio.sleep(0.001)
                eve.receive({"kind": "ping", "sent": 0})
                eve._age(705_600_000)
                table.server.tick(1 / 30 * (not eve._outbox))
            assert eve.reason == "the client has stopped reading"
            raw.transport.abort()

    asyncio.run(scene())


def test_a_web_page_needs_a_listed_origin():
    async def scene():
        async with running(Table(), origins=["https://Game.example:443/"]) as url:
            with pytest.raises(websockets.InvalidStatusCode, match="403"):
                await websockets.connect(url, origin="https://other.example")
            await (await websockets.connect(url, origin="https://game.example")).close()

    asyncio.run(scene())


def test_a_client_that_asks_for_json_is_spoken_to_in_json():
    async def scene():
        async with running(Table()) as url, websockets.connect(
            url, subprotocols=["gas.json"]
        ) as raw:
            await raw.send(json.dumps(HELLO | {"token": "eve"}))
            assert json.loads(await raw.recv())["actors"]["2"]["values"]["Health"] == 1000
            await raw.send("[" * 60_000)
            assert [json.loads(each) async for each in raw][-1]["reason"] == "a message is not JSON"

    asyncio.run(scene())


@pytest.mark.skipif(not shutil.which("openssl"), reason="it needs openssl to make a certificate")
def test_gas_serve_can_use_tls_and_allow_a_web_page(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    making += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    options = ["--port", 0, "--cert", cert, "--key", key, "--origin", "https://game.example"]
    server = start("-m", "gas", "serve", RULES, *options)

    async def scene(url):
        trusting = ssl.create_default_context(cafile=cert)
        await (await websockets.connect(url, ssl=trusting, origin="https://game.example")).close()
        async with connect(Client(CONTENT), url, ssl=trusting) as client:
            assert url.startswith("wss://127.0.0.1:") and client.actors[0]["Health"] == 1000

    try:
        asyncio.run(scene(server.stdout.readline().removeprefix("Serving on ").strip()))
    finally:
        server.kill()
        server.communicate()


@pytest.mark.parametrize(
    "options, message",
    [
        (["--key", "k.pem"], "--key needs --cert"),
        (["--cert", "missing.pem"], "cannot use missing.pem for TLS: No such file"),
        (["--cert", str(RULES)], "expected a certificate and its own private key"),
        (["--origin", "game.example"], "an origin is written like https://game.example"),
    ],
)
def test_a_mistake_in_those_options_is_named(options, message):
    result = CliRunner().invoke(main, ["serve", str(RULES), "--port", "0", *options])
    assert result.exit_code == 1 and message in result.output


def test_failing_to_join_says_why():
    async def scene():
        table = Table(identify=lambda token: token == "ann" and token)
        async with running(table) as url:
            with pytest.raises(gas.GasError, match="cannot join .*did not accept the token"):
                await connect(Client(CONTENT), url).__aenter__()
            with pytest.raises(gas.GasError, match="cannot listen on 127.0.0.1"):
                await serve(table.server, port=int(url.rpartition(":")[2])).__aenter__()
        with pytest.raises(gas.GasError, match="cannot connect to nonsense"):
            await connect(Client(CONTENT), "nonsense").__aenter__()

    asyncio.run(scene())


def test_a_client_can_connect_again_at_any_time():
    async def scene():
        table, client = Table(), Client(CONTENT, token="bob")
        async with running(table) as url, connect(client, url, latency=0.05):
            (me,) = client.actors
            table.world[me.id].set_base("Health", 7)
            async with connect(client, url):
                await asyncio.sleep(0.1)
                assert client.connected and client.actors == (me,) and me["Health"] == 7

    asyncio.run(scene())


def test_a_stopping_server_tells_its_clients():
    async def scene():
        table, client = Table(), Client(CONTENT)

        async def host(ready):
            async with serve(table.server) as url:
                ready.set_result(url)
                async for step in frames(60):
                    table.server.tick(step)
                    if client.connected:
                        return

        hosting = asyncio.create_task(host(ready := asyncio.Future()))
        async with asyncio.timeout(60), connect(client, await ready, latency=0.05):
            await hosting
            while client.reason is None:
                await asyncio.sleep(0.01)
            assert client.reason == "the server has stopped"

    asyncio.run(scene())


def test_the_command_names_a_mistake_in_one_line():
    result = CliRunner().invoke(main, ["serve", str(RULES), "--port", "0", "--actor", "maeg"])
    assert (result.exit_code, result.output) == (
        1,
        "Error: unknown actor 'maeg'; did you mean 'mage'?\n",
    )


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "gas.net.websocket")
    monkeypatch.delitem(sys.modules, "gas.net.wire")
    monkeypatch.delattr(gas.net, "wire")
    monkeypatch.setitem(sys.modules, "msgpack", None)
    result = CliRunner().invoke(main, ["serve", str(RULES), "--port", "0", "--seconds", "0"])
    assert result.exit_code == 1 and "needs the `net` extra" in result.output
