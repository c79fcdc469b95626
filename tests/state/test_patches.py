"""Under a patch, a stored value is carried over, or the load is refused, or it is reported."""

import pytest

import gas

PURSE = """
[attribute_sets.Purse]
Gold = 900
Shards = 3
Mana = 10

[actors.hero]
attribute_sets = ["Purse"]
"""


def hero_under(rules):
    world = gas.World(gas.loads(rules))
    return world, world.spawn("hero")


def patch(world, rules):
    """The hero and the adjustments after a reload, once a load is seen to give the same."""
    content = gas.loads(rules)
    loaded = gas.World.from_data(world.to_data(), content, drop_missing=True)
    adjustments = world.reload(content)
    assert loaded.adjustments == adjustments
    assert loaded.to_data()["world"] == world.to_data()["world"]
    return world[1], [(each.kind, each.name, each.outcome) for each in adjustments]


# Redirects


@pytest.mark.parametrize("old", ["Shards", "Coins"])
def test_a_redirect_onto_a_value_that_is_also_saved_is_refused_or_reported(old):
    world, _ = hero_under(PURSE.replace("Shards", old))
    merged = PURSE.replace("Shards = 3", "") + f'[redirects]\n{old} = "Gold"'
    with pytest.raises(gas.GasError, match=f"'{old}' .it is redirected to 'Gold', which has a val"):
        gas.World.from_data(world.to_data(), gas.loads(merged))
    hero, noted = patch(world, merged)
    assert (hero["Gold"], noted) == (900, [("attribute", old, "missing")])


def test_two_cooldowns_that_become_one_keep_the_longer():
    rules = PURSE + 'abilities = ["a", "b"]\n[abilities.a]\ncooldown = 3\n'
    world, hero = hero_under(rules + "[abilities.b]\ncooldown = 8")
    assert hero.activate("a") and hero.activate("b")
    hero, noted = patch(world, rules.replace(', "b"', "") + '[redirects]\nb = "a"')
    assert (hero.cooldown("a").remaining, noted) == (8, [("cooldown", "a", "ended")])


REUSED = PURSE.replace("Mana = 10", "Ether = 10\nMana = 1") + '[redirects]\nMana = "Ether"\n'


def test_a_redirect_is_followed_though_its_old_name_is_used_again():
    world, hero = hero_under(PURSE)
    hero.set_base("Mana", 70)
    hero, noted = patch(world, REUSED)
    assert (hero["Ether"], hero["Mana"], noted) == (70, 1, [])


def test_a_redirect_is_followed_only_once():
    world, hero = hero_under(PURSE)
    hero, _ = patch(world, REUSED)
    hero.set_base("Mana", 5)
    hero, noted = patch(world, REUSED.replace("900", "901"))
    assert (hero["Ether"], hero["Mana"], noted) == (10, 5, [])


def test_a_redirect_that_is_pointed_elsewhere_renames_what_took_the_old_name():
    world, hero = hero_under(REUSED)
    hero.set_base("Mana", 5)
    hero, noted = patch(world, REUSED.replace("Mana = 1", "Rage = 1").replace('"Ether"', '"Rage"'))
    assert (hero["Ether"], hero["Rage"], noted) == (10, 5, [])


def test_an_effect_is_renamed_though_its_old_name_is_used_again():
    burn = "[effects.{}]\nduration = 5\nmodifiers = [{{ attribute = 'Mana', add = {} }}]\n".format
    world, hero = hero_under(PURSE + burn("burn", 1))
    hero.apply_effect("burn")
    rules = PURSE + burn("scorch", 1) + burn("burn", 50) + '[redirects]\nburn = "scorch"\n'
    hero, _ = patch(world, rules)
    assert ([each.name for each in hero.effects], hero["Mana"]) == (["scorch"], 11)
    hero.apply_effect("burn")
    hero, _ = patch(world, rules.replace("900", "901"))
    assert [each.name for each in hero.effects] == ["scorch", "burn"]


# Values whose place has changed


def test_a_stored_attribute_that_becomes_derived_is_reported():
    world, hero = hero_under(PURSE)
    hero.set_base("Shards", 500)
    hero, noted = patch(world, PURSE.replace("Shards = 3", 'Shards = "10 * Mana"'))
    assert (hero["Shards"], noted) == (100, [("attribute", "Shards", "dropped")])


LUCKY = "[effects.lucky]\nduration = 5\nmodifiers = [{ attribute = 'Shards', add = 7 }]\n"


def test_a_derived_attribute_that_becomes_stored_keeps_its_value():
    world, _ = hero_under(PURSE.replace("Shards = 3", 'Shards = "10 * Mana"'))
    hero, noted = patch(world, PURSE.replace("Shards = 3", "Shards = 1"))
    assert (hero.base("Shards"), noted) == (100, [])


