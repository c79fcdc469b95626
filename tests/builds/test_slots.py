"""Putting items on and taking them off."""

import json

import pytest

from tests.builds.cases import begin, entry, lasting


def power(name, amount, *keys):
    return lasting(name, f'modifiers = [{{ attribute = "Power", add = {amount} }}]', *keys)


def test_swapping_a_ring_keeps_health_and_is_one_notice(play):
    begin(play)
    play.hero.equip("finger", [entry("ring", 50)])
    play.hero.set_base("Health", 150)
    play.pause()
    heard = []
    with play.hero.on_attribute("MaxHealth", lambda change: heard.append((change.old, change.new))):
        assert play.hero.equip("finger", [entry("ring", 60)])
    play.pause()
    assert (play.hero["Health"], play.hero["MaxHealth"], heard) == (150, 160, [(150, 160)])


@pytest.mark.parametrize("stacking", ["", "stacking = { limit = 5 }"])
def test_one_affix_in_two_slots_counts_twice(play, stacking):
    begin(play, power("might", '"amount"', 'params = ["amount"]', stacking))
    play.hero.equip("left", [entry("might", 7)])
    play.pause()
    play.hero.equip("right", [entry("might", 9)])
    play.pause()
    assert play.hero["Power"] == 10 + 16
    assert play.hero.unequip("left") == [entry("might", 7)]
    play.pause()
    assert play.hero["Power"] == 10 + 9


def test_set_bonuses_come_and_go_with_the_count(play):
    needs = "active_while = \"equipped(owner, 'Set.Wolf') >= {}\"".format
    piece = lasting("piece", 'tags = ["Set.Wolf"]')
    begin(play, piece, power("two", 2, needs(2)), power("four", 40, needs(4)))
    play.hero.equip("sets", ["two", "four"])
    seen = []
    for entries in (["piece"], []):
        for slot in "abcd":
            play.hero.equip(slot, entries)
            play.pause()
            seen.append(play.hero["Power"] - 10)
    assert seen == [0, 2, 2, 42, 2, 2, 0, 0]


def test_a_sword_that_is_too_heavy_is_refused_and_the_old_one_stays(play):
    begin(play, power("sword", 1), power("greatsword", 9, 'if = "owner.Strength >= 20"'))
    play.hero.equip("hand", ["sword"])
    play.pause()
    result = play.hero.equip("hand", ["greatsword"])
    assert not result and result.reasons == ("if",)
    assert result.reasons[0].condition == "owner.Strength >= 20"
    play.pause()
    assert (play.hero.equipped, play.hero["Power"]) == ({"hand": ["sword"]}, 11)


def test_what_one_hero_unequips_another_equips_with_the_same_roll(play):
    begin(play, power("lucky", '"size"', 'vars = { size = "rand_int(1, 1000000)" }'))
    play.hero.equip("neck", ["lucky"])
    rolled = play.hero["Power"]
    play.pause()
    stash = json.dumps(play.hero.unequip("neck"))
    assert play.foe.equip("neck", json.loads(stash))
    play.pause()
    assert rolled > 10 and (play.hero["Power"], play.foe["Power"]) == (10, rolled)


@pytest.mark.parametrize("goes, stays", [("left", "right"), ("right", "left")])
def test_either_of_two_wands_can_go_and_the_cooldown_survives_a_swap(play, goes, stays):
    begin(play, *(lasting(wand, 'abilities = ["zap"]') for wand in ("oak", "elm", "ash")))
    play.hero.equip("left", ["oak"])
    play.hero.equip("right", ["elm"])
    play.pause()
    play.hero.unequip(goes)
    assert play.cast("zap")
    play.tick(4)
    play.hero.equip(stays, ["ash"])
    assert not play.cast("zap") and play.hero.cooldown("zap").remaining == 6
    play.tick(6)
    assert play.cast("zap")


def test_a_dispel_of_everything_leaves_equipment_on(play):
    begin(play, "[abilities.purge]\ntasks = [{ remove = { tags = { none = ['Cue'] } } }]")
    play.hero.grant_ability("purge")
    play.foe.equip("finger", [entry("ring", 50)])
    play.foe.apply_effect("ring", params={"amount": 7})
    play.foe.apply_effect("bleed")
    play.cast("purge", "foe")
    assert [each.slot for each in play.foe.effects] == ["finger"] and play.foe["MaxHealth"] == 150


def test_a_task_adds_a_relic_and_keeps_the_others(play):
    lucky = lasting("lucky", 'vars = { luck = "rand_int(1, 1000)" }')
    idol = lasting("idol", "if = \"count(owner, 'idol') == 0\"")
    take = """[abilities.take]
    tasks = [
      { equip = "relics", effects = ["idol"], keep = true, into = "taken" },
      { if = "taken", do = ["owner.Mana -= 10"] },
    ]"""
    begin(play, lucky, idol, take)
    play.hero.grant_ability("take")
    play.hero.equip("relics", ["lucky", entry("ring", 20)])
    before = play.hero.equipped["relics"]
    play.cast("take")
    play.cast("take")
    assert play.hero.equipped == {"relics": [*before, "idol"]}
    assert (play.hero["Mana"], play.hero["MaxHealth"]) == (90, 120)


def test_the_hooks_of_a_swap_do_not_end_what_needs_either_item(play):
    power = 'modifiers = [{ attribute = "Power", add = 5 }]'
    begin(
        play,
        lasting("axe", power, 'on_end = ["owner.Mana -= 1"]'),
        lasting("rune", 'on_apply = ["owner.Mana -= 2"]'),
        lasting("sword", power),
        lasting("stance", 'ends_when = "owner.Power < 15"'),
    )
    play.hero.equip("hand", ["axe"])
    play.hero.apply_effect("stance")
    play.hero.equip("hand", ["rune", "sword"])
    play.pause()
    assert (play.hero.stacks("stance"), play.hero["Mana"]) == (1, 97)
    play.hero.unequip("hand")
    assert play.hero.stacks("stance") == 0


WEAPONS = (
    """[abilities.swing]
    tasks = [{ wait = 1 }, "target.Health -= 10"]
    on_end = ["owner.Mana -= 1 if reason == 'revoked'"]""",
    *(lasting(name, 'abilities = ["swing"]') for name in ("sword", "axe")),
    lasting("sheath", 'on_apply = [{ equip = "hand", effects = ["axe"] }]'),
)


@pytest.mark.parametrize(
    "slot, new, health, mana",
    [
        ("hand", ["axe"], 90, 100),
        ("hand", [entry("ring", 1), "axe"], 90, 100),
        ("belt", ["sheath"], 90, 100),
        ("hand", [entry("ring", 1)], 100, 99),
        ("hand", [], 100, 99),
    ],
)
def test_a_swing_outlasts_a_swap_if_the_new_item_grants_it_too(play, slot, new, health, mana):
    begin(play, *WEAPONS)
    play.hero.equip("hand", ["sword"])
    play.hero.activate("swing", target=play.foe)
    play.pause()
    play.hero.equip(slot, new)
    play.pause()
    assert (len(play.hero.running), play.hero["Mana"]) == (health < 100, mana)
    play.tick(1)
    assert play.foe["Health"] == health
