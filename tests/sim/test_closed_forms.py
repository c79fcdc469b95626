"""Fights whose answers can be worked out on paper."""

import gas
from gas import sim
from tests.sim.packs import BASE, brawl, solo


def covers(summary, exact, width):
    return summary.low <= exact <= summary.high and summary.high - summary.low < width


def test_three_hits_at_one_in_four_take_twelve_swings():
    rules = """
    [abilities.swing]
    cooldown = 1
    tasks = [{ do = ["target.Health -= 10"], if = "chance(0.25)" }]
    """
    report = sim.simulate(solo(rules, ["swing"], 500, foe="MaxHealth = 30"), "fight", runs=600)
    assert covers(report["uses.hero.swing"], 3 / 0.25, width=1.1)
    assert covers(report["time_to_kill"], 3 / 0.25 - 1, width=1.1)  # The first is at 0.
    assert report["time_to_kill"].p50 == 10  # P(3 hits in 10 swings) = 0.47, in 11 = 0.54


def test_taking_turns_at_one_lethal_shot():
    content = gas.loads(
        BASE,
        """
        [abilities.shoot]
        cooldown = 1
        tasks = [{ do = ["target.Health = 0"], if = "chance(source.Power / 100)" }]

        [actors.gunner]
        extends = "body"
        abilities = ["shoot"]

        [simulations.noon.fighters]
        first = { actor = "gunner", attributes = { Power = 30 }, priorities = ["shoot"] }

        [simulations.noon.fighters.second]
        actor = "gunner"
        attributes = { Power = 50 }
        priorities = [{ ability = "shoot", if = "now >= 0.5" }]
        """,
    )
    report = sim.simulate(content, "noon", runs=1000)
    assert covers(report["win.first"], 0.3 / (1 - 0.7 * 0.5), width=0.07)
    # Rounds that both miss, then half a second more if the second wins.
    assert covers(report["duration"], 0.35 / 0.65 + 0.5 * 0.35 / 0.65, width=0.13)


def test_dice_critical_hits_and_a_proc():
    rules = """
    [abilities.swing]
    cooldown = 2
    tasks = [
      "target.Health -= roll('2d6') * (2 if chance(0.25) else 1)",
      { apply = "daze", if = "chance(0.4)" },
    ]

    [effects.daze]
    duration = 1
    """
    report = sim.simulate(solo(rules, ["swing"], 10), "fight", runs=600)
    assert covers(report["damage.hero"], 5 * 7 * 1.25, width=2)
    assert covers(report["dps.hero"], 7 * 1.25 / 2, width=0.2)
    assert covers(report["uptime.foe.effect.daze"], 0.4 * 1 / 2, width=0.02)


def test_a_mirror_match_is_even_whoever_is_listed_first():
    assert covers(sim.simulate(brawl(), "brawl", runs=600)["win.red"], 0.5, width=0.09)
