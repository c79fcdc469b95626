"""Server-authoritative multiplayer with prediction. It knows no transport: messages in and out.

`gas.net.websocket` carries the messages over a network.
"""

from gas.net.client import Client
from gas.net.link import Link
from gas.net.requests import Order, Request
from gas.net.server import Server
from gas.net.serving.admission import guest
from gas.net.serving.connection import Connection

__all__ = ["Server", "Client", "Link", "Request", "Order", "Connection", "guest"]
