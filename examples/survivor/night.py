"""One playthrough: waves, boons, drops, and a save at each camp. It draws nothing."""

import random
from pathlib import Path
from typing import Literal

from pygame import Vector2

import gas

from .field import Actor, Body, Field, monsters_near

PACK = Path(__file__).with_name("pack")
HOST = {"monsters_near": monsters_near}
BOONS_OFFERED = 3

Phase = Literal["camp", "fight", "boon", "item", "won", "lost"]


class Night:
    def __init__(self, world: gas.World, save: Path, seed: int) -> None:
        self.world, self.save, self._seed = world, save, seed
        self.hero = next(each for each in world if each.kind == "hero")
        self.field = Field(self.hero, f"{seed} {self.hero['Wave']}")
        self.phase: Phase = "camp"
        self.offer: list[str] = []
        self.found: Actor | None = None

    @classmethod
    def begin(cls, content: gas.Content, save: Path, seed: int) -> "Night":
        world = gas.World(content, seed=seed, host=HOST)
        hero = world.spawn("hero", body=Body())
        world.spawn("night").follow("night", enemies=[hero])
        world.save(save)
        return cls(world, save, seed)

    @classmethod
    def resume(cls, content: gas.Content, save: Path, seed: int) -> "Night":
        return cls(gas.World.load(save, content, host=HOST), save, seed)

    def step(self, steer: Vector2, seconds: float) -> None:
        if self.phase == "fight":
            self.field.move(steer, seconds)
            self.world.tick(seconds)
            self._next_phase()

    def leave_camp(self) -> None:
        self.hero.activate("next_wave")
        self.world.tick(0)
        self._next_phase()

    def choose(self, boon: str) -> None:
        self.hero.equip("boons", self.boons_with(boon))
        self._next_phase()

    def decide(self, wear: bool) -> None:
        """Wear the item that was found, or leave it. Either way, the other one is gone."""
        if wear:
            self.hero.equip(*self.item())
        self.world.despawn(self.found)
        self._next_phase()

    def item(self) -> tuple[str, list[dict]]:
        """The slot that the found item is worn in, and its entries."""
        entries = self.found.equipped["item"]
        return self.world.content.display(entries[0]["effect"])["slot"], entries

    def boons_with(self, boon: str) -> list[str]:
        return [*self.hero.equipped.get("boons", []), boon]

    def _draw_boons(self) -> list[str]:
        def is_open(boon: str) -> bool:
            with self.world.preview():
                return bool(self.hero.equip("boons", self.boons_with(boon)))

        content = self.world.content
        effects = content.pack.effects.items()
        boons = [name for name, each in effects if "Boon" in each.tags and content.display(name)]
        dice = random.Random(f"{self._seed} {self.hero.equipped.get('boons')}")
        return dice.sample(list(filter(is_open, boons)), BOONS_OFFERED)

    def _next_phase(self) -> None:
        tags, field = self.hero.tags, self.field
        fighting = "State.Fighting" in tags
        # What still lies on the ground when a wave ends is brought to the camp.
        self.found = field.drop_underfoot() if fighting else next(iter(field.drops), None)
        if "State.Fallen" in tags:
            self.phase = "lost"
        elif "State.Won" in tags:
            self.phase = "won"
        elif self.hero["BoonsOwed"]:
            self.phase, self.offer = "boon", self._draw_boons()
        elif self.found:
            self.phase = "item"
        elif fighting:
            self.phase = "fight"
        else:
            self.phase = "camp"
            self.world.save(self.save)
