"""The demo's log. It never polls: listeners and cues tell it everything."""

from __future__ import annotations

import math

from rich.console import Console
from rich.text import Text

import gas

BAR_WIDTH = 16
STORY_WIDTH = 42
COLOURS = {"warrior": "yellow", "mage": "magenta", "cleric": "cyan", "ogre": "green"}
STATUSES = {
    "stun": "is stunned",
    "bleed": "bleeds",
    "burn": "burns",
    "sunder": "has cracked armour",
    "shield": "is shielded",
    "renewal": "is mending",
}
ROUTINE = ("slash", "frostbolt", "smite")
BLOWS = {"Damage.Periodic": "wounds", "Damage.Magic": "blasts", "Damage.Physical": "hits"}


def _name(fighter: gas.AbilitySystemComponent) -> Text:
    return Text(fighter.kind, f"bold {COLOURS[fighter.kind]}")


class CombatLog:
    def __init__(self, console: Console, world: gas.World) -> None:
        self._console, self._world = console, world
        self._health = {each: each["Health"] for each in world}
        self._causes: dict[gas.AbilitySystemComponent, list[Text]] = {}
        world.on_attribute("Health", self._health_changed)
        world.on_ability(self._ability)
        world.on_effect(self._effect)
        world.on_tag("State.Dead", self._death)
        world.on_cue("Cue.Hit", self._hit)
        world.on_cue("Cue.Heal", self._heal)
        world.on_cue("Cue.Absorb", self._absorb)

    def standings(self, heading: str) -> None:
        self._console.print(Text(f"\n{heading}", "bold"))
        for fighter in self._health:
            name = _name(fighter)
            name.align("left", 8)
            self._console.print(Text.assemble("  ", name, self._bar(fighter)))
        self._console.print()

    def _bar(self, fighter: gas.AbilitySystemComponent) -> Text:
        health, most = self._health[fighter], fighter["MaxHealth"]
        filled = math.ceil(BAR_WIDTH * health / most)
        full, empty = ("#", ".") if self._console.options.ascii_only else ("█", "░")
        colour = "green" if health > most / 2 else "yellow" if health > most / 4 else "red"
        return Text.assemble(
            (full * filled, colour),
            (empty * (BAR_WIDTH - filled), "dim"),
            f" {math.ceil(health):>4}/{most:g}",
        )

    def _line(self, record: gas.Record, *parts: Text | str | tuple[str, str]) -> None:
        self._console.print(Text.assemble((f"{record.time:6.2f}  ", "dim"), *parts))

    def _health_changed(self, change: gas.AttributeChange) -> None:
        self._health[change.actor] = change.new
        for story in self._causes.pop(change.actor, ()):
            story.pad_right(max(STORY_WIDTH - len(story), 1))
            self._line(change, story, self._bar(change.actor))

    def _cause(self, cue: gas.GameplayCue, *parts: Text | str | tuple[str, str]) -> None:
        """A cue comes just before the change of health that it explains, so its line waits."""
        self._causes.setdefault(cue.target, []).append(Text.assemble(*parts))

    def _ability(self, change: gas.AbilityChange) -> None:
        actor, ability = _name(change.actor), change.ability.replace("_", " ")
        if change.ability in ROUTINE:
            return
        if change.kind == "activated":
            aim = Text.assemble(" on ", _name(change.target)) if change.target else Text()
            self._line(change, actor, f" starts {ability}", aim)
        elif change.reason == "interrupted" and "State.Dead" not in change.actor.tags:
            self._line(change, actor, (f"'s {ability} is interrupted", "italic"))

    def _effect(self, change: gas.EffectChange) -> None:
        actor = _name(change.actor)
        if change.effect == "rage" and change.kind == "resumed":
            self._line(change, actor, (" flies into a rage", "bold red"))
        elif change.effect in STATUSES and change.kind in ("applied", "stacked"):
            stacks = f" (x{change.stacks})" if change.stacks > 1 else ""
            self._line(change, actor, (f" {STATUSES[change.effect]}{stacks}", "blue"))
        elif change.effect in STATUSES and change.reason == "removed":
            self._line(change, actor, (f" loses {change.effect}", "blue"))

    def _death(self, change: gas.TagChange) -> None:
        self._line(change, _name(change.actor), (" dies", "bold red"))

    def _hit(self, cue: gas.GameplayCue) -> None:
        verb = next(verb for tag, verb in BLOWS.items() if tag in cue.tags)
        amount = (f"{cue.magnitude:.0f}", "red")
        if cue.tag == "Cue.Hit.Critical":
            amount = (f"{cue.magnitude:.0f}, critical!", "bold red")
        self._cause(cue, _name(cue.source), f" {verb} ", _name(cue.target), " for ", amount)

    def _heal(self, cue: gas.GameplayCue) -> None:
        if "Damage" not in cue.tags:  # Lifesteal would add a line to every blow.
            self._cause(cue, _name(cue.target), " recovers ", (f"{cue.magnitude:.0f}", "green"))

    def _absorb(self, cue: gas.GameplayCue) -> None:
        self._line(cue, _name(cue.target), "'s shield takes ", (f"{cue.magnitude:.0f}", "cyan"))
