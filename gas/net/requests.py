"""What a client may ask for. The client that predicts and the server run this same code."""

from __future__ import annotations

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from attrs import Factory, define, frozen

from gas.api import AbilitySystemComponent, World
from gas.engine.core.results import Reason
from gas.net.protocol import Message

SUCCESSES = ("started", "done")
_recognisers = attrgetter("tap", "hold", "charge", "chord", "sequence")

NOT_OWNER = Reason("not_owner", "the player does not own this actor")
NO_TARGET = Reason("despawned", "an actor that it names is no longer in the world")


@define(eq=False)
class Request:
    """Something that a client has asked for. It is truthy unless it is known to have failed.

    `outcome` is None until the server answers. Then it is `started`, `done` (for letting go and
    for giving a target), `refused`, `lost` (the connection ended), or another outcome of a press.
    Until then, `reasons` are those that the client predicts.
    """

    kind: str
    actor: AbilitySystemComponent
    name: str
    outcome: str | None = None
    reasons: tuple[Reason, ...] = ()

    def __bool__(self) -> bool:
        return not self.reasons if self.outcome is None else self.outcome in SUCCESSES


@frozen
class Order:
    """A request as the server sees it. `kind` is the name of the client's method."""

    kind: str
    actor: AbilitySystemComponent
    name: str
    targets: tuple[AbilitySystemComponent, ...] = ()
    params: Mapping[str, Any] = Factory(dict)


@frozen
class Settled:
    """A result that is known at once. That of a press has the same two fields."""

    outcome: str | None
    reasons: tuple[Reason, ...] = ()


def refused(*reasons: Reason) -> Settled:
    return Settled("refused", reasons)


def read_order(world: World, message: Message) -> Order | None:
    """None if the message names an actor that is not in the world."""
    missing = []

    def actor(actor_id: int) -> Any:
        return world[actor_id] if actor_id in world else missing.append(actor_id)

    def value(plain: Any) -> Any:
        if type(plain) is list:
            return tuple(map(value, plain))
        return actor(plain["actor"]) if type(plain) is dict else plain

    aimed = [message["target"]] if message.get("target") else message.get("targets", ())
    params = {name: value(each) for name, each in message.get("params", {}).items()}
    subject, targets = actor(message["actor"]), tuple(map(actor, aimed))
    return None if missing else Order(message["kind"], subject, message["name"], targets, params)


def _forbidden(world: World, order: Order) -> str | None:
    """Why no client may ask this, though the game's own code could."""
    content, name = world.content, order.name
    moveset = content.actors[order.actor.kind].moveset
    routed = [route.to for route in content.pack.movesets[moveset].routes] if moveset else []
    takers: list[str] = []
    if len(set(order.targets)) < len(order.targets):
        return "it names a target twice"
    if order.kind == "activate":
        ability = content.abilities[content._rules.abilities.named(name).name]
        if ability.passive or ability.activated_by:
            return f"{name} starts by itself"
        if name in routed:
            return f"{name} belongs to the moveset, so it starts from a press"
        takers = [name]
    elif order.kind in ("press", "let_go"):
        tag = content.tags.canonical(name)
        for declared, command in content.pack.commands.items():
            if content.tags.find(declared) == tag and any(_recognisers(command)):
                return f"{tag} is recognised from other commands"
        takers = [each for each in routed if each]
    # The game may override `vars`, such as a spell's damage. A client may not.
    for param in order.params:
        if any(param in content.abilities[each].vars for each in takers):
            return f"{param} is a var, and a client may give only params"
    return None


def carry_out(world: World, order: Order) -> Any:
    """Returns something with `outcome` and `reasons`. A mistake raises `GasError`."""
    if why := _forbidden(world, order):
        return refused(Reason("forbidden", why))
    actor, name = order.actor, order.name
    target = order.targets[0] if order.targets else None
    match order.kind:
        case "activate":
            result = actor.activate(name, target, order.params)
            return Settled("started") if result else refused(*result.reasons)
        case "press":
            return actor.buffer.press(name, target, order.params)
        case "let_go":
            actor.buffer.release(name, target, order.params)
        case "release":
            actor.release(name)
        case _:
            if not actor.give_target(name, *order.targets):
                return refused(Reason("not_asking", f"{name} is not waiting for a target"))
    return Settled("done")