def test_a_modified_derived_attribute_that_becomes_stored_is_reported():
    world, hero = hero_under(PURSE.replace("Shards = 3", 'Shards = "10 * Mana"') + LUCKY)
    hero.apply_effect("lucky")
    hero, noted = patch(world, PURSE + LUCKY)
    assert (hero["Shards"], noted) == (10, [("attribute", "Shards", "restarted")])


CHARGED = """
[effects.charged]
duration = 5
vars = { kills = 0 }
modifiers = [{ attribute = "Mana", add = "kills" }]
"""


@pytest.mark.parametrize(
    "redirect, mana, noted",
    [('[redirects]\nkills = "souls"', 13, []), ("", 10, [("var", "kills", "dropped")])],
)
def test_a_renamed_var_follows_its_redirect_or_is_reported(redirect, mana, noted):
    world, hero = hero_under(PURSE + CHARGED)
    hero.apply_effect("charged", params={"kills": 3})
    hero, found = patch(world, PURSE + CHARGED.replace("kills", "souls") + redirect)
    assert (hero["Mana"], found) == (mana, noted)


def clocked(scope):
    mark = '[effects.mark]\nduration = 3\nclock = "turn"\n'
    return f'{PURSE}{mark}[clocks.turn]\nscope = "{scope}"\n'


@pytest.mark.parametrize("old, new", [("world", "actor"), ("actor", "world")])
def test_a_clock_that_changes_scope_keeps_its_reading(old, new):
    world, hero = hero_under(clocked(old))
    (world if old == "world" else hero).advance_clock("turn", 12)
    hero.apply_effect("mark")
    hero, noted = patch(world, clocked(new))
    state = world.to_data()["world"]
    keeper = state if new == "world" else state["actors"][0]
    assert (keeper["turns"], hero.effects[0].remaining) == ({"turn": 12 * 705_600_000}, 3)
    assert noted == []


def test_clocks_that_are_merged_into_a_shared_one_are_reported():
    world, hero = hero_under(clocked("actor"))
    hero.advance_clock("turn", 4)
    hero.apply_effect("mark")
    world.spawn("hero").advance_clock("turn", 12)
    hero, noted = patch(world, clocked("world"))
    assert (hero.effects[0].remaining, noted) == (3, [("clock", "turn", "dropped")])


def test_a_base_or_stacks_that_a_new_limit_cuts_are_reported():
    stacking = "[effects.rage]\nduration = 5\nstacking = { limit = 5 }"
    world, hero = hero_under(PURSE + stacking)
    hero.apply_effect("rage", stacks=4)
    capped = PURSE.replace("Gold = 900", "Gold = { initial = 0, max = 500 }")
    hero, noted = patch(world, capped + stacking.replace("limit = 5", "limit = 2"))
    assert (hero["Gold"], hero.stacks("rage")) == (500, 2)
    assert noted == [("attribute", "Gold", "clamped"), ("effect", "rage", "clamped")]


def test_a_patch_leaves_the_stacks_that_a_modifier_once_allowed():
    rules = """
    [effects]
    rage = { duration = 5, stacking = { limit = 2 } }
    fury = { duration = 1, modifiers = [{ of = "rage", stat = "stack_limit", add = 2 }] }
    """
    world, hero = hero_under(PURSE + rules)
    hero.apply_effect("fury")
    hero.apply_effect("rage", stacks=4)
    world.tick(2)
    hero, noted = patch(world, PURSE + rules + "unrelated = {}")
    assert (hero.stacks("rage"), noted) == (4, [])


# Grants


def starting_at(level):
    return f"{PURSE}abilities = [{{ ability = 'dash', level = {level} }}]\n[abilities.dash]\n"


@pytest.mark.parametrize(
    "act, abilities",
    [
        (lambda hero: None, {"dash": 2}),
        (lambda hero: hero.revoke_ability("dash"), {}),
        (lambda hero: hero.set_ability_level("dash", 5), {"dash": 5}),
    ],
)
def test_an_edited_starting_level_leaves_what_the_game_has_changed(act, abilities):
    world, hero = hero_under(starting_at(1))
    act(hero)
    hero, _ = patch(world, starting_at(2))
    assert hero.abilities == abilities
    hero.revoke_ability("dash")
    assert hero.abilities == {}


# Runs

PAY, WAIT, LONG = '"owner.Gold -= 100"', "{ wait = 1 }", "{ wait = 2 }"


def casting(*tasks, more=""):
    return f'{PURSE}abilities = ["buy"]\n[abilities.buy]\ntasks = [{", ".join(tasks)}]\n{more}'


def paused_then_patched(old, new, **more):
    world, hero = hero_under(casting(*old, **more))
    hero.activate("buy")
    world.tick(0.5)
    hero, noted = patch(world, casting(*new, **more))
    world.tick(10)
    return hero["Gold"], noted


