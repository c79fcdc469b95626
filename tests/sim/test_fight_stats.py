"""Who is credited with what."""

import pytest
from pytest import approx

import gas
from gas import sim
from gas.bundled import bundled_pack
from tests.sim.packs import once, solo


def figures(content, prefix):
    return {name: n for name, n in once(content).metrics.items() if name.startswith(prefix) and n}


def test_damage_is_credited_through_missiles_events_and_ticks():
    rules = """
    [events."Event.Hurt"]
    params = ["amount"]
    do = ["target.Health -= event.amount"]

    [abilities.bolt]
    cooldown = 60
    tasks = ["target.Health -= 1", { apply = "missile" }]

    [effects.missile]
    duration = 1
    on_end = [{ apply = "blast" }]

    [effects.blast]
    on_apply = [{ apply = "burn" }, { emit = "Event.Hurt", params = { amount = 20 } }]

    [effects.burn]
    duration = 2
    period = 1
    tick_on_apply = true
    tick_modifiers = [{ attribute = "Health", add = -5 }]
    """
    assert figures(solo(rules, ["bolt"]), "damage") == {
        "damage.hero": 36,
        "damage.hero.ability.bolt": 36,
        "damage.hero.effect.(none)": 1,
        "damage.hero.effect.blast": 20,
        "damage.hero.effect.burn": 15,
    }


def test_a_stack_counts_for_the_ability_that_applied_it_last():
    rules = """
    [abilities.spark]
    cooldown = 60
    tasks = [{ apply = "burn" }]

    [abilities.flare]
    cooldown = 60
    tasks = [{ wait = 1.5 }, { apply = "burn" }]

    [effects.burn]
    duration = 2
    period = 1
    stacking = {}
    on_apply = ["target.Health -= 100"]
    tick_modifiers = [{ attribute = "Health", add = -1 }]
    """
    assert figures(solo(rules, ["spark", "flare"]), "damage.hero.ability") == {
        "damage.hero.ability.spark": 101,
        "damage.hero.ability.flare": 102,
    }


def test_a_hit_and_the_heal_that_it_triggers_are_both_counted():
    rules = """
    [abilities.jab]
    cooldown = 60
    tasks = [{ apply = "mending" }, "target.Health -= 30"]

    [effects.mending]
    duration = 5

    [[effects.mending.triggers]]
    after = "Gas.Attribute.Changed.Health"
    if = "event.delta < 0"
    do = ["owner.Health += 50"]
    """
    metrics = once(solo(rules, ["jab"])).metrics
    assert (metrics["damage.hero"], metrics["healing.hero.effect.mending"]) == (30, 30)
    assert (metrics["taken.foe"], metrics["overheal.foe"]) == (30, 20)


def test_overkill_and_self_harm_are_not_damage_dealt():
    rules = """
    [abilities.sacrifice]
    cost = { Health = 25 }
    tasks = ["target.Health -= 130"]
    """
    metrics = once(solo(rules, ["sacrifice"], foe="")).metrics
    assert (metrics["damage.hero"], metrics["overkill.foe"]) == (100, 30)
    assert metrics["taken.hero"] == 25


def test_regeneration_at_the_cap_is_wasted():
    rules = """
    [abilities.spend]
    cost = { Mana = 25 }
    cooldown = 60

    [effects.regeneration]
    duration = "infinite"
    period = 1
    tick_modifiers = [{ attribute = "Mana", add = 10 }]
    """
    metrics = once(solo(rules, ["spend"], hero='effects = ["regeneration"]')).metrics
    assert [metrics[f"{kind}.hero.Mana"] for kind in ("spent", "gained", "wasted")] == [25, 25, 75]


def test_uptime_counts_overlaps_once_and_leaves_out_inhibition():
    rules = """
    [tags]
    "State.Hexed" = ""

    [abilities.hex]
    cooldown = 60
    tasks = [{ apply = "hex" }, { wait = 2 }, { apply = "hex" }, { wait = 2 }, "target.Mana = 0"]

    [effects.hex]
    duration = 3
    grants = ["State.Hexed"]
    active_while = "owner.Mana > 0"
    """
    assert figures(solo(rules, ["hex"]), "uptime") == approx(
        {f"uptime.foe.{what}": 0.4 for what in ("effect.hex", "tag.State", "tag.State.Hexed")}
    )


def test_a_refusal_counts_once_for_each_wait_and_against_whoever_tried():
    rules = """
    [abilities.zap]
    cost = { Mana = 40 }
    cooldown = 1
    tasks = [{ apply = "shock" }]

    [effects.shock]
    if = "target.Mana < 0"
    """
    assert figures(solo(rules, ["zap"]), "refused") == {
        "refused.hero.shock.if": 2,
        "refused.hero.zap.cooldown": 2,
        "refused.hero.zap.cost": 1,
    }


@pytest.mark.parametrize("name", ["duel", "party", "dummy", "showdown"])
def test_the_arenas_books_balance(name):
    content = gas.load(bundled_pack("arena"))
    run = sim.replay(content, name, 3)
    assert run.error is None

    def total(*parts):
        named = ((key.split("."), amount) for key, amount in run.metrics.items())
        return sum(amount for key, amount in named if (key[0], *key[2:3]) == parts)

    changes = [each for each in run.trace.of(gas.AttributeChange) if each.attribute == "Health"]
    assert total("damage") == approx(total("damage", "ability")) == total("damage", "effect")
    assert total("damage") - total("healing") == approx(sum(c.old - c.new for c in changes))
    assert total("damage") == approx(total("taken")) and total("damage") > 100
    assert not [key for key in run.metrics if key.endswith("ability.(none)")]
