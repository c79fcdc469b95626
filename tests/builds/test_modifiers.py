"""Talents and items that change abilities and effects."""

import pytest

import gas
from tests.builds.cases import RULES, begin, lasting, talent


@pytest.mark.parametrize(
    "amount, copies, cost",
    [("percent = -20", 2, 18), ("multiply = 0.8", 2, 19.2), ("add = -50", 1, 0)],
)
def test_a_cost_takes_the_default_channels_and_stops_at_zero(play, amount, copies, cost):
    begin(play, talent("Skill.Fire", "cost.Mana", amount))
    play.hero.equip("talents", ["talent"] * copies)
    play.cast("fireball", "foe")
    assert play.hero.ability("fireball").cost == {"Mana": pytest.approx(cost)}
    assert play.hero["Mana"] == pytest.approx(100 - cost)


def test_a_talent_and_a_bow_both_add_projectiles(play):
    bow = talent("volley", "projectiles", "add = 2", name="bow")
    begin(play, talent("volley", "projectiles", "add = 1"), bow)
    play.hero.equip("talents", ["talent"])
    play.hero.equip("hands", ["bow"])
    play.cast("volley", "foe")
    assert play.foe["Health"] == 100 - 4
    play.hero.unequip("hands")
    play.cast("volley", "foe")
    assert play.foe["Health"] == 100 - 4 - 2


def test_bonus_levels_stay_apart_from_learned_ranks(play):
    def levels():
        play.pause()
        return play.hero.ability("fireball").level, play.hero.ability("fireball").base_level

    train = '[effects.train]\non_apply = [{ learn = "fireball" }]'
    begin(play, talent("Skill.Fire", "level", "add = 2", name="amulet"), train)
    play.hero.set_ability_level("fireball", 3)
    play.hero.equip("neck", ["amulet"])
    assert levels() == (5, 3)
    play.hero.apply_effect("train")
    assert levels() == (6, 4)
    play.hero.unequip("neck")
    assert levels() == (4, 4)


@pytest.mark.parametrize(
    "holders, ticks", [(["hero"], 4), (["foe"], 3), (["hero", "foe"], 4)], ids=str
)
def test_a_burn_lasts_as_its_casters_talents_were_at_the_cast(play, holders, ticks):
    begin(play, talent("Skill.Fire", "duration", "add = 2"))
    for holder in holders:
        getattr(play, holder).equip("talents", ["talent"])
    play.cast("fireball", "foe")
    play.hero.unequip("talents")
    play.tick(1)
    play.tick(20)
    assert play.foe["Health"] == 90 - 5 * ticks


def test_the_next_spell_costs_nothing(play):
    once = 'triggers = [{ after = "Gas.Ability.Committed", do = [{ remove = "this" }] }]'
    begin(play, talent("Skill", "cost.Mana", "override = 0", once))
    play.hero.apply_effect("talent")
    assert play.cast("volley", "foe") and play.hero["Mana"] == 100
    assert play.cast("volley", "foe") and play.hero["Mana"] == 75


@pytest.mark.parametrize("health, cooldown", [(40, 7), (60, 10)])
def test_cooldowns_are_shorter_when_started_below_half_health(play, health, cooldown):
    low = 'percent = -30, if = "owner.Health < owner.MaxHealth / 2"'
    begin(play, talent("Skill.Fire", "cooldown", low))
    play.hero.equip("talents", ["talent"])
    play.hero.set_base("Health", health)
    play.cast("fireball", "foe")
    play.hero.set_base("Health", 100 - health)
    play.pause()
    assert play.hero.cooldown("fireball").remaining == pytest.approx(cooldown)


def test_a_stack_limit_can_be_raised(play):
    begin(play, talent("bleed", "stack_limit", "add = 2"))
    play.hero.equip("talents", ["talent"])
    for _ in range(6):
        play.foe.apply_effect("bleed", source=play.hero)
        play.pause()
    assert play.foe.stacks("bleed") == 5


def test_a_charge_can_be_added(play):
    begin(play, talent("dash", "charges", "add = 1"))
    play.hero.equip("talents", ["talent"])
    assert [bool(play.cast("dash")) for _ in range(3)] == [True, True, False]


def test_a_boon_adds_to_an_ability_that_does_not_mention_it(play):
    boon = """
    [[effects.boon.triggers]]
    after = "Gas.Ability.Committed.fireball"
    do = [{ apply = "chill", on = "event.aimed_at" }]
    """
    begin(play, lasting("boon", boon), lasting("chill", 'grants = ["State.Chilled"]'))
    play.hero.equip("boons", ["boon"])
    play.cast("fireball", "foe")
    assert "State.Chilled" in play.foe.tags and "State.Chilled" not in play.hero.tags


def test_explain_lists_each_base_and_each_modifier_with_its_effect_and_slot(play):
    begin(play, talent("Skill.Fire", "cost.Mana", "percent = -20"))
    play.hero.equip("talents", ["talent"])
    play.pause()
    stats = {each.stat: each for each in play.hero.explain("fireball").stats}
    bases = {name: each.base for name, each in stats.items()}
    assert bases == {"level": 1, "damage": 10, "cost.Mana": 30, "cooldown": 10, "charges": 1}
    (share,) = stats["cost.Mana"].modifiers
    assert (share.instance.effect, share.instance.slot, share.amount) == ("talent", "talents", -20)


def test_a_misspelt_stat_is_a_load_error():
    with pytest.raises(gas.ContentError, match="unknown stat 'damge'; did you mean 'damage'"):
        gas.loads(RULES, talent("fireball", "damge", "add = 1"))


def test_a_star_picks_every_ability(play):
    begin(play, talent("*", "cooldown", "percent = -50"))
    play.hero.equip("talents", ["talent"])
    play.cast("fireball", "foe")
    assert play.hero.cooldown("fireball").remaining == 5
    assert [play.hero.ability(name).cooldown for name in ("dash", "volley")] == [2, 0]


@pytest.mark.parametrize(
    "keys, fix",
    [
        ('modifiers = [{ stat = "Power", add = 1 }]', 'write `attribute = "Power"`'),
        ('modifiers = [{ stat = "cooldown", add = 1 }]', '`of = "*"` picks every ability'),
        ('modifiers = [{ of = "volley", stat = "cost", add = 1 }]', "say which cost: 'cost.Mana'"),
        ('icon = "ring.png"', "write `display.icon`"),
        ('tooltip = "Shiny"', "write `display.text`"),
    ],
)
def test_a_newcomers_guess_is_answered_with_the_fix(keys, fix):
    with pytest.raises(gas.GasError) as error:
        gas.loads(RULES, lasting("talent", keys))
    assert fix in str(error.value)
