"""The arena's physical hit as a game would write it with no library."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

PlayCue = Callable[[str, "Fighter", "Fighter", float], object]


@dataclass
class Shield:
    pool: float


@dataclass
class Fighter:
    health: float
    max_health: float
    power: float
    armor: float
    crit_chance: float
    lifesteal: float = 0.0
    shield: Shield | None = None
    dead: bool = False


def mitigate(raw: float, armor: float) -> float:
    return raw * 100 / (100 + armor)


def hit(source: Fighter, target: Fighter, play_cue: PlayCue) -> None:
    critical = random.random() < source.crit_chance
    amount = mitigate(source.power * (2 if critical else 1), target.armor)
    amount = min(absorb(source, target, amount, play_cue), target.health)
    if amount > 0:
        play_cue("Cue.Hit.Critical" if critical else "Cue.Hit", source, target, amount)
        set_health(target, target.health - amount)
    if source.lifesteal:
        heal(source, source.lifesteal * amount, play_cue)


def absorb(source: Fighter, target: Fighter, amount: float, play_cue: PlayCue) -> float:
    """What is left of `amount` after the target's shield."""
    shield = target.shield
    if shield is None:
        return amount
    soaked = min(shield.pool, amount)
    shield.pool -= soaked
    play_cue("Cue.Absorb", source, target, soaked)
    if shield.pool <= 0:
        target.shield = None
    return amount - soaked


def heal(fighter: Fighter, amount: float, play_cue: PlayCue) -> None:
    amount = min(amount, fighter.max_health - fighter.health)
    if amount > 0 and not fighter.dead:
        play_cue("Cue.Heal", fighter, fighter, amount)
        set_health(fighter, fighter.health + amount)


def set_health(fighter: Fighter, health: float) -> None:
    fighter.health = max(0.0, min(health, fighter.max_health))
    fighter.dead = fighter.health <= 0
