"""What a client may ask for. The client that predicts and the server run this same code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Final, Literal, Protocol

from attrs import Factory, define, frozen

from gas.api import AbilitySystemComponent, World
from gas.api.emitting import Params
from gas.engine.abilities.client_params import ClientParam
from gas.engine.core.results import Reason
from gas.engine.core.values import game_value, member
from gas.engine.tooling import kernel_of, kind_of, rules_of
from gas.errors import GasError, shown
from gas.net.protocol import Message
from gas.state import Encoder

Actor = AbilitySystemComponent
Kind = Literal["activate", "release", "give_target", "press", "let_go"]

SUCCESSES: Final = ("started", "done")
NOT_OWNER: Final = Reason("not_owner", "the player does not own this actor")
NO_TARGET: Final = Reason("despawned", "an actor that it names is no longer in the world")

_recognisers = attrgetter("tap", "hold", "charge", "chord", "sequence")


@define(eq=False)
class Request:
    """Something that a client has asked for. It is truthy unless it is known to have failed.

    `outcome` is None until the server answers. Then it is `started`, `done` (for letting go and
    for giving a target), `refused`, `lost` (the connection ended), or another outcome of a press.
    Until then, `reasons` are those that the client predicts.
    """

    kind: Kind
    actor: Actor
    name: str
    outcome: str | None = None
    reasons: tuple[Reason, ...] = ()

    def __bool__(self) -> bool:
        return not self.reasons if self.outcome is None else self.outcome in SUCCESSES


@frozen
class Order:
    """A request as the server sees it. `kind` is the name of the client's method."""

    kind: Kind
    actor: Actor
    name: str
    targets: tuple[Actor, ...] = ()
    params: Mapping[str, object] = Factory(dict)

    @property
    def actors(self) -> tuple[Actor, ...]:
        """Every actor that it names."""
        in_params = (each for each in self.params.values() if isinstance(each, Actor))
        return (self.actor, *self.targets, *in_params)


class Result(Protocol):
    """What became of a request. That of a press changes as the press waits."""

    @property
    def outcome(self) -> str | None:
        ...

    @property
    def reasons(self) -> Sequence[Reason]:
        ...


@frozen
class Settled:
    """A result that is known at once."""

    outcome: str
    reasons: tuple[Reason, ...] = ()


def refused(*reasons: Reason) -> Settled:
    return Settled("refused", reasons)


def write_reason(reason: Reason) -> list[object]:
    fields = reason.fields.items()
    plain = {name: list(each) if isinstance(each, tuple) else each for name, each in fields}
    return [reason.kind, reason.detail, plain]


def read_reason(kind: str, detail: str, fields: Message) -> Reason:
    held = {name: tuple(each) if type(each) is list else each for name, each in fields.items()}
    return Reason(kind, detail, held)


def write_order(
    world: World, kind: Kind, actor: Actor, name: str, targets: Sequence[Actor], params: Params
) -> Message:
    """The message for a request, less its times. A mistake in the arguments raises `GasError`."""
    kernel = kernel_of(world)
    member(kernel, actor, "who acts")
    if not isinstance(name, str):
        raise GasError(f"an ability or a command is named by text, not {shown(name)}")
    message: Message = {"kind": kind, "actor": actor.id, "name": str(name)}
    ids = [member(kernel, each, "the target").id for each in targets]
    if kind in ("release", "give_target"):
        return message | ({} if kind == "release" else {"targets": ids})
    if not isinstance(params, Mapping | None):
        raise GasError(f"params must be a dict, not {shown(params)}")
    given = {key: game_value(kernel, each, shown(key)) for key, each in (params or {}).items()}
    return message | {"target": ids[0] if ids else None, "params": Encoder().values(given)}


def read_order(world: World, message: Message) -> Order | None:
    """None if the message names an actor that is not in the world."""
    aimed = [message["target"]] if message.get("target") else message.get("targets", ())
    params = message.get("params", {})
    in_params = {name: each["actor"] for name, each in params.items() if type(each) is dict}
    if not all(each in world for each in (message["actor"], *aimed, *in_params.values())):
        return None
    params = params | {name: world[each] for name, each in in_params.items()}
    targets = tuple(world[each] for each in aimed)
    return Order(message["kind"], world[message["actor"]], message["name"], targets, params)


def _why_forbidden(world: World, order: Order) -> str | None:
    content, name = world.content, order.name
    allowed: Mapping[str, ClientParam] = {}
    if len(set(order.targets)) < len(order.targets):
        return "it names a target twice"
    if order.kind == "activate":
        rule = rules_of(content).abilities.named(name)
        ability, moveset = content.abilities[rule.name], content.actors[order.actor.kind].moveset
        if ability.passive or ability.activated_by:
            return f"{name} starts by itself"
        if moveset and any(each.to == name for each in content.pack.movesets[moveset].routes):
            return f"{name} belongs to the moveset, so it starts from a press"
        allowed = rule.from_client
    elif order.kind in ("press", "let_go"):
        tag, commands = content.tags.canonical(name), content.pack.commands.items()
        if any(content.tags.find(key) == tag and any(_recognisers(each)) for key, each in commands):
            return f"{tag} is recognised from other commands"
        if (buttons := kind_of(order.actor).moveset) and tag in buttons.commands:
            allowed = buttons.commands[tag].from_client
    for param, value in order.params.items():
        if param not in allowed:
            return f"{shown(param)} is not in the `from_client` of {name}"
        if not allowed[param].allows(value, rules_of(content)):
            return f"{shown(value)} is outside what `from_client` allows for {param}"
    return None


def forbidden(world: World, order: Order) -> Settled | None:
    """The refusal of what no client may ask, though the game's own code could."""
    why = _why_forbidden(world, order)
    return refused(Reason("forbidden", why)) if why else None


def carry_out(order: Order) -> Result:
    """A mistake raises `GasError`."""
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
        case "give_target":
            if not actor.give_target(name, *order.targets):
                return refused(Reason("not_asking", f"{name} is not waiting for a target"))
    return Settled("done")
