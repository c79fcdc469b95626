"""Bars, effects and cooldowns. Listeners keep them current, so drawing asks the rules nothing."""

import math

import pygame
from pygame import Rect, Surface

import gas

from .paint import BLUE, GOLD, GREEN, GREY, NIGHT, PANEL, RED, SIZE, WHITE, bar, write

BARS = {"Health": (RED, 16), "Stamina": (GREEN, 7), "Mana": (BLUE, 7)}
EFFECTS = ("stun", "burn", "shield", "renewal", "opening")
SLOTS = {
    "light_1": "J  combo",
    "heavy": "K  heavy, finish",
    "dodge": "Space  dodge",
    "charged_shot": "L  hold: bow",
    "fireball": "U  fireball",
    "ward": "I  ward",
    "renew": "O  renew",
}


class Hud:
    """One fighter's."""

    def __init__(self, fighter: gas.AbilitySystemComponent) -> None:
        self.fighter = fighter
        self.values = {name: fighter[name] for name in (*BARS, "MaxHealth")}
        self.effects: dict[str, tuple[int, float]] = {}  # stacks, and when it ends
        self.cooldowns: dict[str, tuple[float, float]] = {}  # length, and when it ends
        self._trail = self.values["Health"]
        for name in self.values:
            fighter.on_attribute(name, self._attribute)
        fighter.on_effect(self._effect)
        fighter.on_cooldown(self._cooldown)

    def _attribute(self, change: gas.AttributeChange) -> None:
        self.values[change.attribute] = change.new

    def _effect(self, change: gas.EffectChange) -> None:
        if change.kind == "ended":
            self.effects.pop(change.effect, None)
        elif change.effect in EFFECTS:
            self.effects[change.effect] = change.stacks, self.fighter.time() + change.remaining

    def _cooldown(self, change: gas.CooldownChange) -> None:
        if change.kind == "ready":
            self.cooldowns.pop(change.name, None)
        else:
            self.cooldowns[change.name] = change.duration, self.fighter.time() + change.remaining

    def draw_vitals(self, screen: Surface, left: int, width: int, everything: bool) -> None:
        health, most, top = self.values["Health"], self.values["MaxHealth"], 12
        self._trail = max(health, self._trail - most / 240)
        for name in BARS if everything else ("Health",):
            colour, height = BARS[name]
            rect = Rect(left, top, width, height)
            bar(screen, rect, 1, PANEL)
            if name == "Health":
                bar(screen, rect, self._trail / most, GOLD)
            bar(screen, rect, self.values[name] / (most if name == "Health" else 100), colour)
            top += height + 3
        write(screen, f"{self.fighter.kind}  {math.ceil(health)}", size=18, midleft=(left + 6, 21))
        for name, (stacks, ends) in self.effects.items():
            text = f"{name}{f' x{stacks}' * (stacks > 1)} {ends - self.fighter.time():.1f}"
            left = write(screen, text, GREY, 18, topleft=(left, top + 2)).right + 12

    def draw_slots(self, screen: Surface, top: int, slots: dict[str, str] = SLOTS) -> None:
        width = (SIZE[0] - 42) / len(slots)
        for index, (ability, label) in enumerate(slots.items()):
            rect = Rect(24 + index * width, top, width - 6, 28)
            bar(screen, rect, 1, PANEL)
            cooling = self.cooldowns.get(ability)
            if cooling:
                bar(screen, rect, (cooling[1] - self.fighter.time()) / cooling[0], NIGHT)
            pygame.draw.rect(screen, PANEL if cooling else GREY, rect, 1, border_radius=3)
            write(screen, label, GREY if cooling else WHITE, 19, center=rect.center)
