"""What a player should have been told, worked out afresh from a world."""

from functools import cache

from gas.net.secrets.levels import EVERYONE
from gas.net.secrets.secrecy import Secrecy
from gas.net.secrets.taint import Taint
from gas.net.serving.views import Viewer


@cache
def secrets_of(content):
    secrecy = Secrecy(content)
    return secrecy, Taint(secrecy).places


def view_of(actor, level=EVERYONE, unseen=()):
    """Less the counter of ids, which alone is no news."""
    secrecy, tainted = secrets_of(actor.world.content)
    shown = [name for name in actor.attributes if secrecy.attributes_of(actor)[name] <= level]
    rest = Viewer(secrecy, tainted, actor, level, unseen).rest()
    return rest | {"serial": 0, "values": {name: actor[name] for name in shown}}


def views_of(world):
    return {actor.id: view_of(actor) for actor in world}
