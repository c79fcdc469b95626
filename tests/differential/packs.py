"""The rules to play under: every pack in the project, and random ones.

`GAS_FUZZ_RUNS=400` makes it a long run. A failure names its seed, which `-k` then picks out.
"""

import os
import random
from functools import cache
from pathlib import Path

import pytest

import gas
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


class Outfitter(Summoner):
    """Adds slots, modifiers of abilities, attribute sets, auras, steerable timers and AI."""

    def task(self, *extra):
        if self.rng.random() > 0.15:
            return super().task(*extra)
        lasting = self.pick(self.lasting)
        return self.pick(
            [
                {"equip": self.pick(["ring", "boon"]), "effects": [lasting]},
                {"unequip": "ring"},
                {self.pick(["add_attribute_set", "remove_attribute_set"]): "Mount"},
                {self.pick(["copy", "move"]): lasting, "to": "source"},
                {"learn": self.pick(ABILITIES)},
            ]
        )

    def lasting_modifier(self):
        if self.rng.random() > 0.3:
            return super().lasting_modifier()
        stats = [
            {"of": ABILITIES[2], "stat": "cost.Mana", "percent": -50},
            {"of": ABILITIES[2], "stat": "cooldown", "add": self.pick([-0.5, "target.Vigor / 5"])},
            {"of": ABILITIES[2], "stat": "charges", "add": 1},
            {"of": self.pick(ABILITIES), "stat": "level", "add": 1},
            {"of": self.pick(self.effects), "stat": "heat", "multiply": 2},
            {"of": "trail", "stat": "duration", "add": 1},
            {"attribute": "Stamina", "add": self.pick([5, -3])},
            {"attribute": "MaxStamina", "percent": 100},
        ]
        return self.pick(stats) | self.some(if_=(0.3, [self.pick(self.tags)]))

    def trigger(self, *extra):
        return super().trigger(*extra) | self.some(cooldown=(0.4, self.pick([0.5, 2])))

    def effect(self, name):
        effect = super().effect(name)
        if name not in self.lasting:
            return effect
        tag, is_timed = self.pick(self.tags), effect["duration"] != "infinite"
        if "stacking" in effect and is_timed and self.rng.random() < 0.5:
            effect["stacking"] = {"limit": 3, "expire": "each"}
        near = self.pick([f"actors('{tag}')", "actors()", None])
        aura = {"apply": self.pick(["halo", "trail"])} | ({"to": near} if near else {})
        rates = [f"1 - has(owner, '{tag}')", f"1 + has(source, '{tag}')", 0.5]
        return effect | self.some(
            rate=(0.25 * (is_timed or "period" in effect), self.pick(rates)),
            clock=(0.1, "source.turn"),
            aura=(0.2, aura | self.some(if_=(0.3, "target.Health > 60"))),
            suppresses=(0.05, "trail"),
        )

    def pack(self):
        pack = super().pack()
        stamina = {"initial": 8, "max": "MaxStamina", "keeps_share": True}
        pack["attribute_sets"]["Mount"] = {"MaxStamina": 10, "Stamina": stamina}
        pack["abilities"][ABILITIES[2]] |= {"cost": {"Mana": 10}, "cooldown": 2}
        pack["effects"]["halo"] = {"duration": "infinite", "grants": [self.pick(self.tags)]}
        pack["effects"]["trail"] = {
            "duration": 1,
            "strongest": {"by": "level"},
            "modifiers": [{"attribute": "Speed", "add": 8}],
            "cues": [{"cue": "Glow", "magnitude": "target.Power"}],
        }
        lines = [{"ability": ABILITIES[2], "if": self.pick(["owner.Health < 90", True])}]
        lines += [{"ability": ABILITIES[3], "hold": 0.5, "if": [self.pick(self.tags)]}]
        pack["priority_lists"] = {"bot": {"priorities": lines, "reaction": self.pick([0.25, 1])}}
        pack["actors"]["pet"] |= self.some(equipped=(0.5, {"ring": [self.pick(self.lasting)]}))
        return pack
