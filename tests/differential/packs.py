"""The rules to play under: every pack in the project, and random ones.

`GAS_FUZZ_RUNS=400` makes it a long run. A failure names its seed, which `-k` then picks out.
"""

import os
import random
from functools import cache
from pathlib import Path

import pytest

import gas
from tests.model.build_packs import BuildMaker
from tests.model.packs import ABILITIES, PackMaker
from tests.net import table
from tests.properties.games import add_dice
from tests.state import play

ROOT = Path(__file__).parents[2]
RECIPES = [(each.parent,) for each in sorted(ROOT.glob("content/recipes/*/rules.toml"))]
ARENA, CARDS = ROOT / "content/arena", ROOT / "examples/card_battler/pack"
SKIRMISH = ROOT / "examples/skirmish_game/skirmish.toml"
GAMES = [(ARENA,), (CARDS,), (play.RULES,), (ARENA, SKIRMISH), (table.RULES,)]
RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 5))
seeds = pytest.mark.parametrize("seed", range(RUNS), ids="seed{}.".format)


@cache
def loaded(paths):
    return gas.load(*paths, tasks=[play.Linger])


def content_for(seed, secrets=False):
    """Of every five seeds, three get a random pack, one a game and one a recipe."""
    if seed % 5 > 2:
        paths = GAMES if seed % 5 == 3 else RECIPES
        return loaded(paths[seed // 5 % len(paths)])
    maker, pack = random_pack(seed)
    if secrets:
        maker.hide_some(pack)
    return gas.load(pack)


def random_pack(seed):
    """Two in three also have gear, auras and AI."""
    maker = (Outfitter if seed % 3 else Summoner)(random.Random(seed), despawning=0.04)
    pack = maker.pack()
    add_dice(pack)
    return maker, pack


class Summoner(PackMaker):
    """Adds what the naive model lacks: summons, lists of actors, commands and a shared clock."""

    def task(self, *extra):
        if self.rng.random() > 0.12:
            return super().task(*extra)
        apply = {"apply": self.pick(self.effects)}
        return self.pick(
            [
                {"spawn": self.pick(["unit", "pet"])},
                {"if": True, "do": [{"spawn": "pet", "into": "pet"}, apply | {"on": "pet"}]},
                {"each": f"actors('{self.pick(self.tags)}')", "do": [apply]},
                {"cue": "Glow"},
            ]
        )

    def condition(self):
        crowds = ["len(actors()) > 3", f"len(actors('{self.pick(self.tags)}')) > 0"]
        return self.pick([super().condition()] * 12 + [*crowds, "alive(source)"])

    def effect(self, name):
        effect = super().effect(name)
        return effect | self.some(clock=(0.1 * (name in self.lasting), "round"))

    def pack(self):
        pack = super().pack()
        pack["clocks"]["round"] = {"scope": "world"}
        pack["abilities"][ABILITIES[1]]["tasks"].append({"wait": 0.25})
        pack["commands"] = {"Tap": {}, "Fire": {"repeat": True}}
        routes = [
            {"from": "idle", "command": "Fire", "to": ABILITIES[1]},
            {"command": "Tap", "to": self.pick(ABILITIES[1:])},
        ]
        pack["movesets"] = {"moves": {"routes": routes}}
        pack["actors"]["unit"]["moveset"] = "moves"
        pack["actors"]["pet"] = {"attribute_sets": ["Stats"]} | self.some(
            grants=(0.5, [self.pick(self.tags)]), effects=(0.5, [self.pick(self.lasting)])
        )
        return pack

    def hide_some(self, pack):
        def level():
            return self.pick(["owner", "server"])

        stats = pack["attribute_sets"]["Stats"] = dict(pack["attribute_sets"]["Stats"])
        for name in self.rng.sample(["Power", "Mana", "Armor", "Tally", "Vigor"], 2):
            stats[name] = stats[name] | {"visible_to": level()}
        pack["effects"][self.pick(self.effects)]["visible_to"] = level()
        pack["visibility"] = {self.pick(self.tags): level()}


class Outfitter(Summoner, BuildMaker):
    """Adds to the model's builds: priority lists, live amounts and cues, and equipped summons."""

    def stat_amount(self, stat):
        if stat != "period" and self.rng.random() < 0.2:
            return {"add": self.pick(["target.Vigor / 5", "source.Vigor - 4"])}
        return super().stat_amount(stat)

    def given_by_auras(self, duration):
        cues = [{"cue": "Glow", "magnitude": "target.Power"}]
        return super().given_by_auras(duration) | self.some(cues=(0.5, cues))

    def pack(self):
        pack = super().pack()
        lines = [{"ability": ABILITIES[2], "if": self.pick(["owner.Health < 90", True])}]
        lines += [{"ability": ABILITIES[3], "hold": 0.5, "if": [self.pick(self.tags)]}]
        pack["priority_lists"] = {"bot": {"priorities": lines, "reaction": self.pick([0.25, 1])}}
        pack["actors"]["pet"] |= self.some(equipped=(0.5, {"ring": [self.pick(self.lasting)]}))
        return pack
