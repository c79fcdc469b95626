"""One player against ever quicker ogres. This is the only part that owns the world."""

from pygame import Vector2

import gas

from .controls import Intent
from .ogre import OgreMind
from .stage import HEIGHT, WIDTH, Body, Stage

BREAK_SECONDS = 3


class Fight:
    def __init__(self, content: gas.Content, seed: int = 0) -> None:
        self.stage = Stage()
        self.world = gas.World(content, seed=seed, host=self.stage.host)
        self.stage.attach(self.world)
        self.hero = self.world.spawn("hero", body=Body(Vector2(6, HEIGHT / 2), 0.4))
        self.round = 0
        self._seed = seed
        self._next_round()

    def _next_round(self) -> None:
        self.round += 1
        self._won_at: float | None = None
        self._mind = OgreMind(self._seed + self.round)
        x = WIDTH * (0.7 if self.hero.body.position.x < WIDTH / 2 else 0.3)
        self.ogre = self.world.spawn("chief", body=Body(Vector2(x, HEIGHT / 2), 0.85))
        self.ogre.set_clock_rate(1 + 0.15 * (self.round - 1))

    @property
    def banner(self) -> str:
        if "State.Dead" in self.hero.tags:
            return f"You fell in round {self.round}. Press R to try again."
        return "The ogre falls. A quicker one is coming." if self._won_at is not None else ""

    def step(self, player: Intent, seconds: float) -> None:
        """One frame, of any length: the rules keep exact time."""
        hero, ogre = self.hero, self.ogre
        for actor, foe, intent in (
            (hero, ogre, player),
            (ogre, hero, self._mind.think(ogre, hero)),
        ):
            actor.body.stick = Vector2(intent.stick)
            intent.send(actor, foe)
        self.stage.move(seconds)
        self.world.tick(seconds)
        if "State.Dead" in ogre.tags and "State.Dead" not in hero.tags:
            self._won_at = self._won_at or self.world.now
            if self.world.now > self._won_at + BREAK_SECONDS:
                self.world.despawn(ogre)
                hero.emit("Event.Heal", params={"amount": hero["MaxHealth"] / 2})
                self._next_round()
