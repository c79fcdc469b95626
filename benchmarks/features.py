"""Builds, AI and auras, each against the plain work that it should resemble."""

from __future__ import annotations

import gas
from benchmarks import _core as core
from benchmarks._harness import FRAME, Bench, Staged, Work, at_most, require
from benchmarks._lived_in import lived_in
from gas.bundled import bundled_pack

RULES = """
[tags]
"Skill.Fire" = "A fire skill."

[abilities.firebolt]
display.text = "Deals {damage:.0f} damage for {stat(source, 'firebolt', 'cost.Health'):g} health."
tags = ["Skill.Fire"]
vars = { damage = "20 + 10 * level + source.Attack" }
cost = { Health = 5 }
tasks = ["target.Health -= damage"]

[effects.talent]
duration = "infinite"
modifiers = [
  { of = "Skill.Fire", stat = "damage", percent = 5 },
  { of = "Skill.Fire", stat = "cost.Health", percent = -2 },
]

[effects.of_might]
duration = "infinite"
params = ["amount"]
modifiers = [{ attribute = "Attack", add = "amount" }]

[abilities.bite]
cooldown = 2
tasks = [{ apply = "strike" }]

[abilities.howl]
cooldown = 9

[priority_lists.wolf]
priorities = ["howl", "bite"]

[actors.caster]
extends = "unit"
abilities = ["firebolt"]

[actors.wolf]
extends = "unit"
abilities = ["howl", "bite"]
"""


def run(bench: Bench) -> None:
    content = core.load(RULES)
    builds(bench, content)
    enemies(bench, content)
    auras(bench)


def ring(amount: float) -> list[dict[str, object]]:
    return [{"effect": "of_might", "params": {"amount": amount}}]


def builds(bench: Bench, content: gas.Content) -> None:
    world = lived_in(content)
    novice, hero, foe = core.populate(world, "caster", 3)
    hero.equip("talents", ["talent"] * 10)
    hero.equip("ring", ring(7))
    require(hero.ability("firebolt").cost == {"Health": 4}, "every modifier to count")
    casts = (Work("a.activate('firebolt', foe)", a=each, foe=foe) for each in (hero, novice))
    bench.row("An ability under 20 modifiers, against none", *bench.race(*casts), at_most(1.5))

    hit = Work("foe.apply_effect('strike', source=hero)", foe=foe, hero=hero)
    for label, statement in {
        "A tooltip": "hero.tooltip('firebolt')",
        "A previewed swap of gear": "with world.preview(): hero.equip('ring', better)",
        "An ability's numbers": "hero.ability('firebolt')",
    }.items():
        work = Work(statement, world=world, hero=hero, better=ring(12))
        bench.row(f"{label}, against an instant hit", *bench.race(work, hit), at_most(20))


def enemies(bench: Bench, content: gas.Content) -> None:
    count = bench.size(500, quick=20)

    def pack_of_wolves(following: bool) -> Staged:
        world, wolves = lived_in(content), []
        hero = world.spawn("unit")
        for phase in core.phases(count):
            world.advance_to(2 * phase)
            wolves.append(world.spawn("wolf"))
            if following:
                wolves[-1].follow("wolf", enemies=[hero])

        def play_frame() -> None:
            for wolf in () if following else wolves:
                for name in ("howl", "bite"):
                    if wolf.can_activate(name, hero):
                        wolf.activate(name, hero)
            world.tick(FRAME)

        play_frame()
        require(hero["Health"] < core.HEALTH, "the wolves to bite")
        return Staged.repeating(play_frame, 120)

    times = bench.race(pack_of_wolves(True), pack_of_wolves(False), rounds=5)
    bench.row(f"A frame of {count} enemies with a priority list, against polling", *times)


def auras(bench: Bench) -> None:
    rules = {
        "attribute_sets": {"Body": {"Armor": 0}},
        "actors": {"ally": {"attribute_sets": ["Body"]}},
    }
    content = gas.load(bundled_pack("recipes") / "aura" / "rules.toml", rules)
    sizes = bench.size((100, 10), quick=(6, 3))

    def bearers(count: int) -> Staged:
        """Each actor bears the aura and is inside all the others'. They gather, then scatter."""
        near: list[gas.AbilitySystemComponent] = []
        world = gas.World(content, host={"allies_within": lambda actor, radius: near})
        allies = core.populate(world, "ally", count)
        for ally in allies:
            ally.apply_effect("armor_aura")

        def gather_and_scatter() -> None:
            for group in (allies, []):
                near[:] = group
                world.host_changed("allies_within")
                world.tick(1)
                require(allies[0]["Armor"] == (5 if group else 0), "the aura to follow")

        return Staged(tuple, gather_and_scatter, count**2)

    label = "Each pair of {} aura bearers, against {}".format(*sizes)
    bench.row(label, *bench.race(*map(bearers, sizes), rounds=3), at_most(1.44))
