"""The places of `gas serve`."""

import pytest

import gas
from gas.net import Client, Link
from gas.net.lobby import Lobby
from gas.net.websocket import _network
from tests.net.table import CONTENT


@pytest.mark.parametrize("played, kept", [(5, 5), (90, 60)])
def test_a_place_is_kept_for_as_long_as_it_was_played_up_to_a_minute(played, kept):
    lobby = Lobby(gas.World(CONTENT), "mage", 1, 30, print)
    first, second = Client(CONTENT), Client(CONTENT)
    (link := Link(lobby.server, first)).tick(0)
    lobby.tick(played)
    link.close()
    lobby.tick(kept - 1)
    Link(lobby.server, second).tick(0)
    assert second.reason == "the server is full"
    lobby.tick(2)
    Link(lobby.server, second).tick(0)
    assert second.reason is None and [actor.id for actor in lobby.server.world] == [2]


@pytest.mark.parametrize(
    "peer, counted_as",
    [("127.0.0.1", None), ("192.0.2.7", "192.0.2.7"), ("2001:db8::1:2", "2001:db8::/64")],
)
def test_what_counts_as_one_address(peer, counted_as):
    assert _network((peer, 7777)) == counted_as
