"""A corridor of entities. Each creature has an actor as a component, and is that actor's body."""

from dataclasses import dataclass
from pathlib import Path

from tcod.ecs import Entity, World

import gas
from gas import AbilitySystemComponent as Actor

LENGTH = 16


@dataclass
class Position:
    x: int


def adjacent(a: Actor, b: Actor) -> bool:
    """A host function. It is defined in a module, so that pickle can find it again."""
    return abs(a.body.components[Position].x - b.body.components[Position].x) == 1


def new_game(seed: int) -> World:
    game = World()
    content = gas.load(Path(__file__).with_name("rules.toml"))
    rules = gas.World(content, seed=seed, host={"adjacent": adjacent})
    game[None].components[gas.World] = rules
    for kind, x in (("hero", 0), ("spider", 5), ("spider", LENGTH - 1)):
        entity = game["hero"] if kind == "hero" else game.new_entity()
        entity.components[Position] = Position(x)
        entity.components[Actor] = rules.spawn(kind, body=entity)
    return game


def play_turn(game: World, step: int) -> None:
    """The hero steps or attacks, the spiders close in, and then poison ticks."""
    rules, hero = game[None].components[gas.World], game["hero"]
    for actor in rules.actors:
        if actor.body is hero:
            bump(rules, hero, step)
        elif actor["Health"] > 0:
            bump(rules, actor.body, 1 if x_of(hero) > x_of(actor.body) else -1)
    rules.advance_clock("turn")
    for actor in rules.actors:
        if "State.Dead" in actor.tags:
            rules.despawn(actor)  # The entity stays as a corpse, and its venom goes on.


def bump(rules: gas.World, entity: Entity, step: int) -> None:
    actor, x = entity.components[Actor], x_of(entity) + step
    other = next((each for each in rules if each is not actor and x_of(each.body) == x), None)
    if other is None:
        entity.components[Position].x = min(max(x, 0), LENGTH - 1)
    elif other.kind != actor.kind:
        actor.activate(next(iter(actor.abilities)), target=other)


def x_of(entity: Entity) -> int:
    return entity.components[Position].x


def draw(game: World) -> str:
    row = ["."] * LENGTH
    actors = [entity.components[Actor] for entity in game.Q.all_of([Actor])]
    for actor in sorted(actors, key=lambda each: each.alive):
        row[x_of(actor.body)] = {"hero": "@", "spider": "s"}[actor.kind] if actor.alive else "%"
    hero = game["hero"].components[Actor]
    return f"{''.join(row)}  Health {hero['Health']:g}"
