"""The fight in words."""

from __future__ import annotations

from collections.abc import Iterator

import gas

from .battle import Battle


def _title(name: str) -> str:
    return name.replace("_", " ")


def narrate(world: gas.World) -> None:
    def health(change: gas.AttributeChange) -> None:
        print(f"    {change.actor.kind}: health {change.old:g} -> {change.new:g}")

    def move(change: gas.AbilityChange) -> None:
        if change.kind == "activated" and not world.content.abilities[change.ability].passive:
            print(f"  {change.actor.kind} uses {_title(change.ability)}")

    def arrival(change: gas.ActorChange) -> None:
        print(f"    {change.actor.kind} {'rises' if change.kind == 'spawned' else 'falls'}")

    world.on_attribute("Health", health)
    world.on_ability(move)
    world.on_actor(arrival)


def _fighter(actor: gas.AbilitySystemComponent) -> str:
    statuses = "".join(f", {each.name} {each.stacks}" for each in actor.find_effects("Status"))
    return f"{actor.kind} {actor['Health']:g}/{actor['MaxHealth']:g}{statuses}"


def table(battle: Battle) -> Iterator[str]:
    hero, content = battle.hero, battle.world.content
    yield f"\nRound {hero.time('round') + 1:g}"
    for number, monster in enumerate(battle.monsters, 1):
        (intent,) = monster.find_effects("intent")
        threat = f" for {monster['Threat']:g}" if monster["Threat"] else ""
        yield f"  {number}  {_fighter(monster)}; intends {_title(intent.vars['move'])}{threat}"
    yield f"{_fighter(hero)}; energy {hero['Energy']:g}"
    for number, name in enumerate(battle.deck.hand, 1):
        card = content.abilities[name]
        yield f"  {number}  {name:7}({card.cost['Energy']:g})  {card.description}"


def relics(battle: Battle) -> Iterator[str]:
    for relic in battle.hero.find_effects("Relic"):
        yield f"  {_title(relic.name)}: {battle.world.content.effects[relic.name].description}"
