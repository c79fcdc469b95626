"""The page's Python. It has no sockets, so `page.js` carries its messages as text."""

import json
import math
from collections.abc import Callable

import gas
from gas.net import Client, Request, json_wire


class Player:
    """`game` is the text of `game.json`. `send(text)` writes to the socket."""

    def __init__(self, game: str, send: Callable[[str], object]) -> None:
        settings = json.loads(game)
        self.url, self._send = settings["url"], send
        self.client = Client(gas.load(settings["rules"]))
        self._casts: list[tuple[Request, str]] = []  # the latest, with what was predicted
        self._hits: list[tuple[int, float]] = []
        self.client.world.on_cue("Cue.Hit", self._hit)

    def _hit(self, cue: gas.GameplayCue) -> None:
        self._hits.append((cue.target.id, cue.magnitude))

    def receive(self, text: str) -> None:
        self.client.receive(json_wire.unpack(text))

    def cast(self, ability: str, target: int) -> None:
        client = self.client
        if client.connected and target in client.world:
            request = client.activate(client.actors[0], ability, client.world[target])
            self._casts = [(request, "started" if request else "refused"), *self._casts[:5]]

    def tick(self, seconds: float) -> str:
        """Play on, and give what to draw as JSON."""
        client = self.client
        client.tick(seconds)
        for message in client.outgoing():
            self._send(json_wire.pack(message))
        hits, self._hits = self._hits, []
        scene = {
            "reason": client.reason,
            "connected": client.connected,
            "lead": client.lead,
            "actors": [self._card(actor) for actor in client.world],
            "cooldowns": {
                name: me.cooldown(name).remaining for me in client.actors for name in me.abilities
            },
            "casts": [
                [request.name, predicted, _answer(request)] for request, predicted in self._casts
            ],
            "hits": hits,
        }
        return json.dumps(scene)

    def _card(self, actor: gas.AbilitySystemComponent) -> dict[str, object]:
        states = [run.name for run in actor.running]
        states += [each.name for each in actor.effects if each.remaining < math.inf]
        return {
            "id": actor.id,
            "name": f"{actor.kind} {actor.id}",
            "mine": actor in self.client.actors,
            "health": [actor["Health"], actor["MaxHealth"]],
            "mana": [actor["Mana"], 100],
            "states": states,
        }


def _answer(request: Request) -> str:
    if request.outcome is None:
        return "..."
    return ": ".join([request.outcome, *map(str, request.reasons[:1])])