@pytest.mark.parametrize(
    "old, new",
    [
        ([PAY, WAIT], [WAIT, PAY, WAIT]),
        ([PAY, WAIT], [WAIT, PAY, LONG]),
        ([PAY, WAIT], [LONG, PAY.replace("100", "5"), WAIT]),
        ([WAIT, PAY], [LONG, '"owner.Mana += 1"', WAIT, PAY]),
        ([WAIT, PAY, WAIT], [WAIT, PAY]),
        ([WAIT, PAY], ['{ wait = { time = 1, until = "owner.Mana > 50" } }', PAY]),
    ],
)
def test_a_run_goes_on_from_its_own_wait_and_pays_once(old, new):
    assert paused_then_patched(old, new) == (800, [])


@pytest.mark.parametrize(
    "old, new, gold",
    [
        ([WAIT, PAY, WAIT], [PAY, WAIT], 900),
        ([PAY, WAIT], [WAIT, PAY], 800),
        ([WAIT, PAY], [PAY.replace("100", "5"), WAIT], 900),
        ([f"{{ parallel = [[{WAIT}], [{PAY}]] }}"], [f"{{ parallel = [[{WAIT}, {PAY}]] }}"], 800),
    ],
)
def test_a_run_ends_and_is_reported_rather_than_repeat_or_skip_a_task(old, new, gold):
    assert paused_then_patched(old, new) == (gold, [("ability", "buy", "ended")])


def test_a_cancelled_run_has_the_new_rules_on_end():
    refund = "on_end = [\"owner.Gold += {} if reason == 'cancelled' else 0\"]".format
    world, hero = hero_under(casting(PAY, WAIT, more=refund(1)))
    hero.activate("buy")
    hero, noted = patch(world, casting(PAY, more=refund(100)))
    assert (hero["Gold"], noted) == (900, [("ability", "buy", "ended")])


# Effects

BOUNTY = "[effects.bounty]\non_apply = ['owner.Gold += 50']\non_end = ['owner.Shards += 1']\n"
PERIOD = "\nperiod = 2\non_tick = ['owner.Mana += 1']"


@pytest.mark.parametrize(
    "old, new, mana, shards",
    [
        ("duration = 5", 'duration = "infinite"', 10, 3),
        ('duration = "infinite"', "duration = 5", 10, 4),
        ("duration = 5", "duration = 5" + PERIOD, 12, 4),
        ("duration = 5" + PERIOD, "duration = 5", 10, 4),
    ],
)
def test_an_effect_that_gains_or_loses_a_timer_is_not_applied_again(old, new, mana, shards):
    world, hero = hero_under(PURSE + BOUNTY + old)
    hero.apply_effect("bounty")
    world.tick(1)
    hero, noted = patch(world, PURSE + BOUNTY + new)
    assert (hero["Gold"], hero["Shards"], noted) == (950, 3, [("effect", "bounty", "restarted")])
    world.tick(10)
    assert (hero["Gold"], hero["Mana"], hero["Shards"]) == (950, mana, shards)


def test_an_effect_that_lacks_a_new_param_has_the_new_rules_on_end():
    world, hero = hero_under(PURSE + BOUNTY + "duration = 5")
    hero.apply_effect("bounty")
    needy = "duration = 5\nparams = ['size']\nmodifiers = [{ attribute = 'Mana', add = 'size' }]"
    hero, noted = patch(world, PURSE + BOUNTY.replace("+= 1", "+= 2") + needy)
    assert (hero["Shards"], hero.effects, noted) == (5, (), [("effect", "bounty", "ended")])


def test_the_cooldown_of_a_trigger_stays_with_it_when_another_is_put_in_front():
    proc = "{{ after = 'Hit', cooldown = 2, do = ['owner.{} += 1'] }}".format
    rules = PURSE + "[events.Hit]\n[effects.procs]\nduration = 9\ntriggers = [{}]"
    world, hero = hero_under(rules.replace("{}", proc("Gold")))
    hero.apply_effect("procs")
    hero.emit("Hit")
    hero, noted = patch(world, rules.replace("{}", f"{proc('Mana')}, {proc('Gold')}"))
    hero.emit("Hit")
    assert (hero["Gold"], hero["Mana"], noted) == (901, 11, [])


def test_display_data_changes_no_digest_and_shows_after_a_reload():
    world, hero = hero_under(PURSE + LUCKY)
    hero.apply_effect("lucky")
    before, content = world.to_data(), gas.loads(PURSE + LUCKY + "display = { name = 'Luck' }")
    assert world.reload(content) == () and world.to_data() == before
    assert world.content.effects["lucky"].display["name"] == "Luck"
