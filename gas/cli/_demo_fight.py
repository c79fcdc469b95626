"""The demo's game: who is on which side, and what each fighter tries next."""

from __future__ import annotations

from collections.abc import Iterator

import gas
from gas import AbilitySystemComponent as Fighter
from gas.bundled import bundled_pack

THINKING_TIME = 0.25
PARTY = ("warrior", "mage", "cleric")


def _standing(fighters: list[Fighter]) -> list[Fighter]:
    return [each for each in fighters if "State.Dead" not in each.tags]


def _health_share(fighter: Fighter) -> float:
    return fighter["Health"] / fighter["MaxHealth"]


class DemoFight:
    def __init__(self, seed: int) -> None:
        self.party: list[Fighter] = []
        self.world = gas.World(
            gas.load(bundled_pack("arena")),
            seed=seed,
            host={"allies": self._allies, "in_reach": self._in_reach},
        )
        self.party = [self.world.spawn(kind) for kind in PARTY]
        self.world.host_changed("allies")
        self.ogre = self.world.spawn("ogre", {"MaxHealth": 1000})

    def _allies(self, fighter: Fighter) -> list[Fighter]:
        return self.party if fighter in self.party else [fighter]

    def _in_reach(self, fighter: Fighter, aim: Fighter, reach: float, arc: float) -> list[Fighter]:
        """Everyone stands close together, so only an attack all round hits more than its aim."""
        return self.party if fighter is self.ogre and arc == 360 else [aim]

    def play(self) -> str:
        """Fight until one side is dead, and name the other."""
        while _standing(self.party) and _standing([self.ogre]):
            for fighter in _standing([*self.party, self.ogre]):
                for ability, target in self._wishes(fighter):
                    if fighter.activate(ability, target):
                        break
            self.world.tick(THINKING_TIME)
        return "The party" if _standing(self.party) else "The ogre"

    def _wishes(self, fighter: Fighter) -> Iterator[tuple[str, Fighter]]:
        """What it would like to do, best first. The rules refuse what it cannot."""
        ogre, party = self.ogre, _standing(self.party)
        front, weakest = party[0], min(party, key=_health_share)
        if fighter.kind == "warrior":
            if ogre.is_running("club"):
                yield "shield_bash", ogre
            yield from (("rend", ogre), ("slash", ogre))
        elif fighter.kind == "mage":
            yield from (("fireball", ogre), ("frostbolt", ogre))
        elif fighter.kind == "cleric":
            if _health_share(weakest) < 0.5:
                yield "heal", weakest
            if _health_share(weakest) < 0.8:
                yield "renew", weakest
            yield from (("ward", front), ("cleanse", front), ("smite", ogre))
        else:
            yield from (("stomp", front), ("club", front))
