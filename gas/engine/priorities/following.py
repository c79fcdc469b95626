"""Handing an actor a priority list, and taking it away."""

from __future__ import annotations

from collections.abc import Sequence

from gas.engine.actors.actor import Actor
from gas.engine.core.journal import put
from gas.engine.core.operations import Arg, Named, operation, several
from gas.engine.core.values import checked_params, member, number
from gas.engine.priorities.agent import Agent, Choice
from gas.engine.priorities.rules import PriorityListRule
from gas.errors import GasError, shown


@operation(
    "follow",
    actor=Arg.LIVING,
    priority_list=Named("priority_lists"),
    enemies=several(Arg.ACTOR),
    allies=several(Arg.ACTOR),
)
def follow(
    actor: Actor, rule: PriorityListRule, enemies: Sequence[Actor], allies: Sequence[Actor]
) -> None:
    """An actor that follows the list already keeps its reaction time and the inputs it holds."""
    log = actor._kernel.log
    if actor._agent is not None and actor._agent.rule is not rule:
        actor._agent.stop()
    if not actor._alive:
        return
    agent = actor._agent
    if agent is None:
        agent = Agent()
        agent.start(actor, rule)
        put(log, actor, "_agent", agent)
    put(log, agent, "enemies", tuple(enemies))
    put(log, agent, "allies", tuple(allies) if actor in allies else (actor, *allies))
    agent.wake()


def follow_from_start(actor: Actor, rule: PriorityListRule, summoner: Actor | None) -> None:
    """A summon has the allies and enemies of its summoner, if that follows a list too."""
    sides = summoner._agent if summoner else None
    follow(actor, rule, sides.enemies if sides else (), sides.allies if sides else ())


@operation("stop_following", actor=Arg.ACTOR)
def stop_following(actor: Actor) -> None:
    if actor._agent is not None:
        actor._agent.stop()


def checked_choice(actor: Actor, name: str, target: object, params: object, hold: object) -> Choice:
    """A choice that comes from Python code. `name` is an ability's or a command's."""
    kernel = actor._kernel
    rules, moveset = kernel.rules, actor._kind.moveset
    if name in rules.abilities or (tag := rules.tags.find(name)) is None:
        signature = rules.abilities.named(name).signature
    elif moveset is not None and tag in moveset.commands:
        name, signature = tag, moveset.commands[tag].signature
    else:
        raise GasError(f"{actor} takes no command {shown(name)}")
    given = checked_params(kernel, signature, params)
    return name, member(kernel, target, "the target"), given, number(hold, "hold")
