"""The arena's hit (crit, armour, shield, lifesteal, cues) from data, against plain Python."""

from __future__ import annotations

from collections.abc import Callable

import gas
from benchmarks import _arena as arena
from benchmarks import _by_hand as by_hand
from benchmarks._core import HEALTH
from benchmarks._harness import Bench, Staged, at_most, require, require_same
from benchmarks._lived_in import lived_in

TARGETS = 50
POWER, ARMOR, CRIT_CHANCE = 20.0, 25.0, 0.25
# The shield's pool in each case. Only a shield that breaks lets one hit reach every stage.
CASES = {
    "The full hit: the shield breaks, and the rest steals life": 5.0,
    "A hit that the shield takes whole": 1000.0,
    "A hit with no shield": 0.0,
}


class FromData:
    """A wounded warrior, who steals life, and a row of targets."""

    def __init__(
        self, content: gas.Content, pool: float, crit_chance: float, on_cue: Callable[..., object]
    ) -> None:
        self.world, self.pool = lived_in(content), pool
        self.source = self.world.spawn(
            "warrior",
            {"MaxHealth": HEALTH, "Health": HEALTH / 2, "Power": POWER, "CritChance": crit_chance},
        )
        self.targets = [
            self.world.spawn("dummy", {"MaxHealth": HEALTH, "Armor": ARMOR}) for _ in range(TARGETS)
        ]
        for tag in ("Cue.Hit", "Cue.Absorb", "Cue.Heal"):
            self.world.on_cue(tag, on_cue)

    def raise_shields(self) -> None:
        for target in self.targets if self.pool else ():
            target.apply_effect("shield", params={"pool": self.pool})

    def hit_all(self) -> None:
        source = self.source
        for target in self.targets:
            target.apply_effect("plain_hit", source=source)


class ByHand:
    """The same scene."""

    def __init__(self, pool: float, crit_chance: float, on_cue: by_hand.PlayCue) -> None:
        self.pool, self.on_cue = pool, on_cue
        self.source = by_hand.Fighter(HEALTH / 2, HEALTH, POWER, ARMOR, crit_chance, lifesteal=0.1)
        self.targets = [by_hand.Fighter(HEALTH, HEALTH, POWER, ARMOR, 0) for _ in range(TARGETS)]

    def raise_shields(self) -> None:
        for target in self.targets if self.pool else ():
            target.shield = by_hand.Shield(self.pool)

    def hit_all(self) -> None:
        source, on_cue = self.source, self.on_cue
        for target in self.targets:
            by_hand.hit(source, target, on_cue)


def check_alike(content: gas.Content, pool: float, crit_chance: float) -> None:
    our_cues: list[gas.GameplayCue] = []
    their_cues: list[tuple[str, by_hand.Fighter, by_hand.Fighter, float]] = []
    ours = FromData(content, pool, crit_chance, our_cues.append)
    theirs = ByHand(pool, crit_chance, lambda *cue: their_cues.append(cue))
    for side in (ours, theirs):
        side.raise_shields()
        side.hit_all()
        side.hit_all()
    require([cue.tag for cue in our_cues] == [cue[0] for cue in their_cues], "the same cues")
    require_same("magnitude", [cue.magnitude for cue in our_cues], [cue[3] for cue in their_cues])
    require_same(
        "health",
        [each["Health"] for each in (ours.source, *ours.targets)],
        [each.health for each in (theirs.source, *theirs.targets)],
    )


def run(bench: Bench) -> None:
    content = arena.load()
    for label, pool in CASES.items():
        for crit_chance in (0.0, 1.0):  # The two sides' dice differ, so they must not matter.
            check_alike(content, pool, crit_chance)
        sides = (
            FromData(content, pool, CRIT_CHANCE, lambda cue: None),
            ByHand(pool, CRIT_CHANCE, lambda tag, source, target, magnitude: None),
        )
        works = (Staged(side.raise_shields, side.hit_all, TARGETS) for side in sides)
        bench.row(label, *bench.race(*works), at_most(3))
